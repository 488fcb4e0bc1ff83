"""Bayesian inversion: what noisy readings y = Ax + b + noise say about x."""

import streamlit as st

from gaussian import ui
from gaussian.ui import caveats, inputs, inversion, panels, state

ui.enter("inversion")
inversion.controls.choose_prior()

with panels.errors():
    experiment = inversion.load()
    board = inversion.controls.Board(experiment)
    sliders, main = panels.stage()

    with sliders:
        board.sliders()

    with main.container(gap="xsmall"):
        panels.try_this(inversion.examples.PRESETS, "Presets")
        inversion.details.graph()
        board.figure()
        caveats.verdict(state.current().verdict)
        with st.container(horizontal=True, vertical_alignment="center"):
            inversion.actions.buttons(experiment)
            board.view_options()
        panels.try_this(inversion.examples.PROMPTS)

    inputs.expander(
        "Edit the whole sensor: more readings, $A$, $b$, the noise and $y$",
        "inversion.editing",
        lambda: inversion.tables.editor(experiment),
        icon=":material/table_edit:",
    )
    inputs.tabs(
        "inversion.tab",
        {
            "Formulas": lambda: inversion.details.formulas(experiment.scene),
            "Numbers": lambda: inversion.details.numbers(experiment.scene),
            "Reading by reading": lambda: inversion.details.steps(experiment.scene, board.drawn),
            "Python": lambda: inversion.details.code(experiment),
        },
    )
