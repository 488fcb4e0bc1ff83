"""Rows in, model out."""

from gaussian.fit.columns import well_observed
from gaussian.fit.conjugate import NormalInverseWishart, posterior_mean
from gaussian.fit.intervals import Intervals
from gaussian.fit.limits import FittedProbability
from gaussian.fit.moments import MAX_COLUMNS, Moments, mle
from gaussian.fit.regression import Regression
from gaussian.fit.result import Fit, log_likelihood_surface
from gaussian.fit.robust import robust

__all__ = [
    "MAX_COLUMNS",
    "Fit",
    "FittedProbability",
    "Intervals",
    "Moments",
    "NormalInverseWishart",
    "Regression",
    "log_likelihood_surface",
    "mle",
    "posterior_mean",
    "robust",
    "well_observed",
]
