"""How often the 95% intervals of seeded tables hold the truth."""

import numpy as np
from scipy import special

from gaussian import Gaussian, GaussianError, fit


def truth(d):
    return Gaussian.from_correlation(np.zeros(d), np.ones(d), 0.5)


def holds(ends, value):
    ends = np.asarray(ends)
    return np.mean((ends[..., 0] <= value) & (value <= ends[..., 1]))


def prediction_coverage(fitted, given):
    """The true probability that the last variable lands in its interval, if it gets one."""
    count = len(given)
    weight = 1 / (count + 1)  # of each given value, where every correlation is a half
    mean, std = weight * given.sum(), np.sqrt(1 - count * weight / 2)
    names = fitted.model.names
    own = fitted.marginal([*names[:count], names[-1]])
    try:
        ends = own.predict(dict(zip(names, given, strict=False))).interval(names[-1])
    except GaussianError:  # no degree of freedom is left
        return np.nan
    return np.diff(special.ndtr((np.array(ends) - mean) / std))[0]


def coverages(n, d, share, tables, seed=0):
    """Of means, standard deviations, correlations, and predictions from half and all the rest."""
    rng, model, found = np.random.default_rng(seed), truth(d), []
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
    return np.nanmean(found, axis=0)
