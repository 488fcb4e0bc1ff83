import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, GaussianError, fit

COV = np.array([[4, 1.2, -1], [1.2, 2, 0.3], [-1, 0.3, 3]])
MODEL = Gaussian([1, 5, -3], COV, ["a", "b", "c"])
ORACLE = stats.multivariate_normal([1, 5, -3], COV)
TOTAL = Gaussian([1, 2], np.diag([1, 4]), ["a", "b"]).affine(
    [[1, 0], [0, 1], [1, 1], [0, 0]], [0, 0, 0, 7], ["a", "b", "total", "c"]
)


def test_densities_agree_with_scipy():
    points = ORACLE.rvs(30_000, random_state=0)
    assert_allclose(MODEL.logpdf(points), ORACLE.logpdf(points), rtol=1e-13)
    assert MODEL.pdf(points[0]) == pytest.approx(ORACLE.pdf(points[0]), rel=1e-13)
    assert MODEL.cdf(points[0]) == pytest.approx(ORACLE.cdf(points[0]), abs=3e-5)
    assert MODEL.entropy() == pytest.approx(ORACLE.entropy(), rel=1e-14)
    assert_allclose(MODEL.to_scipy().logpdf(points[:3]), ORACLE.logpdf(points[:3]))


def test_a_singular_density_agrees_with_scipy():
    oracle, point = stats.multivariate_normal(TOTAL.mean, TOTAL.cov, True), [0, 1, 1, 7]
    assert TOTAL.logpdf(point) == pytest.approx(oracle.logpdf(point), rel=1e-12)


def test_scalars_give_one_variable():
    g, x = Gaussian(3, 4), [-50, 0, 3, 9]
    assert_allclose(g.logpdf(x), stats.norm(3, 2).logpdf(x))
    assert_allclose(g.cdf(x), stats.norm(3, 2).cdf(x))
    assert_allclose(g.interval("x1", 0.9), stats.norm(3, 2).interval(0.9))
    assert_allclose(g.curve()[1], stats.norm(3, 2).pdf(g.curve()[0]))
    assert np.ndim(g.pdf(1)) == 0


def test_the_conditional_standard_deviation_is_not_the_variance():
    rest = Gaussian.from_correlation([0, 0], [1, 1], 0.95).condition({"x2": 1})
    assert (rest.mean[0], rest.cov[0, 0]) == pytest.approx((0.95, 0.0975))
    assert rest.std[0] == pytest.approx(0.0975**0.5)


def test_derived_matrices():
    inverse = np.linalg.inv(COV)
    assert_allclose(MODEL.precision, inverse)
    assert_allclose(Gaussian.from_precision(MODEL.mean, inverse).cov, COV)
    assert MODEL.partial_corr[0, 1] == pytest.approx(MODEL.condition({"c": 0}).corr[0, 1])
    assert MODEL.log_det == pytest.approx(np.linalg.slogdet(COV)[1])
    assert_allclose(MODEL.slopes(["c", "b"]), [np.linalg.solve([[3, 0.3], [0.3, 2]], [-1, 1.2])])
    std, directions = MODEL.principal_axes()
    assert_allclose(std**2, np.linalg.eigvalsh(COV)[::-1])
    assert_allclose(directions.T * std**2 @ directions, COV)


def test_kl_has_its_closed_form_in_any_order_of_names():
    other = Gaussian([0, 1], np.diag([9, 1]), ["b", "a"])
    one = Gaussian([0, 2], np.diag([4, 1]), ["a", "b"])
    assert one.kl(other) == pytest.approx(np.log(1 / 2) + 5 / 2 + np.log(3) + 5 / 18 - 1)
    assert TOTAL.kl(TOTAL) == pytest.approx(0, abs=1e-12)
    assert Gaussian([0, 0], np.ones((2, 2))).kl(Gaussian([0, 0], [[1, -1], [-1, 1]])) == np.inf


def test_samples_have_the_moments_and_keep_the_relations():
    draws = MODEL.sample(200_000, rng=0)
    assert_allclose(draws.mean(axis=0), MODEL.mean, atol=0.02)
    assert_allclose(np.cov(draws.T), COV, atol=0.04)
    a, b, total, c = TOTAL.sample(100, rng=0).T
    assert_allclose(total, a + b, atol=1e-12)
    assert (c == 7).all()


def test_a_large_sample_is_the_same_on_any_number_of_cores(monkeypatch):
    draws = Gaussian(0, 1).sample(600_000, rng=0)[:, 0]
    assert len(np.unique(draws)) == len(draws)  # no stream repeats another
    assert stats.kstest(draws, "norm").pvalue > 0.01
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert (Gaussian(0, 1).sample(600_000, rng=0)[:, 0] == draws).all()


@pytest.mark.parametrize("std", [[1e-9, 1e9], [1e9, 1e-9]])
def test_a_short_axis_keeps_its_digits_beside_a_long_one(std):
    axes = Gaussian.from_correlation([0, 0], std, 0.6).principal_axes()
    assert_allclose(axes.std, [1e9, 8e-10], rtol=1e-13)  # their product is √det Σ


def test_an_ellipse_holds_its_level():
    pair = MODEL.marginal(["c", "a"])
    assert_allclose(pair.mahalanobis(pair.ellipse(1 - np.exp(-0.5))), 1)
    line = Gaussian([0, 0], np.ones((2, 2))).ellipse(0.95)
    assert_allclose(line.max(axis=0), stats.norm.ppf(0.975))


def test_the_range_of_a_correlation():
    g = Gaussian.from_correlation([0] * 3, [1e-6, 1, 1e6], 0.9)
    assert g.correlation_range("x1", "x3") == pytest.approx((0.81 - 0.19, 1))
    assert Gaussian([0, 0], np.eye(2)).correlation_range("x1", "x2") == pytest.approx((-1, 1))


def test_dependencies_are_named():
    assert [str(each) for each in TOTAL.dependencies()] == ["total = a + b", "c is constant"]
    heat = Gaussian(20, 9, ["C"]).affine([[1], [-1.8]], [0, 32], ["C", "F"])
    assert str(heat.dependencies()[0]) == "F = −1.8 × C + 32"
    assert TOTAL.affine([1, 1, -1, 0]).rank == 0
    assert TOTAL.condition({"a": 0, "total": 5}).std.tolist() == [0, 0]


def test_pandas_objects_are_matched_by_name():
    frame = pd.DataFrame({"c": [0.0, 1], "note": ["x", "y"], "a": [1, 2], "b": [3.0, 4]})
    assert_allclose(MODEL.logpdf(frame), ORACLE.logpdf([[1, 3, 0], [2, 4, 1]]))
    assert MODEL.logpdf(frame.iloc[0]) == pytest.approx(ORACLE.logpdf([1, 3, 0]))
    cov = pd.DataFrame(COV, list("abc"), list("abc")).loc[list("cab"), list("bca")]
    assert Gaussian(pd.Series([1, 5, -3], list("abc")), cov) == MODEL


def test_models_are_immutable_and_keep_no_tie_to_their_input():
    mean = np.zeros(3)
    g = Gaussian(mean, COV)
    mean[0] = 1
    assert g.mean[0] == 0
    for array in g.mean, g.cov, g.std, g.corr, g.factor, g.precision:
        assert not array.flags.writeable
    with pytest.raises(AttributeError):
        g.mean = mean


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Gaussian([0, 0], [[1]]), "covariance needs a row for each of 'x1' and 'x2'"),
        (lambda: Gaussian([0, np.nan], np.eye(2)), "nan for 'x2'"),
        (lambda: Gaussian([0, 0], [[1, 0], [0, np.inf]]), "inf for 'x2'"),
        (lambda: Gaussian([0, 0], [[1, 0.5], [0.2, 1]]), "not symmetric.*'x1' and 'x2'"),
        (lambda: Gaussian([0, 0], [[1, 2], [2, 1]]), "'x1' and 'x2' is 2, and must lie within ±1"),
        (lambda: Gaussian([0, 0], [[0, 1e-9], [1e-9, 1]]), "not positive semi-definite"),
        (lambda: Gaussian(0, -1), "'x1', which cannot be negative"),
        (lambda: Gaussian.from_correlation([0] * 3, [1] * 3, -0.9), "among 'x1', 'x2' and 'x3'"),
        (lambda: Gaussian.from_correlation([0, 0], [1, -1], 0), "'x2' is negative"),
        (lambda: Gaussian.from_precision([0, 0], np.ones((2, 2))), "singular"),
        (lambda: Gaussian([0, 0], np.eye(2), ["a", "a"]), "'a' is given more than once"),
        (lambda: Gaussian([0, 0], np.eye(2), ["a"]), "1 names for 2"),
        (lambda: Gaussian(["a"], 1), "real numbers"),
        (lambda: Gaussian(1j, 1), "real numbers"),
        (lambda: Gaussian([], []), "one number for each"),
        (lambda: MODEL.marginal(["z"]), "no variable named 'z'"),
        (lambda: MODEL.marginal([]), "at least one"),
        (lambda: MODEL.condition({"a": np.nan}), "value of 'a'"),
        (lambda: MODEL.condition([1]), "by name"),
        (lambda: MODEL.condition(dict.fromkeys("abc", 0)), "none is left"),
        (lambda: MODEL.logpdf([1, 2]), "needs 3 values"),
        (lambda: MODEL.logpdf([[1, 2, 3], [1, np.inf, 3]]), "inf for 'b'"),
        (lambda: MODEL.logpdf({"a": 1, "b": 2}), "no values for 'c'"),
        (lambda: MODEL.interval("a", 95), "between 0 and 1"),
        (lambda: MODEL.sample(-1), "whole number"),
        (lambda: MODEL.sample(1, rng=-1), "The seed must be"),
        (lambda: MODEL.kl(fit.Fit(MODEL, 9)), "must be a Gaussian, not Fit. Give its .model"),
        (lambda: MODEL.affine([[1, 2]]), "column for each"),
        (lambda: MODEL.ellipse(0.5), "needs 2 variables"),
        (lambda: TOTAL.precision, r"total = a \+ b"),
        (lambda: TOTAL.condition({"a": 1, "b": 1, "total": 3}), "'total' must be 2, not 3"),
        (lambda: TOTAL.condition({"c": 7.001}), "c is constant"),
    ],
)
def test_bad_input_is_named(act, message):
    with pytest.raises(GaussianError, match=message):
        act()


def test_importing_the_package_stays_light():
    heavy = "{'streamlit', 'plotly', 'pandas', 'scipy.stats'}"
    code = f"import sys; from gaussian import *; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_relation_between_large_numbers_gains_no_false_constant():
    a, b = (1e9 + np.random.default_rng(0).normal(size=(2, 50))).round(2)
    (relation,) = fit.mle({"a": a, "b": b, "total": a + b}).model.dependencies()
    assert str(relation) == "total = a + b"
