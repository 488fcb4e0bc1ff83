"""Is it Gaussian, and which rows are odd?"""

import streamlit as st

from gaussian import diagnostics
from gaussian.analysis import Report, drawing, readable
from gaussian.diagnostics import Quantiles
from gaussian.figures import Picture, checking
from gaussian.ui import inputs, live, panels, state
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain


def normality(data: Data, report: Report) -> None:
    verdict = report.verdict
    st.markdown("\n".join(f"- {plain(c.text)}" for c in verdict.causes) or plain(verdict.headline))
    if verdict.notes:
        st.caption(plain(" ".join(verdict.notes)))
    name = inputs.select("Column", data.key("plotted"), report.fit.model.names, width=300)
    one, together = st.columns(2)
    with one, panels.errors():
        column = remembered(
            "qq", (report, name), lambda: _qq(report, diagnostics.qq(report.rows[name]), name)
        )
        live.chart(column, key="fit-qq")
    with together, panels.errors():
        rows = remembered(
            "distance qq",
            report,
            lambda: _qq(report, diagnostics.distance_qq(report.outliers), "Distance"),
        )
        live.chart(rows, key="fit-distance-qq")
    st.caption(
        "Gaussian rows keep close to the line. A bow means skew, ends that flare mean heavy tails, "
        "and a step means groups. A row's distance from the centre checks all columns together."
    )
    if verdict.tests:
        panels.table(readable.tests(verdict.tests))
        st.caption(
            "Textbook p-values are too small in short, wide tables, and a long table fails any "
            "test. The verdict allows for the table's size, and for the size of the departure."
        )


def odd_rows(data: Data, report: Report) -> None:
    shown = remembered("distances", report, lambda: drawing.Distances.of(report))
    listing, picture = st.columns(2, gap="medium")
    with picture:
        live.chart(checking.distances(shown), key="fit-distances")
        st.caption(
            "A distance counts standard deviations from the centre, allowing for correlation. Odd "
            "rows inflate the classical fit and so hide; the robust fit ignores them."
        )
    with listing:
        _flagged(data, report)
        st.caption(plain(" ".join(report.odd.notes[:8])))
        robust = report.choices.robust
        label = "Go back to the ordinary fit" if robust else "Use the robust fit"
        st.button(label, on_click=state.apply, args=[{data.key("robust"): not robust}])


def _flagged(data: Data, report: Report) -> None:
    lines, listed = report.lines(report.odd.flagged), readable.flagged(report, report.odd)
    if not lines:
        st.markdown("**No row is odd.** About one Gaussian table in twenty gets a flag by chance.")
        return
    more = f", and here are the furthest {len(listed)}" * (len(lines) > len(listed))
    st.markdown(
        f"**{len(lines):,} {'row is' if len(lines) == 1 else 'rows are'} odd**{more}. The odd "
        "column is the one that fits the rest of its row worst."
    )
    panels.table(listed.set_index("Line"))
    if len(lines) > 1:
        key, options = data.key("picked"), list(listed["Line"])
        picked = inputs.multiselect("Lines to leave out", key, options, placeholder="All of them")
        lines = list(map(int, picked)) or lines
    st.button(
        "Leave out this row" if len(lines) == 1 else f"Leave out these {len(lines):,} rows",
        on_click=state.apply,
        args=[{data.key("left out"): [*report.choices.left_out, *lines], data.key("picked"): None}],
    )


def _qq(report: Report, found: Quantiles, what: str) -> Picture:
    return checking.quantiles(found, what, drawing.captions(report, found.rows))
