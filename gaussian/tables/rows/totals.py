"""Rows that sum up other rows: totals, subtotals and means."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.cells.grid import Grid, Indices
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.cells.numbers import Mask, matches

_LABEL_COLUMNS = 4
_LAST_ROWS = 12
_MENTIONS_TOTAL = rf"(?i)(?:^|[\s(])(?:{words.TOTAL})(?:$|[\s:)])"

Sums = NDArray[np.float64]
"""Indexed by the two readings of 1,234, which is not settled yet, by column, and by run of rows."""


class Totals:
    """Finds them grid by grid, by their label or because the numbers add up."""

    def __init__(self, numeric: Mask) -> None:
        self._numeric = numeric
        self._count = 0
        self._sum = np.zeros((2, numeric.sum(), 1))
        self._since_subtotal = np.zeros_like(self._sum)

    def find(self, grid: Grid, among: Mask, is_last: bool) -> Mask:
        named = _labelled(grid, among, _MENTIONS_TOTAL)
        found = self._subtotals(grid, among, named)
        if is_last and among.any():
            found |= _closing(grid, among, found)
        if found.any():
            self._sum -= self._sums(grid, found)
        is_whole = is_last and not self._count
        rest = np.flatnonzero(among & ~found)
        self._count += len(rest)
        if is_last and len(rest) and self._count > 3:
            for row in [rest[-1], rest[0]] if is_whole else [rest[-1]]:
                found[row] = self._is_grand_total(grid, among & ~found, row, named[row])
        return found

    def _sums(self, grid: Grid, among: Mask, starts: Sequence[int] | Indices = (0,)) -> Sums:
        """The sums of the rows from each start to the next."""
        values, kinds, marks, _ = grid.numbers
        given = (kinds > Kind.WORD) & among
        addends = values if given.all() else np.where(given, values, 0)
        plain = np.add.reduceat(addends, starts, axis=1)
        in_doubt = np.add.reduceat(addends * (marks >= Mark.MAYBE_POINT), starts, axis=1)
        return np.array([plain, plain + 999 * in_doubt])[:, self._numeric]

    def _subtotals(self, grid: Grid, among: Mask, named: Mask) -> Mask:
        """Rows called a total that are the sum of the rows since the last such one."""
        found, rows = np.zeros(len(grid), bool), np.flatnonzero(named)
        between = self._sums(grid, among & ~named, np.append(0, rows))
        self._sum += between.sum(axis=2, keepdims=True)
        between[..., :1] += self._since_subtotal
        self._since_subtotal = between[..., -1:]
        if len(rows):
            own = self._sums(grid, named, rows)
            equal = _equal(own, between[..., :-1], 2e-3)
            found[rows] = 2 * equal.sum(axis=0) >= np.maximum(1, (own[0] != 0).sum(axis=0))
            self._sum += own.sum(axis=2, keepdims=True)
        return found

    def _is_grand_total(self, grid: Grid, among: Mask, row: int, named: bool) -> bool:
        """Whether a row is the sum of all others, beyond what chance would give."""
        own = self._sums(grid, np.arange(len(grid)) == row)
        equal = _equal(own, self._sum - own, 2e-3 if named else 1e-4)
        if 2 * equal.sum() < max(1, (own[0] != 0).sum()):
            return False
        others = among & (np.arange(len(grid)) != row)
        sizes = np.abs(grid.numbers.values[self._numeric][:, others])
        stands_out = np.abs(own[1]) > np.fmax.reduce(sizes, axis=1, initial=0, keepdims=True)
        blank = grid.kinds == Kind.BLANK
        unlabelled = (blank[:, row] & ~blank[:, others].any(axis=1) & ~self._numeric).any()
        return bool(named or ((equal & stands_out).any() and (unlabelled or equal.sum() > 1)))


def _equal(own: Sums, sums: Sums, rounding: float) -> Mask:
    return np.asarray((np.abs(own - sums) < rounding * np.abs(own)).any(axis=0))


def _closing(grid: Grid, among: Mask, subtotals: Mask) -> Mask:
    """The last rows, if labelled Total, Mean and so on, and no such label is a category."""
    sure = _labelled(grid, among, _exactly(f"{words.TOTAL}|{words.AVERAGE}"))
    last = np.flatnonzero(among)[-_LAST_ROWS:]
    tail = among & (np.arange(len(grid)) >= last[0])
    possible = sure | _labelled(grid, tail, _exactly(words.STATISTIC))
    run = last[np.logical_and.accumulate(possible[last][::-1])[::-1]]
    closing = np.zeros(len(grid), bool)
    if 0 < len(run) < among.sum():
        is_category = (sure & ~subtotals)[: run[0]].any()
        is_statistics = len({tuple(grid.row(row)[:1]) for row in run}) == len(run) > 1
        set_apart = not among[run[0] - 1]
        closing[run] = not is_category and (sure[run].any() or is_statistics or set_apart)
    return closing


def _exactly(pattern: str) -> str:
    return rf"(?i)^[\s*=]*(?:{pattern})[\s*:.=]*(?:\(.*\)\W*)?$"


def _labelled(grid: Grid, among: Mask, pattern: str) -> Mask:
    found = np.zeros(len(grid), bool)
    for cells, kinds in zip(grid.columns[:_LABEL_COLUMNS], grid.kinds, strict=False):
        if (worded := among & (kinds == Kind.WORD)).any():
            found[worded] |= matches(cells.filter(worded), pattern)
    return found
