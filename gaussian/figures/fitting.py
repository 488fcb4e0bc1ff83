"""A fit with its rows under it, and its matrices as heatmaps."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian.analysis.drawing import Limited, Scene
from gaussian.core.arrays import Array
from gaussian.core.words import number, short
from gaussian.figures import layouts, marks, theme
from gaussian.figures.pairs import PairGrid
from gaussian.figures.picture import Layout, Picture, Trace
from gaussian.figures.theme import DATA, FLAGGED, JOINT, Role, escape, strong

HEIGHT = 450
# The first of the series is the fit's own colour, and the fifth that of odd rows.
_GROUP_ROLES = [theme.SERIES[i] for i in (1, 2, 3, 5)] + [Role("#a08a2c"), Role("#4aa8b8"), DATA]
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "star")
_PALER = 1.4  # keeps a correlation of 1 short of the full colour, so that text reads on it
_MOST_WRITTEN = 8  # heatmaps of more variables show their numbers on hover only
_MOST_HOVERED = 30
_LONGEST_NAME, _LONGEST_ON_PHONE = 30, 14
_MOST_IN_LEGEND = 12
_MOST_RINGED = 15
# A pair grid leaves its upper right corner empty.
_CORNER_LEGEND = {
    "orientation": "v",
    "x": 1,
    "xanchor": "right",
    "yref": "paper",
    "itemsizing": "constant",
}


def fitted(scene: Scene) -> Picture:
    """A histogram for one variable, contours for two, and a pair grid for more."""
    draw = {1: _histogram, 2: _scatter}.get(scene.model.dim, _grid)
    return draw(scene)


def heatmap(shades: Array, cells: pd.DataFrame) -> Picture:
    """The text of ``cells`` on ``shades``, which run from −1 to 1."""
    size = len(cells)
    small = size <= _MOST_HOVERED
    trace = {
        "type": "heatmap",
        "z": shades.round(3),
        "zmin": -_PALER,
        "zmax": _PALER,
        "colorscale": theme.DIVERGING,
        "showscale": False,
        "xgap": int(small),
        "ygap": int(small),
        "text": cells.to_numpy().tolist() if small else None,
        "texttemplate": "%{text}" if size <= _MOST_WRITTEN else "",
        "hovertemplate": "%{y}<br>%{x}<br><b>"
        + ("%{text}" if small else "correlation %{z}")
        + "</b><extra></extra>",
    }
    axis = {"dtick": size // 40 + 1, "tickformat": "d", "ticklabelstandoff": 6}
    axis |= {"showgrid": False, "showline": False, "ticks": ""}

    def named(length: int) -> Layout:
        names = [short(name, length) for name in cells.columns]
        own = axis | {"labelalias": dict(enumerate(map(escape, names)))}
        margin = {"l": layouts.room(max(map(len, names)))}
        return {"xaxis": own, "yaxis": own | {"autorange": "reversed"}, "margin": margin}

    height, narrow = min(120 + 36 * size, 640), named(_LONGEST_ON_PHONE)
    narrow["xaxis"] |= {"autotickangles": [0, -90]}
    narrow["height"] = min(height + 40, 440)
    return Picture([trace], named(_LONGEST_NAME) | {"height": height, "narrow": narrow})


def limited(columns: Sequence[Limited]) -> Picture:
    """Each column's rows and fit, between its limits."""
    data, panels = [], []
    for panel, column in enumerate(columns, 1):
        model, bars, places = column.model, column.bars, list(column.limits)
        top = 1.15 * np.nanmax([*bars.density, *marks.curve(model)[1]]) or 1
        posts = np.repeat(places, 3), [0, top, np.nan] * len(places)
        typed = [number(end, 0) for end in column.limits.values()]
        data += [
            marks.histogram(bars.edges, bars.density, DATA, panel=panel),
            marks.density(model, JOINT, panel=panel),
            marks.line(*posts, FLAGGED, panel=panel, meta="limits"),
            marks.labels(
                places, [top] * len(places), typed, FLAGGED, panel=panel, cliponaxis=False
            ),
        ]
        up = layouts.axis("", (0, 1.15 * top), visible=False)
        panels.append(layouts.Panel(layouts.axis(model.names[0], column.span), up))
    return Picture(data, layouts.row(panels, 240, margin=layouts.MARGIN | {"l": 24, "r": 24}))


def _histogram(scene: Scene) -> Picture:
    model, (bars,) = scene.model, scene.histograms
    odd = scene.values[scene.flagged, 0]
    data = [
        marks.histogram(bars.edges, bars.density, DATA, name="Rows"),
        marks.density(model, JOINT, name="Fit"),
        *(
            marks.density(group, role, name=short(label), shade=0)
            for (label, group), role in zip(scene.group_models.items(), cycle(_GROUP_ROLES))
        ),
        marks.points(odd, np.zeros(len(odd)), FLAGGED, cliponaxis=False, **_odd_style(scene)),
    ]
    x, y = layouts.axis(model.names[0], tuple(scene.spans[0])), layouts.axis("Density")
    mean, std = model.mean[0], model.std[0]
    headline = (
        f"{escape(model.names[0])} has mean {strong(number(mean, std), JOINT)} and standard "
        f"deviation {strong(number(std), JOINT)}."
    )
    return Picture(data, layouts.single(x, y | {"rangemode": "tozero"}, HEIGHT), (), headline)


def _scatter(scene: Scene) -> Picture:
    model = scene.model
    across, up = scene.values.T
    hover = "%{hovertext}<br>%{x}, %{y}<extra></extra>"
    data = [
        marks.points(across[rows], up[rows], role, **_row_style(scene, rows), **more)
        | {"hovertemplate": hover}
        for rows, role, more in _layers(scene, size=6)
    ]
    data += marks.contours(model, JOINT, name="Fit", shade=0.04)
    for (label, group), role in zip(scene.group_models.items(), cycle(_GROUP_ROLES)):
        data += marks.contours(group, role, [0.9], labelled=False, shade=0, meta=escape(label))
    odd = marks.points(across[scene.flagged], up[scene.flagged], FLAGGED, **_odd_style(scene))
    x, y = (layouts.axis(n, tuple(s)) for n, s in zip(model.names, scene.spans, strict=True))
    headline = (
        f"The correlation is {strong(number(model.corr[0, 1], 1), JOINT)}. Each contour is "
        f"labelled with the share of the fit inside it.{_thinning(scene)}"
    )
    return Picture([*data, odd], layouts.single(x, y, HEIGHT), (), headline)


def _grid(scene: Scene) -> Picture:
    model, labels = scene.model, np.array(scene.labels, object)
    grid = PairGrid(model.names, scene.spans)
    bells = [marks.curve(model.marginal([name])) for name in model.names]
    bars = [marks.histogram(each.edges, each.density, DATA) for each in scene.histograms]
    longest = max(len(bar["x"]) for bar in bars)
    steps = [[np.pad(bar[a], (0, longest - len(bar[a])), "edge") for a in "xy"] for bar in bars]
    peaks = [np.nanmax([*b[1], *s[1]]) or 1 for b, s in zip(bells, steps, strict=True)]
    far = scene.values[scene.flagged], FLAGGED, labels[scene.flagged].tolist()
    odd = [grid.points(*far, **_odd_marker(scene, 3.5))] if scene.flagged.any() else []
    data = [
        grid.frames(),
        grid.diagonal([(x, y) for x, y in steps], peaks, DATA, shade=0.3, width=0),
        grid.diagonal(bells, peaks, JOINT, shade=0, width=1.75),
        *(
            grid.points(scene.values[rows], role, labels[rows].tolist(), **more)
            for rows, role, more in _layers(scene, size=3.5)
        ),
        *odd,
        grid.ellipses(model, JOINT, (0.5, 0.9), name="Fit", shade=0.04, width=1.5),
        *(
            grid.ellipses(group, role.solid, shade=0.08, width=2)
            for group, role in zip(scene.group_models.values(), cycle(_GROUP_ROLES))
        ),
    ]
    closest = np.abs(model.corr[grid.rows, grid.columns]).argmax()
    i, j = grid.columns[closest], grid.rows[closest]
    headline = (
        f"The strongest correlation here is {strong(number(model.corr[i, j], 1), JOINT)}, between "
        f"{escape(model.names[i])} and {escape(model.names[j])}. Contours hold 50% and 90%."
    )
    return Picture(
        data,
        grid.layout(HEIGHT) | {"legend": _CORNER_LEGEND},
        (),
        headline + _thinning(scene),
    )


def _layers(scene: Scene, size: float) -> list[tuple[NDArray[np.bool_], Role, dict[str, Any]]]:
    """The rows of each group, with their colour and their marker."""
    members = scene.members or {"Rows": np.ones(len(scene.values), bool)}
    order = list(dict.fromkeys([*scene.group_models, *members]))
    roles = dict(zip(order, cycle(_GROUP_ROLES if scene.members else [DATA]), strict=False))
    look = {"size": size, "opacity": 0.7, "showlegend": len(members) <= _MOST_IN_LEGEND}
    return [
        (rows, roles[label], {"name": short(label), "symbol": symbol} | look)
        for (label, rows), symbol in zip(members.items(), cycle(_SYMBOLS))
    ]


def _row_style(scene: Scene, rows: NDArray[np.bool_]) -> Trace:
    return {"hovertext": [escape(scene.labels[row]) for row in np.flatnonzero(rows)]}


def _odd_style(scene: Scene) -> Trace:
    return _odd_marker(scene, 6) | {"hoverinfo": "text"} | _row_style(scene, scene.flagged)


def _odd_marker(scene: Scene, size: float) -> dict[str, Any]:
    """A ring around each of a few rows. Many rings would hide everything else."""
    if np.count_nonzero(scene.flagged) > _MOST_RINGED:
        return {"name": "Odd rows", "size": size, "opacity": 0.7}
    ring = {"symbol": "circle-open", "size": size + 6, "marker": {"line": {"width": 1.5}}}
    return {"name": "Odd rows"} | ring


def _thinning(scene: Scene) -> str:
    if len(scene.values) == scene.total:
        return ""
    return f" Drawn: {len(scene.values):,} of {scene.total:,} rows, with the furthest ones."
