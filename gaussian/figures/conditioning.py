"""Marginal | joint | conditional, around one vertical axis: that of the predicted variable."""

from dataclasses import dataclass
from math import nan

import numpy as np

from gaussian import Gaussian, GaussianError
from gaussian.core.words import number
from gaussian.figures import layouts, marks
from gaussian.figures.conditioning_words import outcome, short
from gaussian.figures.layouts import Panel, Span
from gaussian.figures.picture import Handle, Layout, Picture, Trace
from gaussian.figures.theme import CONDITIONAL, JOINT, MARGINAL, OBSERVED, Role, escape, strong
from gaussian.fit.question import Question

_LEFT: Trace = {"panel": 1}
_MIDDLE: Trace = {"panel": 2}
_RIGHT: Trace = {"panel": 3}
_QUIET: Trace = {"hoverinfo": "skip"}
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


@dataclass(frozen=True)
class Grips:
    """The keys of the controls that the handles set. None leaves a handle out."""

    value: str | None = None
    mean_across: str | None = None
    mean_predicted: str | None = None


def picture(question: Question, frame: Frame, grips: Grips) -> Picture:
    """Values that the model rules out leave the conditional empty, and the headline says why."""
    a, b = frame.predicted, frame.across
    marginal, pair = question.model.marginal([a]), question.model.marginal([b, a])
    value = question.observed.get(b, nan)
    others = {name: x for name, x in question.observed.items() if name != b}
    sliced, conditional, interval = pair, None, (nan, nan)
    try:
        sliced = question.model.condition(others).marginal([b, a]) if others else pair
        interval = question.interval(a, frame.level)
        conditional = question.conditional.marginal([a])
        headline = outcome(question, marginal, conditional, interval, frame.level)
    except GaussianError as error:
        headline = escape(str(error))
    data = [
        *_density(marginal, MARGINAL, frame, "marginal", **_LEFT),
        *(_before_the_others(pair) if others else []),
        *marks.contours(sliced, JOINT, name="joint", showlegend=False, **_MIDDLE),
        *(_slice(sliced, value, frame) if question.observed else []),
        *_density(marginal, MARGINAL, frame, "marginal behind", opacity=0.5, width=1.5, **_RIGHT),
        *_density(conditional, CONDITIONAL, frame, "conditional", **_RIGHT),
        *_answer(conditional, value, interval, frame),
    ]
    handles = _handles(pair, value, frame, grips)
    return Picture(data, _layout(frame, len(question.observed)), handles, headline)


def _density(
    model: Gaussian | None, role: Role, frame: Frame, meta: str, **more: object
) -> list[Trace]:
    """A density on its side. A constant's is a spike that runs off the panel."""
    if model is None or not model.rank:
        at = nan if model is None else model.mean[0]
        heights, values = [0, frame.density, 0], [at, at, at]
    else:
        values, heights = marks.curve(model)
    style: Trace = {"width": 2.5, "fill": "tozerox", "fillcolor": role.tint(0.16), "meta": meta}
    return [marks.line(heights, values, role, **style | more)]


def _before_the_others(pair: Gaussian) -> list[Trace]:
    x, y = pair.ellipse(0.9).T
    style: Trace = {"opacity": 0.6, **_QUIET, **_MIDDLE}
    note = ["90% before observing"]
    return [
        marks.line(x, y, Role(JOINT.color, "dot"), width=1.5, meta="joint before", **style),
        marks.labels([x[y.argmax()]], [y.max()], note, JOINT, **style),
    ]


def _slice(joint: Gaussian, value: float, frame: Frame) -> list[Trace]:
    """The line of conditional means, and the cut at the observed value."""
    (left, right), (low, high) = frame.across_span, frame.predicted_span
    x = np.array([left, right, left + 0.02 * (right - left)])
    slope = joint.slopes([frame.across])[0, 0]
    y = joint.mean[1] + slope * (x - joint.mean[0])
    written = [" " + number(value, right - left, digits=5)]
    return [
        marks.line(x[:2], y[:2], CONDITIONAL, width=1.5, meta="means", **_QUIET, **_MIDDLE),
        _name_the_line(x[2], y[2], slope, frame),
        marks.line([value, value], [low, high], OBSERVED, meta="slice", **_QUIET, **_MIDDLE),
        marks.labels(
            [value], [_inside(frame, 0.96)], written, OBSERVED, at="middle right", **_MIDDLE
        ),
    ]


def _name_the_line(x: float, y: float, slope: float, frame: Frame) -> Trace:
    """The label stands at the line's left end, on the side that the line does not enter."""
    low, high = frame.predicted_span
    y -= np.copysign(0.035 * (high - low), slope)
    return marks.labels([x], [y], ["conditional means"], CONDITIONAL, at="middle right", **_MIDDLE)


def _answer(
    conditional: Gaussian | None, value: float, interval: Span, frame: Frame
) -> list[Trace]:
    """The conditional's mean and interval, on the slice and again under its density."""
    mean = nan if conditional is None else conditional.mean[0]
    edge, foot = frame.across_span[1], 0.015 * frame.density
    return [
        marks.line([value, edge], [mean, mean], _DOTTED, width=1.25, **_QUIET, **_MIDDLE),
        marks.line([value, value], interval, CONDITIONAL, width=5, meta="interval", **_MIDDLE),
        marks.points([value], [mean], CONDITIONAL, size=11, meta="mean", **_MIDDLE),
        marks.line([0, frame.density], [mean, mean], _DOTTED, width=1.25, **_QUIET, **_RIGHT),
        marks.line([foot, foot], interval, CONDITIONAL, width=5, **_RIGHT),
    ]


def _handles(pair: Gaussian, value: float, frame: Frame, grips: Grips) -> list[Handle]:
    found = []
    if grips.value:
        knob = value, _inside(frame, 0.05)
        found.append(Handle(*knob, OBSERVED, "Observed value", sets_x=grips.value, panel=2))
    if grips.mean_across:
        x, y = pair.mean
        found.append(Handle(x, y, JOINT, "Mean", grips.mean_across, grips.mean_predicted, panel=2))
    return found


def _inside(frame: Frame, share: float) -> float:
    low, high = frame.predicted_span
    return low + share * (high - low)


def _layout(frame: Frame, observed: int) -> Layout:
    """The panels stay side by side on a phone too, since their shared axis is the point."""
    a, b = (escape(short(name, 10)) for name in (frame.predicted, frame.across))
    if "…" in a + b:
        a, b = "x<sub>a</sub>", "x<sub>b</sub>"
    rest = " | the other values" if observed > 1 else ""
    given = {0: "", 1: f" | {b}"}.get(observed, " | all values")
    titles = [
        (strong("Marginal", MARGINAL), f"p({a})"),
        (strong("Joint", JOINT), f"p({a}, {b}{rest})"),
        (strong("Conditional", CONDITIONAL), f"p({a}{given})"),
    ]
    density = layouts.axis("density", (0, frame.density), nticks=4, tickangle=0)
    up = layouts.axis(short(frame.predicted, 40), frame.predicted_span)
    shared = layouts.axis("", frame.predicted_span, matches="y", showticklabels=False)
    panels = [
        Panel(density, up),
        Panel(layouts.axis(short(frame.across, 40), frame.across_span), shared),
        Panel(density | {"matches": "x"}, shared),
    ]
    layout = layouts.row(panels, height=410)
    wide, narrow = _domains(0.25, 0.025), _domains(0.21, 0.025)
    for name in wide:
        layout[name] |= wide[name]
    for name in ("xaxis", "xaxis3"):
        narrow[name] |= {"showticklabels": False}
    return layout | {
        "annotations": [layouts.heading(" ".join(t), i) for i, t in enumerate(titles, 1)],
        "narrow": narrow
        | {
            "height": 320,
            "font": {"size": 11},
            "margin": {"l": 36, "r": 2},
            "annotations": [layouts.heading(t[0], i) for i, t in enumerate(titles, 1)],
        },
    }


def _domains(side: float, gap: float) -> Layout:
    return {
        "xaxis": {"domain": [0, side]},
        "xaxis2": {"domain": [side + gap, 1 - side - gap]},
        "xaxis3": {"domain": [1 - side, 1]},
    }
