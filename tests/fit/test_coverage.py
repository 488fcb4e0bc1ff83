"""The share of seeded tables whose 95% intervals hold the truth."""

import numpy as np
import pytest
from scipy import special, stats

from gaussian import Gaussian, fit
from tests.fit.simulated import coverages, holds, truth


@pytest.mark.parametrize(("n", "d", "tables"), [(10, 4, 2500), (100, 30, 800), (1000, 10, 1200)])
def test_complete_rows(n, d, tables):
    assert coverages(n, d, 0, tables) == pytest.approx([0.95] * 5, abs=0.01)


@pytest.mark.parametrize(
    ("n", "d", "tables"), [(30, 3, 800), (30, 7, 250), (100, 8, 250), (1000, 15, 100)]
)
def test_a_fifth_of_the_cells_missing(n, d, tables):
    assert coverages(n, d, 0.2, tables) == pytest.approx([0.95] * 5, abs=0.02)


def evenly_spread_fits(model, n, count):
    """Fits drawn from their exact law by quasi-random points, which need fewer of them."""
    d = model.dim
    for point in stats.qmc.Sobol(d * (d + 3) // 2, rng=0).random(count):
        root = np.diag(np.sqrt(special.chdtri(n - 1 - np.arange(d), point[:d])))
        root[np.tril_indices(d, -1)] = special.ndtri(point[2 * d :])
        mean = model.factor @ special.ndtri(point[d : 2 * d]) / np.sqrt(n)
        yield fit.Fit(Gaussian.from_factor(mean, model.factor @ root / np.sqrt(n)), n)


@pytest.mark.parametrize(
    ("n", "limits"),
    [
        (10, {"x1": (-2, 3)}),
        (30, {"x1": (-4, 4)}),
        (30, {"x1": (-3, 3), "x2": (-3, 3)}),
    ],
)
def test_the_share_outside_limits(n, limits):
    model = truth(len(limits))
    ends = [f.probability(limits).outside_interval for f in evenly_spread_fits(model, n, 1024)]
    assert holds(ends, model.probability(limits).outside) == pytest.approx(0.95, abs=0.01)
