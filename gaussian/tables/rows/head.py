"""The first rows of a file, seen from their longest block of numbers."""

import re
from itertools import groupby

import numpy as np

from gaussian.core.arrays import Ints, Mask
from gaussian.core.errors import GaussianError
from gaussian.tables import words
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.cells.numbers import matches

NO_NUMBERS = (
    "No column of numbers was found: check that the file holds a table, "
    "or set the separator or the header row."
)


class Head:
    """Masks of cells are indexed by column, then row. The block starts at ``first`` or later."""

    def __init__(self, grid: Grid, separator: str | None, first: int) -> None:
        self.grid, self.separator = grid, separator
        self.filled = grid.kinds > Kind.BLANK
        self.number = grid.kinds > Kind.WORD
        self.blank: Mask = self.filled.sum(axis=0) == 0
        hashed = matches(grid.text(0), r"^\s*#") & (grid.kinds[0] == Kind.WORD)
        self.comment = matches(grid.text(0), words.COMMENT) | hashed & ~self.number.any(axis=0)

        self.block = self._longest_block(first)
        # The upper part of the block may still be metadata, or a header of numbers.
        self.sample = self.block[(len(self.block) + 1) // 3 :]
        kinds = grid.kinds[:, self.sample]
        numbers, text = (kinds > Kind.WORD).sum(axis=1), (kinds == Kind.WORD).sum(axis=1)
        mostly = (numbers > 0) & (numbers >= text)
        self.numeric = mostly if mostly.any() else numbers > 0
        share = (kinds > Kind.BLANK).mean(axis=1)
        self.used: Mask = share > 0
        self.dense: Mask = share == 1
        self.labels = (text > 0) & self.dense & ~self.numeric
        self.fields = int(grid.widths[self.block[-1]])
        self.reach = int(np.flatnonzero(self.used)[-1]) + 1

        # "10 mg" is a name, unless the column is written that way.
        measured = (kinds == Kind.MEASURE).any(axis=1, keepdims=True)
        self.word = (grid.kinds == Kind.WORD) | (grid.kinds == Kind.MEASURE) & ~measured
        self.numbers = (self.number & ~self.word)[self.numeric].sum(axis=0)
        self.words = self.word[self.numeric].sum(axis=0)
        well_filled = 2 * self.numbers > np.median(self.numbers[self.sample])
        self.data = well_filled & (self.words == 0) & (grid.widths >= self.reach) & ~self.comment

        # Where rows open with a number or a date, one that opens with "Unit" is about the columns.
        is_keyed = self.numeric[0] or self._holds(0, words.DATE)
        self.described = is_keyed & self.word[0] & ~matches(grid.text(0), r"\d")
        self.data &= ~self.described
        self.settings = self.described & (self.numbers > 0) & (self.filled.sum(axis=0) == 2)

    def _holds(self, column: int, pattern: str) -> bool:
        return bool(matches(self.grid.text(column).take(self.sample), pattern).all())

    def _longest_block(self, first: int) -> Ints:
        grid, numbers = self.grid, self.number.sum(axis=0)
        rows = first + np.flatnonzero(~(self.blank | self.comment)[first:])
        runs = groupby(rows, lambda row: grid.widths[row] if numbers[row] else 0)
        blocks = [np.array(list(run)) for width, run in runs if width]
        if not blocks:
            raise GaussianError(NO_NUMBERS)
        has_word = (grid.kinds == Kind.WORD).any(axis=0)

        def weight(rows: Ints) -> float:
            above = rows[0] - 1
            headed = above >= 0 and self.filled[:, above].sum() > 1
            is_metadata = not headed and numbers[rows].max() == 1 and has_word[rows].all()
            return float(numbers[rows].sum() - numbers[rows].max() / 2) / (10 if is_metadata else 1)

        return blocks[0] if first and len(blocks[0]) > 2 else max(blocks, key=weight)

    def names(self, row: int) -> list[str]:
        """The cells of a row, without a comment sign in front."""
        cells = self.grid.row(row)
        if self.separator == " " and len(cells) > self.fields:
            # In "% Time (s)" or "Data: y x", neither the opening nor the unit is a name.
            joined = re.sub(r"^(?:[#%!*;/]+|~A|\w+:)\t|\t(?=[(\[])", " ", "\t".join(cells))
            cells = joined.strip().split("\t")
        if self.separator == " ":
            cells = [cell.rstrip(",;") for cell in cells]
        if cells and re.match(r"#+ ?(?!of\b)\w" + r"|% " * (self.separator == " "), cells[0]):
            cells[0] = cells[0].lstrip("#% ")
        return cells

    def is_rule(self, row: int) -> bool:
        return bool(re.fullmatch(words.RULE, " ".join(self.grid.row(row))))

    def is_distinct(self, row: int) -> bool:
        """Whether each column, but perhaps the first, has a cell of its own."""
        cells = [cell for cell, used in zip(self.grid.row(row), self.used, strict=False) if used]
        return all(cells[1:]) and len(set(cells)) == len(cells)

    def completes_merged_cells(self, row: int) -> bool:
        """Whether a row names the columns under a group, between names merged over two rows."""
        if not row:
            return False
        upper, lower = self.filled[self.used][:, row - 1 : row + 1].T
        return bool(
            upper[0] and (upper | lower).all() and (upper & lower).any() and not upper.all()
        )

    def has_known_label(self, row: int) -> bool:
        """Whether a label comes again in a row of data."""
        columns = (self.grid.text(column) for column in np.flatnonzero(self.labels)[:5])
        return any(cells.filter(self.data).index(cells[row]).as_py() >= 0 for cells in columns)

    def has_known_words(self, row: int) -> bool:
        """Whether the words under the names come again, other than in a repeated header."""
        cells, columns = self.grid.row(row), np.flatnonzero(self.numeric & self.word[:, row])
        below = (np.arange(len(self.grid)) > row) & (self.words > 0)
        others = (self.grid.row(other) for other in np.flatnonzero(below)[:20].tolist())
        known = {cell for other in others if other != cells or len(cells) == 1 for cell in other}
        return bool(len(columns)) and all(cells[column] in known for column in columns)

    def unnamed_column(self, row: int) -> int | None:
        """The column that a header one name short leaves out, if that is not the last."""
        names = self.names(row)
        if len(names) != self.reach - 1 or self.filled[len(names), self.sample].mean() <= 0.5:
            return None
        for column in np.flatnonzero(self.labels[: len(names)]).tolist():
            if self._holds(column, words.DATE) and self._holds(column + 1, words.TIME):
                return column + 1
        if self._holds(0, words.DATE) and re.search("(?i)dat[eu]|time|zeit", names[0]):
            return None
        cells = self.grid.text(0).take(self.block)
        values = self.grid.numbers.values[0, self.block]
        # R writes row names without a name. A few words above numbers are more often a title.
        could_be_title = len(names) == 1 or self.separator == " "
        is_measured = (values % 1 > 0).any() or (len(names) == 1 and values[0] > 1)
        is_distinct = len(cells.unique()) == len(cells)
        return 0 if is_distinct and not (could_be_title and is_measured) else None
