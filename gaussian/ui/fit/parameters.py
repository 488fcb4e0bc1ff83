"""The fit's numbers, and the table as it was read."""

import pandas as pd
import streamlit as st

from gaussian.analysis import Report, readable
from gaussian.figures import fitting
from gaussian.ui import inputs, live, panels
from gaussian.ui.fit import asked, uploads
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 200
_MATRICES = {
    "Covariance": "With the divisor n, as maximum likelihood gives it. Shades show correlation.",
    "Covariance, n − 1": "With the divisor n − 1, as a spreadsheet's COVARIANCE.S gives it.",
    "Correlation": "How closely two columns follow a straight line together.",
    "Partial correlation": "The correlation that is left once all other columns are known.",
}


def estimates(data: Data, report: Report) -> None:
    place = st.container()
    with st.container(horizontal=True, gap="medium"):
        kind = inputs.segments("Matrix", "fit.matrix", list(_MATRICES))
        table = readable.estimates(report.fit, asked.choose_level())
    with place:
        if data.truth:
            table["True mean ± SD"] = pd.Series(readable.moments(data.truth), data.truth.names)
        panels.table(table.fillna(""))
        notes = "SD is the standard deviation, with the divisor n unless it says otherwise."
        st.caption(plain(" ".join([notes, *report.fit.notes[:20]])))
        if report.by_group:
            panels.table(remembered("comparison", report, lambda: readable.comparison(report)))
    _matrix(report, kind)
    panels.formula(
        r"\hat\mu = \frac1n \sum_i x_i \qquad "
        r"\hat\Sigma = \frac1n \sum_i (x_i - \hat\mu)(x_i - \hat\mu)^\top"
    )


def preview(data: Data) -> None:
    table = data.table
    st.markdown("  \n".join(map(plain, [*table.notes, data.about])))
    if data.upload:
        uploads.settings(data.upload)
    first = table.frame(_PREVIEW_ROWS).iloc[:, :_PREVIEW_COLUMNS]
    exact = {
        str(name): st.column_config.NumberColumn(format="%.15g")
        for name in first.select_dtypes(float)
    }
    lines = pd.Index(table.lines[:_PREVIEW_ROWS])
    st.dataframe(first.set_axis(lines), column_config=exact, placeholder="", height=320)
    st.caption(
        f"{len(first):,} of {len(table.lines):,} rows and {first.shape[1]:,} of "
        f"{len(table.columns):,} columns. On the left is each row's line in the file."
    )


def _matrix(report: Report, kind: str) -> None:
    model = report.fit.model
    shades = model.partial_corr if kind == "Partial correlation" else model.corr
    values = {"Covariance": model.cov, "Covariance, n − 1": report.fit.sample_cov}.get(kind, shades)
    st.caption(_MATRICES[kind])
    numbers, picture = st.columns(2)
    with numbers:
        scale = 1 if values is shades else None
        panels.table(
            remembered(
                "matrix", (report, kind), lambda: readable.matrix(values, model.names, scale)
            )
        )
    with picture:
        heatmap = remembered(
            "heatmap", (report, kind), lambda: fitting.heatmap(shades, values, model.names)
        )
        live.chart(heatmap, key="fit-matrix")
