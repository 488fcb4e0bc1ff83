import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, GaussianError, fit
from tests.fit.tables import assert_same_model, correlated, exact_moments, with_gaps


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("n", "d"), [(5, 1), (40, 4), (30_000, 3), (5000, 20)])
def test_matches_numpy_and_scipy(n, d, order):
    rows = np.asarray(correlated(n, d), order=order)
    fitted = fit.mle(rows)
    mean, cov = rows.mean(axis=0), np.atleast_2d(np.cov(rows.T, bias=True))
    assert_same_model(fitted.model, mean, cov, 1e-12)
    assert (fitted.n, fitted.converged, fitted.notes) == (n, True, ())
    expected = stats.multivariate_normal(mean, cov).logpdf(rows).sum()
    assert fitted.log_likelihood == pytest.approx(expected, rel=1e-12)
    assert fitted.sample_std == pytest.approx(rows.std(axis=0, ddof=1), rel=1e-12)
    assert fitted.sample_cov == pytest.approx(np.atleast_2d(np.cov(rows.T)), rel=1e-10)


@pytest.mark.parametrize("n", [30, 2500])
@pytest.mark.parametrize(("offset", "noise"), [(1e9, 1), (0, 1e-7), (1e4, 1e-5)])
def test_offsets_and_near_collinearity_keep_their_digits(n, offset, noise):
    a, b, c = correlated(n, 3).T
    rows = (np.column_stack([a, b, a + b + noise * c]) + offset) * [2.0**-20, 1, 2.0**20]
    with mpmath.workdps(50):
        mean, cov = exact_moments(rows)
        log_det = float(mpmath.log(mpmath.det(mpmath.matrix(cov.tolist()))))
    fitted = fit.mle(rows)
    assert_same_model(fitted.model, mean.astype(float), cov.astype(float), 1e-12)
    assert fitted.model.log_det == pytest.approx(log_det, abs=1e-7)


@given(
    st.integers(0, 1000),
    st.lists(st.integers(-30, 30), min_size=3, max_size=3),
    st.sampled_from([0, 0.15]),
)
def test_units_and_order_change_nothing(seed, powers, share):
    rows, units = with_gaps(correlated(40, 3, seed), share, seed), 10.0 ** np.array(powers)
    plain, changed = fit.mle(rows), fit.mle((rows * units)[::-1, ::-1])
    expected = (plain.model.mean * units)[::-1], np.flip(plain.model.cov * np.outer(units, units))
    assert_same_model(changed.model, *expected, rtol=1e-7)


@pytest.mark.parametrize("n", [40, 5000])
@pytest.mark.parametrize("share", [0, 0.2])
def test_a_singular_fit_names_its_causes(n, share):
    a, b = correlated(n, 2).T.round(1)
    table = pd.DataFrame({"a": a, "c": 0.1, "b": b, "total": (a + b).round(1)})
    table[:] = with_gaps(table.to_numpy(), share)
    fitted = fit.mle(table)
    assert (fitted.model.rank, fitted.log_likelihood) == (2, None)
    assert (fitted.model.mean[1], fitted.model.std[1]) == (0.1, 0)
    assert "The fit is singular: total = a + b." in fitted.notes
    assert "The fit is singular: c is constant." in fitted.notes


@pytest.mark.parametrize("share", [0, 0.2])
def test_an_exact_relation_survives_an_offset(share):
    a, b = correlated(60, 2).T + 1e9
    assert fit.mle(with_gaps(np.column_stack([a, b, a + b]), share)).model.rank == 2


def test_fewer_rows_than_columns():
    rows = correlated(4, 6)
    fitted = fit.mle(rows)
    assert_same_model(fitted.model, rows.mean(axis=0), np.cov(rows.T, bias=True))
    assert fitted.model.rank == 3
    assert fitted.notes == ("The fit is singular: 4 rows cannot fix 6 variables.",)


@pytest.mark.parametrize("last", [2, np.nan])
def test_only_constant_columns(last):
    model = fit.mle([[1, 2], [1, 2], [1, 2], [1, last]]).model
    assert (model.mean.tolist(), model.rank) == ([1, 2], 0)


def test_empty_rows_do_not_count():
    rows = correlated(10, 2)
    fitted = fit.mle(np.vstack([rows, np.full((9, 2), np.nan)]))
    assert (fitted.n, fitted.observed) == (10, None)
    assert fitted.notes == ("9 rows have no value in these columns, so n is 10.",)
    assert_same_model(fitted.model, rows.mean(axis=0), np.cov(rows.T, bias=True))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "at least 2 rows"),
        ([[1, 2]], "at least 2 rows"),
        ([[np.nan], [np.nan]], "at least 2 rows"),
        ({"a": [1, 2, 3], "b": [1, np.inf, 2]}, "'b' holds inf"),
        ({"a": [np.inf] * 3000}, "'a' holds inf"),
        ({"a": np.append(np.arange(3000), -1e200)}, "'a' holds -1e.200"),
        ({"a": [1, 2, 3], "b": [np.nan] * 3}, "fewer than 2 values in 'b'"),
        (np.zeros((3, 201)), "at most 200 columns"),
        ([["a", "b"], ["c", "d"]], "real numbers"),
    ],
)
def test_refusals_name_the_cause(rows, message):
    with pytest.raises(GaussianError, match=message):
        fit.mle(rows)


def test_the_surface_is_the_sum_of_log_densities():
    column = correlated(25, 1)[:, 0]
    mu, sigma = np.linspace(-1, 1, 4), np.linspace(0.5, 3, 3)[:, None]
    expected = stats.norm.logpdf(column[:, None, None], mu, sigma).sum(axis=0)
    assert fit.log_likelihood_surface(fit.mle(column), mu, sigma) == pytest.approx(expected)
    with pytest.raises(GaussianError, match="above zero"):
        fit.log_likelihood_surface(fit.mle(column), 0, 0)
    with pytest.raises(GaussianError, match="one variable"):
        fit.log_likelihood_surface(fit.mle(correlated(9, 2)), 0, 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"n": 1},
        {"n": 2.5},
        {"n": 10**400},
        {"n": 9, "observed": [5]},
        {"n": 9, "complete": 5, "observed": [10], "mean_n": [5], "cov_n": [[5]]},
    ],
)
def test_a_fit_refuses_impossible_counts(fields):
    with pytest.raises(GaussianError, match="A fit's"):
        fit.Fit(Gaussian(0, 1), **fields)


def test_a_marginal_keeps_its_intervals():
    fitted = fit.mle(with_gaps(correlated(60, 4), 0.2))
    part, whole = fitted.marginal(["x3", "x1"]).intervals(), fitted.intervals()
    assert part.mean == pytest.approx(whole.mean[[2, 0]])
    assert part.std == pytest.approx(whole.std[[2, 0]])
    assert part.corr[0, 1] == pytest.approx(whole.corr[2, 0])
    assert fitted.marginal(["x3", "x1"]).predict({"x1": 1}).interval("x3") == pytest.approx(
        fitted.marginal(["x1", "x2", "x3"]).marginal(["x3", "x1"]).predict({"x1": 1}).interval("x3")
    )


@pytest.mark.parametrize("offset", [1.7e15, -9e15])
def test_large_whole_numbers_vary_however_close_they_are(offset):
    rng = np.random.default_rng(0)
    steps = rng.integers(-2, 3, 90)
    near = np.column_stack([steps, steps + rng.normal(size=90)])
    far = near + np.array([offset, 0])
    assert_allclose(fit.mle(far).model.cov, np.cov(near.T, bias=True))
    near[:30, 0] = far[:30, 0] = np.nan
    merged = sum(map(fit.Moments.of, np.split(far, 3))).fit()
    assert_allclose(merged.model.cov, fit.mle(near).model.cov, rtol=1e-6)


def test_a_large_constant_with_rounding_error_stays_constant():
    assert fit.mle([1e15, 1e15 + 0.125, 1e15, 1e15]).model.rank == 0


@pytest.mark.parametrize("n", [20, 5000])
def test_a_spread_too_small_to_square_is_refused(n):
    rows = np.random.default_rng(0).normal(size=(n, 2))
    interval = fit.mle(rows * 1e-135).predict({"x1": 1e-135}).interval("x2")
    assert_allclose(np.divide(interval, 1e-135), fit.mle(rows).predict({"x1": 1}).interval("x2"))
    for scale in 1e-160, 1e-300:
        with pytest.raises(GaussianError, match="'x2' differ by less than"):
            fit.mle(rows * [1, scale])
