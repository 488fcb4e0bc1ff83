"""Explore, condition, invert and fit Gaussians."""

from gaussian import diagnostics, fit
from gaussian.core.errors import GaussianError
from gaussian.core.linear import LinearGaussian
from gaussian.core.normal import Gaussian
from gaussian.core.student import StudentT

__all__ = ["Gaussian", "GaussianError", "LinearGaussian", "StudentT", "diagnostics", "fit"]
