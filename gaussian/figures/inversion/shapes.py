"""Distributions and likelihoods as traces, which stay in the picture, empty, when there is none."""

from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.core.linear import Likelihood
from gaussian.figures import Trace, marks
from gaussian.figures.inversion.scene import LEVELS
from gaussian.figures.theme import LIKELIHOOD, Role

_BAND_LENGTH = 2  # in half-widths of the panel, so that it crosses any corner


def bell(model: Gaussian | None, role: Role, height: float, **more: Any) -> Trace:
    """One variable's density. A constant is a spike, almost as high as the panel."""
    if model and model.rank:
        return marks.density(model, role, **more)
    x, y = (model.mean.repeat(2), [0, 0.9 * height]) if model else ([], [])
    return marks.density(_ANY, role, **more) | {"x": np.array(x, float), "y": np.array(y, float)}


def rings(model: Gaussian | None, role: Role, name: str, **more: Any) -> list[Trace]:
    """Two variables' contours, outermost last."""
    outlines = [model.ellipse(level) if model else _NOTHING for level in LEVELS]
    return _layers(outlines, role, name, **more)


def band(likelihood: Likelihood | None, name: str) -> list[Trace]:
    """The likelihood of two variables: contours where y fixes both, and otherwise a band."""
    if not likelihood or len(likelihood.free) != 1:
        fixed = likelihood.peak if likelihood and not len(likelihood.free) else None
        return rings(fixed, LIKELIHOOD, name)
    along = _BAND_LENGTH * likelihood.free[0] * np.array([[-1], [1], [1], [-1], [-1]])
    edges = [likelihood.peak.ellipse(level, points=3) for level in LEVELS]
    return _layers([edge[[0, 0, 1, 1, 0]] + along for edge in edges], LIKELIHOOD, name)


def _layers(
    outlines: list[Any], role: Role, name: str, shade: float = 0.09, **more: Any
) -> list[Trace]:
    return [
        marks.area(
            outline[:, 0],
            outline[:, 1],
            role,
            shade=shade,
            name=name if level == LEVELS[0] else None,
            **{"width": 1.75, "meta": f"{name} {level}", "legendgroup": name} | more,
        )
        for outline, level in zip(outlines, LEVELS, strict=True)
    ]


_ANY = Gaussian(0, 1)
_NOTHING = np.empty((0, 2))
