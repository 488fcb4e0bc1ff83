import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

from gaussian import Gaussian, GaussianError, fit
from tests.fit.tables import correlated, exact, inverse, with_gaps


def least_squares(x, y, at):
    """Coefficients, their errors, the residual sd, and the centre and scale of a new y."""
    with mpmath.workdps(80):
        design, at = exact(np.column_stack([np.ones(len(x)), x])), exact(np.append(1, at))
        unscaled = inverse(design.T @ design)
        line = unscaled @ design.T @ exact(y)
        variance = ((exact(y) - design @ line) ** 2).sum() / (len(x) - len(at))
        errors, scale = (variance * unscaled.diagonal()) ** 0.5, variance * (1 + at @ unscaled @ at)
        numbers = float(variance**0.5), float(at @ line), float(scale**0.5)
    return line.astype(float), errors.astype(float), *numbers


@pytest.mark.parametrize("kind", ["plain", "polynomial", "offset", "wild"])
def test_regression_and_prediction_match_exact_least_squares(kind):
    rows = correlated(21, 5)
    x, y = rows[:, :4], rows[:, 4]
    if kind == "polynomial":
        x = np.arange(21.0)[:, None] ** [1, 2, 3, 4]
        y = y + x.sum(axis=1)
    x = {"offset": x + 1e6, "wild": x * [1e-6, 1e6, 1, 1e3]}.get(kind, x)
    at, predictors = (x[0] + x[5]) / 2, ["x1", "x2", "x3", "x4"]
    line, errors, residual_sd, centre, scale = least_squares(x, y, at)
    fitted = fit.mle(np.column_stack([x, y]))
    found = fitted.regress("x5", predictors)
    assert [found.intercept, *found.coefficients] == pytest.approx(line, rel=1e-8)
    assert found.coefficient_se == pytest.approx(errors[1:], rel=1e-9)
    assert (found.df, found.residual_sd) == (16, pytest.approx(residual_sd, rel=1e-9))
    assert found.r_squared == pytest.approx(1 - 16 * residual_sd**2 / (21 * y.var()), rel=1e-10)
    new_row = fitted.predict(dict(zip(predictors, at, strict=True)))
    assert new_row.interval("x5", 0.9) == pytest.approx(stats.t.interval(0.9, 16, centre, scale))


def test_prediction_without_given_values_is_the_one_sample_interval():
    rows = correlated(8, 3)
    expected = stats.t.interval(0.95, 7, rows[:, 1].mean(), rows[:, 1].std(ddof=1) * (9 / 8) ** 0.5)
    assert fit.mle(rows).predict().interval("x2") == pytest.approx(expected)


def test_a_redundant_given_value_costs_no_degree_of_freedom():
    a, b, y = correlated(12, 3).T
    fitted = fit.mle({"a": a, "b": b, "total": a + b, "y": y})
    expected = fitted.predict({"a": 1, "b": 2}).interval("y")
    assert fitted.predict({"a": 1, "b": 2, "total": 3}).interval("y") == pytest.approx(expected)
    with pytest.raises(GaussianError, match=r"not determined, because total = a \+ b"):
        fitted.regress("y", ["a", "b", "total"])


def test_too_few_rows_never_give_a_width_of_zero():
    fitted = fit.mle(correlated(4, 6))
    assert fitted.predict({"x1": 0, "x2": 0}).shape.std.min() > 0
    for count in 3, 5:
        names = fitted.model.names[:count]
        with pytest.raises(GaussianError, match="4 rows are too few"):
            fitted.predict(dict.fromkeys(names, 0))
        with pytest.raises(GaussianError, match="4 rows are too few"):
            fitted.regress("x6", names)


def test_a_pair_that_is_rarely_seen_together_predicts_with_few_degrees_of_freedom():
    rows = np.random.default_rng(0).normal(size=(1000, 2))
    rows[:494, 0] = rows[506:, 1] = np.nan
    assert fit.mle(rows).predict({"x1": 0}).df < 30
    assert fit.mle(rows).predict().df == 505


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda f: f.regress("x1", ["x1"]), "leave 'x1' out"),
        (lambda f: f.regress("x1", []), "at least one predictor"),
        (lambda f: f.regress("y", ["x1"]), "no variable named 'y'"),
        (lambda f: f.predict({"x1": np.nan}), "finite"),
        (lambda f: f.predict({"x1": 0, "x2": 0}), "none is left"),
        (lambda f: f.intervals(95), "between 0 and 1"),
        (lambda f: f.probability({"x1": (0, 1)}, level=0), "between 0 and 1"),
        (lambda f: f.probability({"x1": (0, 1)}, given={"x1": 0}), "cannot have limits"),
        (lambda f: f.probability([0, 1]), "by name"),
    ],
)
def test_refusals_name_the_cause(ask, message):
    with pytest.raises(GaussianError, match=message):
        ask(fit.mle(with_gaps(correlated(30, 2), 0.1)))


def test_parameter_intervals_match_scipy():
    rows = correlated(15, 2)
    found, (x, y) = fit.mle(rows).intervals(0.9), rows.T
    assert found.mean[0] == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval(0.9))
    assert found.std[1] == pytest.approx(np.sqrt(15 * y.var() / stats.chi2.ppf([0.95, 0.05], 14)))
    assert found.corr[0, 1] == pytest.approx(stats.pearsonr(x, y).confidence_interval(0.9))
    assert found.corr[0, 0].tolist() == [1, 1]


def test_degenerate_fits_have_finite_intervals():
    assert fit.mle(correlated(3, 2)).intervals().corr[0, 1].tolist() == [-1, 1]
    found = fit.mle([[k, -2 * k, 7] for k in range(6)]).intervals()
    assert found.corr[0, 1] == pytest.approx([-1, -1])
    assert (found.mean[2].tolist(), found.std[2].tolist()) == ([7, 7], [0, 0])


@pytest.mark.parametrize(
    ("n", "limit", "given"), [(30, 3.8, None), (10, 1, {"x1": 2}), (3, 90, {})]
)
def test_one_limit_has_the_noncentral_t_interval(n, limit, given):
    fitted = fit.Fit(Gaussian([0, 0], np.eye(2)), n)
    df, leverage = (n - 2, 5 / n) if given else (n - 1, 1 / n)
    statistic = limit / np.sqrt(n / df * leverage)

    def score(tail):
        return optimize.brentq(
            lambda z: stats.nct.sf(statistic, df, z / leverage**0.5) - tail, -9, 30
        )

    found = fitted.probability({"x2": (None, limit)}, given=given)
    assert found.outside == pytest.approx(stats.norm.sf(limit))
    assert stats.norm.isf(found.outside_interval[1]) == pytest.approx(score(0.025), 0.06, 0.04)
    if n > 3:
        assert stats.norm.isf(found.outside_interval[0]) == pytest.approx(score(0.975), abs=0.04)
    assert np.add(found.inside_interval, found.outside_interval[::-1]) == pytest.approx([1, 1])


def test_too_many_limits_are_refused():
    fitted = fit.Fit(Gaussian(np.zeros(51), np.eye(51)), 500)
    with pytest.raises(GaussianError, match="at most 50 variables at once, not 51"):
        fitted.probability(dict.fromkeys(fitted.model.names, (-4, 4)))


def test_limits_on_a_singular_fit():
    a, b = correlated(25, 2).T
    fitted = fit.mle({"a": a, "b": b, "total": a + b, "k": np.full(25, 7)})
    assert fitted.probability({"k": (0, 5), "a": (0, 1)}).inside_interval == (0, 0)
    assert fitted.probability({"k": (0, 9)}).inside_interval == (1, 1)
    assert fitted.probability({}).inside_interval == (1, 1)
    found = fitted.probability({"a": (-3, 3), "b": (-3, 3), "total": (-4, 4)})
    assert 0 < found.outside_interval[0] < found.outside < found.outside_interval[1] < 0.5


def test_extrapolation_sees_the_joint_shape():
    fitted = fit.Fit(Gaussian([0, 0, 0], np.where(np.eye(3), 1, 0.95)), 100)
    assert not fitted.extrapolates({})
    assert not fitted.extrapolates({"x1": 1.5, "x2": 1.5})
    assert fitted.extrapolates({"x1": 1.5, "x2": -1.5})
    assert fitted.extrapolates({"x1": 3.5})
    assert not fit.Fit(fitted.model, 10**6).extrapolates({"x1": 3.5})
