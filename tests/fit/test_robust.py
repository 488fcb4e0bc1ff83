import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from sklearn.covariance import MinCovDet

from gaussian import GaussianError, fit
from gaussian.fit import mcd
from tests.diagnostics.simulated import tables


def normal(n, dim, seed=0):
    return np.random.default_rng(seed).standard_normal((n, dim))


def assert_same_model(found, expected, tolerance):
    assert np.abs((found.mean - expected.mean) / expected.std).max() <= tolerance
    scale = np.outer(expected.std, expected.std)
    assert np.abs((found.cov - expected.cov) / scale).max() <= tolerance


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_exact_mcd_of_one_column(seed):
    """In one dimension the best subset is a run of the sorted values."""
    values = np.random.default_rng(seed).standard_t(2, 41)
    runs = np.lib.stride_tricks.sliding_window_view(np.sort(values), 21)
    kept = mcd.tightest(values[:, None], 21, np.abs(values))
    assert values[kept].var() == pytest.approx(runs.var(axis=1).min())


def test_the_search_is_as_tight_as_scikit_learns():
    rows = normal(200, 4)
    rows[:60] += 3
    theirs = MinCovDet(random_state=0).fit(rows).raw_support_
    ours = mcd.tightest(rows, theirs.sum(), np.square(rows).sum(axis=1))
    volume, to_match = (np.linalg.slogdet(np.cov(rows[kept].T))[1] for kept in (ours, theirs))
    assert volume < to_match + 0.02


@pytest.mark.parametrize(("share", "dim"), [(0.5, 1), (0.75, 4), (0.975, 30)])
def test_the_consistency_factor_undoes_truncation(share, dim):
    law = stats.chi2(dim)
    inner = integrate.quad(lambda x: x * law.pdf(x), 0, law.ppf(share))[0] / share
    assert mcd.consistency(share, dim) == pytest.approx(dim / inner)


def test_a_clean_table_gets_its_maximum_likelihood_fit():
    rows = normal(200, 3)
    fitted = fit.robust(rows)
    assert (fitted.n, fitted.method, fitted.log_likelihood) == (200, "robust", None)
    np.testing.assert_allclose(fitted.model.cov, np.cov(rows.T, ddof=0))


@pytest.mark.parametrize("share", [0.1, 0.25, 0.4])
@pytest.mark.parametrize(("n", "dim"), [(300, 1), (300, 4), (1000, 20), (30_000, 3)])
@pytest.mark.parametrize("spread", [0.01, 1, 30])
def test_far_rows_do_not_pull_the_fit(share, n, dim, spread):
    rows, bad = normal(n, dim), int(share * n)
    rows[:bad] = spread * rows[:bad] + 200 * spread**0.5
    assert_same_model(fit.robust(rows).model, fit.mle(rows[bad:]).model, 0.15)


def test_near_rows_are_resisted_as_the_textbook_reweighting_does():
    rows = normal(2000, 2)
    rows[:400, 0] += 5
    assert_same_model(fit.robust(rows).model, fit.mle(rows[400:]).model, 0.1)


def test_an_instruments_overload_value_costs_no_digits():
    rows = normal(60, 3)
    rows[7] = 9.9e37
    fitted = fit.robust(rows)
    assert fitted.n == 59
    assert_same_model(fitted.model, fit.mle(np.delete(rows, 7, axis=0)).model, 0.01)


@given(st.integers(0, 100), st.lists(st.integers(-9, 9), min_size=3, max_size=3))
def test_units_do_not_change_the_fit(seed, powers):
    rows, units = normal(40, 3, seed), 10.0 ** np.array(powers)
    rows[:4] += 6
    plain, scaled = fit.robust(rows), fit.robust((rows + 100) * units)
    assert plain.n == scaled.n
    np.testing.assert_allclose(scaled.model.std / units, plain.model.std, rtol=1e-9)


@pytest.mark.parametrize("tied", [26, 29, 40, 48])
def test_ties_in_over_half_the_rows_leave_a_regular_fit(tied):
    rows = normal(50, 3)
    rows[:tied, 2] = 0
    rows[0, 0] = 50
    fitted = fit.robust(rows)
    assert fitted.model.std[0] < 1.5
    assert fitted.model.rank == 3


@pytest.mark.parametrize("seed", range(10))
def test_ties_on_a_slanted_plane_leave_a_regular_fit(seed):
    rows = normal(100, 3, seed)
    rows[:60, 2] = rows[:60, 0] - rows[:60, 1]
    assert fit.robust(rows).model.rank == 3


@pytest.mark.parametrize("typo", [None, (5, 0), (5, 2), (29_999, 2)])
def test_a_total_stays_a_total_despite_a_typo(typo):
    a, b = normal(30_000 if typo and typo[0] > 100 else 100, 2).T
    rows = np.column_stack([a, b, a + b])
    if typo:
        rows[typo] += 1000
    model = fit.robust(dict(zip(["a", "b", "total"], rows.T, strict=True))).model
    assert [str(relation) for relation in model.dependencies()] == ["total = a + b"]
    assert model.std.max() < 2


def test_gaps_without_any_complete_row():
    rows = normal(600, 4)
    rows[np.arange(600), np.arange(600) % 4] = np.nan
    rows[:30] += 40
    fitted = fit.robust(np.vstack([rows, np.full(4, np.nan)]))
    assert 565 <= fitted.n <= 570
    assert fitted.complete == 0
    assert_same_model(fitted.model, fit.mle(rows[30:]).model, 0.1)


def test_too_few_rows_are_refused():
    with pytest.raises(GaussianError, match="more than twice as many rows"):
        fit.robust(normal(8, 4))


@pytest.mark.parametrize(("n", "dim", "bad"), [(10, 2, 0), (30, 3, 0), (30, 3, 3)])
def test_intervals_cover(n, dim, bad):
    """Each table's exact chance of covering a new row is averaged, which leaves little noise."""
    covered = []
    for rows in np.random.default_rng(n).standard_normal((600, n, dim)):
        rows[:bad] += 20
        ends = fit.robust(rows).predict().interval("x1", 0.95)
        covered.append(np.diff(stats.norm.cdf(ends))[0])
    assert 0.94 <= np.mean(covered) <= 0.96


def test_the_same_rows_give_the_same_fit():
    rows = next(tables(1, 3000, 5, gaps=0.1, cluster=1))
    assert fit.robust(rows) == fit.robust(rows.copy())


def test_three_rows_are_enough_for_one_column():
    assert fit.robust([1.0, 2.0, 4.0]).n == 3
    assert fit.robust([1.0, 2.0, 1e6]).model.mean[0] == pytest.approx(1.5)
