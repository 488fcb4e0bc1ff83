"""The fit's numbers."""

import pandas as pd
import streamlit as st

from gaussian.analysis import Report, readable
from gaussian.figures import Picture, fitting
from gaussian.fit import Fit
from gaussian.ui import blocks, inputs, live
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain

_MATRICES = {
    "Covariance": "With the divisor n, as maximum likelihood gives it. Shades show correlation.",
    "Covariance, n − 1": "With the divisor n − 1, as a spreadsheet's COVARIANCE.S gives it where "
    "no cell is empty and no row is left out. Shades show correlation.",
    "Correlation": "How closely two columns follow a straight line together.",
    "Partial correlation": "The correlation that is left once all other columns are known.",
}


def estimates(data: Data, report: Report, level: float) -> None:
    table = remembered("estimates", (report, level), lambda: readable.estimates(report.fit, level))
    if data.truth:
        truth = pd.Series(readable.moments(data.truth), data.truth.names)
        table = table.assign(**{"True mean ± SD": truth}).fillna("")
    blocks.table(table)
    notes = ["SD is the standard deviation, with the divisor n. A spreadsheet divides by n − 1."]
    if report.choices.logs:
        notes.append("Figures for ln(…) are those of the natural log.")
    st.caption(plain(" ".join([*notes, *report.fit.notes[:20]])))


def matrix(report: Report) -> None:
    kind = inputs.segments("Matrix", "fit.matrix", list(_MATRICES), label_visibility="collapsed")
    st.caption(_MATRICES[kind])
    table, heatmap = remembered("matrix", (report, kind), lambda: _matrix(report.fit, kind))
    blocks.table(table)
    live.chart(heatmap, key="fit-matrix")


def _matrix(fitted: Fit, kind: str) -> tuple[pd.DataFrame, Picture]:
    model = fitted.model
    shades = model.partial_corr if kind == "Partial correlation" else model.corr
    values = {"Covariance": model.cov, "Covariance, n − 1": fitted.sample_cov}.get(kind, shades)
    table = readable.matrix(values, model.names, 1 if values is shades else None)
    return table, fitting.heatmap(shades, table)
