"""The view of two variables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from gaussian import Gaussian
from gaussian.core.normal import Axes
from gaussian.figures import Picture
from gaussian.figures.explore import pair as figures
from gaussian.figures.explore.frame import Frame
from gaussian.ui import inputs, live, panels, state
from gaussian.ui.explore import edits, notes, parts, presets

SAMPLES = 300
_LENGTHS = ("explore.long", "explore.short")
_ANGLE = "explore.angle"


def show(model: Gaussian) -> None:
    controls, stage = panels.stage()
    with controls:
        if not (names := parts.choose_pair(model)):
            return
        pair = model.marginal(names)
        frames = [parts.frame_of(model, name) for name in names]
        sliders = parts.pair_sliders(pair, frames)
        with st.container(horizontal=True):
            sampled = inputs.toggle("Samples", "explore.samples", True)
            # Between very different units, the axes say more about the units than the model.
            with_axes = inputs.toggle("Principal axes", "explore.axes", figures.same_scale(frames))
        st.caption("The dots in the figure can be dragged too.")
    whole, grips = state.current().model, AxisGrips.of(pair, frames)
    mean_keys, axis_keys = ([c.key for c in group] for group in (sliders.means, grips.controls))

    picture_of = figures.drawer(names, frames, mean_keys, axis_keys)

    def draw(at: Mapping[str, float]) -> Picture:
        turned = grips.moved(at)
        shown = edits.with_axes(pair, turned) if turned else sliders.applied(at)
        if turned and whole.dim > 2:
            edits.with_pair(whole, shown)  # raises where the other correlations forbid this one
        axes = (turned or grips.axes_of(shown)) if with_axes else None
        samples = shown.sample(SAMPLES, rng=0) if sampled else None
        picture = picture_of(shown, axes, samples)
        return replace(picture, implied=sliders.spread_of(shown)) if turned else picture

    with stage:
        live.figure(draw, [*sliders.controls, *grips.controls], key="explore-pair")
    panels.try_this(presets.FOR_TWO)
    inputs.tabs(
        "explore.pair-tab",
        {
            "Formulas": partial(notes.pair_formulas, pair, with_axes),
            "3-D surface": lambda: live.chart(figures.surface(pair), key="explore-surface"),
            "Python": partial(notes.pair_snippet, pair, SAMPLES),
        },
    )


@dataclass(frozen=True)
class AxisGrips:
    """The controls behind the handles that stretch and turn the principal axes."""

    axes: Axes
    controls: list[live.Control]

    @classmethod
    def of(cls, pair: Gaussian, frames: Sequence[Frame]) -> "AxisGrips":
        # An axis has two ends. The handles stay at the ones where the last turn left them.
        heading = math.radians(state.number(_ANGLE, 45.0))
        axes = _facing(pair.principal_axes(), [math.cos(heading), math.sin(heading)])
        grips = cls(axes, [])

        def set_to(key: str, value: float) -> None:
            turned = grips.moved(
                {control.key: control.value for control in grips.controls} | {key: value}
            )
            parts.edit(edits.with_pair, edits.with_axes(pair, turned or axes))
            if key == _ANGLE:
                state.put(key, value)

        scales = np.array([frame.scale for frame in frames])
        for key, std, direction in zip(_LENGTHS, axes.std.tolist(), axes.directions, strict=True):
            longest = 2.4 / float(np.abs(direction / scales).max())
            stops = [stop for stop in live.evenly(0, longest) if stop]
            grips.controls.append(live.control(key, std, stops, partial(set_to, key)))
        if figures.same_scale(frames):
            angle = math.degrees(math.atan2(*axes.directions[0, ::-1]))
            grips.controls.append(
                live.control(_ANGLE, angle, range(-180, 181, 3), partial(set_to, _ANGLE))
            )
        return grips

    def moved(self, at: Mapping[str, float]) -> Axes | None:
        """The axes with the controls at these values, or None if none of them has moved."""
        if all(at[control.key] == control.value for control in self.controls):
            return None
        turn = math.radians(at[_ANGLE] - self.controls[2].value) if _ANGLE in at else 0
        rotation = [[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]]
        return Axes(np.array([at[key] for key in _LENGTHS]), self.axes.directions @ rotation)

    def axes_of(self, pair: Gaussian) -> Axes:
        return _facing(pair.principal_axes(), self.axes.directions[0])


def _facing(axes: Axes, heading: Sequence[float]) -> Axes:
    """The long axis pointing towards ``heading``, and the short one a quarter turn to its left."""
    x, y = axes.directions[0] * (1 if axes.directions[0] @ heading >= -1e-9 else -1)
    return Axes(axes.std, np.array([[x, y], [-y, x]]))
