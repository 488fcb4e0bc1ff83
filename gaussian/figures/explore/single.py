"""Curves of one variable: density and cumulative, an interval, and samples."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from gaussian import Gaussian
from gaussian.core.arrays import Array
from gaussian.core.words import number, share, short
from gaussian.figures import Handle, Layout, Picture, Trace, layouts, marks
from gaussian.figures.explore.frame import Frame
from gaussian.figures.theme import (
    CONDITIONAL,
    DATA,
    JOINT,
    MARGINAL,
    OBSERVED,
    SERIES,
    Role,
    escape,
    named,
    strong,
)

ROLES = (JOINT, MARGINAL, Role(CONDITIONAL.color, "dot"), SERIES[5])
_BINS = 50
_AT_ONE_STD = np.exp(-0.5)  # of the peak's height


class Curve(NamedTuple):
    """A model of one variable, and the keys of the controls that its handles set."""

    model: Gaussian
    role: Role
    mean_key: str
    variance_key: str

    @property
    def name(self) -> str:
        return self.model.names[0]


class Interval(NamedTuple):
    """Its ends are set by a control each or, with one key, by the probability inside."""

    ends: tuple[float, float]
    keys: Sequence[str]


Draw = Callable[[Sequence[Curve], Curve, Interval, Array | None], Picture]


def layout(name: str, frame: Frame) -> Layout:
    across = layouts.axis(short(name), frame.span())
    density = layouts.Panel(across, layouts.axis("", (0, frame.peak)), "Density", width=1.6)
    shares = layouts.axis("", (0, 1.03), tickformat=".0%")
    both = layouts.row([density, layouts.Panel(across, shares, "Cumulative probability")], 480)
    # Short enough that a phone shows the sliders along with the density.
    both["narrow"] |= {
        "height": 420,
        "showlegend": False,  # the sentence names each curve in its colour
        "margin": {"l": 64, "t": 30},
        "yaxis": {"domain": [0.5, 1]},
        "yaxis2": {"domain": [0, 0.28]},
    }
    return both


def drawer(variable: str, frame: Frame) -> Draw:
    """Draws curves, with the interval and the samples of the chosen one."""
    still = layout(variable, frame)
    traces_of = lru_cache(2 * len(ROLES))(partial(_density_and_cumulative, frame=frame))

    def draw(
        curves: Sequence[Curve], chosen: Curve, interval: Interval, samples: Array | None
    ) -> Picture:
        low, high = sorted(interval.ends)
        found = chosen.model.probability({chosen.name: (low, high)})
        data = [] if samples is None else [_histogram(samples, frame)]
        data += _interval(chosen.model, low, high, found.inside, frame)
        handles = _ends(interval)
        for curve in curves:
            traces = traces_of(curve)
            data += traces
            handles += _handles(curve, peak=traces[0]["y"].max())
        ends = " and ".join(strong(number(end, chosen.model.std[0])) for end in (low, high))
        sentences = [
            _summary(chosen),
            f"It lies between {ends} with probability {strong(share(found.inside), OBSERVED)}, "
            f"and outside with {strong(share(found.outside))}.",
        ]
        if samples is not None:
            count = strong(f"{np.count_nonzero((samples >= low) & (samples <= high)):,}", DATA)
            sentences.append(f"Samples inside: {count} of {len(samples):,}.")
        sentences += [_summary(curve) for curve in curves if curve is not chosen]
        return Picture(data, still, handles, " ".join(sentences))

    return draw


def _summary(curve: Curve) -> str:
    mean, std = curve.model.mean[0], curve.model.std[0]
    return (
        f"{strong(named(curve.name), curve.role)} has mean {strong(number(mean, std))} "
        f"and standard deviation {strong(number(std))}."
    )


def _density_and_cumulative(curve: Curve, frame: Frame) -> list[Trace]:
    left, right = frame.span()
    values = marks.curve(curve.model)[0] if curve.model.rank else curve.model.mean
    if curve.model.rank:
        shares = curve.model.cdf(values[:, None])
    else:  # a constant's is a step
        values, shares = np.repeat(values, 2), np.array([0.0, 1.0])
    across = np.concatenate([[min(left, values[0])], values, [max(right, values[-1])]])
    up = np.concatenate([[0], shares, [1]])
    return [
        marks.density(
            curve.model, curve.role, name=short(curve.name), shade=0.04, spike=frame.peak
        ),
        marks.line(
            across, up, curve.role, width=2.5, panel=2, meta=f"{escape(curve.name)} cumulative"
        ),
    ]


def _interval(model: Gaussian, low: float, high: float, inside: float, frame: Frame) -> list[Trace]:
    left, top, gap = frame.span()[0], 0.93 * frame.peak, np.nan
    below, above = model.cdf([[low], [high]])
    return [
        marks.between(model, low, high, OBSERVED, meta="interval"),
        marks.line([low, low, gap, high, high], [0, top, gap, 0, top], OBSERVED, width=1.25),
        marks.labels([(low + high) / 2], [top], [share(inside)], OBSERVED),
        marks.line(
            [low, low, left, gap, high, high, left],
            [0, below, below, gap, 0, above, above],
            OBSERVED,
            width=1.25,
            panel=2,
        ),
    ]


def _histogram(samples: Array, frame: Frame) -> Trace:
    edges = np.linspace(*frame.span(), _BINS + 1)
    heights = np.histogram(samples, edges)[0] / (len(samples) * np.diff(edges))
    return marks.histogram(edges, heights, DATA, name="samples")


def _ends(interval: Interval) -> list[Handle]:
    ends = zip(("Lower limit", "Upper limit"), interval.ends, strict=True)
    if len(interval.keys) == 1:
        return [Handle(x, 0, OBSERVED, label, along=interval.keys[0]) for label, x in ends]
    return [
        Handle(x, 0, OBSERVED, label, sets_x=key)
        for (label, x), key in zip(ends, interval.keys, strict=True)
    ]


def _handles(curve: Curve, peak: float) -> list[Handle]:
    mean, std = curve.model.mean[0], curve.model.std[0]
    return [
        Handle(
            mean + std,
            _AT_ONE_STD * peak,
            curve.role,
            f"Width of {curve.name}",
            along=curve.variance_key,
        ),
        Handle(mean, peak, curve.role, f"Mean of {curve.name}", sets_x=curve.mean_key),
    ]
