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
from gaussian.core.integration import _truncated
from gaussian.core.regions import Limits, Probability, as_bounds
from gaussian.fit.regression import Conditional

_MOST_VARIABLES = 20  # the tightest ones set the interval's width; all set its place
_FAR = 38.0  # standard deviations beyond which a float holds no mass


@dataclass(frozen=True)
class FittedProbability(Probability):
    """The fitted model's probabilities, and confidence intervals for the true ones."""

    inside_interval: tuple[float, float]
    outside_interval: tuple[float, float]
    level: float


def probability(fitted: Conditional, limits: Limits, level: float) -> FittedProbability:
    level = require_level(level)
    found = fitted.model.probability(limits)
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
    tails = _truncated(lower[limited] / model.std[limited], upper[limited] / model.std[limited])[0]
    chosen = limited[np.argsort(tails, kind="stable")[:_MOST_VARIABLES]]
    factor = model.marginal(model.names.at(chosen)).factor
    lower, upper = lower[chosen], upper[chosen]

    normal, truths, refits = _draws(fitted.df, factor.shape[1])
    shifts = normal * math.sqrt(fitted.leverage)
    truths = factor @ truths * math.sqrt(fitted.n)
    possible = _scores(np.matvec(truths, shifts), truths, lower, upper)
    repeated = _scores(shifts @ factor.T, factor @ refits / math.sqrt(fitted.n), lower, upper)
    (own,) = _scores(np.zeros((1, len(factor))), factor[None], lower, upper)
    tail = (1 - level) / 2
    lean = own - np.quantile(possible, np.mean(repeated > own))
    ends: Array = np.quantile(possible, [tail, 1 - tail]) + lean + np.clip(score, -_FAR, _FAR) - own
    return ends


def _scores(means: Array, factors: Array, lower: Array, upper: Array) -> Array:
    """Φ⁻¹(inside) for a stack of models, truncating one variable at a time (Mendell and Elston)."""
    covs, log_inside = factors @ factors.mT, np.zeros(len(means))
    for low, high in zip(lower, upper, strict=True):
        std = np.sqrt(np.maximum(covs[:, 0, 0], 1e-300))
        log_mass, mean, variance = _truncated((low - means[:, 0]) / std, (high - means[:, 0]) / std)
        log_inside += log_mass
        slopes = covs[:, 1:, 0] / std[:, None]
        means = means[:, 1:] + slopes * mean[:, None]
        covs = covs[:, 1:, 1:] - (slopes * (1 - variance)[:, None])[:, :, None] * slopes[:, None, :]
    return np.clip(ndtri_exp(log_inside), -_FAR, _FAR)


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
