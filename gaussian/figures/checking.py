"""Figures that show whether rows are Gaussian, and which are odd."""

import numpy as np

from gaussian.analysis.drawing import Distances
from gaussian.diagnostics import Quantiles
from gaussian.figures import layouts, marks
from gaussian.figures.picture import Picture
from gaussian.figures.theme import DATA, FLAGGED, GUIDE, JOINT, escape

_HEIGHT = 330
_HOVER = "%{hovertext}<br>%{y}<extra></extra>"


def quantiles(found: Quantiles, what: str, labels: list[str]) -> Picture:
    """A Q-Q plot. Gaussian rows keep close to the line."""
    expected = found.expected
    band = np.append(expected, expected[::-1]), np.append(found.lower, found.upper[::-1])
    rows = {"hovertext": list(map(escape, labels)), "hovertemplate": _HOVER}
    data = [
        marks.area(*band, JOINT, shade=0.14, name="95% band", hoverinfo="skip"),
        marks.line(expected, expected, JOINT, name="Gaussian", hoverinfo="skip"),
        marks.points(expected, found.observed, DATA, name="Rows") | rows,
    ]
    axes = layouts.axis("Expected of a Gaussian"), layouts.axis(f"{what}, sorted")
    return Picture(data, layouts.single(*axes, _HEIGHT))


def distances(shown: Distances) -> Picture:
    """Odd rows can hide each other from the classical distance, but not from the robust one."""
    labels = np.array(list(map(escape, shown.labels)), object)
    data = [
        marks.points(shown.classical[rows], shown.robust[rows], role, name=name, size=size)
        | {"hovertext": labels[rows].tolist(), "hovertemplate": _HOVER}
        for rows, role, name, size in [
            (~shown.flagged, DATA, "Rows", 5),
            (shown.flagged, FLAGGED, "Odd rows", 9),
        ]
    ]
    if shown.cutoff is not None and np.isfinite(shown.cutoff):
        across = [0, 1.05 * np.nanmax(shown.classical)]
        data.append(marks.line(across, [shown.cutoff] * 2, GUIDE, name="Cutoff"))
    x, y = (layouts.axis(f"{k} distance", rangemode="tozero") for k in ("Classical", "Robust"))
    return Picture(data, layouts.single(x, y, _HEIGHT))
