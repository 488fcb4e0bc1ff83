"""The promised rates. benchmarks/false_alarms.py measures them on more tables and shapes."""

import numpy as np
import pytest

from gaussian import diagnostics
from tests.diagnostics.simulated import false_alarms, finds_cluster, tables


@pytest.mark.parametrize(
    ("count", "n", "dim", "gaps"),
    [
        (600, 10, 1, 0),
        (600, 10, 4, 0),
        (600, 25, 7, 0),
        (400, 50, 15, 0),
        (400, 100, 30, 0),
        (400, 1000, 2, 0),
        (150, 1000, 30, 0),
        (300, 30, 3, 0.2),
        (200, 200, 6, 0.2),
    ],
)
def test_clean_tables_seldom_fail(count, n, dim, gaps):
    rates = np.mean([false_alarms(rows) for rows in tables(count, n, dim, gaps)], axis=0)
    assert rates.max() <= 0.07
    assert rates.min() > 0


@pytest.mark.parametrize(
    ("n", "dim"), [(10, 1), (20, 2), (50, 10), (100, 30), (300, 30), (1000, 1), (1000, 30)]
)
@pytest.mark.parametrize("spread", [0, 0.1])
def test_a_tight_cluster_is_found(n, dim, spread):
    found = [diagnostics.outliers(rows).flagged for rows in tables(20, n, dim, cluster=spread)]
    assert np.mean([finds_cluster(flagged, n) for flagged in found]) >= 0.95


@pytest.mark.parametrize(("gaps", "spread"), [(0, 1), (0.1, 0.1)])
def test_a_loose_cluster_or_one_with_gaps_is_found(gaps, spread):
    for rows in tables(5, 500, 20, gaps, spread):
        assert finds_cluster(diagnostics.outliers(rows).flagged, 500)


@pytest.mark.parametrize(("n", "dim"), [(100, 3), (300, 20)])
def test_one_odd_row_seldom_brings_another_flag(n, dim):
    counts = []
    for rows in np.random.default_rng(0).standard_normal((100, n, dim)):
        rows[0, 0] = 14
        counts.append(len(diagnostics.outliers(rows).flagged))
    assert min(counts) == 1
    assert np.mean(np.array(counts) > 1) <= 0.1


def test_wild_rows_do_not_hide_a_cluster():
    for rows in tables(5, 300, 20, cluster=0.1):
        rows[-6:] += 300 * rows.std(axis=0) * np.random.default_rng(0).standard_normal((6, 20))
        flagged = diagnostics.outliers(rows).flagged
        assert flagged[-6:].tolist() == list(range(294, 300))
        assert finds_cluster(flagged[:-6], 300)
