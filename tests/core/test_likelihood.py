"""What a sensor's readings say on their own, in part, and one after another."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, GaussianError, LinearGaussian

seeds = st.integers(0, 10**6)


def random_model(rng, dim):
    root = rng.normal(size=(dim, dim))
    return Gaussian(rng.normal(size=dim), root @ root.T + np.eye(dim))


def random_case(seed, variables, readings):
    rng = np.random.default_rng(seed)
    sensor = LinearGaussian(rng.normal(size=(readings, variables)), random_model(rng, readings))
    return random_model(rng, variables), sensor, rng.normal(size=readings)


@given(seeds, st.sampled_from([1e-9, 1, 1e9]))
def test_a_likelihood_that_fixes_x_is_generalised_least_squares_in_any_units(seed, unit):
    _, sensor, y = random_case(seed, 2, 5)
    matrix, precision = sensor.matrix, np.linalg.inv(sensor.noise.cov)
    cov = np.linalg.inv(matrix.T @ precision @ matrix)
    mean = cov @ matrix.T @ precision @ (y - sensor.noise.mean)
    x_units, y_units = np.array([unit, 1 / unit]), np.geomspace(unit, 1 / unit, 5)
    noise = sensor.noise.affine(np.diag(y_units))
    scaled = LinearGaussian(y_units[:, None] * matrix / x_units, noise)
    peak, free = scaled.likelihood(y * y_units, centre=3 * x_units, scale=10 * x_units)
    assert len(free) == 0
    assert_allclose(peak.mean / x_units, mean, atol=1e-9)
    assert_allclose(peak.cov / np.outer(x_units, x_units), cov, atol=1e-9)


def test_two_readings_of_a_sum_make_one_band():
    twice = LinearGaussian([[1, 1], [2, 2]], Gaussian([0, 1], np.diag([1, 4])))
    peak, free = twice.likelihood([5, 15], centre=[0, 0], scale=[1, 3])
    total = peak.affine([1, 1])
    assert (total.mean[0], total.cov[0, 0]) == pytest.approx((6, 0.5))
    assert_allclose(free @ [1, 1], [0], atol=1e-12)
    assert np.hypot(*(free[0] / [1, 3])) == pytest.approx(1)


def test_an_exact_reading_overrules_a_noisy_one():
    sensor = LinearGaussian([[1, 0], [1, 0], [0, 1]], Gaussian([0, 0, 0], np.diag([0, 1, 4])))
    peak, _ = sensor.likelihood([2, 9, 3], centre=[0, 0], scale=[1, 1])
    assert_allclose([peak.mean, peak.std], [[2, 3], [0, 2]], atol=1e-12)


@pytest.mark.parametrize("weight", [0, 1e-17, 1e-3])
def test_a_reading_that_hardly_responds_leaves_x_free(weight):
    sensor = LinearGaussian([[1, 0], [0, weight]], Gaussian([0, 0], np.eye(2)))
    peak, free = sensor.likelihood([2, 1], centre=[0, 7], scale=[1, 1])
    assert_allclose(np.abs(free), [[0, 1]], atol=1e-12)
    assert_allclose([peak.mean, peak.std], [[2, 7], [1, 0]], atol=1e-9)


@given(seeds)
def test_the_marginal_sensor_obeys_bayes_theorem(seed):
    prior, sensor, y = random_case(seed, 5, 3)
    names, x = ["x4", "x2"], np.array([0.3, -1.2])
    seen = sensor.marginal(prior, names)
    likelihood = stats.multivariate_normal(seen.matrix @ x + seen.noise.mean, seen.noise.cov)
    before = prior.marginal(names).logpdf(x) + likelihood.logpdf(y)
    after = sensor.posterior(prior, y).marginal(names).logpdf(x) + sensor.evidence(prior).logpdf(y)
    assert before == pytest.approx(after, abs=1e-8)


def test_readings_with_correlated_noise_are_worth_less_and_less():
    rho, y = 0.6, np.array([1.0, 3, 2, 6])
    noise = Gaussian.from_correlation(np.zeros(4), np.ones(4), rho)
    found = LinearGaussian(np.ones((4, 1)), noise).posteriors(Gaussian(0, 4), y)
    counts = np.arange(1, 5)
    worth = counts / (1 + (counts - 1) * rho)  # the precision of the average
    assert_allclose([g.cov[0, 0] for g in found], 1 / (1 / 4 + worth))
    assert_allclose([g.mean[0] for g in found], worth * y.cumsum() / counts / (1 / 4 + worth))


def test_part_of_a_sensor_still_matches_columns_by_name():
    matrix = pd.DataFrame({"b": [0, 1], "a": [1, 0]})
    part = LinearGaussian(matrix, Gaussian([0, 0], np.eye(2))).only(["y2"])
    assert_allclose(part.posterior(Gaussian([0, 0], np.eye(2), ["a", "b"]), 4).mean, [0, 2])


def test_a_reading_must_be_finite():
    with pytest.raises(GaussianError, match="nan for 'y1'"):
        LinearGaussian(1, Gaussian(0, 1)).likelihood(np.nan, 0, 1)
