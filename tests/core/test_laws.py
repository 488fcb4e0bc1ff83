"""One battery of laws, on full-rank, singular and badly scaled models."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given

from gaussian import Gaussian, GaussianError, LinearGaussian
from tests.core.models import assert_same, models


def a_point(model):
    return dict(zip(model.names, model.sample(1, rng=1)[0], strict=True))


def pick(point, names):
    return {name: point[name] for name in names}


@given(models())
def test_rank_is_found_in_any_units(case):
    model, rank = case
    assert model.rank == rank
    assert len(model.dependencies()) == model.dim - rank


@given(models())
def test_marginal_times_conditional_is_the_joint(case):
    model, rank = case
    point, seen = a_point(model), model.names[:2]
    marginal, conditional = model.marginal(seen), model.condition(pick(point, seen))
    assert marginal.rank + conditional.rank == rank
    squares = marginal.mahalanobis(point) ** 2 + conditional.mahalanobis(point) ** 2
    assert squares == pytest.approx(model.mahalanobis(point) ** 2, rel=1e-7)
    if rank == model.dim:  # singular densities are each on their own support
        parts = marginal.logpdf(point) + conditional.logpdf(point)
        assert parts == pytest.approx(model.logpdf(point), abs=1e-9)


@given(models())
def test_observing_in_two_steps_equals_observing_at_once(case):
    model, _ = case
    point = a_point(model)
    once = model.condition(pick(point, ["x1", "x2"]))
    twice = model.condition(pick(point, ["x2"])).condition(pick(point, ["x1"]))
    assert (twice.names, twice.rank) == (once.names, once.rank)
    assert_same(twice, once.mean, once.cov, model.std[2:])


@given(models())
def test_a_change_of_units_changes_nothing(case):
    model, rank = case
    units = 10.0 ** np.linspace(-7, 7, model.dim)
    scaled = model.affine(np.diag(units), names=model.names)
    point = model.sample(1, rng=2)[0]
    assert scaled.rank == rank
    assert scaled.mahalanobis(point * units) == pytest.approx(model.mahalanobis(point), rel=1e-7)
    plain = model.condition({"x1": point[0]})
    expected = plain.mean * units[1:], plain.cov * np.outer(units[1:], units[1:])
    assert_same(scaled.condition({"x1": point[0] * units[0]}), *expected, scaled.std[1:])


@given(models(singular=True))
def test_values_off_the_support_are_refused(case):
    model, rank = case
    point = model.sample(1, rng=3)[0]
    point[rank] += 0.01 * model.std[rank]
    assert model.logpdf(point) == -np.inf
    if rank + 1 < model.dim:
        with pytest.raises(GaussianError, match=f"impossible.*x{rank + 1} ="):
            model.condition(dict(zip(model.names[: rank + 1], point, strict=False)))


@given(models(smallest=1, singular=False))
def test_the_posterior_equals_the_precision_form(case):
    prior, _ = case
    rng = np.random.default_rng(4)
    matrix, offset, y = rng.normal(size=(2, prior.dim)) / prior.std, [1, -2], [0.5, 3]
    noise = [[0.5, 0.2], [0.2, 1]]
    with mp.workdps(80):
        a, precision = mp.matrix(matrix), mp.matrix(noise) ** -1
        before = mp.matrix(prior.cov) ** -1
        cov = (before + a.T * precision * a) ** -1
        pull = a.T * precision * (mp.matrix(y) - mp.matrix(offset)) + before * mp.matrix(prior.mean)
        mean, cov = np.array((cov * pull).tolist(), float).ravel(), np.array(cov.tolist(), float)
    posterior = LinearGaussian(matrix, Gaussian(offset, noise)).posterior(prior, y)
    assert_same(posterior, mean, cov, np.sqrt(cov.diagonal()))


@given(models())
def test_the_definition_rebuilds_every_bit(case):
    model = case[0].condition({"x1": case[0].mean[0]})
    again = Gaussian.from_factor(model.mean, names=model.names, **model.definition)
    assert again.factor.tobytes() == model.factor.tobytes()
    assert again == model
