"""The buttons that act on the result."""

import streamlit as st

from gaussian.ui import panels, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import Experiment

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
    if missing := len(experiment.y) - len(experiment.scene.readings):
        label = "Simulate a reading" if missing == 1 else f"Simulate {missing} readings"
        row.button(label, "inversion.simulate", icon=":material/casino:", on_click=_simulate)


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


def _simulate() -> None:
    if len((experiment := stored.load()).scene.readings) < len(experiment.y):
        with panels.refusals():
            state.apply(stored.as_controls(experiment.simulated()))
