import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from gaussian import Gaussian, GaussianError, diagnostics
from gaussian.core import bulk


@pytest.fixture(autouse=True, params=[0, bulk._SHARED_CELLS])
def with_and_without_threads(request, monkeypatch):
    monkeypatch.setattr(bulk, "_SHARED_CELLS", request.param)


def model(dim, rank=None):
    rng = np.random.default_rng(dim)
    return Gaussian.from_factor(rng.normal(size=dim), rng.normal(size=(dim, rank or 2 * dim)))


@pytest.mark.parametrize("layout", [np.array, np.asfortranarray, lambda rows: rows[::-2]])
@pytest.mark.parametrize(
    ("n", "dim", "rank"), [(300_001, 1, 1), (99_999, 7, 7), (9001, 70, 70), (9001, 70, 41)]
)
def test_densities_of_many_rows_agree_with_scipy(n, dim, rank, layout):
    g = model(dim, rank if rank < dim else None)
    rows = layout(g.sample(n, rng=0))
    expected = stats.multivariate_normal(g.mean, g.cov, allow_singular=True).logpdf(rows)
    assert_allclose(g.logpdf(rows), expected, rtol=1e-9)
    assert_allclose(g.whiten(rows) @ g.factor.T + g.mean, rows, atol=1e-9)


@pytest.mark.parametrize(("n", "dim"), [(300_001, 1), (99_999, 7), (9001, 70)])
def test_draws_are_the_factor_times_the_standard_draws(n, dim):
    g, standard = model(dim), Gaussian(np.zeros(dim), np.eye(dim)).sample(n, rng=3)
    assert_allclose(g.sample(n, rng=3), g.mean + standard @ g.factor.T, atol=1e-12)


def test_the_number_of_cores_changes_no_bit(monkeypatch):
    def results(cores):
        monkeypatch.setattr(os, "cpu_count", lambda: cores)
        g = model(6)
        rows = g.sample(100_000, rng=0)
        inside = g.probability(dict.fromkeys(g.names, (-4, 4)), rtol=1e-5).inside
        test = diagnostics.normality(rows[:2000]).henze_zirkler
        return np.r_[rows.ravel(), g.logpdf(rows), inside, test]

    assert_array_equal(results(1), results(5))


def test_a_bad_point_in_a_late_block_is_named():
    rows = np.zeros((100_000, 6))
    rows[-1, 4] = np.inf
    with pytest.raises(GaussianError, match="inf for 'x5'"):
        model(6).logpdf(rows)
