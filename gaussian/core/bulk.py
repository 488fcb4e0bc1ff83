"""Distances and draws for many rows, in blocks that the cores share."""

from typing import Literal

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.cores import on_all_cores, product, triangular_product
from gaussian.core.rows import blocks

_STREAM_CELLS = 2**18  # for each generator; fixed, so that the number of cores changes no draw
_BLOCK_CELLS = 2**18  # with fewer, threads spend their time passing the interpreter's lock
_RUN = 128  # rows that are shifted as one


def squared_lengths(points: Array, mean: Array, whitener: Array, triangular: bool) -> Array:
    """|W (x − μ)|² for each row x."""
    if len(points) == 1:
        alone = whitener.dot(points[0] - mean)
        return np.array([alone.dot(alone)])
    squares, columns = np.empty(len(points)), whitener.T.copy()
    multiply = triangular_product if triangular else product
    given: Literal["C", "F"] = "F" if np.isfortran(points) else "C"

    def measure(part: slice) -> None:
        block = points[part]
        # malloc keeps one piece for the next block, where it would hand two back to the system.
        first, second = np.empty((2, block.size))
        deviations = first.reshape(block.shape, order=given)
        white = second.reshape(block.shape[::-1])[: len(whitener)].T
        with np.errstate(invalid="ignore", over="ignore"):  # the caller names a bad point
            multiply(_shifted(block, -mean, deviations), columns, white)
            np.einsum("ij,ij->i", white, white, out=squares[part])

    on_all_cores(measure, blocks(len(points), len(mean), _BLOCK_CELLS))
    return squares


def draw(mean: Array, factor: Array, n: int, rng: np.random.Generator) -> Array:
    """``n`` rows of mean + factor @ z. Every variable takes a draw, whatever the rank."""
    rows, upper = np.empty((n, len(mean))), factor.T.copy()
    cells = rows.reshape(-1)
    if len(cells) <= _STREAM_CELLS:
        rng.standard_normal(out=cells)
    else:
        parts = np.split(cells, range(_STREAM_CELLS, len(cells), _STREAM_CELLS))
        on_all_cores(_fill, zip(parts, rng.integers(2**63, size=(len(parts), 2)), strict=True))

    def correlate(part: slice) -> None:
        block = rows[part]
        deviations = triangular_product(block[:, : len(upper)], upper, np.empty_like(block))
        _shifted(deviations, mean, block)

    on_all_cores(correlate, blocks(n, len(mean), _BLOCK_CELLS))
    return rows


def _fill(stream: tuple[Array, np.ndarray]) -> None:
    cells, seed = stream
    np.random.Generator(np.random.SFC64(seed)).standard_normal(out=cells)


def _shifted(rows: Array, by: Array, out: Array) -> Array:
    """``rows + by``. numpy is slow along short rows, so runs of them are taken as one."""
    if whole := len(rows) - len(rows) % _RUN if rows.flags.c_contiguous else 0:
        runs = -1, _RUN, len(by)
        np.add(rows[:whole].reshape(runs), by[None].repeat(_RUN, 0), out=out[:whole].reshape(runs))
    np.add(rows[whole:], by, out=out[whole:])
    return out
