"""What the three views share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from gaussian import Gaussian
from gaussian.core.words import short
from gaussian.figures.explore.frame import REACH, Frame
from gaussian.figures.theme import MARGINAL
from gaussian.fit import Fit
from gaussian.ui import correlation, inputs, live, state
from gaussian.ui.explore import edits
from gaussian.ui.text import plain

VIEW = "explore.view"
ONE, TWO, MANY = "One variable", "Two variables", "All variables"
VARIANCES = (0.0, state.LARGEST)
_LONGEST_NAME = 16


def choose_view(model: Gaussian) -> str:
    default = {1: ONE, 2: TWO}.get(model.dim, MANY)
    return inputs.segments("View", VIEW, [ONE, TWO, MANY], default, label_visibility="collapsed")


def workable(model: Gaussian) -> Gaussian:
    """The model or, if it is too large to edit by hand, a marginal that the user chooses."""
    most = edits.MOST_VARIABLES
    if model.dim <= most:
        return model
    label = f"The model has {model.dim} variables. Choose up to {most} to look at"
    chosen = inputs.multiselect(
        label, "explore.shown", model.names, model.names[:6], max_selections=most
    )
    return model.marginal(chosen or model.names[:1])


def note_on_fit() -> None:
    view = state.current()
    if isinstance(view.source, Fit):
        verdict = f"{plain(view.verdict.headline)} " if view.verdict else ""
        st.caption(f"{verdict}The estimates are shown as exact. Moving one makes an edited copy.")


def edit(change: Callable[..., Gaussian], *arguments: Any) -> None:
    state.edit(change(state.current().model, *arguments))


def add_variable() -> None:
    state.show(state.current())  # a step that can be undone
    edit(edits.with_another_variable)


def frame_of(model: Gaussian, name: str) -> Frame:
    i = model.names.index(name)
    return live.steady(f"explore.frame/{name}", Frame.around(model.mean[i], model.std[i]))


def brief(name: str) -> str:
    """A name for a label that has one line."""
    return plain(short(name, _LONGEST_NAME))


def mean_stops(frame: Frame) -> Sequence[float]:
    return live.evenly(*frame.span(REACH))


def variance_stops(frame: Frame) -> Sequence[float]:
    return live.by_ratio(*frame.variances)


def choose_pair(model: Gaussian) -> tuple[str, str] | None:
    """None, and a way out, if the model has only one variable."""
    if model.dim == 1:
        st.info(f"Only **{brief(model.names[0])}** is in view, and this needs two variables.")
        if state.current().model.dim == 1:
            st.button("Add a variable", on_click=add_variable, icon=":material/add:")
        return None
    if model.dim == 2:
        return model.names[0], model.names[1]
    left, right = st.columns(2, wrap=False)
    with left:
        a = inputs.select("Across", "explore.across", model.names)
    with right:
        return a, inputs.select("Up", "explore.up", [name for name in model.names if name != a])


@dataclass(frozen=True)
class PairSliders:
    """The five numbers of a pair of variables."""

    pair: Gaussian
    means: list[live.Control]
    variances: list[live.Control]
    rho: live.Control

    @property
    def controls(self) -> list[live.Control]:
        return [*self.means, *self.variances, self.rho]

    def spread_of(self, pair: Gaussian) -> dict[str, float]:
        """Where the variances' and the correlation's sliders stand for this pair."""
        values = [*pair.cov.diagonal(), round(pair.corr[0, 1], 15)]
        return {c.key: value for c, value in zip(self.controls[2:], values, strict=True)}

    def applied(self, at: Mapping[str, float]) -> Gaussian:
        """The pair with the sliders at these values."""
        model = self.pair
        for change, controls in (
            (Gaussian.with_mean, self.means),
            (Gaussian.with_variance, self.variances),
        ):
            for name, control in zip(model.names, controls, strict=True):
                if at[control.key] != control.value:
                    model = change(model, name, at[control.key])
        if at[self.rho.key] != self.rho.value:
            model = model.with_correlation(model.names[0], model.names[1], at[self.rho.key])
        return model


def pair_sliders(pair: Gaussian, frames: Sequence[Frame]) -> PairSliders:
    a, b = pair.names
    means = [
        inputs.slider(
            f"Mean of {brief(name)}",
            f"explore.mean/{name}",
            mean,
            mean_stops(frame),
            setter=partial(edit, Gaussian.with_mean, name),
        )
        for name, mean, frame in zip(pair.names, pair.mean.tolist(), frames, strict=True)
    ]
    variances = [
        inputs.slider(
            f"Variance of {brief(name)}",
            f"explore.variance/{name}",
            variance,
            variance_stops(frame),
            role=MARGINAL,
            setter=partial(edit, Gaussian.with_variance, name),
            limits=VARIANCES,
        )
        for name, variance, frame in zip(
            pair.names, pair.cov.diagonal().tolist(), frames, strict=True
        )
    ]
    setter = partial(edit, Gaussian.with_correlation, a, b)
    rho = correlation.slider("explore.rho", state.current().model, a, b, setter)
    return PairSliders(pair, means, variances, rho)
