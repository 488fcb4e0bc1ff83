"""The peer in visitors.py: the same pages, with st.plotly_chart in place of the live figure."""

from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from gaussian import ui
from gaussian.ui import live


def plain_figure(draw, controls, *, key):
    picture = draw({control.key: control.value for control in controls})
    st.plotly_chart(go.Figure(list(picture.data), picture.layout), key=key)
    st.markdown(picture.headline, unsafe_allow_html=True)


live.figure = plain_figure
st.session_state["navigated"] = True
st.set_page_config(page_icon=ui.ICON, layout="wide")
folder = Path(__file__).parents[1] / "pages"
pages = [st.Page(folder / f"{name}.py") for name in ("explore", "condition", "inversion")]
st.navigation(pages, position="top").run()
ui.address.write()
