import numpy as np
import pytest
from scipy import stats

from gaussian import GaussianError, diagnostics, fit


def normal(n, dim, seed=0):
    return np.random.default_rng(seed).standard_normal((n, dim))


def test_a_column_is_set_against_its_own_gaussian():
    values = np.array([4.0, np.nan, 1, 9, 2])
    found = diagnostics.qq(values)
    law = stats.norm(4, np.nanstd(values, ddof=1))
    np.testing.assert_allclose(found.expected, law.ppf([1 / 8, 3 / 8, 5 / 8, 7 / 8]))
    assert (found.observed.tolist(), found.rows.tolist()) == ([1, 2, 4, 9], [2, 4, 0, 3])
    assert found.upper[-1] == pytest.approx(law.ppf(0.975 ** (1 / 4)))


def test_thinning_keeps_both_tails():
    values = normal(100_000, 1)[:, 0]
    found = diagnostics.qq(values)
    assert 300 < len(found.observed) <= 400
    assert found.observed[:50].tolist() == np.sort(values)[:50].tolist()
    assert found.observed[-50:].tolist() == np.sort(values)[-50:].tolist()


def test_distances_are_set_against_the_beta_law_and_new_rows_against_f():
    rows, shares = normal(20, 3), (np.arange(20) + 0.5) / 20
    own = diagnostics.distance_qq(diagnostics.outliers(rows, robust=False))
    np.testing.assert_allclose(own.expected**2, 19**2 / 20 * stats.beta.ppf(shares, 1.5, 8))
    new = diagnostics.distance_qq(diagnostics.score(fit.mle(rows), normal(20, 3, seed=1)))
    np.testing.assert_allclose(
        new.expected**2, 3 * 21 * 19 / (20 * 17) * stats.f.ppf(shares, 3, 17)
    )


def test_gaps_leave_the_distances_on_the_line():
    rows = normal(20_000, 6)
    rows[normal(20_000, 6, seed=1) > 0.5] = np.nan
    found = diagnostics.distance_qq(diagnostics.outliers(rows))
    assert np.abs(found.observed - found.expected)[50:-50].max() < 0.1


@pytest.mark.parametrize("values", [normal(5, 2), [1.0, np.nan], [1.0, 2.0, np.inf]])
def test_refusals(values):
    with pytest.raises(GaussianError):
        diagnostics.qq(values)
