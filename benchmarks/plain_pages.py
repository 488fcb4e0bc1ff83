"""The peer for whole pages: our own, with st.plotly_chart in place of the live figure.

With Streamlit's default `--runner.postScriptGC=true`, the server goes without our tuning too.
"""

from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from gaussian import ui
from gaussian.ui import live, server, shell


def plain_chart(picture, *, key):
    st.plotly_chart(
        go.Figure(list(picture.data), picture.layout, skip_invalid=True), key=f"plain-{key}"
    )
    st.markdown(picture.headline, unsafe_allow_html=True)


def plain_figure(draw, controls, *, key):
    plain_chart(draw({control.key: control.value for control in controls}), key=key)


live.chart, live.figure = plain_chart, plain_figure
if st.get_option("runner.postScriptGC"):
    server.tune = lambda: None
st.session_state["navigated"] = True
st.set_page_config(page_icon=ui.ICON, layout="wide")
folder = Path(__file__).parents[1] / "pages"
st.navigation([st.Page(folder / f"{name}.py") for name in shell.PAGES], position="top").run()
ui.address.write()
