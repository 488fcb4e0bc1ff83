"""Marginal | joint | conditional, around one vertical axis: that of the predicted variable."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import nan

import numpy as np

from gaussian import Gaussian, GaussianError
from gaussian.core.words import number, short
from gaussian.figures import layouts, marks
from gaussian.figures.condition.words import outcome
from gaussian.figures.layouts import Span
from gaussian.figures.picture import Handle, Layout, Picture, Trace
from gaussian.figures.theme import (
    CONDITIONAL,
    FLAGGED,
    JOINT,
    MARGINAL,
    OBSERVED,
    Role,
    escape,
    strong,
)
from gaussian.fit.question import Question

_LONGEST_IN_TITLE = 10
_LEFT: Trace = {"panel": 1}
_MIDDLE: Trace = {"panel": 2}
_RIGHT: Trace = {"panel": 3}
_QUIET: Trace = {"hoverinfo": "skip"}
_FAINT: Trace = {"opacity": 0.55, "width": 1.5, "shade": 0.1}
_WITHIN: Layout = {"ticklabeloverflow": "hide past domain"}  # clear of the next panel's zero
_DOTTED = Role(CONDITIONAL.color, "dot")


@dataclass(frozen=True)
class Frame:
    """What holds still in a drag. The slice cuts the joint at the value of ``across``."""

    predicted: str
    across: str
    predicted_span: Span
    across_span: Span
    density: float  # the end of both density axes
    level: float = 0.95
    observed: int = 1  # how many variables are


@dataclass(frozen=True)
class Grips:
    """The keys of the controls that the handles set. None leaves a handle out."""

    value: str | None = None
    mean_across: str | None = None
    mean_predicted: str | None = None


def drawer(frame: Frame, grips: Grips) -> Callable[[Question], Picture]:
    """Draws a question, and keeps from the last one whatever has not changed.

    Values that the model rules out leave the conditional empty, and the headline says why.
    """
    a, b, layout = frame.predicted, frame.across, _layout(frame)
    sideways: Trace = {"sideways": True, "shade": 0.18, "spike": frame.density}

    @lru_cache(maxsize=1)
    def draw_marginal(marginal: Gaussian) -> tuple[Trace, Trace]:
        return (
            marks.density(marginal, MARGINAL, meta="marginal", **sideways, **_LEFT),
            marks.density(marginal, MARGINAL, meta="marginal behind", **sideways | _FAINT | _RIGHT),
        )

    @lru_cache(maxsize=1)
    def draw_joint(model: Gaussian, *others: tuple[str, float]) -> tuple[Gaussian, list[Trace]]:
        pair = model.marginal([b, a])
        sliced = model.condition(dict(others)).marginal([b, a]) if others else pair
        data = marks.contours(sliced, JOINT, name="joint", showlegend=False, **_MIDDLE)
        if frame.observed:
            data.append(_conditional_means(sliced, frame))
        if frame.observed > 1:
            before: Trace = {"name": "90% before observing", "width": 1.25, "opacity": 0.7}
            x, y = pair.ellipse(0.9).T
            data.append(marks.line(x, y, MARGINAL, **before, **_MIDDLE))
        return pair, data

    def draw(question: Question) -> Picture:
        value, marginal = question.observed.get(b, nan), question.model.marginal([a])
        conditional, interval, others = None, (nan, nan), []
        try:
            interval = question.interval(a, frame.level)
            conditional = question.conditional.marginal([a])
            others = [item for item in question.observed.items() if item[0] != b]
            headline = outcome(question, marginal, conditional, interval, frame.level)
        except GaussianError as error:
            headline = strong(escape(str(error)), FLAGGED)
        pair, joint = draw_joint(question.model, *others)
        data = [
            *draw_marginal(marginal),
            *joint,
            *(_slice(value, frame) if frame.observed else []),
            marks.density(conditional, CONDITIONAL, meta="conditional", **sideways, **_RIGHT),
            *_answer(conditional, value, interval, frame),
        ]
        return Picture(data, layout, _handles(pair, value, frame, grips), headline)

    return draw


def _conditional_means(joint: Gaussian, frame: Frame) -> Trace:
    ends = np.array(frame.across_span)
    means = joint.mean[1] + joint.slopes([frame.across])[0, 0] * (ends - joint.mean[0])
    style = _QUIET | _MIDDLE
    return marks.line(ends, means, CONDITIONAL, width=1.5, name="conditional means", **style)


def _slice(value: float, frame: Frame) -> list[Trace]:
    low, high = frame.across_span
    text = ["\N{NBSP}" + number(value, high - low, digits=5)]
    style = _QUIET | _MIDDLE
    return [
        marks.line([value, value], frame.predicted_span, OBSERVED, name="observed", **style),
        marks.labels([value], [_inside(frame, 0.96)], text, OBSERVED, at="middle right", **style),
    ]


def _answer(
    conditional: Gaussian | None, value: float, interval: Span, frame: Frame
) -> list[Trace]:
    """The conditional's mean and interval, on the slice and again under its density."""
    mean = nan if conditional is None else conditional.mean[0]
    edge, foot = frame.across_span[1], 0.012 * frame.density
    name = f"{frame.level:.0%} interval"
    return [
        marks.line([value, edge], [mean, mean], _DOTTED, width=1.25, **_QUIET, **_MIDDLE),
        marks.line([value, value], interval, CONDITIONAL, width=5, meta="interval", **_MIDDLE),
        marks.points([value], [mean], CONDITIONAL, size=11, meta="mean", **_MIDDLE),
        marks.line([0, frame.density], [mean, mean], _DOTTED, width=1.25, **_QUIET, **_RIGHT),
        marks.line([foot, foot], interval, CONDITIONAL, width=5, name=name, **_RIGHT),
    ]


def _handles(pair: Gaussian, value: float, frame: Frame, grips: Grips) -> list[Handle]:
    found = []
    if grips.value:
        knob = value, _inside(frame, 0.05)
        found.append(Handle(*knob, OBSERVED, "Observed value", sets_x=grips.value, panel=2))
    if grips.mean_across:
        x, y = pair.mean
        role = MARGINAL if frame.observed > 1 else JOINT  # that of the contour around it
        found.append(Handle(x, y, role, "Mean", grips.mean_across, grips.mean_predicted, panel=2))
    return found


def _inside(frame: Frame, share: float) -> float:
    low, high = frame.predicted_span
    return low + share * (high - low)


def _layout(frame: Frame) -> Layout:
    a, b = escape(frame.predicted), escape(frame.across)
    up = layouts.axis(short(frame.predicted, 40), frame.predicted_span)
    across = layouts.axis(short(frame.across, 40), frame.across_span, **_WITHIN)
    if max(len(a), len(b)) > _LONGEST_IN_TITLE:
        a, b = "x<sub>a</sub>", "x<sub>b</sub>"
        up["title"]["text"] += f" ({a})"
        across["title"]["text"] += f" ({b})"
    rest = " | the other observed values" if frame.observed > 1 else ""
    given = {0: "", 1: f" | {b}"}.get(frame.observed, " | all observed")
    titles = [
        (strong("Marginal", MARGINAL), f"p({a})"),
        (strong("Joint", JOINT), f"p({a}, {b}{rest})"),
        (strong("Conditional", CONDITIONAL), f"p({a}{given})"),
    ]
    density = layouts.axis("density", (0, frame.density), nticks=4, tickangle=0)
    shared = layouts.axis("", frame.predicted_span, matches="y", showticklabels=False)
    return {
        "height": 420,
        "margin": layouts.MARGIN,
        "xaxis": density | {"domain": [0, 0.25]},
        "xaxis2": across | {"domain": [0.275, 0.725], "anchor": "y2"},
        "xaxis3": density | {"domain": [0.75, 1], "anchor": "y3"},
        "yaxis": up,
        "yaxis2": shared | {"anchor": "x2"},
        "yaxis3": shared | {"anchor": "x3"},
        "annotations": [layouts.heading(" ".join(t), i) for i, t in enumerate(titles, 1)],
        "narrow": _narrow(frame, [title for title, _ in titles]),
    }


def _narrow(frame: Frame, titles: list[str]) -> Layout:
    """The panels stay side by side, since their shared axis is the point.

    The marginal's is cut short to make room, and keeps the conditional's density per pixel.
    """
    bare = {"showticklabels": False, "showgrid": False}
    return {
        "height": 350,
        "font": {"size": 11},
        "margin": {"l": 36, "r": 2, "t": 66, "b": 42},
        "legend": layouts.NARROW_LEGEND | {"entrywidth": 0.45, "entrywidthmode": "fraction"},
        "xaxis": bare | {"domain": [0, 0.18], "range": [0, frame.density * 0.18 / 0.28]},
        "xaxis2": {"domain": [0.2, 0.7]},
        "xaxis3": bare | {"domain": [0.72, 1]},
        "annotations": [layouts.heading(title, i) for i, title in enumerate(titles, 1)],
    }
