"""The parts of the Bayesian inversion page."""

from gaussian.ui.inversion import actions, details, examples, tables
from gaussian.ui.inversion.board import Board, choose_prior
from gaussian.ui.inversion.stored import load

__all__ = ["Board", "actions", "choose_prior", "details", "examples", "load", "tables"]
