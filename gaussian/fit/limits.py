"""The probability inside and outside limits, with its confidence interval.

We draw the models that could have given this fit (a generalised pivot), which is exact for a
single limit. Where several limits matter, their tails add up convexly and those draws lean
outwards. Drawing the fits that this model could give measures that lean, and we take it out.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri, ndtri_exp

from gaussian.core.arrays import Array, frozen, require_level
from gaussian.core.errors import GaussianError
from gaussian.core.integration import truncated
from gaussian.core.regions import RTOL, Limits, Probability, as_bounds
from gaussian.fit.regression import Conditional

MAX_LIMITS = 50  # the work grows with their fourth power
_MOST_VARIABLES = 20  # the tightest ones set the interval's width; all set its place
_LEAN_REMOVED = 0.85  # in simulations from n = 10, removing all of it covers up to 97%


@dataclass(frozen=True)
class FittedProbability(Probability):
    """The fitted model's probabilities, and confidence intervals for the true ones."""

    inside_interval: tuple[float, float]
    outside_interval: tuple[float, float]
    level: float


def probability(fitted: Conditional, limits: Limits, level: float) -> FittedProbability:
    level = require_level(level)
    if len(limits) > MAX_LIMITS:
        raise GaussianError(
            f"A fit takes limits on at most {MAX_LIMITS} variables at once, not {len(limits):,}. "
            "Keep the tightest ones."
        )
    # Many limits are slow to integrate, and the interval is far wider than this error.
    found = fitted.model.probability(limits, RTOL if len(limits) <= 10 else 10 * RTOL)
    low, high = _score_interval(fitted, limits, found, level)
    inside, outside = ndtr([low, high]).tolist(), ndtr([-high, -low]).tolist()
    return FittedProbability(
        found.inside, found.outside, found.error, tuple(inside), tuple(outside), level
    )


def _score_interval(fitted: Conditional, limits: Limits, found: Probability, level: float) -> Array:
    """The interval for Φ⁻¹(inside), which keeps the digits of either tail."""
    score = ndtri(found.inside) if found.inside < 0.5 else -ndtri(found.outside)
    model = fitted.model
    lower, upper = (bound - model.mean for bound in as_bounds(limits, model.names))
    limited = np.flatnonzero((model.std > 0) & (np.isfinite(lower) | np.isfinite(upper)))
    certain = (model.std == 0) & ((lower > 0) | (upper < 0)) | (lower == upper) & (model.std > 0)
    if certain.any() or not limited.size:
        return np.array([score, score])
    tails = truncated(lower[limited] / model.std[limited], upper[limited] / model.std[limited])[0]
    chosen = limited[np.argsort(tails, kind="stable")[:_MOST_VARIABLES]]
    factor = model.marginal(model.names.at(chosen)).factor
    lower, upper = lower[chosen], upper[chosen]

    normal, truths, refits = _draws(fitted.df, factor.shape[1])
    shifts = normal * math.sqrt(fitted.leverage)
    truths = factor @ truths * math.sqrt(fitted.n)
    possible = _scores(np.matvec(truths, shifts), truths, lower, upper)
    repeated = _scores(shifts @ factor.T, factor @ refits / math.sqrt(fitted.n), lower, upper)
    (own,) = _scores(np.zeros((1, len(factor))), factor[None], lower, upper)
    ends = _corrected_quantiles(possible, repeated, own, level)
    # The quick scores are approximate, so they only give the distances from the exact one.
    low, high = ends - own + (score := score if math.isfinite(score) else own)
    return np.array([min(low, score), max(high, score)])


def _corrected_quantiles(possible: Array, repeated: Array, own: float, level: float) -> Array:
    """Without a lean, as many possible models lie under this fit as repeated fits lie over it."""
    under, over = ndtri(np.clip([np.mean(possible < own), np.mean(repeated > own)], 1e-3, 0.999))
    lean, reach = _LEAN_REMOVED * (under - over), ndtri((1 + level) / 2)
    # Moving along the quantiles respects their shape, but far out there are too few draws, so the
    # rest of the move is a plain shift.
    move = np.clip(lean, -0.7, 0.7)
    low, high, middle = np.quantile(possible, ndtr(move + np.array([-reach, reach, under - lean])))
    return np.array([low + own - middle, high + own - middle])


def _scores(means: Array, factors: Array, lower: Array, upper: Array) -> Array:
    """Φ⁻¹(inside) for a stack of models, truncating one variable at a time (Mendell and Elston)."""
    covs, log_inside = factors @ factors.mT, np.zeros(len(means))
    nearest = np.full(len(means), np.inf)
    for low, high in zip(lower, upper, strict=True):
        std = np.sqrt(np.maximum(covs[:, 0, 0], 1e-300))
        below, above = (low - means[:, 0]) / std, (high - means[:, 0]) / std
        log_mass, mean, variance = truncated(below, above)
        nearest = np.minimum(nearest, np.minimum(-below, above))
        log_inside += log_mass
        slopes = covs[:, 1:, 0] / std[:, None]
        means = means[:, 1:] + slopes * mean[:, None]
        covs = covs[:, 1:, 1:] - (slopes * (1 - variance)[:, None])[:, :, None] * slopes[:, None, :]
    # Where the tails underflow, the nearest limit's distance is the score.
    return np.where(log_inside < -1e-300, ndtri_exp(log_inside), nearest)


@lru_cache(maxsize=4)
def _draws(df: int, rank: int) -> tuple[Array, Array, Array]:
    """Standard normals, and roots of inverse Wishart and of Wishart matrices.

    In both, any one variable's sum of squares has ``df`` degrees of freedom.
    """
    rng, count = np.random.default_rng(0), max(16_000 // rank, 1500)

    def wishart_root(df: int) -> Array:
        width = min(rank, df)
        root = np.tril(rng.standard_normal((count, rank, width)), -1)
        root[:, range(width), range(width)] = (
            rng.chisquare(df - np.arange(width), (count, width)) ** 0.5
        )
        return root

    normal = rng.standard_normal((count, rank))
    inverse = np.asarray(np.linalg.inv(wishart_root(df + rank - 1)).mT, float)
    return frozen(normal), frozen(inverse), frozen(wishart_root(df))
