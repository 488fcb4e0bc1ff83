"""Seeded tables whose truth is known."""

import numpy as np

from gaussian import diagnostics


def tables(count, n, dim, gaps=0.0, cluster=None):
    """Gaussian tables with correlated columns in unlike units.

    With ``cluster``, the first tenth of the rows has that spread, and lies 8 standard deviations
    from the rest in a random direction.
    """
    rng = np.random.default_rng([n, dim, round(100 * gaps)])
    for _ in range(count):
        white = rng.standard_normal((n, dim))
        if cluster is not None:
            direction = rng.standard_normal(dim)
            direction *= 8 / np.linalg.norm(direction)
            white[: n // 10] = cluster * white[: n // 10] + direction
        mixing = np.eye(dim) + rng.standard_normal((dim, dim)) / (2 * dim**0.5)
        rows = (white @ mixing + rng.normal(0, 10, dim)) * 10 ** rng.uniform(-3, 3, dim)
        rows[rng.random((n, dim)) < gaps] = np.nan
        yield rows


def finds_cluster(flagged, n):
    """Whether nine in ten of the cluster's rows are flagged, and few others."""
    hits = np.count_nonzero(flagged < n // 10)
    return hits >= 0.9 * (n // 10) and len(flagged) - hits <= max(1, n // 100)


def false_alarms(rows):
    """Whether a classical flag, a robust flag and an adverse verdict are given."""
    robust = diagnostics.outliers(rows)
    classical = diagnostics.outliers(rows, robust=False)
    grade = diagnostics.verdict(rows, outliers=robust).grade
    return classical.flagged.size > 0, robust.flagged.size > 0, grade != "gaussian"
