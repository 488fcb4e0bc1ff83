"""The parts of the Bayesian inversion page."""

from gaussian.ui.inversion import actions, controls, details, examples, tables
from gaussian.ui.inversion.stored import load

__all__ = ["actions", "controls", "details", "examples", "load", "tables"]
