"""Rows that sum up other rows: totals, subtotals and means."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaussian.core.arrays import Ints, Mask
from gaussian.tables import words
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.cells.numbers import matches

_LABEL_COLUMNS = 4
_LAST_ROWS = 12
_HAND_MADE_CELLS = 50_000
_MENTIONS_TOTAL = rf"(?i)(?:^|[\s(])(?:{words.TOTAL})(?:$|[\s:)])"

Sums = NDArray[np.float64]
"""Indexed by the two readings of 1,234, which is not settled yet, by column, and by run of rows."""


class Totals:
    """Finds them grid by grid, by their label or because the numbers add up."""

    def __init__(self, numeric: Mask, knows_mark: bool) -> None:
        self._numeric, self._knows_mark = numeric, knows_mark
        self._count = self._rows_since_subtotal = 0
        self._sum = np.zeros((2, numeric.sum(), 1))
        self._since_subtotal = np.zeros_like(self._sum)

    @np.errstate(all="ignore")
    def find(self, grid: Grid, among: Mask, is_last: bool) -> Mask:
        named = np.asarray(_labels(grid, among, _MENTIONS_TOTAL).any(axis=0))
        found = self._subtotals(grid, among, named)
        if is_last and among.any():
            found |= _closing(grid, among, found)
        is_whole = is_last and not self._count
        if is_whole and grid.kinds.size < _HAND_MADE_CELLS:
            found |= _from_means(grid, among & ~found, self._numeric)
        if found.any():
            self._sum -= self._sums(grid, found)
        rest = np.flatnonzero(among & ~found)
        self._count += len(rest)
        if is_last and len(rest) and self._count > 3:
            for row in [rest[-1], rest[0]] if is_whole else [rest[-1]]:
                is_all = _labels(grid, np.arange(len(grid)) == row, r"(?i)^\s*(?:all\b|overall)")
                is_named = bool(named[row] or is_all[0, row])
                found[row] = self._is_grand_total(grid, among & ~found, row, is_named)
        return found

    def _sums(self, grid: Grid, among: Mask, starts: Sequence[int] | Ints = (0,)) -> Sums:
        """The sums of the rows from each start to the next."""
        values, kinds, marks, _ = grid.numbers
        given = (kinds > Kind.WORD) & among
        # Zeroing the bits is several times quicker than np.where among scattered gaps.
        addends = values if given.all() else (values.view(np.int64) * given).view(np.float64)
        plain = np.add.reduceat(addends, starts, axis=1)
        in_doubt = np.zeros_like(plain)
        is_open = (marks.max(axis=1) >= Mark.MAYBE_POINT) & (not self._knows_mark)
        for column in np.flatnonzero(is_open):
            doubtful = addends[column] * (marks[column] >= Mark.MAYBE_POINT)
            in_doubt[column] = np.add.reduceat(doubtful, starts)
        return np.array([plain, plain + 999 * in_doubt])[:, self._numeric]

    def _subtotals(self, grid: Grid, among: Mask, named: Mask) -> Mask:
        """Rows called a total that are the sum of the rows since the last such one."""
        found, rows = np.zeros(len(grid), bool), np.flatnonzero(named)
        between = self._sums(grid, among & ~named, np.append(0, rows))
        self._sum += between.sum(axis=2, keepdims=True)
        between[..., :1] += self._since_subtotal
        self._since_subtotal = between[..., -1:]
        counts = np.add.reduceat(among & ~named, np.append(0, rows), dtype=int)
        counts[0] += self._rows_since_subtotal
        self._rows_since_subtotal = counts[-1]
        if len(rows):
            own = self._sums(grid, named, rows)
            equal = _equal(own, between[..., :-1], 2e-3)
            # To share a year with the one row above proves nothing.
            due = np.maximum(1, (own[0] != 0).sum(axis=0)) / np.where(counts[:-1] > 1, 2, 1)
            found[rows] = equal.sum(axis=0) >= due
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
        # In 0, 1, 2, 3 the last is the sum of the others, too.
        stands_out &= (self._count > len(grid)) | ((sizes > 0).sum(axis=1, keepdims=True) > 2)
        blank = grid.kinds == Kind.BLANK
        unlabelled = (blank[:, row] & ~blank[:, others].any(axis=1) & ~self._numeric).any()
        return bool(named or ((equal & stands_out).any() and (unlabelled or equal.sum() > 1)))


def _equal(own: Sums, sums: Sums, rounding: float) -> Mask:
    return np.asarray((np.abs(own - sums) < rounding * np.abs(own)).any(axis=0))


def _closing(grid: Grid, among: Mask, subtotals: Mask) -> Mask:
    """The last rows, if labelled Total, Mean and so on, and no such label is a category."""
    last = np.flatnonzero(among)[-_LAST_ROWS:]
    sure = _labels(grid, among, _exactly(f"{words.TOTAL}|{words.AVERAGE}"))
    vague = _labels(grid, among, _exactly(words.STATISTIC))
    vague[vague[:, : last[0]].any(axis=1)] = False
    run = last[np.logical_and.accumulate(np.asarray((sure | vague).any(axis=0))[last][::-1])[::-1]]
    closing = np.zeros(len(grid), bool)
    if 0 < len(run) < among.sum():
        column = (sure | vague)[:, run].sum(axis=1).argmax()
        is_category = (sure & ~subtotals)[:, : run[0]].any()
        is_statistics = len(grid.text(column).take(run).unique()) == len(run) > 1
        set_apart = not among[run[0] - 1]
        is_likely = (is_statistics or set_apart) and not vague[column, : run[0]].any()
        closing[run] = not is_category and (sure[:, run].any() or is_likely)
    return closing


def _from_means(grid: Grid, among: Mask, numeric: Mask) -> Mask:
    """The last few rows, from one with the means of those above, in any language or unlabelled."""
    rows, found = np.flatnonzero(among), np.zeros(len(grid), bool)
    values = np.ma.masked_invalid(grid.numbers.values[numeric].T[rows])
    apart = max(np.flatnonzero(np.diff(rows) > 1) + 1, default=0)
    first = max(3, len(rows) - _LAST_ROWS, (len(rows) + 1) // 2)
    is_named = np.asarray(_labels(grid, among, _exactly(words.AVERAGE)).any(axis=0))
    for place in range(first, len(rows)):
        start = apart if first <= apart <= place else place
        above, own = values[:start], values[place]
        distance = (abs(own - above.mean(axis=0)) / above.std(axis=0)).compressed()
        # So near, in all columns, that chance would give it once in a million rows.
        chance = 1e-2 if is_named[rows[place]] else 1e-4 if start == apart else 1e-6
        is_near = len(distance) and distance.max() < min(0.05, chance ** (1 / len(distance)))
        # A designed or hand-made table may well hold its own centre, but in round numbers.
        is_new = not (above == own).any(axis=0).all() and (own % 0.5).any()
        # A single reading, rounded like the others, hits their mean once in a thousand rows.
        is_new = is_new and (
            len(distance) > 1 or start == apart or not _is_rounded_like(own, above)
        )
        is_marked = is_named[rows[place]] or (start == apart and len(distance) > 1)
        if is_near and (is_marked or (is_new and (start == apart or not numeric.all()))):
            found[rows[start:]] = True
            break
    return found


def _is_rounded_like(own: NDArray[np.float64], others: NDArray[np.float64]) -> bool:
    for digits in range(7):
        if (others.round(digits) == others).all():
            return bool((own.round(digits) == own).all())
    return False


def _exactly(pattern: str) -> str:
    return rf"(?i)^[\s*=]*(?:{pattern})[\s*:.=]*(?:\(.*\)\W*)?$"


def _labels(grid: Grid, among: Mask, pattern: str) -> Mask:
    """Which cells of the first columns match, by column and then row."""
    found = among & (grid.kinds[:_LABEL_COLUMNS] == Kind.WORD)
    for column, worded in enumerate(found):
        if worded.any():
            worded[worded.copy()] = matches(grid.text(column).filter(worded), pattern)
    return np.asarray(found)
