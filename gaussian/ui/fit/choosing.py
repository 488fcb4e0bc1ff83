"""The choices that turn a table into a report."""

import time
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from gaussian import GaussianError, analysis, fit
from gaussian.analysis import Choices, Report
from gaussian.analysis.groups import Groups, group_columns
from gaussian.tables import Table
from gaussian.ui import inputs, panels, state
from gaussian.ui.fit import memory, uploads
from gaussian.ui.fit.sources import Data

_PATIENCE = 0.5  # seconds before a progress bar appears


@dataclass(frozen=True)
class _Survey:
    first: tuple[str, ...]
    note: str | None
    group_columns: list[str]

    @classmethod
    def of(cls, table: Table) -> "_Survey":
        memory.keep_only("simulated")
        first: tuple[str, ...] = ()
        note = None
        with suppress(GaussianError):  # the fit will ask for a column
            first, note = analysis.first_columns(table)
        return cls(first, note, group_columns(table))


def choices(data: Data) -> Choices:
    table = data.table
    survey = memory.remembered("survey", table, lambda: _Survey.of(table))
    numeric, key = list(table.numeric.columns), data.key("columns")
    columns = inputs.multiselect(
        "Columns", key, numeric, survey.first, max_selections=fit.MAX_COLUMNS, wrap=True
    )
    if survey.note and state.get(key) is None:
        st.caption(survey.note)
    about = "Suits a positive column with a long right tail. Questions keep the column's own units."
    logs = inputs.multiselect(
        "Take the log of", data.key("logs"), columns, help=about, placeholder="None"
    )
    by, only = _group(data, survey.group_columns)
    left_out, robust = state.integers(data.key("left out")), state.flag(data.key("robust"))
    # Here, since either may be the reason why there is no fit.
    if left_out:
        rows = (
            f"line {left_out[0]}" if len(left_out) == 1 else f"the {len(left_out):,} rows left out"
        )
        step(f"Put back {rows}", {data.key("left out"): None})
    if robust:
        step("Go back to the ordinary fit", {data.key("robust"): None})
    return Choices(tuple(columns), tuple(logs), by, only, left_out, robust)


def step(label: str, controls: dict[str, object]) -> None:
    """A button that sets controls, as one step that can be undone."""
    st.button(label, on_click=state.apply, args=[controls], size="small")


def doubts(data: Data, chosen: Choices) -> None:
    """The questions on the file's columns. An answered column is fitted."""
    if data.upload:
        uploads.questions(data.upload, lambda c: {data.key("columns"): [*chosen.columns, c]})


def report(data: Data, chosen: Choices) -> Report:
    bar, started = st.empty(), time.monotonic()

    def progress(share: float) -> None:
        if time.monotonic() - started > _PATIENCE:
            bar.progress(share, "Fitting around the gaps")

    def work() -> Report:
        memory.keep_only("simulated", "survey", "groups")
        made = Report(data.table, chosen, progress)
        _ = made.fit
        bar.empty()
        _ = made.verdict  # while the spinner turns
        return made

    return memory.remembered("report", (data.table, chosen), work, "Fitting")


def _group(data: Data, candidates: list[str]) -> tuple[str | None, str | None]:
    if not candidates:
        return None, None
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        by = _optional("Group by", data.key("by"), candidates, "None")
        if by is None:
            return None, None
        with panels.errors():
            table = data.table
            labels = memory.remembered("groups", (table, by), lambda: Groups.of(table, by).labels)
            return by, _optional("Keep", data.key("only"), labels, "All")
    return None, None


def _optional(label: str, key: str, options: list[str], otherwise: str) -> str | None:
    """No column or group has an empty name, so that stands for none of them."""
    return inputs.select(label, key, ["", *options], format_func=lambda o: o or otherwise) or None
