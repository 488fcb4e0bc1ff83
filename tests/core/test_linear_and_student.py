import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, GaussianError, LinearGaussian, StudentT

PRIOR = Gaussian([1, 2], [[4, 1], [1, 2]], ["a", "b"])
SCALE = [[2, 0.5, 0], [0.5, 1, 0.3], [0, 0.3, 3]]


def test_joint_and_evidence():
    sensor = LinearGaussian([[1, 1]], Gaussian(10, 0.5))
    joint = sensor.joint(PRIOR)
    assert joint.names == ("a", "b", "y1")
    assert_allclose(joint.cov, [[4, 1, 5], [1, 2, 3], [5, 3, 8.5]])
    assert (sensor.evidence(PRIOR).mean[0], sensor.evidence(PRIOR).cov[0, 0]) == pytest.approx(
        (13, 8.5)
    )
    assert sensor.surprise(PRIOR, 13 + 2 * 8.5**0.5) == pytest.approx(2 * stats.norm.sf(2))


def test_a_vague_prior_leaves_the_sensors_variance():
    posterior = LinearGaussian(1, Gaussian(0, 1e-6)).posterior(Gaussian(0, 1e12), 3)
    assert (posterior.mean[0], posterior.cov[0, 0]) == pytest.approx((3, 1e-6), rel=1e-6)


def test_exact_sensors_fix_the_value_and_must_agree():
    twice = LinearGaussian([[1, 0], [2, 0]], Gaussian([0, 0], np.zeros((2, 2))))
    assert_allclose(twice.posterior(PRIOR, [3, 6]).std, [0, 1.75**0.5])
    with pytest.raises(GaussianError, match="y2 = 2 × y1"):
        twice.posterior(PRIOR, [3, 7])


def test_a_sensor_may_share_the_priors_names_and_be_given_by_name():
    sensor = LinearGaussian(pd.DataFrame({"b": [0], "a": [1]}), Gaussian(0, 4, ["a"]))
    assert_allclose(sensor.posterior(PRIOR, {"a": 3}).mean, [2, 2.25])
    with pytest.raises(GaussianError, match="Rename"):
        sensor.joint(PRIOR)


def test_shapes_are_checked():
    with pytest.raises(GaussianError, match="row for each of 'y1'"):
        LinearGaussian(np.eye(2), Gaussian(0, 1))
    with pytest.raises(GaussianError, match="column for each of 'a' and 'b'"):
        LinearGaussian(1, Gaussian(0, 1)).evidence(PRIOR)
    with pytest.raises(GaussianError, match="one value for each"):
        LinearGaussian([1, 1], Gaussian(0, 1)).posterior(PRIOR, [1, 2])


@pytest.mark.parametrize("df", [0.7, 4, 300])
def test_student_agrees_with_scipy(df):
    t, oracle = StudentT([1, 2, 3], SCALE, df), stats.multivariate_t([1, 2, 3], SCALE, df)
    points = oracle.rvs(5, random_state=0)
    assert_allclose(t.logpdf(points), oracle.logpdf(points), rtol=1e-11)
    assert_allclose(t.interval("x1", 0.9), stats.t(df, 1, 2**0.5).interval(0.9))
    assert stats.kstest(t.sample(5000, rng=0)[:, 1], stats.t(df, 2).cdf).pvalue > 0.01
    x1, x2, x3 = points[0]
    parts = t.marginal(["x2"]).logpdf(x2) + t.condition({"x2": x2}).logpdf([x1, x3])
    assert parts == pytest.approx(oracle.logpdf(points[0]))


def test_student_becomes_gaussian_and_knows_its_variance():
    assert StudentT(0, 1, 1e14).logpdf(2) == pytest.approx(stats.norm.logpdf(2), rel=1e-12)
    assert StudentT(0, 4, 5).std[0] == pytest.approx(stats.t(5, 0, 2).std())
    with pytest.raises(GaussianError, match="not finite"):
        _ = StudentT(0, 1, 2).cov
    with pytest.raises(GaussianError, match="above zero"):
        StudentT(0, 1, 0)
