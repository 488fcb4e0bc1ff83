"""Long jobs on several cores. How many there are never changes a result."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from gaussian.core.arrays import Array

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_THREADS = 8  # more would mostly wait for the interpreter's lock
_SMALL_PRODUCT = 2**18  # multiplications that OpenBLAS does without threads of its own
_PANEL = 32  # columns of a product that are worked out together


def on_all_cores(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """``work`` on each part, in order. To pay for a thread, a part must take about 1 ms."""
    if len(parts := list(parts)) < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, parts))


def product(rows: Array, matrix: Array, out: Array) -> Array:
    """``rows @ matrix`` in pieces so small that BLAS starts no threads to fight with ours."""
    if len(matrix) == 1:  # which matmul does slowly
        return np.multiply(rows, matrix, out=out)
    step = 8 * max(_SMALL_PRODUCT // (8 * matrix.size + 1), 1)
    if whole := len(rows) - len(rows) % step:
        pieces = whole // step, step, -1
        np.matmul(rows[:whole].reshape(pieces), matrix, out=out[:whole].reshape(pieces))
    np.matmul(rows[whole:], matrix, out=out[whole:])
    return out


def by_panels(rows: Array, matrix: Array, out: Array, triangular: bool) -> Array:
    """The same for a matrix of any width, without the zeros under a triangular one's diagonal."""
    for start in range(0, matrix.shape[1], _PANEL):
        panel = slice(start, start + _PANEL)
        used = slice(panel.stop if triangular else None)
        product(rows[:, used], matrix[used, panel], out[:, panel])
    return out
