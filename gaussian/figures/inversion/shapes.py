"""Contours of a pair, which stay in the picture, empty, when there is nothing to draw."""

from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.core.linear import Likelihood
from gaussian.figures import Trace, marks
from gaussian.figures.inversion.scene import LEVELS
from gaussian.figures.theme import LIKELIHOOD, Role

# In half-widths of the panel, so that the band crosses any corner.
_BAND_CORNERS = 2 * np.array([[-1], [1], [1], [-1], [-1]])


def rings(model: Gaussian | None, role: Role, name: str, **more: Any) -> list[Trace]:
    outlines = [model.ellipse(level) if model else np.empty((0, 2)) for level in LEVELS]
    return marks.layers(outlines, LEVELS, role, name=name, legendgroup=name, **more)


def band(likelihood: Likelihood | None) -> list[Trace]:
    """The likelihood of two variables: contours where y fixes both, and otherwise a band."""
    if not likelihood or len(likelihood.free) != 1:
        return rings(peak(likelihood), LIKELIHOOD, "likelihood")
    edges = [likelihood.peak.ellipse(level, points=3) for level in LEVELS]
    outlines = [edge[[0, 0, 1, 1, 0]] + _BAND_CORNERS * likelihood.free[0] for edge in edges]
    return marks.layers(outlines, LEVELS, LIKELIHOOD, name="likelihood", legendgroup="likelihood")


def peak(likelihood: Likelihood | None) -> Gaussian | None:
    """The likelihood as a density, if it is one."""
    return likelihood.peak if likelihood and not len(likelihood.free) else None
