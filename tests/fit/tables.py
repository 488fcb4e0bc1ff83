"""Seeded tables, and textbook answers that share no code with the library."""

import mpmath
import numpy as np
from scipy import stats


def correlated(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) + np.arange(d)


def with_gaps(rows, share, seed=0):
    return np.where(np.random.default_rng(seed + 1).random(rows.shape) < share, np.nan, rows)


def assert_same_model(model, mean, cov, rtol=1e-9):
    """Errors count against the standard deviations, so that units do not matter."""
    std = np.sqrt(np.diag(cov))
    assert (np.abs(model.mean - mean) <= rtol * std + 1e-15 * np.abs(mean)).all()
    assert (np.abs(model.cov - cov) <= rtol * np.outer(std, std)).all()


def exact(rows):
    return np.vectorize(mpmath.mpf, otypes=[object])(rows)


def exact_moments(rows):
    """The mean and the covariance with divisor n, at mpmath's working precision."""
    values = exact(rows)
    mean = values.sum(axis=0) / len(rows)
    return mean, (values - mean).T @ (values - mean) / len(rows)


def inverse(matrix):
    return np.array((mpmath.matrix(matrix.tolist()) ** -1).tolist())


def textbook_conditional(mean, cov, row):
    gaps = np.isnan(row)
    gain = cov[gaps][:, ~gaps] @ np.linalg.inv(cov[~gaps][:, ~gaps])
    spread = cov[gaps][:, gaps] - gain @ cov[~gaps][:, gaps]
    return mean[gaps] + gain @ (row - mean)[~gaps], spread


def textbook_em_step(mean, cov, rows):
    filled, spread = rows.copy(), np.zeros_like(cov)
    for row in filled:
        gaps = np.isnan(row)
        row[gaps], own = textbook_conditional(mean, cov, row)
        spread[np.ix_(gaps, gaps)] += own
    return filled.mean(axis=0), np.cov(filled.T, bias=True) + spread / len(rows)


def textbook_log_likelihood(mean, cov, rows):
    seen = ~np.isnan(rows)
    return sum(
        stats.multivariate_normal(mean[has], cov[has][:, has])
        .logpdf(rows[(seen == has).all(axis=1)][:, has])
        .sum()
        for has in np.unique(seen, axis=0)
        if has.any()
    )
