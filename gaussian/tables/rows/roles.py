"""What each row under the header looks like: data, a remark, a repeated header, a footer."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaussian.core.arrays import Ints, Mask
from gaussian.tables import words
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.cells.numbers import matches
from gaussian.tables.rows.layout import Layout

FOOTER_ROWS = 200


class Rows:
    """Every array has an entry for each row. ``grid`` is cut or padded to the layout's width."""

    def __init__(self, written: Grid, layout: Layout) -> None:
        width = len(layout.names)
        self.grid, self.layout = written.with_width(width), layout
        kinds, beyond = self.grid.kinds, written.kinds[width:]
        self.filled = _count(written.kinds > Kind.BLANK)
        self.numbers = _count(kinds > Kind.WORD)
        self.words = _count(kinds[layout.numeric] == Kind.WORD)
        """Words where numbers are due."""
        self.has_text = (kinds == Kind.WORD).any(axis=0)
        self.blank = self.filled == 0
        self.short = written.widths < width
        self.overflows = (beyond > Kind.BLANK).any(axis=0)
        shifted = (self.words > 0) | (kinds[-1] > Kind.WORD) & ~layout.numeric[-1]
        self.too_long = self.overflows & (shifted | (beyond[:1] > Kind.WORD).any(axis=0))
        self.headings = self._headings()
        self.comments = self._comments()

    def _starts(self, pattern: str, among: Mask) -> Mask:
        found = np.zeros(len(among), bool)
        if among.any():
            found[among] = matches(self.grid.text(0).filter(among), pattern)
        return found

    def _joined(self, among: Mask, width: int) -> pa.Array:
        cells = (self.grid.text(column).filter(among) for column in range(width))
        return pc.binary_join_element_wise(*cells, " ")

    def _headings(self) -> Mask:
        """The names or units again, as where files were joined."""
        found = np.zeros(len(self.grid), bool)
        for heading, numbers in self.layout.headings:
            likely = (self.filled == len(heading)) & (self.numbers == numbers) & self.has_text
            likely = self._starts(rf"^\W*(?:{re.escape(heading[0])})?\s*$", likely)
            if likely.any():
                joined = self._joined(likely, self.grid.width)
                distinct, wanted = joined.dictionary_encode(), " ".join(heading).split()
                same = np.array(
                    [text.split() == wanted for text in distinct.dictionary.to_pylist()]
                )
                found[likely] |= same[distinct.indices.to_numpy()]
        return found

    def _comments(self) -> Mask:
        """Remarks, section titles and rules between the rows."""
        opens_with_word = self.grid.kinds[0] == Kind.WORD
        bare = ~self.blank & (self.numbers == 0)
        if not (opens_with_word.any() or bare.any()):
            return np.zeros(len(bare), bool)
        out_of_place = opens_with_word & (bare | self.layout.numeric[0])
        found = self._starts(r"^\s*(?:#|//)", out_of_place)
        found |= self._starts(words.COMMENT, opens_with_word & (self.short | self.overflows))
        found |= bare & (self.overflows | self.short & self.has_text)
        if len(self.layout.names) > 1:
            alone = bare & opens_with_word & (self.filled == 1)
            found |= alone & self.layout.numeric[0]
            found |= self._starts(rf"{words.NOTE}|(?:\S+ ){{6}}", alone)
        if bare.any():
            found[bare] |= matches(self._joined(bare, min(3, self.grid.width)), f"^{words.RULE}$")
        return found

    def second_table(self) -> int | None:
        """The row where other names follow a blank line or a title, with numbers under them."""
        apart = np.append(False, (self.blank | self.comments)[:-1])
        worded = (self.words >= min(2, self.layout.numeric.sum())) | self.overflows | self.short
        names = apart & worded & (self.numbers == 0) & (self.filled > 1) & ~self.headings
        for row in np.flatnonzero(names[:-1] & (self.numbers[1:] > 0))[:FOOTER_ROWS]:
            cells = [cell for cell in self.grid.row(row) if cell]
            goes_on = self.comments[row] and not (self.short | self.overflows)[row + 1]
            if len(set(cells)) == len(cells) and not goes_on:
                return int(row)
        return None

    def footer(self) -> Mask:
        """What follows the last row of data."""
        index = np.arange(len(self.grid))
        usual = np.median(self.numbers[self.numbers > 0]) if self.numbers.any() else 0
        near_end = index > index[~self.blank].max(initial=0) - FOOTER_ROWS
        noted = self._starts(words.NOTE, near_end & self.has_text & (self.numbers < usual))
        intact = ~(self.comments | self.too_long | self.headings | noted)
        solid = intact & (2 * self.numbers > usual) & (self.numbers > self.words)
        if not solid.any():
            return np.zeros(len(index), bool)
        after = index > index[solid][-1]
        labels = _count(self.grid.kinds[~self.layout.numeric] > Kind.BLANK)
        labelled = labels >= np.median(labels[solid])
        prose = (self.numbers == 0) & (self.filled == 1) & self.has_text & ~labelled
        # Past a blank line, a row counts as data only if it looks like one in every way.
        apart = np.logical_or.accumulate(after & (self.blank | self.comments))
        plausible = labelled & ~self.short & (self.words == 0) & (self.filled > 1)
        if not self.blank[index[solid][0] : index[solid][-1]].any():
            # Such as "slope, 0.5" under the table, which leaves the other columns empty.
            filled = self.grid.kinds > Kind.BLANK
            plausible &= filled[filled[:, solid].all(axis=1)].all(axis=0)
        doubtful = apart & ~plausible | self.short & (self.words > 0)
        return np.asarray(after & (self.comments | noted | prose | doubtful))


def _count(cells: Mask) -> Ints:
    counts = cells.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(cells)))
    return np.asarray(counts, np.int16)
