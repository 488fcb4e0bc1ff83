"""The minimum covariance determinant (MCD), and the reweighting that follows it.

Every function takes complete rows that are roughly whitened, and returns a mask over them.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv, betaln, chdtr, chdtri

from gaussian.core.arrays import Array, Ints, Mask
from gaussian.core.rows import subsample

_FLAT = 1e-12  # a variance this far under the largest means that the rows lie in a plane
_SEARCH_ROWS = 400
_FINALISTS = 4
_MAX_STEPS = 30


class _Shapes(NamedTuple):
    """The fits of several subsets at once."""

    squares: Array  # subsets × rows: squared distances, with the subset's size as the divisor
    variances: Array  # subsets × dimensions: along the principal axes, smallest first

    @property
    def log_det(self) -> Array:
        volumes: Array = np.log(self.variances).sum(axis=1)
        return volumes

    @property
    def flat(self) -> bool:
        return bool(self.variances[0, 0] <= _FLAT * max(self.variances[0, -1], 1))


def tightest(rows: Array, size: int, remoteness: Array) -> Mask:
    """The ``size`` rows with the smallest covariance determinant, or more where those are flat.

    ``remoteness`` is a first guess at which rows are central. Random starts alone are seldom
    free of outliers in many dimensions.
    """
    n = len(rows)
    while size < n:
        subset = _concentrated(rows, _search(rows, size / n, remoteness), size, steps=2)
        if not _shapes(rows, subset).flat:
            return np.bincount(subset[0], minlength=n) > 0
        size = (n + size + 1) // 2
    return np.ones(n, dtype=bool)


def reweighted(rows: Array, kept: Mask, alpha: float, caution: float) -> Mask:
    """Grow ``kept`` until every row left out is too far from the fit of the others.

    While k of n rows are out, each is tested at ``alpha`` k / n. From a half sample that is the
    textbook reweighting at 0.975, and a clean table goes on to get all its rows back.

    A subset that was picked for being tight is tighter than it should be, the more so the more
    subsets there were to pick from. ``caution`` is the power with which that widens the cut.
    """
    n, dim = rows.shape
    shape = _shapes(rows, np.flatnonzero(kept)[None])
    fewest, widening = int(kept.sum()), consistency(kept.mean(), dim)
    for _ in range(_MAX_STEPS):
        size = int(kept.sum())
        out = max(n - size, 1)
        widening *= np.exp(2 * caution * (log_choices(n, out) - np.log(n)) / (size - dim))
        # The same test on both scales: a row inside the fit has pulled the fit towards itself.
        odds_inside = widening * _odds(alpha * out / n, size - 1, dim)
        odds_outside = widening * _odds(alpha * out / n, size, dim)
        cut = np.where(kept, (size - 1) / (1 + 1 / odds_inside), (size + 1) * odds_outside)
        near, shape, fewest = _admitted(rows, shape.squares[0] / cut, fewest)
        if (near == kept).all():
            break
        kept, widening = near, 1.0
    return kept


def is_flat(rows: Array) -> bool:
    return _shapes(rows, np.arange(len(rows))[None]).flat


def consistency(share: float, dim: int) -> float:
    """By what factor the covariance of a Gaussian exceeds that of its central ``share``."""
    return float(share / chdtr(dim + 2, chdtri(dim, 1 - share)))


def log_choices(n: int, size: Any) -> Any:
    """The log of the number of ways to choose ``size`` rows of ``n``."""
    return -betaln(size + 1, n - size + 1) - np.log(n + 1)


def new_row_cut(level: float, n: float, dim: int) -> float:
    """The squared distance (divisor n) from a fit of n rows that ``level`` of new rows exceed."""
    return (n + 1) * _odds(level, n, dim)


def own_row_cut(level: float, n: float, dim: int) -> float:
    """The same for the fit's own rows. With no row to spare, they all lie equally far."""
    return (n - 1) / (1 + 1 / _odds(level, n - 1, dim)) if n > dim + 1 else np.inf


def _odds(level: float, n: float, dim: int) -> float:
    """The upper quantile of χ²(dim) / χ²(n − dim), accurate far into the tail."""
    if n <= dim:
        return np.inf
    rest = max(float(betaincinv((n - dim) / 2, dim / 2, level)), 1e-150)
    return (1 - rest) / rest


def _admitted(rows: Array, excess: Array, fewest: int) -> tuple[Mask, _Shapes, int]:
    """The rows within their cut, their fit, and a floor on their number that ties have raised."""
    while True:
        near = ~(excess > max(1, np.partition(excess, fewest - 1)[fewest - 1]))
        shape = _shapes(rows, np.flatnonzero(near)[None])
        if not shape.flat or near.all():
            return near, shape, fewest
        fewest = (len(rows) + int(near.sum()) + 1) // 2


def _search(rows: Array, share: float, remoteness: Array) -> Array:
    """Squared distances of all rows from the tightest subset found in a sample of them."""
    dim = rows.shape[1]
    chosen = subsample(len(rows), max(_SEARCH_ROWS, 5 * dim))
    sample, size = rows[chosen], round(share * len(chosen))
    starts = [remoteness[chosen], np.square(sample - np.median(sample, axis=0)).sum(axis=1)]
    if count := min(64, 20_000 // dim**2):
        shuffled = np.random.default_rng(0).random((count, len(sample))).argsort(axis=1)
        starts += list(_shapes(sample, shuffled[:, : dim + 1]).squares)
    subsets = _concentrated(sample, np.array(starts), size, steps=2)
    shapes = _shapes(sample, subsets)
    finalists = shapes.squares[np.argsort(shapes.log_det)[:_FINALISTS]]
    shapes = _shapes(rows, chosen[_concentrated(sample, finalists, size, _MAX_STEPS)])
    return shapes.squares[[shapes.log_det.argmin()]]


def _concentrated(rows: Array, squares: Array, size: int, steps: int) -> Ints:
    """Refit each subset to its ``size`` nearest rows, which never raises the determinant."""
    subsets = _nearest(squares, size)
    for _ in range(steps - 1):
        previous, subsets = subsets, _nearest(_shapes(rows, subsets).squares, size)
        if (previous == subsets).all():
            break
    return subsets


def _nearest(squares: Array, size: int) -> Ints:
    return np.sort(squares.argpartition(size - 1, axis=1)[:, :size], axis=1)


def _shapes(rows: Array, subsets: Ints) -> _Shapes:
    members = rows.take(subsets, axis=0)
    weights = np.full((1, subsets.shape[1]), 1 / subsets.shape[1])
    means = weights @ members
    members -= means
    variances, axes = np.linalg.eigh(members.mT @ members / subsets.shape[1])
    variances = np.maximum(variances, _FLAT * np.maximum(variances[:, -1:], 1))
    whiteners = axes.mT / np.sqrt(variances)[:, :, None]
    white = whiteners @ rows.T
    white -= whiteners @ means.mT
    return _Shapes(np.einsum("sij,sij->sj", white, white), variances)
