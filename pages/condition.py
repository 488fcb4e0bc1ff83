"""Observe some variables, and see what that says about the others."""

import streamlit as st

from gaussian import GaussianError, ui
from gaussian.ui import caveats, condition, inputs, live, panels, state

ui.enter("condition")
try:
    roles = condition.choose_roles()
except GaussianError as reason:
    st.info(str(reason), icon=":material/info:")
    panels.try_this(condition.EXAMPLES, "Or open an example")
    st.stop()

controls, figure = panels.stage()
with controls:
    scene = condition.sliders(roles)
with figure:
    live.figure(scene.drawing(), scene.controls, key="condition")
    condition.original_units(scene)
    caveats.verdict(state.current().verdict)

panels.try_this(condition.prompts(scene))
inputs.tabs(
    "condition.view",
    {
        "Formula": lambda: condition.formula(scene),
        "Before and after": lambda: condition.before_and_after(scene),
        "Probability of limits": lambda: condition.probability(scene),
        "Python": lambda: condition.python(scene),
    },
)
