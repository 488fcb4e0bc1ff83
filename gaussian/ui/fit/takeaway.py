"""Downloads, and Python that gives the same numbers."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial

import pandas as pd
import streamlit as st

from gaussian.analysis import Report, exports
from gaussian.tables import Table
from gaussian.ui import blocks, inputs
from gaussian.ui.fit import asked
from gaussian.ui.fit.sources import PASTED, Data

_MOST_SIMULATED_CELLS = 1_000_000
_MOST_UNZIPPED_CELLS = 2_000_000


def download_rows(label: str, name: str, table: Table, export: exports.Export) -> None:
    """A row for each of ``table``. A large file is zipped, as the server holds it in memory."""
    if len(table.lines) * (len(table.columns) + exports.ADDED_COLUMNS) <= _MOST_UNZIPPED_CELLS:
        _download(label, name, lambda: export(slice(None), None))
    else:
        _button(label, f"{name}.zip", lambda: exports.as_zip(f"{name}.csv", table, export))


def _download(label: str, name: str, frame: Callable[[], pd.DataFrame]) -> None:
    _button(label, f"{name}.csv", lambda: exports.as_csv(frame()))


def _button(label: str, file: str, content: Callable[[], bytes]) -> None:
    """The file is made only when the button is pressed."""
    kind = "text/csv" if file.endswith(".csv") else "application/zip"
    st.download_button(label, content, file, kind, on_click="ignore", icon=":material/download:")


def offer(data: Data, report: Report) -> None:
    level = asked.level()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Table with distances, flags and filled gaps"
        download_rows(label, "table", report.table, partial(exports.annotated, report))
        _download("Parameters", "parameters", lambda: exports.parameters(report.fit, level))
        _download("Simulated rows", "simulated", lambda: exports.simulated(report, count))
        most = _MOST_SIMULATED_CELLS // report.fit.model.dim
        count = int(inputs.number("Rows to simulate", "fit.draws", 1000, 1, most, width=130))
    st.caption(
        "The camera at the top right of any figure saves it as a PNG. Share has the model file."
        + f" To run this code, save what you pasted as {PASTED}." * (data.name == PASTED)
    )
    blocks.python(*_code(data, report, level))


def _code(data: Data, report: Report, level: float) -> list[str]:
    choices = report.choices
    settings = [
        f"    {field.name}={value!r},"
        for field in fields(choices)
        if (value := getattr(choices, field.name)) != field.default
    ]
    lines = [
        data.code,
        "choices = analysis.Choices(",
        *settings,
        ")",
        "report = analysis.Report(table, choices)",
        "print(report.fit.model.mean, report.fit.model.cov, sep='\\n')",
        f"intervals = report.fit.intervals({level})",
        "print(intervals.mean, intervals.std, sep='\\n')",
        "print(report.verdict.headline)",
        "print('Odd lines:', report.lines(report.odd.flagged))",
    ]
    if choices.by is not None and choices.only is None:
        lines.append("groups = report.by_group  # a report like this one for each group")
    if 0 < len(given := asked.given(data, choices.columns)) < len(choices.columns):
        lines.append(f"print(analysis.predict(report, {given!r}, {level}).table)")
    if limits := asked.limits(data, choices.columns):
        lines.append(f"print(analysis.probability(report, {limits!r}, {level}))")
    return lines
