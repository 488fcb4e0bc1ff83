"""Confidence intervals for a fit's parameters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, ndtri, stdtrit

from gaussian.core.arrays import Array, frozen, require_level
from gaussian.core.normal import Gaussian


@dataclass(frozen=True, eq=False)
class Intervals:
    """Lower and upper ends, along the last axis of each array."""

    level: float
    mean: Array  # d × 2
    std: Array  # d × 2
    corr: Array  # d × d × 2


def confidence(model: Gaussian, mean_n: Array, cov_n: Array, level: float) -> Intervals:
    """Student's t, χ² and Fisher's z, each from the number of rows behind that parameter."""
    tail, std_n = (1 - require_level(level)) / 2, cov_n.diagonal()
    sides = np.array([-1, 1])
    errors = model.std * np.sqrt(std_n / (std_n - 1) / mean_n)
    mean = model.mean[:, None] - np.outer(stdtrit(std_n - 1, tail) * errors, sides)
    std = std_interval(model.std * np.sqrt(std_n), std_n - 1, level)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = -ndtri(tail) / np.sqrt(cov_n - 3)
        corr = np.tanh(np.arctanh(model.corr)[..., None] + reach[..., None] * sides)
    corr[(cov_n <= 3) | (np.outer(model.std, model.std) == 0)] = sides
    corr[np.diag_indices(model.dim)] = 1
    return Intervals(level, frozen(mean), frozen(std), frozen(corr))


def std_interval(root_sum_of_squares: Array, df: Array | float, level: float) -> Array:
    """The central interval for each σ whose sum of squares is σ² times a χ² with ``df``."""
    tail = (1 - require_level(level)) / 2
    quantiles = chdtri(np.reshape(df, (-1, 1)), [tail, 1 - tail])
    return root_sum_of_squares[:, None] / np.sqrt(quantiles)
