import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaussian import GaussianError, diagnostics
from gaussian.diagnostics import calibration
from gaussian.diagnostics.columns import Column


def skewed(n, dim, seed=0):
    return np.random.default_rng(seed).gamma(20, size=(n, dim))


def statistics(tests):
    return [tests.skewness.statistic, tests.kurtosis.statistic, tests.henze_zirkler.statistic]


def by_definition(rows):
    """The three statistics from the n × n matrix of products, as the papers write them."""
    n, d = rows.shape
    centred = rows - rows.mean(axis=0)
    products = centred @ np.linalg.solve(centred.T @ centred / n, centred.T)
    own = products.diagonal()
    small = (d + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (d + 1) - 6))
    b = (n * (2 * d + 1) / 4) ** (2 / (d + 4)) / 2
    pairs = np.exp(-b / 2 * (own[:, None] + own - 2 * products)).mean()
    singles = (1 + b) ** (-d / 2) * np.exp(-b * own / (2 + 2 * b)).mean()
    return [
        small * n * (products**3).mean() / 6,
        ((own**2).mean() - d * (d + 2)) / np.sqrt(8 * d * (d + 2) / n),
        n * (pairs - 2 * singles + (1 + 2 * b) ** (-d / 2)),
    ]


@pytest.mark.parametrize(("n", "dim"), [(6, 1), (50, 4), (700, 3), (40, 12), (600, 40), (4000, 9)])
def test_statistics_match_their_definitions(n, dim):
    rows = skewed(n, dim)
    assert statistics(diagnostics.normality(rows)) == pytest.approx(by_definition(rows), rel=1e-9)


def test_one_column_gives_the_ordinary_moments():
    values = skewed(80, 1)[:, 0]
    kurtosis = diagnostics.normality(values).kurtosis
    z = stats.kurtosis(values) / np.sqrt(24 / 80)
    assert kurtosis[:2] == pytest.approx((z, 2 * stats.norm.sf(abs(z))))
    assert Column("x", values).skewness_pvalue == pytest.approx(stats.skewtest(values).pvalue)


def test_drift_is_an_analysis_of_variance():
    values = skewed(200, 1)[:, 0]
    expected = stats.f_oneway(*values.reshape(10, 20)).pvalue
    assert Column("x", values).drift[1] == pytest.approx(expected)


@pytest.mark.parametrize(("n", "d"), [(50, 4), (100, 30)])
def test_p_values_follow_the_textbook_laws(n, d):
    tests = diagnostics.normality(skewed(n, d))
    df = d * (d + 1) * (d + 2) / 6
    assert tests.skewness.pvalue == pytest.approx(stats.chi2.sf(tests.skewness.statistic, df))
    with mpmath.workdps(50):
        b = (mpmath.mpf(n) * (2 * d + 1) / 4) ** (mpmath.mpf(2) / (d + 4)) / 2
        a, w, q = 1 + 2 * b, (1 + b) * (1 + 3 * b), d * (d + 2)
        mean = 1 - a ** (-d / 2) * (1 + d * b / a + q * b**2 / (2 * a**2))
        variance = (
            2 * (1 + 4 * b) ** (-d / 2)
            + 2 * a**-d * (1 + 2 * d * b**2 / a**2 + 3 * q * b**4 / (4 * a**4))
            - 4 * w ** (-d / 2) * (1 + 3 * d * b**2 / (2 * w) + q * b**4 / (2 * w**2))
        )
        median = mean**2 / mpmath.sqrt(variance + mean**2)
        spread = mpmath.sqrt(mpmath.log(1 + variance / mean**2))
        expected = mpmath.ncdf(-mpmath.log(tests.henze_zirkler.statistic / median) / spread)
    assert tests.henze_zirkler.pvalue == pytest.approx(float(expected), rel=1e-8)


@given(st.integers(0, 1000), st.integers(-8, 8))
def test_statistics_ignore_units_mixing_and_order(seed, power):
    rng, rows = np.random.default_rng(seed), skewed(30, 3, seed)
    mixed = (rng.permutation(rows) @ stats.ortho_group.rvs(3, random_state=rng)) * [
        1,
        10.0**power,
        3,
    ]
    expected = statistics(diagnostics.normality(rows))
    assert statistics(diagnostics.normality(mixed)) == pytest.approx(expected, rel=1e-7)


def test_dependent_columns_and_a_few_gaps_are_left_out_with_a_note():
    a, b = skewed(100, 2).T
    table = {"a": np.append(a, np.nan), "b": np.append(b, 1), "total": np.append(a + b, 2)}
    tests = diagnostics.normality(table)
    assert statistics(tests) == pytest.approx(by_definition(np.column_stack([a, b])))
    assert "100 rows that have no gap" in tests.notes[0]
    assert "'total'" in tests.notes[1]


def test_a_long_table_has_exact_moments_and_says_what_was_sampled():
    values = skewed(50_000, 1)[:, 0]
    tests = diagnostics.normality(values)
    assert tests.kurtosis.statistic == pytest.approx(stats.kurtosis(values) / np.sqrt(24 / 50_000))
    assert tests.notes == ("The Henze-Zirkler test uses a sample of 5,000 rows.",)


def test_the_widest_table_has_finite_answers():
    tests = diagnostics.normality(skewed(300, 200))
    assert np.isfinite([tests.skewness, tests.kurtosis, tests.henze_zirkler]).all()


def test_too_few_rows_are_refused():
    with pytest.raises(GaussianError, match="4 rows are too few"):
        diagnostics.normality(skewed(4, 6))


def test_critical_scores_approach_their_limiting_laws():
    found, level = calibration.critical(10**6, 5), calibration.LEVEL
    assert found.skewness == pytest.approx((stats.chi2.isf(level, 35) - 35) / 70**0.5, rel=0.1)
    assert found.heavy_tails == pytest.approx(stats.norm.isf(level / 2), rel=0.1)
    assert found.light_tails == pytest.approx(stats.norm.isf(level / 2), rel=0.1)
