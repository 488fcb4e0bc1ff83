"""Keep the data rows under the header, and account for every other row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from gaussian.core.errors import GaussianError
from gaussian.tables.grid import GRID_CELLS, Grid, Indices
from gaussian.tables.layout import Layout
from gaussian.tables.numbers import Kind, Mask, matches
from gaussian.tables.totals import Totals

_NOTE = (
    r"(?i)^\s*(?:[*†©#(\[]|(?:notes?|sources?|quelle|fuente|end)\b|\pL[\pL ]+:(?:\s|$))|(?:\S+ ){6}"
)
_FOOTER_ROWS = 200


@dataclass
class Lines:
    """How many lines met one fate, and the first few of them."""

    count: int = 0
    first: list[int] = field(default_factory=list)

    def add(self, lines: Indices) -> None:
        self.count += len(lines)
        self.first = (self.first + lines[:5].tolist())[:5]


class Body:
    def __init__(self, layout: Layout, separator: str | None) -> None:
        self.layout, self.separator = layout, separator
        self.fates: dict[str, Lines] = defaultdict(Lines)
        self.count = 0
        self._totals = Totals(layout.numeric)
        self._ended = False

    def rows(self, grids: Iterable[Grid]) -> Iterator[Grid]:
        for whole, is_last in _marking_last(grids):
            if whole.lines[0] < self.layout.start:
                whole = whole.take(slice(np.searchsorted(whole.lines, self.layout.start), None))
            step = max(
                GRID_CELLS // len(self.layout.names),
                len(whole) * (len(whole.columns) >= len(self.layout.names)),
            )
            for start in range(0, len(whole), step):
                grid = whole if step >= len(whole) else whole.take(slice(start, start + step))
                kept = self._data(grid, is_last and start + step >= len(whole))
                self.count += len(kept)
                if len(kept):
                    yield kept
        misfits = self.fates["misfit"]
        if misfits.count > max(2, self.count / 10):
            raise GaussianError(
                f"{misfits.count:,} rows do not have the table's {len(self.layout.names)} cells, "
                f"first on line {misfits.first[0]:,}: set the separator or the header row, "
                "or save the file with quotes around its text."
            )

    def _data(self, wide: Grid, is_last: bool) -> Grid:
        grid = wide.with_width(len(self.layout.names))
        keep = np.ones(len(grid), bool)

        def leave_out(fate: str, rows: Mask) -> None:
            self.fates[fate].add(grid.lines[rows & keep])
            keep[rows] = False

        rows = _Rows(wide, grid, self.layout)
        leave_out("blank", rows.blank)
        if self._ended:
            leave_out("below", keep.copy())
        leave_out("heading", rows.headings)
        leave_out("below", self._second_table(rows))
        if is_last:
            leave_out("footer", rows.footer())
        leave_out("comment", rows.comments)
        leave_out("misfit", rows.too_long | rows.short & (self.separator == " "))
        leave_out("total", self._totals.find(grid, keep, is_last))
        self.fates["short"].add(grid.lines[keep & rows.short])
        self.fates["remark"].add(grid.lines[keep & rows.overflows])
        return grid if keep.all() else grid.take(keep)

    def _second_table(self, rows: "_Rows") -> Mask:
        """From a blank line or a title that other names follow, to the end."""
        apart = np.append(False, (rows.blank | rows.comments)[:-1])
        names = (
            (rows.words >= min(2, self.layout.numeric.sum()))
            & (rows.numbers == 0)
            & (rows.filled > 1)
        )
        for row in np.flatnonzero(apart & names & ~rows.headings & ~rows.comments)[:_FOOTER_ROWS]:
            cells = [cell for cell in rows.grid.row(row) if cell]
            if len(set(cells)) == len(cells) and rows.numbers[row:].any():
                self._ended = True
                return np.arange(len(apart)) >= row
        return np.zeros(len(apart), bool)


class _Rows:
    """What each row of a grid looks like, beside the layout."""

    def __init__(self, wide: Grid, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        width, kinds = len(layout.names), grid.kinds
        self.filled = _count(wide.kinds > Kind.BLANK)
        self.blank = self.filled == 0
        self.numbers = _count(kinds > Kind.WORD)
        self.words = _count(kinds[layout.numeric] == Kind.WORD)
        self.short = grid.widths < width
        extra = wide.kinds[width:]
        self.overflows = (extra > Kind.BLANK).any(axis=0)
        shifted = (self.words > 0) | (kinds[-1] > Kind.WORD) & ~layout.numeric[-1]
        self.too_long = self.overflows & (shifted | (extra != Kind.WORD)[:1].any(axis=0))
        self.headings = self._headings()
        self.comments = self._comments()

    def _starts(self, pattern: str, among: Mask) -> Mask:
        found = np.zeros(len(among), bool)
        if among.any():
            found[among] = matches(self.grid.text(0).filter(among).fill_null(""), pattern)
        return found

    def _headings(self) -> Mask:
        """The names or units again, as where files were joined."""
        found = np.zeros(len(self.grid), bool)
        for heading in filter(None, self.layout.headings):
            likely = (self.filled == len(heading)) & (self.grid.kinds <= Kind.WORD).any(axis=0)
            likely &= self._starts(rf"^\W*(?:{re.escape(heading[0])})?\s*$", likely)
            for row in np.flatnonzero(
                likely & ((self.words > 0) | (self.grid.kinds[0] == Kind.WORD))
            ):
                found[row] |= tuple(filter(None, self.grid.row(row))) == heading
        return found

    def _comments(self) -> Mask:
        """Remarks, section titles and rules between the rows."""
        first, is_wide = self.grid.kinds[0], len(self.layout.names) > 1
        worded = (first == Kind.WORD) | (first == Kind.GAP)
        odd = (self.numbers == 0) | self.short | self.overflows | self.layout.numeric[0]
        found = self._starts(r"^\s*(?:#(?:\s|#|$)|//)", (first == Kind.WORD) & odd)
        found |= self._starts(
            r"^\s*#", (first == Kind.WORD) & ((self.numbers == 0) | self.layout.numeric[0])
        )
        bare = ~self.blank & (self.numbers == 0)
        found |= bare & (self.overflows | self.short & (self.grid.kinds == Kind.WORD).any(axis=0))
        if is_wide:
            alone = bare & worded & (self.filled == 1)
            found |= alone & self.layout.numeric[0] & (first == Kind.WORD) | self._starts(
                _NOTE, alone
            )
        if bare.any():
            cells = [
                self.grid.text(column).filter(bare).fill_null("")
                for column in range(min(3, len(self.grid.columns)))
            ]
            found[bare] |= matches(
                pc.binary_join_element_wise(*cells, " "), r"^[\s:+|]*[-=_─]{3}[-=_─:+|\s]*$|^```"
            )
        return found

    def footer(self) -> Mask:
        """What follows the last row of data."""
        index = np.arange(len(self.grid))
        usual = np.median(self.numbers[self.numbers > 0]) if self.numbers.any() else 0
        intact = ~self.comments & ~self.too_long & ~self.headings & ~self.blank
        solid = intact & (2 * self.numbers > usual) & (self.numbers > self.words)
        noted = self._starts(
            _NOTE,
            solid & (index > len(index) - _FOOTER_ROWS) & (self.filled < len(self.layout.names)),
        )
        solid &= ~noted
        if not solid.any():
            return np.zeros(len(index), bool)
        after = index > index[solid][-1]
        apart = np.logical_or.accumulate(after & (self.blank | self.comments))
        # Past a blank line, a row counts as data only if it looks like one in every way.
        labels = (self.grid.kinds[~self.layout.numeric] > Kind.BLANK).sum(axis=0)
        labelled = labels >= np.median(labels[solid])
        plausible = labelled & ~self.short & (self.words == 0) & ~noted
        sparse = plausible & ((self.numbers > 0) | (self.filled > 1))
        prose = (
            (self.numbers == 0)
            & ~labelled
            & (self.filled == 1)
            & (self.grid.kinds == Kind.WORD).any(axis=0)
        )
        keyed = self.short & (self.words > 0)
        footer = after & (
            apart & ~(sparse | self.too_long & (self.numbers >= usual))
            | self.comments
            | prose
            | keyed
            | noted
        )
        return footer


def _count(cells: Mask) -> Indices:
    return np.asarray(cells.sum(axis=0, dtype=np.int16))


def _marking_last(grids: Iterable[Grid]) -> Iterator[tuple[Grid, bool]]:
    """A few rows join the grid before them, so that the last grid holds the whole footer."""
    held = None
    for grid in grids:
        if held is None:
            held = grid
        elif (
            len(grid) < min(_FOOTER_ROWS, len(held) // 4)
            and len(grid.columns) <= len(held.columns)
            and held.kinds.size < 8 * GRID_CELLS
        ):
            held = held.followed_by(grid)
        else:
            yield held, False
            held = grid
    if held is not None:
        yield held, True
