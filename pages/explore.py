"""Explore: set a Gaussian's parameters, and see its shape."""

import streamlit as st

from gaussian import ui
from gaussian.ui import explore, panels, state

ui.enter("explore")
model = state.current().model

with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    view = explore.choose_view(model)
    panels.try_this(explore.presets.PRESETS, "Presets", width="content")

with st.container():
    explore.note_on_fit()
    model = explore.workable(model)

with panels.errors():
    explore.VIEWS[view](model)
