"""Random models for the laws: full-rank or singular, in plain or wild units."""

import numpy as np
from hypothesis import strategies as st

from gaussian import Gaussian


@st.composite
def models(draw, smallest=3, singular=None):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    dim = draw(st.integers(smallest, 7))
    singular = draw(st.booleans()) if singular is None else singular
    rank = draw(st.integers(1, dim - 1)) if singular else dim
    units = 10.0 ** rng.uniform(-9, 9, dim) if draw(st.booleans()) else np.ones(dim)
    basis = np.linalg.qr(rng.normal(size=(dim, dim)))[0][:, :rank]
    factor = units[:, None] * basis * rng.uniform(0.2, 2, rank)
    mean = units * rng.normal(size=dim)
    if draw(st.booleans()):
        return Gaussian.from_factor(mean, factor), rank
    return Gaussian(mean, factor @ factor.T), rank


def assert_same(got, mean, cov, std, tolerance=1e-8):
    """Equal on the scale of the standard deviations ``std``."""
    np.testing.assert_allclose((got.mean - mean) / std, 0, atol=tolerance)
    np.testing.assert_allclose((got.cov - cov) / np.outer(std, std), 0, atol=tolerance)
