import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaussian import GaussianError, fit
from gaussian.fit.missing import Effort
from tests.fit.tables import (
    assert_same_model,
    correlated,
    exact_moments,
    inverse,
    textbook_conditional,
    textbook_em_step,
    textbook_log_likelihood,
    with_gaps,
)


@pytest.mark.parametrize(("n", "d", "share"), [(40, 3, 0.2), (3000, 4, 0.5), (600, 45, 0.1)])
def test_the_fit_is_a_fixed_point_of_textbook_em(n, d, share):
    rows = with_gaps(correlated(n, d), share)
    rows = rows[~np.isnan(rows).all(axis=1)]
    fitted = fit.mle(rows)
    mean, cov = fitted.model.mean, fitted.model.cov
    assert_same_model(fitted.model, *textbook_em_step(mean, cov, rows), rtol=1e-8)
    assert fitted.log_likelihood == pytest.approx(textbook_log_likelihood(mean, cov, rows), 1e-11)
    assert fitted.observed.tolist() == (~np.isnan(rows)).sum(axis=0).tolist()
    assert fitted.complete == (~np.isnan(rows)).all(axis=1).sum()
    assert fitted.converged
    assert "missing at random" in fitted.notes[0]


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1]])
@pytest.mark.parametrize(("offset", "noise"), [(0, 1), (1e9, 1), (0, 1e-4), (0, 1e-8)])
def test_gaps_in_one_column_have_a_closed_form(offset, noise, order):
    """The likelihood splits into the others' marginal and a regression (Anderson, 1957)."""
    a, b, c = correlated(80, 3).T
    rows = np.column_stack([a, b, a + b + noise * c]) + offset
    rows[a > 0.5, 2] = np.nan
    with mpmath.workdps(60):
        mean, cov = exact_moments(rows[:, :2])
        seen_mean, seen_cov = exact_moments(rows[a <= 0.5])
        slopes = inverse(seen_cov[:2, :2]) @ seen_cov[:2, 2]
        residual = seen_cov[2, 2] - slopes @ seen_cov[:2, 2]
        mean = np.append(mean, seen_mean[2] + slopes @ (mean - seen_mean[:2]))
        spread = np.vstack([np.eye(2, dtype=int), slopes])
        cov = spread @ cov @ spread.T + np.diag([0, 0, residual])
        log_det = float(mpmath.log(mpmath.det(mpmath.matrix(cov.tolist()))))
    model = fit.mle(rows[:, order]).model
    assert_same_model(model, mean[order].astype(float), cov[order][:, order].astype(float), 1e-7)
    assert model.log_det == pytest.approx(log_det, abs=1e-5)


@pytest.mark.parametrize("scale", [1, 1e-6])
def test_gaps_that_a_relation_fills_lose_nothing(scale):
    a, b, c = correlated(90, 3).T
    full = np.column_stack([a, scale * b, a + scale * b, c, 1.8 * c + 32])
    rows = full.copy()
    for i in range(70):
        rows[i, [i % 3, 3 + i % 2]] = np.nan
    fitted = fit.mle(rows)
    assert fitted.model.rank == 3
    assert_same_model(fitted.model, full.mean(axis=0), np.cov(full.T, bias=True), 1e-8)
    values, std = fitted.impute(rows)
    assert np.abs((values - full) / full.std(axis=0)).max() < 1e-7
    assert not std.any()
    assert fitted.mean_n.tolist() == [90] * 5


def test_a_relation_is_found_without_any_complete_row():
    rows = correlated(300, 6)
    rows[:, 2] = rows[:, 0] - 2 * rows[:, 1]
    rows[np.arange(300), np.arange(300) % 6] = np.nan
    assert [str(each) for each in fit.mle(rows).model.dependencies()] == ["x3 = x1 − 2 × x2"]


def test_a_relation_that_one_row_with_a_gap_breaks_is_not_imposed():
    rows = correlated(200, 4)
    rows[:, 3] = rows[:, 0] + rows[:, 1]
    rows[:5, 2] = np.nan
    rows[0, 3] += 0.01
    model = fit.mle(rows).model.marginal(["x1", "x2", "x4"])
    kept = rows[:, [0, 1, 3]]
    assert model.log_det == pytest.approx(np.linalg.slogdet(np.cov(kept.T, bias=True))[1], abs=1e-5)


def test_a_relation_is_found_when_a_wild_value_hides_it():
    a, b = correlated(200, 2).T
    a[0] = 1e9
    rows = with_gaps(np.column_stack([a, b, 3 * a]), 0.2)
    rows[0] = 1e9, 0, np.nan
    assert fit.mle(rows).impute(rows)[0][0, 2] == pytest.approx(3e9)


def test_columns_that_are_hardly_seen_together_are_refused():
    rows = correlated(100, 3)
    rows[:49, 0] = rows[51:, 2] = np.nan
    with pytest.raises(GaussianError, match="'x1' and 'x3' are seen together in 2 of 100 rows"):
        fit.mle(rows)


@pytest.mark.parametrize(("n", "d"), [(30, 12), (60, 20)])
def test_a_likelihood_without_a_peak_gets_a_weak_prior(n, d):
    """Textbook EM then adds only a little to the variances, and keeps a strong correlation."""
    full = correlated(n, d)
    full[:, 1] = full[:, 0] + full[:, 1] / 20
    fitted = fit.mle(rows := with_gaps(full, 0.2))
    mean, cov = fitted.model.mean, fitted.model.cov
    next_mean, next_cov = textbook_em_step(mean, cov, rows)
    added = (cov - next_cov).diagonal()
    assert_same_model(fitted.model, next_mean, next_cov + np.diag(added), 1e-7)
    assert ((added > 0) & (added < cov.diagonal() / (2 * n))).all()
    assert fitted.model.corr[0, 1] == pytest.approx(np.corrcoef(full.T)[0, 1], abs=0.002)
    assert fitted.log_likelihood == pytest.approx(textbook_log_likelihood(mean, cov, rows))
    assert fitted.converged
    assert "weak prior" in fitted.notes[1]


@pytest.mark.parametrize("seed", range(4))
def test_the_prior_does_not_hide_a_real_relation(seed):
    rows = correlated(40, 12, seed)
    rows[:, -1] = rows[:, :3].sum(axis=1)
    found = fit.mle(with_gaps(rows, 0.2, seed)).model.dependencies()
    assert list(map(str, found)) == ["x12 = x1 + x2 + x3"]


def test_a_relation_that_only_the_gaps_make_is_refused_in_a_very_short_table():
    with pytest.raises(GaussianError, match="too few to tell how they vary together"):
        fit.mle(with_gaps(correlated(12, 9), 0.12))


@pytest.mark.parametrize("effort", [Effort(steps=3), Effort(work=1)])
def test_work_is_bounded_and_says_so(effort):
    fitted = fit.Moments.of(with_gaps(correlated(200, 4), 0.4)).fit(effort=effort)
    assert not fitted.converged
    assert "before it converged" in fitted.notes[1]


def test_progress_climbs_to_one():
    shares = []
    fit.mle(with_gaps(correlated(200, 4), 0.3), progress=shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1


def test_equivalent_rows_match_the_closed_form_when_gaps_depend_on_another_column():
    x, y = (rows := correlated(4000, 2)).T.copy()
    rows[x > 0, 1] = np.nan
    fitted, seen = fit.mle(rows), x <= 0
    explained = fitted.model.corr[0, 1] ** 2
    leverage = (1 + (x.mean() - x[seen].mean()) ** 2 / x[seen].var()) / seen.sum()
    expected = 1 / (explained / len(y) + (1 - explained) * leverage)
    assert fitted.mean_n.tolist() == [4000, round(expected)]
    assert fitted.cov_n[0, 0] == 4000


def test_equivalent_rows_match_a_numerical_hessian():
    rows = with_gaps(correlated(3000, 2), 0.3)
    fitted = fit.mle(rows)
    (std_1, std_2), rho = fitted.model.std, fitted.model.corr[0, 1]
    peak = np.array([*fitted.model.mean, np.log(std_1), np.log(std_2), np.arctanh(rho)])

    def height(at):
        std, corr = np.exp(at[2:4]), np.where(np.eye(2), 1, np.tanh(at[4]))
        return textbook_log_likelihood(at[:2], corr * np.outer(std, std), rows)

    def curvature(a, b):
        return sum(s * t * height(peak + s * a + t * b) for s in (1, -1) for t in (1, -1)) / 4e-6

    steps = 1e-3 * np.eye(5)
    variances = np.linalg.inv([[-curvature(a, b) for a in steps] for b in steps]).diagonal()
    found = [*fitted.mean_n, *fitted.cov_n.diagonal(), fitted.cov_n[0, 1]]
    worth = [std_1**2, std_2**2, 0.5, 0.5, 1] / variances
    assert found == pytest.approx(worth - (fitted.n - worth) * 2 / fitted.n, abs=0.6)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_imputation_is_the_textbook_conditional(seed, d):
    fitted, rows = (
        fit.mle(correlated(20, d, seed)),
        with_gaps(correlated(8, d, seed + 1), 0.5, seed),
    )
    for row, values, std in zip(rows, *fitted.impute(rows), strict=True):
        gaps = np.isnan(row)
        mean, cov = textbook_conditional(fitted.model.mean, fitted.model.cov, row)
        assert values[gaps] == pytest.approx(mean)
        assert std[gaps] == pytest.approx(np.sqrt(cov.diagonal()))
        assert (values[~gaps] == row[~gaps]).all()
        assert not std[~gaps].any()


def test_imputation_keeps_the_layout_of_its_rows():
    table = pd.DataFrame(with_gaps(correlated(30, 3), 0.2), columns=["a", "b", "c"])
    fitted = fit.mle(table)
    values = fitted.impute(table.to_numpy())[0]
    assert (fitted.impute(table[["c", "a", "b"]].assign(id="x"))[0] == values[:, [2, 0, 1]]).all()
    assert fitted.impute([1, np.nan, 2])[0].shape == (3,)
    assert fitted.impute(np.empty((0, 3)))[0].shape == (0, 3)
    assert fit.mle([1, 2, 6]).impute(pd.Series([1, np.nan]))[0] == pytest.approx([1, 3])


def test_a_singular_fit_imputes_as_it_conditions_and_refuses_what_it_rules_out():
    a, b, c = correlated(30, 3).T
    fitted = fit.mle({"a": a, "b": b, "total": a + b, "c": c, "k": np.full(30, 7)})
    values, std = fitted.impute([np.nan, np.nan, 2, 1, np.nan])
    rest = fitted.model.condition({"total": 2, "c": 1})
    assert values[[0, 1, 4]] == pytest.approx(rest.mean)
    assert std[[0, 1, 4]] == pytest.approx(rest.std)
    with pytest.raises(GaussianError, match=r"row 2 .* total = a \+ b"):
        fitted.impute([[1, 1, 2, np.nan, 7], [1, 1, 3, np.nan, 7]])
    with pytest.raises(GaussianError, match="inf for 'b'"):
        fitted.impute([1, np.inf, 2, np.nan, 7])


@pytest.mark.parametrize("seed", range(12))
def test_relations_with_terms_of_very_unlike_sizes_fill_in_the_truth(seed):
    rng = np.random.default_rng(seed)
    free = rng.normal(size=(30, 7))
    weights = rng.integers(-2, 3, (7, 5)) * 10 ** rng.uniform(-6, 6, (7, 5))
    full = np.hstack([free, free @ weights])
    values, std = fit.mle(full).impute(with_gaps(full, 0.45, seed))
    assert (np.abs(values - full) <= 6 * std + 1e-3 * full.std(axis=0)).all()


@given(st.integers(0, 1000), st.integers(20, 200), st.integers(1, 10))
def test_well_observed_columns_can_be_fitted(seed, n, limit):
    shares = np.append(np.random.default_rng(seed).uniform(0.1, 1.2, 24), 0.5)
    table = pd.DataFrame(with_gaps(correlated(n, 25, seed), shares, seed)).rename(columns=str)
    chosen = fit.well_observed(table, limit)
    assert 1 <= len(chosen) <= limit
    assert fit.mle(table[chosen]).model.rank == len(chosen)


def test_well_observed_keeps_the_first_columns_of_a_full_table():
    assert fit.well_observed(correlated(30, 12), 3) == ["x1", "x2", "x3"]
    assert fit.well_observed(correlated(2, 4), 0) == ["x1"]
    with pytest.raises(GaussianError, match="No column has 2 values"):
        fit.well_observed([[1, np.nan], [np.nan, 2]], 2)
