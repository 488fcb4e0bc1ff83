"""Random rows. Nearly all the time goes into the standard normals, so all cores draw them."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.rows import blocks

_STREAM_CELLS = 2**18  # for each generator; fixed, so that the number of cores changes no draw


def draw(mean: Array, factor: Array, n: int, rng: np.random.Generator) -> Array:
    """``n`` rows of mean + factor @ z. Every variable takes a draw, whatever the rank."""
    rows = np.empty((n, len(mean)))
    cells = rows.reshape(-1)
    if len(cells) <= _STREAM_CELLS:
        rng.standard_normal(out=cells)
    else:
        parts = np.split(cells, range(_STREAM_CELLS, len(cells), _STREAM_CELLS))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(_fill, parts, rng.integers(2**63, size=(len(parts), 2))))
    for part in blocks(*rows.shape):
        block = rows[part].T
        block[:] = factor @ block[: factor.shape[1]] + mean[:, None]
    return rows


def _fill(cells: Array, seed: np.ndarray) -> None:
    np.random.Generator(np.random.SFC64(seed)).standard_normal(out=cells)
