"""Traces that can follow a drag.

Each builder takes ``name`` (an entry in the legend, escaped here), ``panel`` (1, 2, …) and any
other property of a plotly scatter trace, such as ``opacity``. NaN breaks a line.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gaussian import Gaussian, StudentT
from gaussian.core.arrays import Array
from gaussian.figures.layouts import suffix
from gaussian.figures.picture import Trace
from gaussian.figures.theme import Role, escape

LEVELS = (0.5, 0.9, 0.99)
POINTS = 101


def line(x: ArrayLike, y: ArrayLike, role: Role, *, width: float = 2, **more: Any) -> Trace:
    style = {"color": role.color, "dash": role.dash, "width": width, "simplify": False}
    return _scatter(x, y, mode="lines", line=style, **more)


def area(x: ArrayLike, y: ArrayLike, role: Role, *, shade: float = 0.18, **more: Any) -> Trace:
    """A filled polygon, with no outline unless it is given a ``width``."""
    fill: Trace = {"width": 0, "fill": "toself", "fillcolor": role.tint(shade), "hoveron": "points"}
    return line(x, y, role, **fill | more)


def points(x: ArrayLike, y: ArrayLike, role: Role, *, size: float = 5, **more: Any) -> Trace:
    """Markers. Those that move have one colour and size."""
    marker = {"color": role.color, "size": size, "symbol": more.pop("symbol", "circle")}
    return _scatter(x, y, mode="markers", marker=marker | more.pop("marker", {}), **more)


def labels(
    x: ArrayLike,
    y: ArrayLike,
    markup: Sequence[str],
    role: Role,
    *,
    at: str = "top center",
    **more: Any,
) -> Trace:
    """Text that can move and change, placed ``at`` one of plotly's text positions."""
    filled = [each or "\N{NBSP}" for each in markup]  # once empty, plotly's label stays so
    text: Trace = {"mode": "text", "text": filled, "textposition": at, "hoverinfo": "skip"}
    text["textfont"] = {"color": role.color, "size": 12, "weight": 600}
    return _scatter(x, y, **text | more)


def histogram(
    edges: ArrayLike, heights: ArrayLike, role: Role, *, sideways: bool = False, **more: Any
) -> Trace:
    """Bars as one outline, since plotly's own bars cannot follow a drag."""
    along, up = np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])
    x, y = (up, along) if sideways else (along, up)
    return area(x, y, role, **{"shade": 0.25, "width": 1} | more)


def density(
    model: Gaussian | StudentT | None,
    role: Role,
    *,
    sideways: bool = False,
    shade: float = 0.12,
    spike: float = np.nan,
    **more: Any,
) -> Trace:
    """The shaded density of one variable. ``sideways`` puts the variable on the vertical axis.

    A constant is a line as high as ``spike``, and None is a trace with no points.
    """
    if model is None:
        values = heights = np.empty(0)
    elif isinstance(model, Gaussian) and not model.rank:
        values, heights = model.mean.repeat(2), np.array([0, spike])
    else:
        values, heights = curve(model)
    x, y = (heights, values) if sideways else (values, heights)
    fill: Trace = {"fill": "tozerox" if sideways else "tozeroy", "fillcolor": role.tint(shade)}
    return line(x, y, role, **{"width": 2.5} | fill | more)


def between(
    model: Gaussian, low: float | None, high: float | None, role: Role, **more: Any
) -> Trace:
    """The area under one variable's density between two limits. None is no limit."""
    values, heights = curve(model)
    if model.rank:
        values = np.clip(values, low, high)
        heights = model.pdf(values[:, None])
    x, y = np.concatenate([values[:1], values, values[-1:]]), np.concatenate([[0], heights, [0]])
    return area(x, y, role, shade=0.28, hoverinfo="skip", **more)


def curve(model: Gaussian | StudentT) -> tuple[Array, Array]:
    """``model.curve()``, but no points for a constant, which has no density."""
    if isinstance(model, Gaussian) and not model.rank:
        return np.full(POINTS, np.nan), np.full(POINTS, np.nan)
    return model.curve(points=POINTS)


def contours(
    model: Gaussian,
    role: Role,
    levels: Sequence[float] = LEVELS,
    *,
    labelled: bool = True,
    **more: Any,
) -> list[Trace]:
    """The ``layers`` of a pair's ellipses, then one trace that says what probability each holds.

    The model's first variable runs across.
    """
    outlines = [model.ellipse(level) for level in levels]
    traces = layers(outlines, levels, role, **more)
    if labelled:
        x, y = np.transpose([outline[outline[:, 1].argmin()] for outline in outlines])
        text = [f"{100 * level:g}%" for level in levels]
        traces.append(labels(x, y, text, role, at="bottom center", panel=more.get("panel", 1)))
    return traces


def layers(
    outlines: Sequence[Array],
    levels: Sequence[float],
    role: Role,
    *,
    name: str | None = None,
    shade: float = 0.09,
    **more: Any,
) -> list[Trace]:
    """Shaded outlines with one entry in the legend. A ``meta`` is such as "prior 0.9"."""
    style: Trace = {"width": 1.75, "shade": shade}
    traces: list[Trace] = []
    for (x, y), level in zip(map(np.transpose, outlines), levels, strict=True):
        style["meta"] = f"{escape(name or 'contour')} {level}"
        traces.append(area(x, y, role, name=None if traces else name, **style | more))
    return traces


def _scatter(
    x: ArrayLike, y: ArrayLike, *, name: str | None = None, panel: int = 1, **more: Any
) -> Trace:
    return {
        "x": np.asarray(x, float),
        "y": np.asarray(y, float),
        "xaxis": f"x{suffix(panel)}",
        "yaxis": f"y{suffix(panel)}",
        "name": escape(name) if name else "",
        "showlegend": bool(name),
        **more,
    }
