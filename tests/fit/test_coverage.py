"""The share of seeded tables whose 95% intervals hold the truth."""

import numpy as np
import pytest
from scipy import special, stats

from gaussian import Gaussian, fit


def truth(d):
    return Gaussian.from_correlation(np.zeros(d), np.ones(d), 0.5)


def holds(ends, value):
    ends = np.asarray(ends)
    return np.mean((ends[..., 0] <= value) & (value <= ends[..., 1]))


def prediction_coverage(fitted, given):
    """The true probability that the last variable lands in its interval."""
    count = len(given)
    weight = 1 / (count + 1)  # of each given value, where every correlation is a half
    mean, std = weight * given.sum(), np.sqrt(1 - count * weight / 2)
    names = fitted.model.names
    ends = fitted.predict(dict(zip(names, given, strict=False))).interval(names[-1])
    return np.diff(special.ndtr((np.array(ends) - mean) / std))[0]


def coverages(n, d, share, tables):
    rng, model, found = np.random.default_rng(0), truth(d), []
    for _ in range(tables):
        rows = model.sample(n + 1, rng)
        fitted = fit.mle(np.where(rng.random((n, d)) < share, np.nan, rows[1:]))
        ends = fitted.intervals()
        found.append(
            [
                holds(ends.mean, 0),
                holds(ends.std, 1),
                holds(ends.corr[np.triu_indices(d, 1)], 0.5),
                prediction_coverage(fitted, rows[0, : d // 2]),
                prediction_coverage(fitted, rows[0, :-1]),
            ]
        )
    return np.mean(found, axis=0)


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
