"""Is it Gaussian, and which rows are odd?"""

import streamlit as st

from gaussian import diagnostics
from gaussian.analysis import Report, drawing, readable
from gaussian.diagnostics import Quantiles
from gaussian.figures import Picture, checking
from gaussian.ui import blocks, inputs, live, panels, state
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain


def normality(data: Data, report: Report) -> None:
    verdict = report.verdict
    if verdict.causes:
        st.markdown("\n".join(f"- {plain(cause.text)}" for cause in verdict.causes))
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
            lambda: _qq(
                report, diagnostics.distance_qq(report.outliers), "Distance from the centre"
            ),
        )
        live.chart(rows, key="fit-distance-qq")
    st.caption(
        "Gaussian rows keep close to the line. A bow means skew, ends that flare mean heavy tails, "
        "and a step means groups. A row's distance from the centre checks all columns together."
    )
    if verdict.tests:
        blocks.table(readable.tests(verdict.tests))
        st.caption(
            "Textbook p-values are too small in short, wide tables, and a long table fails any "
            "test. The verdict allows for the table's size, and for the size of the departure."
        )
    if verdict.notes:
        st.caption(plain(" ".join(verdict.notes)))


def odd_rows(data: Data, report: Report) -> None:
    shown = remembered("distances", report, lambda: drawing.Distances.of(report))
    listed = remembered("flagged", report, lambda: readable.flagged(report, report.odd))
    count = len(report.odd.flagged)
    found = {0: "No row is flagged.", 1: "One row is odd."}.get(count, f"{count:,} rows are odd.")
    more = f"Here are the furthest {len(listed)}." * (count > len(listed))
    st.markdown(f"**{found}** {plain(' '.join(report.odd.notes[:8]))} {more}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if count:
            _leave_out(data, report, list(listed["Line"]))
        if not report.choices.robust:
            st.button("Use the robust fit", on_click=state.apply, args=[{data.key("robust"): True}])
    if count:
        blocks.table(listed.set_index("Line"))
    live.chart(checking.distances(shown), key="fit-distances")
    st.caption(
        "A distance counts standard deviations from the centre, allowing for correlation. Odd rows "
        "inflate the classical fit and so hide; the robust fit ignores them. The odd column is the "
        "one that fits the rest of its row worst. About one Gaussian table in twenty gets a flag "
        "by chance."
    )


def _leave_out(data: Data, report: Report, listed: list[str]) -> None:
    key, picked = data.key("picked"), []
    if len(listed) > 1:
        picked = inputs.multiselect(
            "Lines to leave out", key, listed, placeholder="All that are odd", width=300
        )
    lines = list(map(int, picked)) or report.lines(report.odd.flagged)
    st.button(
        "Leave out this row" if len(lines) == 1 else f"Leave out these {len(lines):,} rows",
        on_click=state.apply,
        args=[{data.key("left out"): [*report.choices.left_out, *lines], key: None}],
    )


def _qq(report: Report, found: Quantiles, what: str) -> Picture:
    return checking.quantiles(found, what, drawing.captions(report, found.rows))
