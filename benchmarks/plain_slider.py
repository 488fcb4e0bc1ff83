"""The peer in dragging.py: Explore's contours from st.slider and st.plotly_chart alone."""

import plotly.graph_objects as go
import streamlit as st

from gaussian import Gaussian

rho = st.slider("Correlation", -1.0, 1.0, 0.7, 0.02)
model = Gaussian.from_correlation([0, 0], [1, 1], rho)
rings = [model.ellipse(level) for level in (0.5, 0.9, 0.99)]
st.plotly_chart(go.Figure([go.Scatter(x=ring[:, 0], y=ring[:, 1]) for ring in rings]), key="plot")
