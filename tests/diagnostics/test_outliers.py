import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gaussian import GaussianError, diagnostics, fit


def normal(n, dim, seed=0):
    return np.random.default_rng(seed).standard_normal((n, dim))


def squares(rows, mean, cov):
    return np.einsum("ij,ji->i", rows - mean, np.linalg.solve(cov, (rows - mean).T))


def correlated(n):
    """a and b move together, and c is on its own."""
    a, noise, c = normal(n, 3).T
    return pd.DataFrame({"a": a, "b": a + noise / 20, "c": c})


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.5])
def test_classical_distances_follow_the_beta_law(alpha):
    rows = np.random.default_rng(1).standard_t(3, (60, 3))
    expected = squares(rows, rows.mean(axis=0), np.cov(rows.T))
    cut = 59**2 / 60 * stats.beta.isf(alpha / 60, 3 / 2, 56 / 2)
    found = diagnostics.outliers(rows, alpha, robust=False)
    np.testing.assert_allclose(found.distance**2, expected)
    assert found.cutoff**2 == pytest.approx(cut)
    assert found.flagged.tolist() == np.flatnonzero(expected > cut).tolist() != []


def test_robust_distances_unmask_what_classical_ones_miss():
    rows = normal(75, 3)
    rows[:14] += 12
    assert diagnostics.outliers(rows).flagged.tolist() == list(range(14))
    assert not diagnostics.outliers(rows, robust=False).flagged.size


@pytest.mark.parametrize("robust", [True, False])
def test_rows_are_scored_on_the_columns_that_they_have(robust):
    rows = normal(200, 3)
    rows[0], rows[1], rows[2] = np.nan, [np.nan, 2, np.nan], [7, np.nan, 0]
    found = diagnostics.outliers(rows, robust=robust)
    assert np.isnan(found.distance[0])
    column = rows[[1, *range(3, 200)], 1]
    assert found.distance[1] == pytest.approx((2 - column.mean()) / column.std(ddof=1), rel=0.01)
    assert (found.flagged.tolist(), found.culprits) == ([2], ("x1",))


def test_the_culprit_is_the_value_that_the_rest_of_its_row_makes_surprising():
    table = correlated(300).assign(d=lambda t: t.a + normal(300, 1, seed=1)[:, 0] / 20)
    table.loc[0] = [1, 0, 2.5, 1]  # c is the furthest from its mean, but b disagrees with a and d
    table.loc[1] = [8, np.nan, 2, np.nan]  # with b and d gone, a is judged by its own spread
    found = diagnostics.outliers(table)
    assert (found.flagged.tolist(), found.culprits) == ([0, 1], ("b", "a"))


@pytest.mark.parametrize("robust", [True, False])
def test_dependent_columns_are_left_out_but_fill_gaps(robust):
    table = correlated(100).assign(total=lambda t: t.a + t.c, one=1.0)
    expected = diagnostics.outliers(table[["a", "b", "c"]], robust=robust).distance
    table.loc[3, "a"] = np.nan
    found = diagnostics.outliers(table, robust=robust)
    np.testing.assert_allclose(found.distance, expected, rtol=1e-6)
    assert "'total' and 'one'" in found.notes[0]


@pytest.mark.parametrize("n", [100, 60_000])
@pytest.mark.parametrize("error", [3, 1000])
def test_a_wrong_total_is_flagged(n, error):
    table = correlated(n).assign(total=lambda t: t.a + t.c)
    table.loc[n - 1, "total"] += error
    assert diagnostics.outliers(table).flagged.tolist() == [n - 1]


def test_every_row_of_a_long_table_is_scored():
    rows = normal(200_000, 30)
    rows[::10] = rows[::10] / 10 + np.eye(30)[4] * 8
    found = diagnostics.outliers(rows)
    assert set(range(0, 200_000, 10)) <= set(found.flagged.tolist())
    assert len(found.flagged) < 20_030
    assert "20,000 of them" in found.notes[0]
    assert "within the cutoff" in found.notes[1]


def test_a_short_table_falls_back_to_classical_distances():
    found = diagnostics.outliers(normal(9, 5))
    assert not found.robust
    assert "classical" in found.notes[0]


def test_without_a_row_to_spare_nothing_is_flagged():
    found = diagnostics.outliers(normal(4, 6))
    assert (found.flagged.size, found.cutoff) == (0, np.inf)
    assert "too few" in found.notes[0]


@pytest.mark.parametrize(
    ("rows", "alpha", "message"),
    [
        (normal(20, 2), 5, "between 0 and 1"),
        (np.ones((20, 2)), 0.05, "constant"),
        ([1, 2, 3, np.inf], 0.05, "inf"),
        (np.empty((0, 2)), 0.05, "at least 2 rows"),
    ],
)
def test_refusals_name_the_cause(rows, alpha, message):
    with pytest.raises(GaussianError, match=message):
        diagnostics.outliers(rows, alpha)


def test_new_rows_follow_the_f_law_and_are_matched_by_name():
    old, new = correlated(25), correlated(40) * 2
    expected = squares(new.to_numpy(), old.mean().to_numpy(), old.cov().to_numpy())
    cut = 3 * 26 * 24 / (25 * 22) * stats.f.isf(0.05 / 40, 3, 22)
    found = diagnostics.score(fit.mle(old), new[["c", "a", "b"]])
    np.testing.assert_allclose(found.distance**2, expected)
    assert found.cutoff**2 == pytest.approx(cut)
    assert found.flagged.tolist() == np.flatnonzero(expected > cut).tolist() != []


def test_a_new_row_that_breaks_a_relation_is_flagged():
    table = correlated(50).assign(total=lambda t: t.a + t.c)
    new = table[:3].copy()
    new.loc[1, "total"] += 0.01
    found = diagnostics.score(fit.mle(table), new)
    assert (found.flagged.tolist(), found.culprits) == ([1], ("total",))
    assert "total = a + c" in found.notes[-1]


def test_no_new_rows_give_no_flags():
    assert not diagnostics.score(fit.mle(normal(9, 2)), np.empty((0, 2))).flagged.size


def test_a_fit_of_too_few_rows_cannot_score():
    with pytest.raises(GaussianError, match="4 rows cannot fix 6"):
        diagnostics.score(fit.mle(normal(4, 6)), normal(2, 6))
