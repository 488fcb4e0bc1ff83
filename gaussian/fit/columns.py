"""Which columns are seen together often enough to be fitted."""

from typing import Any

import numpy as np

from gaussian.core.arrays import Ints
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.rows import as_rows
from gaussian.core.words import listing


def require_overlap(together: Ints, n: int, names: Names) -> None:
    """Refuse columns whose gaps leave a variance or a covariance undetermined."""
    if (bare := np.flatnonzero(together.diagonal() < 2)).size:
        raise GaussianError(
            f"There are fewer than 2 values in {listing(names.at(bare))}, which is too few to "
            f"fit. Leave {'them' if bare[1:].size else 'it'} out."
        )
    pairs = np.where(np.eye(len(names)), np.inf, together)
    i, j = np.unravel_index(pairs.argmin(), pairs.shape)
    if pairs[i, j] < _least_overlap(n):
        raise GaussianError(
            f"{names[i]!r} and {names[j]!r} are seen together in {together[i, j]} of {n:,} rows, "
            "too few to tell how they vary together. Leave one of them out."
        )


def well_observed(rows: Any, limit: int) -> list[str]:
    """Up to ``limit`` columns that enough rows have in full, so that ``mle`` can fit them.

    Of equally good columns the earlier one wins, and the names keep the table's order.

    >>> nan = float("nan")
    >>> well_observed({"a": [1, 2, 4, 3], "b": [nan, nan, 1, nan], "c": [5, 3, 4, 4]}, 3)
    ['a', 'c']
    """
    values, names = as_rows(rows)
    seen = np.ascontiguousarray(~np.isnan(values).T)
    chosen: list[int] = []
    complete, counted = seen, np.zeros(len(values), bool)
    while len(chosen) < min(max(limit, 1), len(names)):
        counts = np.array([np.count_nonzero(column) for column in complete])
        counts[chosen] = -1
        best = int(counts.argmax())
        counted |= seen[best]
        n = int(counted.sum())
        # With more complete rows than columns, no accident of the gaps can make the fit singular.
        if counts[best] < max(2, min(n, max(2 * len(chosen) + 4, n // 20))):
            break
        chosen.append(best)
        complete = complete & seen[best]
    if not chosen:
        raise GaussianError("No column has 2 values, and a fit needs at least that many.")
    return list(names.at(sorted(chosen)))


def _least_overlap(n: int) -> int:
    """Two points always lie on a line, and in a long table a few more say little."""
    return max(3, min(10, n // 20))
