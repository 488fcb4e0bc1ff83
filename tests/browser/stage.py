"""A small app that uses each part of the toolkit once, for test_live.py."""

import numpy as np
import streamlit as st

from gaussian import Gaussian
from gaussian.figures import Handle, Picture, layouts, marks, theme
from gaussian.ui import inputs, live, panels, state

NAME = '<img src="x" onerror="alert(1)"> & %{x}'

st.set_page_config(layout="wide")
left, right = st.columns([1, 3])
with left:
    x = inputs.slider("x", "stage.x", 0.0, live.evenly(-3, 3))
    y = inputs.slider("y", "stage.y", 0.0, live.evenly(-3, 3), role=theme.OBSERVED)
    variance = inputs.slider(
        "Variance", "stage.variance", 1.0, live.by_ratio(0.1, 4), limits=(1e-9, 9)
    )
    panels.try_this([panels.Prompt("Move", lambda: state.apply({"stage.x": 1.234}), "Moved.")])


def plane(at):
    mean = at[x.key], at[y.key]
    model = Gaussian(mean, at[variance.key] * np.eye(2))
    return Picture(
        [
            *marks.contours(model, theme.JOINT, name="joint"),
            marks.points([mean[0] ** 2], [3], theme.DATA, meta="square", size=9),
        ],
        layouts.single(layouts.axis(NAME, (-6, 6)), layouts.axis("y", (-4, 4)), height=320),
        [
            Handle(*mean, theme.JOINT, "Mean", sets_x=x.key, sets_y=y.key),
            Handle(mean[0] + model.std[0], mean[1], theme.JOINT, "Spread", along=variance.key),
            Handle(mean[0], -3.5, theme.OBSERVED, "Across", sets_x=x.key),
        ],
        f"{theme.escape(NAME)} is at {theme.strong(f'{mean[0]:g}', theme.JOINT)}, variance "
        f"{theme.strong(f'{at[variance.key]:g}')}.",
    )


def density(at):
    curve = marks.density(Gaussian(at[x.key], at[variance.key]), theme.MARGINAL, name="density")
    panel = layouts.Panel(layouts.axis("x", (-6, 6)), layouts.axis("", (0, 1.3)), "Marginal")
    return Picture([curve], layouts.row([panel], height=220))


def heatmap():
    live.chart(Picture([{"type": "heatmap", "z": np.eye(2)}], {"height": 200}), key="heatmap")


with right:
    live.figure(plane, [x, y, variance], key="plane")
    live.figure(density, [x, variance], key="density")
    inputs.tabs("stage.tab", {"Formula": lambda: panels.formula(f"x = {x.value}"), "Map": heatmap})
    inputs.expander("More", "stage.more", lambda: st.text("Opened"))
