"""Predictions, the share outside limits, filled gaps, and the score of a second table."""

from functools import partial

import streamlit as st

from gaussian import GaussianError, analysis
from gaussian.analysis import Report, drawing, exports, readable
from gaussian.core.regions import Limits
from gaussian.core.words import listing, share
from gaussian.figures import fitting
from gaussian.share import Judgement
from gaussian.ui import blocks, caveats, inputs, live, panels, state
from gaussian.ui.fit import asked, takeaway, uploads
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain

_MOST_DRAWN = 3


def ask(data: Data, report: Report) -> None:
    views = {
        "Limits": _limits,
        "Predict": _predict,
        "Fill the gaps": _gaps,
        "Score a table": _score,
    }
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = inputs.segments(
            "Question", "fit.question", list(views), label_visibility="collapsed"
        )
        level = asked.choose_level() if view in ("Limits", "Predict") else asked.level()
    caveats.verdict(Judgement(report.verdict.grade, "The rows are not Gaussian."))
    if report.by_group:
        st.caption("The answers are for all groups together. To question one, choose it in Keep.")
    views[view](data, report, level)


def _limits(data: Data, report: Report, level: float) -> None:
    columns = report.choices.columns
    controls, answer = st.columns(2, gap="medium")
    with controls:
        first, key = asked.limited(data, columns), data.key("limited")
        for name in inputs.multiselect(
            "Columns with limits", key, columns, first, max_selections=asked.MOST
        ):
            with st.container(horizontal=True, wrap=False):
                for side, end in enumerate(["Lower", "Upper"]):
                    label = f"{end} limit of {plain(name)}"
                    inputs.number(label, *asked.limit(data, name, side), placeholder="No limit")
    limits = asked.limits(data, columns)
    with answer, panels.errors():
        _conformance(report, limits, level)
    if drawn := asked.limited(data, columns)[:_MOST_DRAWN]:
        picture = remembered(
            "limited",
            (report, drawn, limits),
            lambda: fitting.limited([drawing.Limited.of(report, c, limits.get(c)) for c in drawn]),
        )
        live.chart(picture, key="fit-limits")


def _conformance(report: Report, limits: Limits, level: float) -> None:
    if not limits:
        st.info("Type a limit, to see how often a row will fall outside it.")
        return
    found = remembered(
        "limits", (report, limits, level), lambda: analysis.probability(report, limits, level)
    )
    expected, seen = found.expected, found.rows_outside
    st.metric("Outside the limits", share(expected.outside))
    told = [
        f"{level:.0%} confidence interval: **{readable.shares(expected.outside_interval)}**",
        f"Inside: {share(expected.inside)} ({readable.shares(expected.inside_interval)})",
    ]
    if found.rows:
        told.append(
            f"Outside in the data: **{seen:,} of {found.rows:,} rows** ({share(seen / found.rows)})"
        )
    st.markdown("  \n".join(told))
    if len(limits) > 1:
        each = (f"{plain(name)} {share(outside)}" for name, outside in found.by_column.items())
        st.caption(f"Outside, column by column: {', '.join(each)}.")


def _predict(data: Data, report: Report, level: float) -> None:
    columns = report.choices.columns
    controls, answer = st.columns([2, 3], gap="medium")
    with controls:
        key, first = data.key("given"), asked.known(data, columns)
        for name in inputs.multiselect(
            "Columns that you know", key, columns, first, max_selections=asked.MOST
        ):
            hint = f"The rows have {readable.extent(report, name)}"
            inputs.number(
                f"Value of {plain(name)}", data.key(f"value:{name}"), None, placeholder=hint
            )
    with answer, panels.errors():
        given = asked.given(data, columns)
        if len(given) == len(columns):
            raise GaussianError("Every column has a value, so none is left to predict.")
        found = remembered(
            "prediction", (report, given, level), lambda: analysis.predict(report, given, level)
        )
        if found.beyond_range:
            st.warning(
                f"The value of {plain(listing(found.beyond_range))} lies outside the data, so this "
                "is an extrapolation."
            )
        elif found.extrapolates:
            st.warning("Together these values lie outside the data, so this is an extrapolation.")
        blocks.table(readable.predictions(found.table, level))
        st.caption(
            f"A new row{' with these values' * bool(given)} falls in each interval with "
            f"probability {level:.0%}, allowing for the fit's own uncertainty."
        )


def _gaps(data: Data, report: Report, level: float) -> None:
    listed = remembered("gaps", report, lambda: readable.gaps(report))
    if listed.empty:
        st.info("These columns have no gaps.")
        return
    st.markdown(
        "Each gap gets the median that the rest of its row implies, with the standard "
        "deviation of that guess."
        + f" Here are the first {len(listed)}."
        * (len(listed) == readable.MOST_LISTED)
    )
    blocks.table(listed.set_index("Line"))
    label, export = "The table with its gaps filled", partial(exports.annotated, report)
    takeaway.download_rows(label, "filled", report.table, export)


def _score(data: Data, report: Report, level: float) -> None:
    def receive(upload: uploads.Upload) -> None:
        st.session_state["fit:second"], state.visitor().has_upload = upload, True

    uploads.uploader("A second table, with the same column names", "fit-second", receive, width=500)
    if (second := st.session_state.get("fit:second")) is None:
        return
    second.refresh()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads.sheets(second)
        with st.popover("Read it differently"):
            uploads.settings(second)
    if second.error or not second.table:
        raise GaussianError(f"{second.name} was not read. {second.error}")
    uploads.questions(second)
    scored, odd = remembered(
        "score", (report, second.table), lambda: analysis.score(report, second.table)
    )
    st.caption(plain(f"{second.name}: {second.table.summary}"))
    st.markdown(
        f"Further from the fit than chance explains: **{len(odd.flagged):,} of "
        f"{len(scored.kept):,} rows**. {plain(' '.join(odd.notes))}"
    )
    if len(odd.flagged):
        blocks.table(readable.flagged(scored, odd).set_index("Line"))
    label, export = "The second table with its distances", partial(exports.scored, scored, odd)
    takeaway.download_rows(label, "scored", scored.table, export)
