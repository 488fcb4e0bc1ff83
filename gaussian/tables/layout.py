"""Find the table among the first rows of a file, and the row that names its columns."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from gaussian.core.errors import GaussianError
from gaussian.tables import words
from gaussian.tables.grid import Grid, Indices
from gaussian.tables.numbers import Kind, Mask

HEAD_ROWS = 2_000
NO_NUMBERS = (
    "No column of numbers was found: check that the file holds a table, "
    "or set the separator or the header row."
)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """As written, one for each column; empty where there is none."""
    header: int
    """The line of the names, or 0."""
    start: int
    """The first line of the body."""
    numeric: Mask
    """The columns that hold numbers in the first rows."""
    headings: tuple[tuple[str, ...], ...] = ()
    """The rows of names and of units, to know them if they come again."""
    above: tuple[int, ...] = ()
    units: tuple[int, ...] = ()


def find(grid: Grid, header: int | None, separator: str | None) -> Layout:
    """``header`` is the line that the user gave, if any."""
    top = 0 if not header else int(np.searchsorted(grid.lines, header))
    if header and (top == len(grid) or grid.lines[top] != header or not any(grid.row(top))):
        raise GaussianError(
            f"Line {header:,} holds no names: set another header row, or 0 for none."
        )
    head = _Head(grid.take(slice(top + HEAD_ROWS)), separator, top + 1 if header else 0)
    if header is None:
        found = head.find_header()
    else:
        found = top if header else None
    return head.layout(found)


class _Head:
    """The first rows, seen from their longest block of numbers."""

    def __init__(self, grid: Grid, separator: str | None, first: int) -> None:
        self.grid, self.separator = grid, separator
        self.filled = grid.kinds > Kind.BLANK
        self.comment = np.array([t.lstrip().startswith("#") for t in grid.columns[0].to_pylist()])
        self.comment &= grid.kinds[0] != Kind.GAP
        self.block = self._longest_block(first)
        # The upper part may still be metadata or a header of numbers.
        self.sample = self.block[(len(self.block) + 1) // 3 :]
        kinds = grid.kinds[:, self.sample]
        numbers, text = (kinds > Kind.WORD).sum(axis=1), (kinds == Kind.WORD).sum(axis=1)
        self.numeric = (numbers > 0) & (numbers >= text)
        if not self.numeric.any():
            self.numeric = numbers > 0
        self.used = self.filled[:, self.sample].any(axis=1)
        self.fields = int(grid.widths[self.block[-1]])
        self.reach = int(np.flatnonzero(self.used)[-1]) + 1
        measured = (kinds == Kind.MEASURE).any(axis=1, keepdims=True)
        self.word = (grid.kinds == Kind.WORD) | (grid.kinds == Kind.MEASURE) & ~measured

    def _longest_block(self, first: int) -> Indices:
        numbers = (self.grid.kinds > Kind.WORD).sum(axis=0)
        filled = self.filled.sum(axis=0)
        rows = [i for i in range(first, len(self.grid)) if filled[i] and not self.comment[i]]
        runs = groupby(rows, lambda row: self.grid.widths[row] if numbers[row] else 0)
        blocks = [np.array(list(run)) for width, run in runs if width]
        if not blocks:
            raise GaussianError(NO_NUMBERS)
        # Many lines of "name, value" must not outweigh a shorter table of many columns.
        return max(blocks, key=lambda rows: int(numbers[rows].sum() - numbers[rows].max() / 2))

    def cells(self, row: int) -> list[str]:
        cells = self.grid.row(row)
        if self.separator == " " and cells[:1] in (["#"], ["%"]) and len(cells) > self.fields:
            return cells[1:]
        if cells and re.match(r"#+\s*\w", cells[0]) and not re.match(r"# ?of\b", cells[0]):
            cells[0] = cells[0].lstrip("# ")
        return cells

    def find_header(self) -> int | None:
        """Walk up from the block to the nearest row of names, then past any units."""
        rows = [row for row in range(self.sample[0] - 1, -1, -1) if self._is_names(row)]
        if not rows:
            self._check_decimal_commas()
            return None
        nearest = rows[0]
        for higher in rows[1:]:
            if self._is_same_table(higher, nearest):
                nearest = higher
        header = nearest
        for _ in range(2):
            above = [row for row in range(header) if self.filled[:, row].any()]
            if above and above[-1] in rows and self._is_units(header, above[-1]):
                header = above[-1]
        return header

    def _is_names(self, row: int) -> bool:
        filled = self.filled[:, row]
        if not self._spans_table(row) or self._is_rule(row):
            return False
        if not (self.grid.kinds[:, row] > Kind.WORD).any():
            shifted = self.grid.widths[row] < self.reach or self.comment[row]
            named = (self.word[:, row] & self.numeric).any()
            sodium = row == 0 and "Na" in self.grid.row(row)
            return bool(named or sodium or (shifted and filled.any() and self._is_top(row)))
        text = (self.word[:, row] & self.numeric).sum()
        numbers = self.grid.numbers.values[:, row][self.grid.kinds[:, row] == Kind.NUMBER]
        if text > len(numbers):
            return True
        return self._is_top(row) and self._is_scale(row, bool(text))

    def _is_rule(self, row: int) -> bool:
        return not re.search(r"[^-=_:+*#| ]", "".join(self.grid.row(row)))

    def _spans_table(self, row: int) -> bool:
        count, width = self.filled[:, row].sum(), self.grid.widths[row]
        if self.separator == " ":
            width = len(self.cells(row)) if abs(width - self.fields) <= 1 else width
            if width > self.fields:
                return False
        if width == self.reach - 1:
            return bool(count == width and (width > 1 or self._has_row_names()))
        over_numbers = self.filled[self.numeric, row].sum()
        enough = 2 * count > self.used.sum() or over_numbers == self.numeric.sum()
        titled = count == 1 and self.filled[0, row] and self.used.sum() > 1
        ragged = width >= self.reach or 2 * self.filled[width:, self.sample].mean() < 1
        return bool(enough and ragged and not titled)

    def _has_row_names(self) -> bool:
        values = self.grid.numbers.values[0, self.sample]
        cells = self.grid.columns[0].take(self.sample)
        return not (values % 1 > 0).any() and len(cells.unique()) == len(cells)

    def _is_top(self, row: int) -> bool:
        """Whether no row of data stands right above."""
        return row == 0 or not self._is_data(row - 1)

    def _is_data(self, row: int) -> bool:
        numbers = (self.grid.kinds[self.numeric, row] > Kind.WORD).sum()
        usual = np.median(
            (self.grid.kinds[self.numeric][:, self.sample[:50]] > Kind.WORD).sum(axis=0)
        )
        fits = self.reach <= self.grid.widths[row] and not self.comment[row]
        return bool(fits and 2 * numbers > usual and not self.word[self.numeric, row].any())

    def _is_scale(self, row: int, has_word: bool) -> bool:
        """Whether a row's numbers are names: years, wavelengths, or pandas' 0, 1, 2."""
        columns = self.grid.kinds[:, row] == Kind.NUMBER
        names = self.grid.numbers.values[columns, row]
        below = self.grid.numbers.values[columns][:, self.sample[:50]]
        if not len(names):
            return has_word
        if _are_years(names) and not any(map(_are_years, below.T)):
            return (
                len(names) > 1
                or has_word
                or self.used.sum() > 1
                and self.numeric.sum() == 1
                and not (below > 1000).any()
            )
        steps = np.diff(names)
        ordered = len(names) > 1 and ((steps > 0).all() or (steps < 0).all())
        counts_up = np.array_equal(names, np.arange(len(names)))
        whole = not self.grid.numbers.marks[columns, row].any()
        corner = not self.filled[0, row] and self.filled[0, self.sample].all()
        if counts_up and whole and (corner or (len(names) > 1 and (below % 1 > 0).mean() > 0.5)):
            return True
        also_below = np.mean([(np.diff(v) * steps > 0).all() for v in below.T]) > 0.5
        even = (
            len(names) > 3
            and np.allclose(steps, steps[0])
            and not np.allclose(np.diff(below[:, 0]), steps[0])
        )
        first_is_word = has_word and self.word[np.argmax(self.used), row]
        labelled = corner or first_is_word or (even and not self.numeric[np.argmax(self.used)])
        return bool(
            ordered
            and labelled
            and (even or not also_below)
            and (even or first_is_word or len(names) > 2)
        )

    def _is_same_table(self, higher: int, lower: int) -> bool:
        """Whether ``lower`` is the header again, or a row of words in the body under ``higher``."""
        if self.grid.row(higher) == self.grid.row(lower):
            return True
        if self.comment[lower] and not self.comment[higher]:
            return bool(
                self.grid.widths[higher] >= self.reach
                and (lower == higher + 1 or self._is_data(lower - 1))
            )
        cells = self.grid.row(lower)
        over_numbers = [cell for cell, n in zip(cells, self.numeric, strict=False) if n and cell]
        if lower == higher + 1:
            return (
                len(over_numbers) > 1 and len(set(over_numbers)) == 1 and self._is_distinct(higher)
            )
        between = range(higher + 1, lower)
        return (
            self._is_data(lower - 1)
            and all(self.filled[:, row].any() for row in between[-3:])
            and any(map(self._is_data, between[:3]))
        )

    def _is_distinct(self, row: int) -> bool:
        cells = [cell for cell, used in zip(self.grid.row(row), self.used, strict=False) if used]
        return all(cells[1:]) and len(set(cells)) == len(cells)

    def _is_units(self, row: int, above: int) -> bool:
        if (self.grid.kinds[:, row] == Kind.NUMBER).sum() > self.word[:, row].sum():
            return False
        cells = [cell for cell in self.cells(row) if cell]
        units = [
            cell
            for cell in cells
            if re.fullmatch(words.UNDER_A_NAME, cell)
            and not re.search(r"\w{4}.*[ (\[_].*[%°]", cell)
        ]
        if self.filled[:, row].sum() > self.filled[:, above].sum() + 1:
            return False
        return bool(cells) and 2 * len(units) >= len(cells) + self._is_distinct(row)

    def _check_decimal_commas(self) -> None:
        first = self.block[0]
        if self.separator != "," or first == 0 or self.grid.numbers.marks[:, self.block].any():
            return
        names = self.word[:, first - 1].sum()
        if 1 < names == self.grid.widths[first - 1] < self.fields <= 2 * names:
            raise GaussianError(
                f"Line {self.grid.lines[first - 1]} has {names} names but the rows have "
                f"{self.fields} cells, as when commas are both separator and decimal mark: "
                "save the file with semicolons, or set the header row."
            )

    def layout(self, header: int | None) -> Layout:
        lines = self.grid.lines
        if header is None:
            start = self._first_row()
            names, top, units = [], start, []
        else:
            units = self._units_under(header)
            names, top, start = self._names(header), header, max([header, *units]) + 1
        last_named = max((index + 1 for index, name in enumerate(names) if name), default=0)
        width = max(self.reach, last_named)
        if header is None:  # ragged rows are as wide as the widest
            width = max(width, int(np.flatnonzero(self.filled[:, self.block].any(axis=1))[-1]) + 1)
        return Layout(
            names=[unicodedata.normalize("NFC", name) for name in (names + [""] * width)[:width]],
            header=0 if header is None else int(lines[header]),
            start=int(lines[start]),
            numeric=np.append(self.numeric, np.zeros(width, bool))[:width],
            headings=tuple(
                tuple(filter(None, self.grid.row(row)))
                for row in ([] if header is None else [header, *units])
            ),
            above=tuple(lines[:top][self.filled[:, :top].any(axis=0)].tolist()),
            units=tuple(lines[units].tolist()),
        )

    def _first_row(self) -> int:
        """Without a header, the first row that is no title or metadata."""
        labels = self.used & ~self.numeric
        for row in range(self.sample[0]):
            numbers = (self.grid.kinds[self.numeric, row] > Kind.WORD).sum()
            text = self.word[self.numeric, row].sum()
            whole = self.filled[self.used, row].all() and self.grid.widths[row] <= self.fields
            gappy = (
                not text and self.grid.widths[row] == self.fields and self.filled[labels, row].all()
            )
            if numbers and not self.comment[row] and (whole or gappy):
                return row
        return int(self.sample[0])

    def _units_under(self, header: int) -> list[int]:
        units: list[int] = []
        for row in range(header + 1, min(header + 4, self.sample[0])):
            if not self.filled[:, row].any() or self._is_rule(row):
                continue
            kinds = self.grid.kinds[self.numeric, row]
            wordy = (kinds == Kind.WORD).sum() + (kinds == Kind.MEASURE).sum() > (
                kinds == Kind.NUMBER
            ).sum()
            described = (
                self._is_distinct(row)
                and (kinds == Kind.WORD).sum() > 1
                and (kinds <= Kind.WORD).all()
            )
            if len(units) == 2 or not (wordy and (self._is_units(row, header) or described)):
                break
            units.append(row)
        return units

    def _names(self, header: int) -> list[str]:
        names = self.cells(header)
        last_is_filled = self.filled[self.reach - 1, self.sample].mean() > 0.5
        if len(names) == self.reach - 1 and last_is_filled and self._has_row_names():
            return ["", *names]
        if (
            header
            and self.filled[:, header - 1].sum() > 1
            and self.grid.widths[header - 1] == len(names)
        ):
            # A cell merged over two rows has its text in the upper one.
            return [
                name or upper for name, upper in zip(names, self.grid.row(header - 1), strict=True)
            ]
        return names


def _are_years(values: np.ndarray) -> bool:
    years = (values >= 1700) & (values <= 2200) & (values % 1 == 0)
    return bool(years.all())
