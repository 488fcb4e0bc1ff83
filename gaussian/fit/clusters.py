"""A group of rows that lies apart from the rest along one direction.

Distances miss such a group in many dimensions. Eight standard deviations along one direction is
an ordinary distance among thirty variables, and the MCD even prefers a tight group to the rest.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import betainc, betaln, chdtr

from gaussian.core.arrays import Array, Mask
from gaussian.core.normal import Gaussian
from gaussian.core.rows import subsample
from gaussian.fit.mcd import log_choices

_TIGHT = 100  # tightness counts from a chance of one in this many
_LEVEL = 0.005  # about the chance that a Gaussian table has any split as good as the one found
_SEPARATION = 4.0  # between the two means, in standard deviations of the larger part
_VALLEY = 0.125  # rows allowed in the middle fifth of that stretch, per row of the group
_STARTS = 48
_SEARCH_ROWS = 1000
_TINY = 1e-12


class Boundary(NamedTuple):
    """A plane with the group on its far side."""

    normal: Array
    offset: float

    def beyond(self, rows: Array) -> Mask:
        return rows @ self.normal > self.offset

    def unwhitened(self, model: Gaussian) -> "Boundary":
        """The same plane in the model's own units, given one among its whitened rows."""
        normal = solve_triangular(model.factor.T, self.normal)
        return Boundary(normal, self.offset + float(model.mean @ normal))


def separate_group(rows: Array) -> Boundary | None:
    """Where two or more rows, and at most half, split off from complete rows of full rank."""
    n, dim = rows.shape
    if n < dim + 6:
        return None
    mean = rows.mean(axis=0)
    centred = rows - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / n)
    whitener = axes / np.sqrt(np.maximum(variances, _TINY * variances[-1]))
    white = centred @ whitener
    sample = white[subsample(n, max(_SEARCH_ROWS, 20 * dim))]
    directions = _starts(sample)
    directions = np.vstack([directions, _refined(sample, directions, steps=3)])
    best = directions[[_splits(directions @ sample.T, dim)[1].argmin()]]
    direction = _refined(white, best, steps=2, dim=dim)[0]
    offset = _splits((white @ direction)[None], dim)[0][0]
    sign = 1 if (white @ direction > offset).mean() <= 0.5 else -1
    positions = sign * (white @ direction - offset)
    if not (_has_valley(positions) and _log_chance(white, positions > 0) < np.log(_LEVEL)):
        return None
    normal = sign * whitener @ direction
    return Boundary(normal, float(sign * offset + mean @ normal))


def _starts(white: Array) -> Array:
    """The rows of a tight group point at it. A loose group shows in the third moments."""
    towards_rows = white[subsample(len(white), _STARTS)]
    skewed = towards_rows[: _STARTS // 3]
    for _ in range(4):
        skewed = _unit(np.square(skewed @ white.T) @ white)
    return np.vstack([_unit(towards_rows), skewed])


def _refined(white: Array, directions: Array, steps: int, dim: int | None = None) -> Array:
    """Turn each direction to the mean of the rows beyond its best split, as two-means does."""
    for _ in range(steps):
        positions = directions @ white.T
        directions = _unit((positions > _splits(positions, dim)[0][:, None]) @ white)
    return directions


def _splits(positions: Array, dim: int | None) -> tuple[Array, Array]:
    """For each line of positions, the best cut and its cost.

    The cost is minus the variance between the two sides or, given the table's ``dim``, about the
    log of the chance that a Gaussian table has so good a split of that size.
    """
    n = positions.shape[1]
    ordered = np.sort(positions, axis=1)
    below = np.arange(1.0, n)
    # In place from here, since fresh memory would cost more than the arithmetic.
    sums = ordered - ordered.mean(axis=1, keepdims=True)
    total = np.maximum(np.einsum("ij,ij->i", sums, sums)[:, None] / n, _TINY)
    cost = np.square(np.cumsum(sums, axis=1, out=sums), out=sums)[:, :-1]
    cost *= -1 / (below * (n - below))
    if dim:
        cost /= total
        np.log1p(np.maximum(cost, _TINY - 1, out=cost), out=cost)
        cost *= (n - dim - 1) / 2
        cost += np.cumsum(np.log((n + 1 - below) / below))  # n choose each size
    cost[ordered[:, :-1] == ordered[:, 1:]] = np.inf
    lines, best = np.arange(len(positions)), cost.argmin(axis=1)
    return (ordered[lines, best] + ordered[lines, best + 1]) / 2, cost[lines, best]


def _has_valley(positions: Array) -> bool:
    """Whether the rows above zero stand apart, and are not just the end of a long tail."""
    group, rest = positions[positions > 0], positions[positions <= 0]
    if len(group) < 2 or rest.var() <= _TINY:  # a column with two values is no group of outliers
        return False
    separation = group.mean() - rest.mean()
    strays = np.count_nonzero(rest - rest.mean() > 0.4 * separation)
    strays += np.count_nonzero(group - rest.mean() < 0.6 * separation)
    return bool(separation >= _SEPARATION * rest.std() and strays <= _VALLEY * len(group))


def _log_chance(white: Array, group: Mask) -> float:
    """Wilks' test of the two means, with Bonferroni's bound over every split of every size."""
    (n, dim), size = white.shape, int(group.sum())
    centre = white[group].mean(axis=0)
    within, half = max(1 - size / (n - size) * centre @ centre, _TINY), (n - dim - 1) / 2
    if pvalue := betainc(half, dim / 2, within):
        log_p = np.log(pvalue)
    else:  # past underflow, the tail's leading term is exact enough
        log_p = half * np.log(within) + (dim / 2 - 1) * np.log1p(-within) - betaln(half, dim / 2)
    # Few sets of rows are this tight, so fewer splits compete: at the least, one for each row.
    tight = chdtr((size - 1) * dim, np.square(white[group] - centre).sum())
    splits = max(log_choices(n, size) + min(np.log(_TIGHT * tight + 1e-300), 0), np.log(n))
    return float(log_p + splits + np.log(size * (size - 1)))


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _TINY)
    return scaled
