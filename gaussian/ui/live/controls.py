"""The numbers that a drag can change, and the ranges that they move in."""

import math
import zlib
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from gaussian.ui import panels, state

T = TypeVar("T")

COMMITS = "live:commits"
_HELD = "live:held"
_MOST_STOPS = 201


@dataclass(frozen=True)
class Control:
    """A number that a slider or a handle sets. ``stops[index]`` is exactly ``value``."""

    key: str
    value: float
    stops: tuple[float, ...]
    index: int
    setter: Callable[[float], object]

    @property
    def slug(self) -> str:
        return slug(self.key)

    @property
    def labels(self) -> tuple[str, ...]:
        return _labels(self.stops)

    def reading(self, value: float) -> tuple[float, str]:
        """How the slider would show a value: the share of its track, and the label."""
        index = nearest(self.stops, value)
        return index / (len(self.stops) - 1), _label(value, _gap(self.stops, index))

    def set(self, value: float) -> None:
        """Store a value, or say why it cannot be stored."""
        st.session_state[COMMITS] = st.session_state.get(COMMITS, 0) + 1
        with panels.refusals():
            self.setter(value)

    def drag_to(self, value: float) -> None:
        """Store a value, and keep this page's ``steady`` ranges as they are."""
        before = state.current().source
        self.set(value)
        for key, held in st.session_state.get(_HELD, {}).items():
            if held.source is before and key.partition(".")[0] == self.key.partition(".")[0]:
                held.source, held.dragged = state.current().source, True


def control(
    key: str, value: float, stops: Sequence[float], setter: Callable[[float], object] | None = None
) -> Control:
    """A control with no slider, for a handle. ``inputs.slider`` makes one with a slider.

    ``stops`` rise, as from ``evenly`` or ``by_ratio``. The value takes the place of the nearest,
    so it may be off the step or outside the range. ``setter`` defaults to ``state.put(key, …)``.
    A handle calls two setters in turn, so each must start from the state as it then is.
    """
    places = list(stops)
    if len(places) > _MOST_STOPS:
        places = [places[round(i)] for i in np.linspace(0, len(places) - 1, _MOST_STOPS)]
    if len(places) == 1:  # a slider needs two ends
        places.append(places[0] + max(1, abs(places[0])))
    index = nearest(places, value)
    places[index] = value
    return Control(key, value, tuple(places), index, setter or partial(state.put, key))


@lru_cache(maxsize=256)
def evenly(low: float, high: float, count: int = 100) -> tuple[float, ...]:
    """About ``count`` round numbers in equal steps, that cover the range.

    >>> evenly(-1e-9, 1e-9, count=4)
    (-1e-09, -5e-10, 0.0, 5e-10, 1e-09)
    """
    # Steps finer than a float can hold would give the same stop twice.
    digit, power = _round_step(max((high - low) / count, 1e-13 * max(abs(low), abs(high)), 1e-300))
    first, last = (round(end / float(f"{digit}e{power}"), 6) for end in (low, high))
    return tuple(
        float(f"{n * digit}e{power}") for n in range(math.floor(first), math.ceil(last) + 1)
    )


@lru_cache(maxsize=256)
def by_ratio(low: float, high: float, count: int = 100) -> tuple[float, ...]:
    """About ``count`` round positive numbers in equal ratios, for a variance or the like.

    >>> by_ratio(0.1, 10, count=4)
    (0.1, 0.5, 1.0, 5.0, 10.0)
    """
    growth = (math.log(high) - math.log(low)) / count
    stops = set()
    for value in np.geomspace(low, high, count + 1).tolist():
        digit, power = _round_step(value * growth)
        stops.add(float(f"{max(round(value / (digit * 10.0**power)), 1) * digit}e{power}"))
    return tuple(sorted(stops))


@dataclass
class _Held:
    shown: Any
    wanted: Any
    source: object
    dragged: bool = False


def steady(key: str, wanted: T) -> T:
    """``wanted``, except that a change which came from a drag on this page is ignored.

    Pass whatever slider ranges and axes derive from, as floats or tuples of them, and they hold
    still during and after a drag, yet follow a typed value, a preset or a new model. ``key``
    starts with "page.", as the keys of the page's controls do.
    """
    source = state.current().source
    table: dict[str, _Held] = st.session_state.setdefault(_HELD, {})
    held = table.get(key)
    holds = held is not None and (held.wanted == wanted or (held.dragged and held.source is source))
    shown: T = table[key].shown if holds else wanted
    table[key] = _Held(shown, wanted, source)
    return shown


def nearest(stops: Sequence[float], value: float) -> int:
    above = min(max(bisect(stops, value), 1), len(stops) - 1)
    return above if value - stops[above - 1] > stops[above] - value else above - 1


def slug(key: str) -> str:
    """A stand-in for a key, which may hold any text, in a CSS class."""
    return f"{zlib.crc32(key.encode(errors='replace')):08x}"


def _round_step(step: float) -> tuple[int, int]:
    """The digit (1, 2 or 5) and the power of ten of the round number nearest to ``step``."""
    power = math.floor(math.log10(step))
    leading = step / 10.0**power
    return (1 if leading < 1.42 else 2 if leading < 3.17 else 5 if leading < 7.1 else 10), power


@lru_cache(maxsize=512)
def _labels(stops: tuple[float, ...]) -> tuple[str, ...]:
    return tuple(_label(stop, _gap(stops, index)) for index, stop in enumerate(stops))


def _gap(stops: Sequence[float], index: int) -> float:
    return min(b - a for a, b in pairwise(stops[max(index - 1, 0) : index + 2]))


def _label(value: float, step: float) -> str:
    """Few digits, but enough to tell it from a value ``step`` away."""
    needed = math.ceil(math.log10(abs(value)) - math.log10(step)) + 2 if value and step > 0 else 0
    return f"{value:.{min(max(needed, 6), 16)}g}"
