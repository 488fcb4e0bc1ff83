"""Mardia's and Henze and Zirkler's statistics, on rows whitened by their own fit (divisor n)."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, hyp1f1, ndtr

from gaussian.core.arrays import Array
from gaussian.core.cores import on_all_cores, product
from gaussian.core.rows import blocks

_TILE = 256  # pairs of rows are visited in squares that stay in the cache


class Statistic(NamedTuple):
    """A test with its textbook p-value."""

    statistic: float
    pvalue: float
    score: float  # about standard deviations from the exact mean for this many rows and columns


def skewness(white: Array) -> Statistic:
    """Mardia's skewness with his small-sample correction: χ² under a Gaussian."""
    n, dim = white.shape
    cubes = _cubes_by_moments(white) if dim * dim < 2 * n else _cubes_by_pairs(white)
    correction = (dim + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (dim + 1) - 6))
    statistic, df = correction * cubes / (6 * n), dim * (dim + 1) * (dim + 2) // 6
    return Statistic(statistic, float(chdtrc(df, statistic)), (statistic - df) / math.sqrt(2 * df))


def kurtosis(white: Array) -> Statistic:
    """Mardia's kurtosis: standard normal under a Gaussian, and tested on both sides."""
    n, dim = white.shape
    squares, expected = np.einsum("ij,ij->i", white, white), dim * (dim + 2)
    fourth = float(squares @ squares / n)
    z = (fourth - expected) / math.sqrt(8 * expected / n)
    variance = 8 * expected * (n - 3) * (n - dim - 1) * (n - dim + 1)
    variance /= (n + 1) ** 2 * (n + 3) * (n + 5)
    score = (fourth - expected * (n - 1) / (n + 1)) / math.sqrt(variance) if variance else 0.0
    return Statistic(z, float(2 * ndtr(-abs(z))), score)


def henze_zirkler(white: Array) -> Statistic:
    """The distance between the rows' smoothed density and a Gaussian's: about lognormal."""
    n, dim = white.shape
    b = (n * (2 * dim + 1) / 4) ** (2 / (dim + 4)) / 2  # the smoothing β²
    squares = np.einsum("ij,ij->i", white, white)
    to_centre = (1 + b) ** (-dim / 2) * np.exp(-b * squares / (2 + 2 * b)).sum()
    # In many dimensions the statistic and its mean are both 1 to every digit, so carry the rest.
    constant = n * (1 + 2 * b) ** (-dim / 2)
    excess = float(2 * _kernel_sum(white, squares, b) / n - 2 * to_centre + constant)
    mean_excess, variance = _limiting_moments(b, dim)
    log_variance = math.log1p(variance / (1 + mean_excess) ** 2)
    log_ratio = math.log1p(max(excess, 1e-15 - 1)) - math.log1p(mean_excess) + log_variance / 2
    pvalue = float(ndtr(-log_ratio / math.sqrt(log_variance)))
    # Both kinds of distance follow a Beta law, whose Laplace transform gives the exact mean.
    pair, single = hyp1f1(dim / 2, (n - 1) / 2, [-b * n, -b * (n - 1) / (2 + 2 * b)])
    exact = (n - 1) * pair - 2 * n * (1 + b) ** (-dim / 2) * single + constant
    return Statistic(1 + excess, pvalue, float(excess - exact) / math.sqrt(variance))


def _limiting_moments(b: float, dim: int) -> tuple[float, float]:
    """The limiting mean, less 1, and the limiting variance, for the smoothing β² = ``b``."""
    a, w, pairs = 1 + 2 * b, (1 + b) * (1 + 3 * b), dim * (dim + 2)
    mean_excess = -(a ** (-dim / 2)) * (1 + dim * b / a + pairs * b**2 / (2 * a**2))
    variance = (
        2 * (1 + 4 * b) ** (-dim / 2)
        + 2 * a**-dim * (1 + 2 * dim * b**2 / a**2 + 3 * pairs * b**4 / (4 * a**4))
        - 4 * w ** (-dim / 2) * (1 + 3 * dim * b**2 / (2 * w) + pairs * b**4 / (2 * w**2))
    )
    return mean_excess, max(variance, 1e-300)


def _cubes_by_moments(white: Array) -> float:
    """Σ (zᵢ · zⱼ)³ as the squared third moments, each distinct pair of columns taken once."""
    dim = white.shape[1]
    moments = [np.zeros((dim - j, dim)) for j in range(dim)]
    for part in blocks(*white.shape):
        columns = np.ascontiguousarray(white[part].T)
        for j, moment in enumerate(moments):
            moment += (columns[j:] * columns[j]) @ columns.T
    return float(sum(2 * np.vdot(moment, moment) - moment[0] @ moment[0] for moment in moments))


def _cubes_by_pairs(white: Array) -> float:
    total = 0.0
    for first, second in _tiles(len(white), _TILE):
        products = white[first] @ white[second].T
        total += (1 if first == second else 2) * float(np.vdot(products * products, products))
    return total


def _kernel_sum(white: Array, squares: Array, b: float) -> float:
    """Σ exp(−b |zᵢ − zⱼ|² / 2) over i < j. Two extra columns make each exponent one product."""
    ones = np.ones(len(white))
    left = b * np.column_stack([white, -squares / 2, ones])
    right = np.column_stack([white, ones, -squares / 2]).T.copy()
    side = _TILE * (2 if len(right) < 32 else 1)  # threads need tiles that take a while

    def tiles_sum(tiles: list[tuple[slice, slice]]) -> float:
        total, scratch = 0.0, np.empty(min(side, len(white)) ** 2)
        for first, second in tiles:
            rows, columns = left[first], right[:, second]
            kernel = scratch[: len(rows) * columns.shape[1]].reshape(len(rows), -1)
            np.exp(product(rows, columns, kernel), out=kernel)
            if first == second:
                np.fill_diagonal(kernel, 0)
            total += float(kernel.sum()) / (2 if first == second else 1)
        return total

    tiles = _tiles(len(white), side)
    return sum(on_all_cores(tiles_sum, (tiles[at : at + 4] for at in range(0, len(tiles), 4))))


def _tiles(n: int, side: int) -> list[tuple[slice, slice]]:
    strips = [slice(start, start + side) for start in range(0, n, side)]
    return [(first, second) for i, first in enumerate(strips) for second in strips[i:]]
