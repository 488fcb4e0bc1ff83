"""Box probabilities against closed forms, and one-factor integrals in mpmath."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from gaussian import Gaussian, GaussianError

INF = np.inf


def one_factor(loadings, limits):
    """Given one shared factor the variables are independent, which leaves one integral."""
    with mp.workdps(30):
        own = [mp.sqrt(1 - mp.mpf(c) ** 2) for c in loadings]

        def mass(low, high):
            return mp.ncdf(-low) - mp.ncdf(-high) if low > 0 else mp.ncdf(high) - mp.ncdf(low)

        def density(z):
            each = zip(loadings, own, limits, strict=True)
            return mp.npdf(z) * mp.fprod(
                mass((a - c * z) / s, (b - c * z) / s) for c, s, (a, b) in each
            )

        inside = mp.quad(density, mp.linspace(-14, 14, 57), method="gauss-legendre", maxdegree=3)
        return float(inside), float(1 - inside)


def ours(loadings, limits):
    corr = np.outer(loadings, loadings)
    np.fill_diagonal(corr, 1)
    model = Gaussian(np.zeros(len(corr)), corr)
    return model.probability(dict(zip(model.names, limits, strict=True)))


@pytest.mark.parametrize(
    ("loadings", "limits", "rtol"),
    [
        ([0.9, -0.8], [(-1, 2), (0.5, INF)], 1e-9),
        ([0.9, 0.9], [(-7, 7), (-7, 6)], 1e-7),
        ([0.7, -0.7], [(4, INF), (4, INF)], 1e-7),
        ([0.9, 0.5, -0.7], [(-1, 2), (-INF, 0), (-2, 2)], 1e-8),
        ([0.95] * 5, [(-6, 6)] * 5, 2e-4),
        ([0.6] * 6, [(5, INF)] * 6, 2e-4),
        ([0.8, -0.6, 0.3, 0.9, -0.2], [(3, 4), (1, INF), (-INF, -2), (0, 1), (-1, 1)], 2e-4),
        ([0.8] * 8, [(-2.5, 3)] * 8, 2e-4),
    ],
)
def test_inside_and_outside_each_keep_their_digits(loadings, limits, rtol):
    got = ours(loadings, limits)
    assert (got.inside, got.outside) == pytest.approx(one_factor(loadings, limits), rel=rtol, abs=0)


@given(st.floats(-0.999999, 0.999999))
def test_a_quadrant_follows_sheppards_formula(rho):
    got = Gaussian([0, 0], [[1, rho], [rho, 1]]).probability({"x1": (0, None), "x2": (0, None)})
    assert got.inside == pytest.approx(0.25 + np.arcsin(rho) / (2 * np.pi), rel=1e-7)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.floats(-8, 8), st.floats(0.01, 16)), min_size=1, max_size=6))
def test_independent_variables_multiply(boxes):
    limits = [(low, low + width) for low, width in boxes]
    with mp.workdps(50):
        inside = mp.fprod(mp.ncdf(high) - mp.ncdf(low) for low, high in limits)
        expected = float(inside), float(1 - inside)
    got = ours([0] * len(limits), limits)
    assert (got.inside, got.outside) == pytest.approx(expected, rel=1e-4, abs=0)


def test_a_far_tail():
    got = Gaussian(0, 1).probability({"x1": (9, 10)})
    assert got.inside == pytest.approx(stats.norm.sf(9) - stats.norm.sf(10), rel=1e-12, abs=0)


def test_singular_models():
    g = Gaussian([0, 0], np.eye(2)).affine([[1, 0], [0, 1], [1, 1], [-2, 0], [0, 0]])
    wedge = g.probability({"y1": (0, None), "y2": (None, 0), "y3": (0, None)})
    assert wedge.inside == pytest.approx(1 / 8, rel=1e-6)
    twins = g.probability({"y1": (-1, 3), "y4": (-4, 6)})
    assert twins.inside == pytest.approx(stats.norm.cdf(2) - stats.norm.cdf(-1))
    far = g.probability({"y1": (-6, 6), "y4": (-12, 12)})
    assert far.outside == pytest.approx(2 * stats.norm.sf(6), rel=1e-6, abs=0)
    assert g.probability({"y5": (0, 1)}).inside == 1
    assert g.probability({"y5": (1, 2)}).inside == 0


def test_no_limits_and_empty_limits():
    g = Gaussian([0, 0], [[1, 0.5], [0.5, 1]])
    assert g.probability({}).inside == g.probability({"x1": (None, None)}).inside == 1
    assert g.probability({"x1": (1, 1), "x2": (0, None)}).outside == 1


@pytest.mark.parametrize("pair", [(2, 1), (np.nan, 1), 3, (1, 2, 3), ("a", 1)])
def test_bad_limits_name_their_variable(pair):
    with pytest.raises(GaussianError, match="limits of 'x1'"):
        Gaussian(0, 1).probability({"x1": pair})


@pytest.mark.parametrize("rho", [-0.999, -0.5, 0, 0.8, 0.99999])
def test_the_cdf_of_two_variables_keeps_its_digits_everywhere(rho):
    g = Gaussian.from_correlation([1, -2], [3, 0.5], rho)
    scores = [-np.inf, -7, -3, -1e-320, 0, 0.4, 6, np.inf]
    points = g.mean + g.std * np.reshape(np.meshgrid(scores, scores), (2, -1)).T
    boxes = [g.probability({"x1": (None, a), "x2": (None, b)}).inside for a, b in points]
    np.testing.assert_allclose(g.cdf(points), boxes, rtol=1e-6)
    assert g.cdf(g.mean) == pytest.approx(0.25 + np.arcsin(rho) / (2 * np.pi), rel=1e-12)
