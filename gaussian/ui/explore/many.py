"""The view of all variables, and the tables that edit them."""

from functools import partial

import pandas as pd
import streamlit as st

from gaussian import Gaussian
from gaussian.core.words import short
from gaussian.figures.explore import grid
from gaussian.ui import inputs, live, panels, state
from gaussian.ui.explore import edits, notes, parts, presets

_NAME, _MEAN, _STD = "Name", "Mean", "Standard deviation"
_MOST_PASTED = 40_000  # characters: 30 × 30 numbers of 17 digits, and their names


def show(model: Gaussian) -> None:
    controls, stage = panels.stage()
    with controls:
        if names := parts.choose_pair(model):
            frames = {name: parts.frame_of(model, name) for name in model.names}
            pair = model.marginal(names)
            sliders = parts.pair_sliders(pair, [frames[name] for name in names])
            _add_and_remove(names[1])
    if names:
        draw = grid.drawer(model, frames, names, [mean.key for mean in sliders.means])
        with stage:
            live.figure(lambda at: draw(sliders.applied(at)), sliders.controls, key="explore-grid")
    panels.try_this(presets.FOR_MANY)
    inputs.tabs(
        "explore.many-tab",
        {
            "Formulas": partial(notes.formulas, model),
            "Edit in a table": partial(_tables, model),
            "Paste a covariance": _paste,
            "Python": partial(notes.snippet, model),
        },
    )


def _add_and_remove(last: str) -> None:
    def remove() -> None:
        state.show(state.current())  # a step that can be undone
        parts.edit(lambda whole: whole.marginal([name for name in whole.names if name != last]))

    full = state.current().model.dim >= edits.MOST_VARIABLES
    with st.container(horizontal=True):
        st.button(
            "Add a variable", on_click=parts.add_variable, icon=":material/add:", disabled=full
        )
        st.button(
            f"Remove {parts.brief(last)}", "remove", on_click=remove, icon=":material/remove:"
        )


def _tables(model: Gaussian) -> None:
    def store_variables(cells: inputs.Edits) -> None:
        edited = state.current().model
        names = dict(zip(edited.names, edited.names, strict=True))
        for (row, column), cell in cells.items():
            name = model.names[row]
            if column == _NAME:
                names[name] = str(cell or "").strip()
            elif column == _MEAN:
                edited = edited.with_mean(name, inputs.require_number(cell))
            else:
                edited = edited.with_variance(name, inputs.require_number(cell, 0, 1e50) ** 2)
        state.edit(edited.renamed(names.values()))

    def store_correlations(cells: inputs.Edits) -> None:
        values = {
            (model.names[row], name): inputs.require_number(cell)
            for (row, name), cell in cells.items()
        }
        parts.edit(edits.with_correlations, values)

    left, right = st.columns([2, 3])
    with left:
        st.caption("Variables")
        variables = pd.DataFrame({_NAME: list(model.names), _MEAN: model.mean, _STD: model.std})
        inputs.table(
            "explore.variables",
            variables,
            store_variables,
            hide_index=True,
            column_config={_NAME: st.column_config.TextColumn(_NAME, width=130)},
        )
    with right:
        st.caption("Correlations. Edit either half, and the other follows.")
        titles = [short(name, 20) for name in model.names]
        columns = {
            name: st.column_config.TextColumn(title, alignment="right")
            for name, title in zip(model.names, titles, strict=True)
        }
        cells = pd.DataFrame(model.corr, titles, list(model.names))
        inputs.table("explore.correlations", cells, store_correlations, column_config=columns)


def _paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area(
            "A covariance matrix: cells from a spreadsheet, or as numpy, R or MATLAB print it. "
            "A header row names the variables.",
            placeholder="4  2  0\n2  3  1\n0  1  2",
            height=160,
            max_chars=_MOST_PASTED,
        )
        if st.form_submit_button("Use this covariance"):
            view = state.current()
            model = edits.pasted(view.model, text)
            state.adopt(model, "Pasted covariance", "set by hand", private=view.private)
            st.rerun()
