"""Axes and panels. Panel 2 is plotly's ``xaxis2`` and ``yaxis2``.

A layout's ``narrow`` entry is laid over it on a phone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaussian.figures.picture import Layout
from gaussian.figures.theme import escape

Axis = dict[str, Any]
Span = tuple[float, float]

HEIGHT = 420
#: Room for ticks and titles. Where it is short, plotly makes more and draws everything again.
MARGIN: Layout = {"l": 60, "r": 14, "b": 51}
#: On a phone plotly's buttons are always in view, at the top right.
NARROW_LEGEND: Layout = {"xref": "container", "font": {"size": 11}}
#: An axis may ask for room on its own side, but not for a label that overhangs its end.
ACROSS: Axis = {"automargin": "height"}
UP: Axis = {"automargin": "width"}
_COLUMN_GAP = 0.075
_LEGEND_PIXELS = 46
_LETTER = 0.55  # a generous width, in units of the font's size
_STACK_GAP_PIXELS = 75
_STACKED_PANEL_PIXELS = 250


@dataclass(frozen=True)
class Panel:
    """One of a figure's plots. ``width`` is relative to the others; ``title`` is markup."""

    x: Axis
    y: Axis
    title: str = ""
    width: float = 1


def axis(title: str = "", span: Span | None = None, **more: Any) -> Axis:
    """An axis with a title, which is escaped here. Give ``span`` to anything that is dragged."""
    return {"title": {"text": escape(title)}, **({"range": list(span)} if span else {}), **more}


def single(x: Axis, y: Axis, height: int = HEIGHT, **more: Any) -> Layout:
    size = {"height": height, "margin": MARGIN | {"t": _LEGEND_PIXELS}}
    axes = {"xaxis": ACROSS | x, "yaxis": UP | y}
    return axes | size | {"narrow": {"height": min(height, 360), "legend": NARROW_LEGEND}} | more


def row(panels: Sequence[Panel], height: int = HEIGHT, **more: Any) -> Layout:
    """Panels side by side, which stack on a phone. Share an axis with ``axis(matches="y")``."""
    stacked = _STACKED_PANEL_PIXELS * len(panels)
    across = _domains([panel.width for panel in panels], _COLUMN_GAP)
    down = _domains([1] * len(panels), _STACK_GAP_PIXELS / stacked)[::-1]
    layout: Layout = {"height": height, "margin": MARGIN, "annotations": []}
    layout["narrow"] = {"height": stacked + 60, "legend": NARROW_LEGEND}
    for index, panel in enumerate(panels):
        n = suffix(index + 1)
        layout[f"xaxis{n}"] = ACROSS | panel.x | {"domain": across[index], "anchor": f"y{n}"}
        layout[f"yaxis{n}"] = UP | panel.y | {"domain": [0, 1], "anchor": f"x{n}"}
        layout["narrow"] |= {f"xaxis{n}": {"domain": [0, 1]}, f"yaxis{n}": {"domain": down[index]}}
        if panel.title:
            layout["annotations"].append(heading(panel.title, index + 1))
    return layout | more


def heading(markup: str, panel: int = 1) -> dict[str, Any]:
    """An annotation that titles a panel."""
    return {
        "text": markup,
        "xref": f"x{suffix(panel)} domain",
        "yref": f"y{suffix(panel)} domain",
        "x": 0,
        "y": 1,
        "xanchor": "left",
        "yanchor": "bottom",
        "showarrow": False,
    }


def room(letters: float, font: int = 13) -> int:
    """The margin, in pixels, for tick labels of this many letters."""
    return round(14 + _LETTER * font * letters)


def suffix(panel: int) -> str:
    """What plotly puts after "x" or "xaxis" for this panel."""
    return "" if panel == 1 else str(panel)


def _domains(sizes: Sequence[float], gap: float) -> list[list[float]]:
    lengths = np.array(sizes) / sum(sizes) * (1 - gap * (len(sizes) - 1))
    ends = np.cumsum(lengths + gap) - gap
    return np.column_stack([ends - lengths, ends]).clip(0, 1).tolist()  # type: ignore[no-any-return]
