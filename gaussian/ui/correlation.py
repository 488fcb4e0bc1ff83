"""The slider for a correlation, which offers only what the rest of the model allows."""

from collections.abc import Callable

import streamlit as st

from gaussian import Gaussian
from gaussian.core.words import number
from gaussian.ui import inputs, live


def slider(
    key: str, model: Gaussian, a: str, b: str, setter: Callable[[float], object], count: int = 100
) -> live.Control:
    """``count`` is the number of stops, roughly."""
    pair = model.names.positions([a, b])
    rho = float(model.corr[*pair])
    low, high = model.correlation_range(a, b)
    fixed = high - low < 1e-6
    grid = [] if fixed else live.evenly(round(low, 9), round(high, 9), count)
    stops = [stop for stop in grid if low - 1e-13 <= stop <= high + 1e-13] or [rho]
    control = inputs.slider(
        "Correlation ρ", key, rho, stops, setter=setter, limits=(-1, 1), disabled=fixed
    )
    if not model.std[pair].all():
        st.caption("A constant has no correlation.")
    elif fixed:
        st.caption("The other correlations leave ρ no other value.")
    elif high - low < 2 - 1e-9:
        st.caption(f"The other correlations allow {number(low, 0.1)} to {number(high, 0.1)}.")
    return control
