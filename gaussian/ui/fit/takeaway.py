"""Downloads, and Python that gives the same numbers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields

import pandas as pd
import streamlit as st

from gaussian import GaussianError
from gaussian.analysis import Report, exports
from gaussian.ui import inputs, panels
from gaussian.ui.fit import asked
from gaussian.ui.fit.sources import PASTED, Data

_MOST_SIMULATED_CELLS = 2_000_000


def download(label: str, name: str, table: Callable[[], pd.DataFrame]) -> None:
    """The file is made only when the button is pressed."""
    st.download_button(
        label,
        lambda: exports.as_csv(table()),
        f"{name}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def offer(data: Data, report: Report) -> None:
    level = asked.level()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        download(
            "Table with distances, flags and filled gaps",
            "table",
            lambda: exports.annotated(report),
        )
        download("Parameters", "parameters", lambda: exports.parameters(report.fit, level))
        download("Simulated rows", "simulated", lambda: exports.simulated(report, count))
        most = _MOST_SIMULATED_CELLS // report.fit.model.dim
        count = int(inputs.number("Rows to simulate", "fit.draws", 1000, 1, most, width=130))
    st.caption(
        "The camera at the top right of any figure saves it as a PNG. Share has the model file."
        + f" To run this code, save what you pasted as {PASTED}." * (data.name == PASTED)
    )
    panels.snippet(*_code(data, report, level))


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
        f"print(report.fit.intervals({level}).mean)",
        f"print(report.fit.intervals({level}).std)",
        "print(report.verdict.headline)",
    ]
    with suppress(GaussianError):
        lines += ["print('Odd lines:', report.lines(report.odd.flagged))"] * bool(report.odd)
    if choices.by is not None and choices.only is None:
        lines.append("groups = report.by_group  # a report like this one for each group")
    if 0 < len(given := asked.given(data, choices.columns)) < len(choices.columns):
        lines.append(f"print(analysis.predict(report, {given!r}, {level}).table)")
    if limits := asked.limits(data, choices.columns):
        lines.append(f"print(analysis.probability(report, {limits!r}, {level}))")
    return lines
