"""The buttons that act on the result."""

import streamlit as st

from gaussian.ui import panels, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import MOST, Experiment

_PREFIX = "Posterior of "


def buttons(experiment: Experiment) -> None:
    row = st.container(horizontal=True)
    row.button(
        "Make the posterior the current model",
        "inversion.adopt",
        type="primary",
        icon=":material/check:",
        on_click=_adopt,
        disabled=not experiment.scene.posterior,
    )
    row.button(
        "Take another reading",
        "inversion.another",
        help="Uses the next reading. One that has no value yet is drawn at random from the model.",
        icon=":material/add:",
        on_click=_take_another,
        disabled=len(experiment.scene.used) == MOST,
    )


def _adopt() -> None:
    view, experiment = state.current(), stored.load()
    if not experiment.scene.posterior:  # a second click, sent before the button was disabled
        return
    updated = experiment.updated()
    name = _PREFIX + view.name.removeprefix(_PREFIX)
    controls = stored.as_controls(updated)
    state.adopt(
        updated.model, name, "inversion", controls, private=view.private, verdict=view.verdict
    )
    st.toast(
        "The posterior is now the prior. The observation is cleared, so that it counts only once.",
        icon=":material/check:",
    )


def _take_another() -> None:
    if len((experiment := stored.load()).scene.used) < MOST:
        with panels.refusals():
            state.apply(stored.as_controls(experiment.with_one_more()))
