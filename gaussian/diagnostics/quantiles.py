"""The points of Q-Q plots. Gaussian rows put them along the line y = x."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv, chdtri, ndtri

from gaussian.core.arrays import Array, Ints, require_finite
from gaussian.core.errors import GaussianError
from gaussian.core.rows import as_rows
from gaussian.diagnostics.odd_rows import Outliers
from gaussian.fit.mcd import new_row_cut, own_row_cut
from gaussian.fit.moments import Moments


@dataclass(frozen=True, eq=False)
class Quantiles:
    """Sorted points, at most ``points`` of them, with every one of the most extreme."""

    expected: Array
    observed: Array
    lower: Array  # with ``upper``, where 95% of Gaussian tables would put each point
    upper: Array
    rows: Ints  # where each point stands in the table


def qq(values: Any, points: int = 400) -> Quantiles:
    """One column against the Gaussian with its mean and standard deviation, in its own units.

    >>> qq([3.0, 1.0, 2.0]).rows
    array([1, 2, 0])
    """
    table, names = as_rows(values)
    if len(names) > 1:
        raise GaussianError(f"A Q-Q plot takes one column, not {len(names)}.")
    seen = require_finite(table[~np.isnan(table)][None], names, "The column")
    if seen.size < 2:
        raise GaussianError(f"A Q-Q plot needs at least 2 values of {names[0]!r}.")
    fitted = Moments.of(seen.T, names).fit()
    mean, std = fitted.model.mean[0], fitted.sample_std[0]
    return _quantiles(table[:, 0], lambda below: mean + std * ndtri(below), points)


def distance_qq(found: Outliers, points: int = 400) -> Quantiles:
    """Distances against their law. A row with gaps stands where as rare a complete row would."""
    if not isinstance(found, Outliers):
        raise GaussianError("A Q-Q plot of distances takes the result of outliers() or score().")
    n, dim = found.n, len(found.columns)
    if n <= dim + 1:
        raise GaussianError(f"The distances of {n} rows in {dim} columns are all the same.")
    distance = found.distance.copy()
    tails = np.concatenate([np.linspace(1, 0.01, 200), np.geomspace(0.009, 1e-300, 400)])
    complete = np.sqrt(chdtri(dim, tails))
    for count in np.flatnonzero(np.bincount(found.observed, minlength=dim)[1:dim]) + 1:
        rows, partial = found.observed == count, np.sqrt(chdtri(count, tails))
        own = distance[rows]
        distance[rows] = np.interp(own, partial, complete) + np.maximum(own - partial[-1], 0)

    cut = new_row_cut if found.new_rows else own_row_cut

    def law(below: Array) -> Array:
        return np.sqrt([cut(1 - share, n, dim) * (n - 1) / n for share in below])

    return _quantiles(distance, law, points)


def _quantiles(values: Array, law: Callable[[Array], Array], points: int) -> Quantiles:
    n = len(values) - int(np.count_nonzero(np.isnan(values)))
    order = np.argsort(np.fmin(values, np.inf) if n < len(values) else values)  # NaN slows a sort
    ranks = _thinned(n, points)
    lower, upper = map(law, np.asarray(betaincinv(ranks + 1, n - ranks, [[0.025], [0.975]]), float))
    return Quantiles(law((ranks + 0.5) / n), values[order[ranks]], lower, upper, order[ranks])


def _thinned(n: int, points: int) -> Ints:
    """Ranks: the ends in full, and between them about evenly along a Gaussian's axis."""
    if n <= points:
        return np.arange(n)
    ends = max(points // 8, 1)
    reach = np.log(n / ends - 1)
    middle = (n - 1) / (1 + np.exp(np.linspace(reach, -reach, max(points - 2 * ends, 0))))
    return np.unique(np.r_[:ends, middle.round().astype(np.intp), n - ends : n])
