import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaussian import Gaussian, GaussianError, fit
from tests.fit.tables import assert_same_model, correlated, with_gaps

SCALE = np.array([[2, 0.6, 0], [0.6, 1, -0.3], [0, -0.3, 3]])
PRIOR = fit.NormalInverseWishart([1, 0, 2], 0.5, SCALE, 4.5)


@given(st.integers(0, 1000), st.integers(0, 40), st.sampled_from([0, 0.3, [0, 0.3, 1]]))
def test_the_posterior_mean_adds_up_each_rows_precision(seed, n, share):
    rows, prior = (
        with_gaps(correlated(n, 3, seed), share, seed),
        Gaussian([1, 0, -1], SCALE[::-1, ::-1]),
    )
    precision = np.linalg.inv(prior.cov)
    pull = precision @ prior.mean
    for row, seen in zip(rows, ~np.isnan(rows), strict=True):
        own = np.linalg.inv(SCALE[seen][:, seen])
        precision[np.ix_(seen, seen)] += own
        pull[seen] += own @ row[seen]
    cov = np.linalg.inv(precision)
    assert_same_model(fit.posterior_mean(rows, prior, SCALE), cov @ pull, cov)


@pytest.mark.parametrize("share", [0, 0.3])
def test_the_posterior_mean_follows_units_and_offsets(share):
    rows, units = with_gaps(correlated(30, 3), share), np.array([1e-6, 1, 1e6])
    plain, cov = (
        fit.posterior_mean(rows, Gaussian([0, 0, 0], SCALE), SCALE),
        SCALE * np.outer(units, units),
    )
    moved = fit.posterior_mean((rows + 1e6) * units, Gaussian(1e6 * units, cov), cov)
    assert_same_model(moved, (plain.mean + 1e6) * units, plain.cov * np.outer(units, units), 1e-7)


def test_a_column_without_noise_is_learnt_from_one_value():
    rows = [[1, np.nan], [3, 5], [np.nan, 5]]
    posterior = fit.posterior_mean(rows, Gaussian([0, 0], np.eye(2)), np.diag([2, 0]))
    assert posterior.mean == pytest.approx([1, 5])
    assert posterior.cov == pytest.approx(np.diag([0.5, 0]))


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_update_is_the_textbook_one_at_once_or_in_steps(seed, n):
    rows = correlated(n, 3, seed)
    centred, surprise = rows - rows.mean(axis=0), rows.mean(axis=0) - PRIOR.mean
    scale = SCALE + centred.T @ centred + 0.5 * n / (0.5 + n) * np.outer(surprise, surprise)
    mean = (0.5 * PRIOR.mean + rows.sum(axis=0)) / (0.5 + n)
    for posterior in PRIOR.update(rows), PRIOR.update(rows[:2]).update(rows[2:]):
        assert (posterior.kappa, posterior.df) == (0.5 + n, 4.5 + n)
        assert_same_model(posterior.shape, mean, scale)


def test_the_evidence_is_a_chain_of_predictions():
    rows, total = correlated(7, 3), 0
    for i, row in enumerate(rows):
        law = PRIOR.update(rows[:i])
        df = law.df - 2
        step = stats.multivariate_t(law.mean, law.scale * (1 + 1 / law.kappa) / df, df).logpdf(row)
        assert law.predictive().logpdf(row) == pytest.approx(step)
        total += step
    assert PRIOR.log_evidence(rows) == pytest.approx(total)
    assert PRIOR.log_evidence([]) == 0


def test_credible_intervals_match_draws_from_scipy():
    rng = np.random.default_rng(0)
    law = PRIOR.update(correlated(6, 3))
    variances = stats.invwishart(law.df, law.scale).rvs(40_000, rng).diagonal(axis1=1, axis2=2)
    expected = np.quantile(np.sqrt(variances), [0.05, 0.95], axis=0).T
    assert law.std_intervals(0.9) == pytest.approx(expected, rel=0.01)
    means = rng.normal(law.mean[0], np.sqrt(variances[:, 0] / law.kappa))
    expected = np.quantile(means, [0.05, 0.95])
    assert law.mean_distribution().interval("x1", 0.9) == pytest.approx(expected, abs=0.03)


def test_the_improper_prior_gives_the_classical_intervals_in_any_units():
    column = 299.85 + 1e-9 * correlated(12, 1)[:, 0]
    law = fit.NormalInverseWishart.improper("speed").update(column[:1]).update(column[1:])
    squares = 12 * (column - 299.85).var()
    expected = np.sqrt(squares / stats.chi2.ppf([0.975, 0.025], 11))
    assert law.std_intervals()[0] == pytest.approx(expected, rel=1e-4, abs=0)
    expected = stats.ttest_1samp(column - 299.85, 0).confidence_interval()
    found = np.array(law.mean_distribution().interval("speed")) - 299.85
    assert found == pytest.approx(expected, abs=1e-12)


def test_the_improper_prior_turns_proper_after_one_row_more_than_columns():
    prior, rows = fit.NormalInverseWishart.improper(["a", "b"]), correlated(3, 2)
    assert [prior.update(rows[:n]).is_proper for n in range(4)] == [False, False, False, True]
    with pytest.raises(GaussianError, match="only after 3 rows, and has seen 2"):
        prior.update(rows[:2]).predictive()
    with pytest.raises(GaussianError, match="improper"):
        prior.log_evidence(rows)
    with pytest.raises(GaussianError, match="b is constant"):
        prior.update([[1, 5], [2, 5], [4, 5]]).std_intervals()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: fit.NormalInverseWishart(0, 0, 1, 2), "kappa"),
        (lambda: fit.NormalInverseWishart([0, 0], 1, np.eye(2), 1), "df must be above 1"),
        (lambda: fit.NormalInverseWishart([0, 0], 1, np.ones((2, 2)), 3), "positive definite"),
        (lambda: PRIOR.update([[1, np.nan, 2]]), "gaps in 'x2'"),
        (lambda: PRIOR.update([[1, 2]]), "needs 3 values"),
        (lambda: fit.posterior_mean([1], 0, 1), "must be a Gaussian"),
        (lambda: fit.posterior_mean([1], Gaussian(0, 1), -1), "negative"),
    ],
)
def test_refusals_name_the_cause(ask, message):
    with pytest.raises(GaussianError, match=message):
        ask()
