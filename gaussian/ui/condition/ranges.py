"""Axes and slider stops, which follow the model's scale but hold still through a drag."""

from contextlib import suppress

import numpy as np

from gaussian import Gaussian, GaussianError
from gaussian.figures import marks
from gaussian.figures.condition import Frame
from gaussian.figures.layouts import Span
from gaussian.fit.question import Question
from gaussian.ui import live
from gaussian.ui.condition.roles import Roles

# In standard deviations.
_SLIDER_REACH = 3.5
_AXIS_REACH = 4.0
# The density axis ends at the first of these multiples of the marginal's peak that has room.
# A model that can be edited starts at the second, which leaves room to drag ρ to 0.95.
_HEADROOM = (2.2, 3.3, 6, 12)


def frame(roles: Roles, question: Question, level: float) -> Frame:
    a, b, model = roles.predicted, roles.across, question.model
    shown = [model.marginal([a])]
    with suppress(GaussianError):  # the figure says why
        shown.append(question.about([a]).conditional.marginal([a]))
    unit = _held(model, a)[1]
    peak = _peak(Gaussian(0, unit**2))
    tallest = max(map(_peak, shown))
    rooms = _HEADROOM[isinstance(question.source, Gaussian) :]
    headroom = next((room for room in rooms if room * peak > 1.02 * tallest), rooms[-1])
    return Frame(
        a,
        b,
        span(model, a, *shown[-1].interval(a, 0.99)),
        span(model, b, *[question.observed[b]] if question.observed else []),
        headroom * peak,
        level,
        len(question.observed),
    )


def span(model: Gaussian, name: str, *included: float) -> Span:
    """The variable's usual range, which grows only if an included value would lie outside."""
    mean, unit = _held(model, name)
    low, high = mean - _AXIS_REACH * unit, mean + _AXIS_REACH * unit
    room = max(unit, np.ptp([mean, *included]) / 8)
    return (
        min([low, *(value - room for value in included if value < low)]),
        max([high, *(value + room for value in included if value > high)]),
    )


def stops(model: Gaussian, name: str, *included: float) -> tuple[float, ...]:
    unit = _held(model, name)[1]
    low, high = span(model, name, *included)
    margin = (_AXIS_REACH - _SLIDER_REACH) * unit
    return live.evenly(low + margin, high - margin)


def variances(model: Gaussian, name: str) -> tuple[float, ...]:
    variance = _held(model, name)[1] ** 2
    return live.by_ratio(variance / 5, variance * 4)


def round_value(model: Gaussian, name: str, deviations: float = 0) -> float:
    """A round number near that many standard deviations from the mean."""
    mean, std = _own(model, name)
    if not std or (model.rank < model.dim and not deviations):
        return mean  # rounding could break an exact relation
    grid = live.evenly(mean - _SLIDER_REACH * std, mean + _SLIDER_REACH * std)
    return min(grid, key=lambda stop: abs(stop - mean - deviations * std))


def _own(model: Gaussian, name: str) -> tuple[float, float]:
    i = model.names.index(name)
    return float(model.mean[i]), float(model.std[i])


def _held(model: Gaussian, name: str) -> tuple[float, float]:
    """The mean and a unit of spread, as they were before any drag."""
    mean, std = live.steady(f"condition.scale/{name}", _own(model, name))
    return mean, max(std or abs(mean) / 4 or 1.0, 1e-12 * abs(mean), 1e-100)


def _peak(model: Gaussian) -> float:
    return float(marks.curve(model)[1].max()) if model.rank else 0.0
