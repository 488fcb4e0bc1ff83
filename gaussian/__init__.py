"""Explore, condition, invert and fit Gaussians.

Names load on first use, so that the command can set up numpy before it is imported.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gaussian.core.errors import GaussianError

__all__ = ["Gaussian", "GaussianError", "LinearGaussian", "StudentT", "diagnostics", "fit"]

if TYPE_CHECKING:
    from gaussian import diagnostics, fit
    from gaussian.core.linear import LinearGaussian
    from gaussian.core.normal import Gaussian
    from gaussian.core.student import StudentT
else:
    _CLASSES = {"Gaussian": "normal", "LinearGaussian": "linear", "StudentT": "student"}

    def __getattr__(name):
        if name in _CLASSES:
            return getattr(import_module(f"gaussian.core.{_CLASSES[name]}"), name)
        if name in __all__:
            return import_module(f"gaussian.{name}")
        raise AttributeError(f"module 'gaussian' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
