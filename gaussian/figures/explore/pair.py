"""Two variables: contours, marginals, principal axes, samples and the matrices."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from gaussian import Gaussian, GaussianError
from gaussian.core.arrays import Array
from gaussian.core.normal import Axes
from gaussian.core.words import number, short
from gaussian.figures import Handle, Layout, Picture, Trace, layouts, marks
from gaussian.figures.explore.frame import Frame
from gaussian.figures.theme import DATA, JOINT, MARGINAL, Role, escape, named, strong

# The panels
_TOP, _SIDE, _NUMBERS = 2, 3, 4
# Principal axes end on the 90% contour.
_RADIUS = Gaussian([0, 0], np.eye(2)).ellipse(0.9)[0, 0]
_AXIS_HANDLES = (0, JOINT, "Long axis"), (3, JOINT, "Short axis"), (1, DATA, "Turn the axes")


def same_scale(frames: Sequence[Frame]) -> bool:
    """Whether both axes can have one unit, so that angles on the screen are true."""
    return 1 / 4 <= frames[0].scale / frames[1].scale <= 4


def layout(names: Sequence[str], frames: Sequence[Frame]) -> Layout:
    true_to_scale = {"scaleanchor": "x"} if same_scale(frames) else {}
    peak = max(frame.peak for frame in frames)
    top, side = (peak if true_to_scale else frame.peak for frame in frames)
    hidden = {"visible": False, "fixedrange": True, "automargin": False}
    bare = {"showticklabels": False, "automargin": False}
    return {
        "height": 510,
        "margin": layouts.MARGIN | {"t": 16},
        "xaxis": layouts.axis(short(names[0]), frames[0].span(4), domain=[0, 0.6]),
        "yaxis": layouts.axis(
            short(names[1]), frames[1].span(4), domain=[0, 0.82], **true_to_scale | layouts.UP
        ),
        "xaxis2": bare | {"matches": "x", "domain": [0, 0.6], "anchor": "y2"},
        "yaxis2": hidden | {"range": [0, top], "domain": [0.84, 1], "anchor": "x2"},
        "xaxis3": hidden | {"range": [0, side], "domain": [0.61, 0.69], "anchor": "y3"},
        "yaxis3": bare | {"matches": "y", "domain": [0, 0.82], "anchor": "x3"},
        "xaxis4": hidden | {"range": [0, 1], "domain": [0.7, 1], "anchor": "y4"},
        "yaxis4": hidden | {"range": [10.6, -0.6], "domain": [0.1, 0.82], "anchor": "x4"},
        "narrow": {
            "height": 340,
            "margin": {"l": 48, "r": 8},
            "xaxis": {"domain": [0, 0.83]},
            "xaxis2": {"domain": [0, 0.83]},
            "xaxis3": {"domain": [0.85, 1]},
            # A phone has no room for the matrices, which the formulas repeat.
            "xaxis4": {"range": [2, 3], "domain": [0.9, 1]},
            "yaxis4": {"domain": [0.9, 1]},
        },
    }


def drawer(
    names: Sequence[str],
    frames: Sequence[Frame],
    mean_keys: Sequence[str],
    axis_keys: Sequence[str],
) -> Callable[[Gaussian, Axes | None, Array | None], Picture]:
    """Draws a pair, with its principal axes and its samples if they are given.

    ``axis_keys`` name the controls for the two axes' lengths and, if it has one, their angle.
    """
    still = layout(names, frames)

    @lru_cache(maxsize=4)
    def marginal(i: int, mean: float, variance: float) -> Trace:
        panel = (_TOP, _SIDE)[i]
        style: Trace = {"width": 2, "shade": 0.2, "meta": f"marginal {escape(names[i])}"}
        place: Trace = {"panel": panel, "sideways": panel == _SIDE, "spike": frames[i].peak}
        return marks.density(Gaussian(mean, variance), MARGINAL.solid, **style, **place)

    def draw(model: Gaussian, axes: Axes | None, samples: Array | None) -> Picture:
        data, handles = [], []
        if samples is not None:
            x, y = samples.T
            data.append(marks.points(x, y, DATA, size=4, opacity=0.6, meta="samples"))
        data += marks.contours(model, JOINT)
        data += [marginal(i, model.mean[i], model.cov[i, i]) for i in range(2)]
        data += _matrices(model)
        if axes:
            long, across = _RADIUS * axes.std[:, None] * axes.directions
            x, y = (model.mean + np.array([long, -long, np.nan * long, across, -across])).T
            data.append(marks.line(x, y, Role(JOINT.color, "dot"), width=1.5, meta="axes"))
            handles = [
                Handle(x[end], y[end], role, label, along=key)
                for (end, role, label), key in zip(_AXIS_HANDLES, axis_keys, strict=False)
            ]
        return Picture(data, still, [*handles, mean_handle(model, mean_keys)], headline(model))

    return draw


def mean_handle(model: Gaussian, keys: Sequence[str], panel: int = 1) -> Handle:
    return Handle(model.mean[0], model.mean[1], JOINT, "Mean", keys[0], keys[1], panel=panel)


def headline(model: Gaussian) -> str:
    a, b = (
        f"{named(name)} has mean {strong(number(mean, std))} "
        f"and standard deviation {strong(number(std), MARGINAL)}"
        for name, mean, std in zip(
            model.names, model.mean.tolist(), model.std.tolist(), strict=True
        )
    )
    rho = model.corr[0, 1]
    ending = ("all probability is at one point", "all probability lies on a line", "")[model.rank]
    correlation = strong(number(rho, min(0.1, 100 * (1 - abs(rho))) or 0.1), JOINT)
    return f"{a}; {b}. Their correlation is {correlation}{ending and ': '}{ending}."


def surface(model: Gaussian) -> Picture:
    """The density as a hill, on a mesh that follows its contours however thin they are."""
    if model.rank < 2:
        raise GaussianError(
            "The covariance is singular, so the density is a wall of infinite height. "
            "Move ρ away from ±1, and keep both variances above 0."
        )
    rim = model.ellipse(0.999) - model.mean
    mesh = model.mean + np.linspace(0, 1, 41)[:, None, None] * rim
    heights = model.pdf(mesh.reshape(-1, 2)).reshape(mesh.shape[:2])
    hill = {
        "type": "surface",
        "x": mesh[..., 0],
        "y": mesh[..., 1],
        "z": heights,
        "showscale": False,
    }
    hill |= {"colorscale": [[0, "#a9cdea"], [0.35, JOINT.color], [1, "#124a7c"]]}
    spans = [Frame(*own).span(3.8) for own in zip(model.mean, model.std, strict=True)]
    edged: Layout = {"showline": True, "linecolor": DATA.color}
    scene = {
        "xaxis": layouts.axis(short(model.names[0]), spans[0], **edged),
        "yaxis": layouts.axis(short(model.names[1]), spans[1], **edged),
        "zaxis": layouts.axis("density"),
        "aspectratio": {"x": 1.2, "y": 1.2, "z": 0.7},
        "camera": {"eye": {"x": 0.7, "y": -1.65, "z": 0.6}, "center": {"z": -0.2}},
    }
    margin = dict.fromkeys("lrtb", 0)
    narrow = {"height": 320, "scene": {"aspectratio": {"x": 0.8, "y": 0.8, "z": 0.55}}}
    return Picture([hill], {"height": 460, "scene": scene, "margin": margin, "narrow": narrow})


def _matrices(model: Gaussian) -> list[Trace]:
    """Σ, its inverse and its determinant as text in the figure, so that they follow a drag."""
    singular = model.rank < 2
    inverse = [""] * 4 if singular else _entries(model.precision)
    values = [*_entries(model.cov), *inverse, number(np.exp(model.log_det)), "none" * singular]
    x, y = [0.32, 0.72] * 4 + [0.52] * 2, [1, 1, 2, 2, 5, 5, 6, 6, 9, 5.5]
    style: Trace = {"at": "middle center", "textfont": {"size": 15}, "meta": "matrices"}
    return [_BRACKETS, _TITLES, marks.labels(x, y, values, JOINT, panel=_NUMBERS, **style)]


def _entries(matrix: Array) -> list[str]:
    scales = np.sqrt(matrix.diagonal())
    return list(map(number, matrix.ravel().tolist(), np.outer(scales, scales).ravel().tolist()))


def _brackets() -> Trace:
    x, y = [], []
    for row in (1, 5):
        for edge, tip in ((0.1, 0.13), (0.94, 0.91)):
            x += [tip, edge, edge, tip, np.nan]
            y += [row - 0.5, row - 0.5, row + 1.5, row + 1.5, np.nan]
    return marks.line(x, y, DATA, width=1.25, panel=_NUMBERS, hoverinfo="skip")


_BRACKETS = _brackets()
_TITLES = marks.labels(
    [0.52] * 3,
    [-0.1, 3.9, 8.1],
    ["Covariance Σ", "Precision Σ⁻¹", "Determinant |Σ|"],
    DATA,
    at="middle center",
    panel=_NUMBERS,
    textfont={"color": DATA.color, "size": 13},
)
