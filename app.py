"""Gaussian Workbench: `streamlit run app.py`."""

import streamlit as st

from gaussian import ui

st.set_page_config(page_icon=ui.ICON, layout="wide")
st.logo(ui.ICON)
ui.navigation().run()
ui.address.write()
