"""Rows that sum up other rows: totals, subtotals and means."""

import numpy as np
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.grid import Grid
from gaussian.tables.numbers import Kind, Mark, Mask, matches

_LABEL_COLUMNS = 4
_LAST_ROWS = 12


def _exactly(pattern: str) -> str:
    return rf"(?i)^[^\pL\d]*(?:{pattern})[^\pL\d]*(?:\(.*\)\W*)?$"


class Totals:
    """Finds them grid by grid, by their label or because the numbers add up."""

    def __init__(self, numeric: Mask) -> None:
        self._numeric = numeric
        self._rows = 0
        self._sum = np.zeros((2, numeric.sum()))
        self._since_subtotal = np.zeros_like(self._sum)

    def find(self, grid: Grid, among: Mask, is_last: bool) -> Mask:
        found = np.zeros(len(grid), bool)
        if not among.any():
            return found
        values = self._addends(grid, among)
        named = _labelled(grid, among, rf"(?i)(?:^|[^\pL])(?:{words.TOTAL})(?:$|[^\pL])")
        start = 0
        for row in np.flatnonzero(named):
            self._since_subtotal += values[..., start:row].sum(axis=-1)
            found[row] = _adds_up(values[..., row], self._since_subtotal, columns=1)
            self._since_subtotal[:], start = 0, row + 1
        self._since_subtotal += values[..., start:].sum(axis=-1)
        if is_last:
            found |= self._closing(grid, among, found)
        self._sum += values.sum(axis=-1) - values[..., found].sum(axis=-1)
        is_whole = is_last and not self._rows
        rest = np.flatnonzero(among & ~found)
        self._rows += len(rest)
        if is_last and len(rest) and self._rows > 3:
            for row in [rest[-1], rest[0]][: 1 + is_whole]:
                unlabelled = (grid.kinds[:, row] == Kind.BLANK).any() and self._rows > 5
                needed = 1 if named[row] or unlabelled else 2
                found[row] = _adds_up(values[..., row], self._sum - values[..., row], needed)
        return found

    def _addends(self, grid: Grid, among: Mask) -> NDArray[np.float64]:
        """The values under both readings of 1,234, which is not settled yet; 0 for a gap."""
        numbers = grid.numbers.at(self._numeric)
        both = np.stack([numbers.values, numbers.with_thousands(numbers.marks >= Mark.MAYBE_POINT)])
        both[:, (numbers.kinds <= Kind.WORD) | ~among] = 0
        return both

    def _closing(self, grid: Grid, among: Mask, subtotals: Mask) -> Mask:
        """The last rows, if labelled Total, Mean and so on, and no such label is a category."""
        sure = _labelled(grid, among, _exactly(f"{words.TOTAL}|{words.AVERAGE}"))
        last = np.flatnonzero(among)[-_LAST_ROWS:]
        tail = np.isin(np.arange(len(grid)), last)
        possible = sure | _labelled(grid, tail, _exactly(words.STATISTIC))
        run = last[np.logical_and.accumulate(possible[last][::-1])[::-1]]
        closing = np.zeros(len(grid), bool)
        if 0 < len(run) < among.sum():
            is_category = (sure & ~subtotals)[: run[0]].sum() > 1
            set_apart = not among[run[0] - 1]
            closing[run] = not is_category and (sure[run].any() or len(run) > 1 or set_apart)
        return closing


def _labelled(grid: Grid, among: Mask, pattern: str) -> Mask:
    found = np.zeros(len(grid), bool)
    for column, kinds in enumerate(grid.kinds[:_LABEL_COLUMNS]):
        if (worded := among & (kinds == Kind.WORD)).any():
            found[worded] |= matches(grid.text(column).filter(worded), pattern)
    return found


def _adds_up(row: NDArray[np.float64], sums: NDArray[np.float64], columns: int) -> bool:
    """Whether at least ``columns`` of the row's numbers, and half of them, are the sums."""
    given = row[0] != 0
    equal = (np.abs(row - sums) <= 1e-4 * np.abs(row)).any(axis=0) & given
    return bool(equal.sum() >= max(columns, given.sum() / 2))
