"""How large each test's score may be in a Gaussian table of a given shape."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaussian.core.arrays import Array

LEVEL = 0.013  # for each of three tests, which leaves room under 5% for the verdict's other checks
TABLE = Path(__file__).with_name("critical_scores.txt")
COLUMNS = (1, 2, 3, 5, 8, 12, 20, 30, 60, 200)
SPARE_ROWS = (4, 6, 10, 16, 32, 64, 128, 256, 512, 1024, 2048)  # rows less columns
# Beyond this, no two rows are near each other, and Henze-Zirkler sees nothing but repeated rows.
HENZE_ZIRKLER_COLUMNS = 30


class Critical(NamedTuple):
    """Sizes of scores. Kurtosis has one for each side."""

    skewness: float
    light_tails: float
    heavy_tails: float
    henze_zirkler: float


def critical(n: int, dim: int) -> Critical:
    """Interpolated on log scales. The scores have settled by the far edges of the grid."""
    by_rows = np.apply_along_axis(_interpolate, 1, _log_scores(), SPARE_ROWS, n - dim)
    scores = Critical(*np.exp(np.apply_along_axis(_interpolate, 0, by_rows, COLUMNS, dim)))
    return scores if dim <= HENZE_ZIRKLER_COLUMNS else scores._replace(henze_zirkler=np.inf)


def _interpolate(values: Array, grid: tuple[int, ...], at: int) -> float:
    return float(np.interp(np.log(at), np.log(grid), values))


@cache
def _log_scores() -> Array:
    scores: Array = np.log(np.loadtxt(TABLE)[:, 2:])
    return scores.reshape(len(COLUMNS), len(SPARE_ROWS), -1)
