"""Distances, whitening and draws for many rows, in blocks that the cores share."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from gaussian.core.arrays import Array, Ints
from gaussian.core.cores import by_panels, on_all_cores
from gaussian.core.rows import blocks

_STREAM_CELLS = 2**18  # for each generator; fixed, so that the number of cores changes no draw
_BLOCK_CELLS = 2**18  # with fewer, threads spend their time passing the interpreter's lock
_SHARED_CELLS = 2**22  # a smaller table is done sooner by one thread
_RUN = 128  # rows that are shifted as one


def squared_lengths(points: Array, mean: Array, whitener: Array, triangular: bool) -> Array:
    """|W (x − μ)|² for each row x."""
    if len(points) == 1:
        alone = whitener.dot(points[0] - mean)
        return np.array([alone.dot(alone)])
    squares, columns = np.empty(len(points)), whitener.T.copy()
    given: Literal["C", "F"] = "F" if points.flags.fnc else "C"

    def measure(part: slice) -> None:
        block = points[part]
        # malloc keeps one piece for the next block, where it would hand two back to the system.
        first, second = np.empty((2, block.size))
        deviations = first.reshape(block.shape, order=given)
        white = second.reshape(block.shape[::-1])[: len(whitener)].T
        with np.errstate(invalid="ignore", over="ignore"):  # the caller names a bad point
            by_panels(_shifted(block, -mean, deviations), columns, white, triangular)
            np.einsum("ij,ij->i", white, white, out=squares[part])

    _by_block(measure, points)
    return squares


def whitened(points: Array, mean: Array, whitener: Array, triangular: bool) -> Array:
    """W (x − μ) for each row x."""
    white, columns = np.empty((len(points), len(whitener))), whitener.T.copy()

    def whiten(part: slice) -> None:
        deviations = _shifted(points[part], -mean, np.empty_like(points[part]))
        by_panels(deviations, columns, white[part], triangular)

    _by_block(whiten, points)
    return white


def draw(mean: Array, factor: Array, n: int, rng: np.random.Generator) -> Array:
    """``n`` rows of mean + factor @ z. Every variable takes a draw, whatever the rank."""
    dim, upper = len(mean), factor.T.copy()
    rows = np.empty((n, dim))
    cells = rows.reshape(-1)

    def correlate(block: Array) -> Array:
        deviations = by_panels(block[:, : len(upper)], upper, np.empty_like(block), triangular=True)
        return _shifted(deviations, mean, block)

    def fill(stream: tuple[int, Ints]) -> None:
        start, seed = stream
        stop = start + _STREAM_CELLS
        np.random.Generator(np.random.SFC64(seed)).standard_normal(out=cells[start:stop])
        correlate(rows[math.ceil(start / dim) : stop // dim])

    if len(cells) <= _STREAM_CELLS:
        rng.standard_normal(out=cells)
        return correlate(rows)
    starts = range(0, len(cells), _STREAM_CELLS)
    on_all_cores(fill, zip(starts, rng.integers(2**63, size=(len(starts), 2)), strict=True))
    shared = [start // dim for start in starts if start % dim]  # by two streams
    rows[shared] = correlate(rows[shared])
    return rows


def _by_block(work: Callable[[slice], None], table: Array) -> None:
    parts = blocks(len(table), table.shape[1], _BLOCK_CELLS)
    list(on_all_cores(work, parts) if table.size > _SHARED_CELLS else map(work, parts))


def _shifted(rows: Array, by: Array, out: Array) -> Array:
    """``rows + by``. numpy is slow along short rows, so runs of them are taken as one."""
    if whole := len(rows) - len(rows) % _RUN if rows.flags.c_contiguous else 0:
        runs = -1, _RUN, len(by)
        np.add(rows[:whole].reshape(runs), by[None].repeat(_RUN, 0), out=out[:whole].reshape(runs))
    np.add(rows[whole:], by, out=out[whole:])
    return out
