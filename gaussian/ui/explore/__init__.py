"""The parts of the Explore page."""

from gaussian.ui.explore import many, pair, presets, single
from gaussian.ui.explore.parts import MANY, ONE, TWO, choose_view, note_on_fit, workable

VIEWS = {ONE: single.show, TWO: pair.show, MANY: many.show}

__all__ = ["VIEWS", "choose_view", "note_on_fit", "presets", "workable"]
