"""The first screen: the verdict, the rows under the fit, and the way to the other pages."""

import streamlit as st

from gaussian.analysis import Report, readable
from gaussian.analysis.drawing import Scene
from gaussian.figures import fitting
from gaussian.share import Judgement
from gaussian.ui import inputs, live, state
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data
from gaussian.ui.text import plain

_DRAWN_AT_FIRST, _MOST_DRAWN = 6, 12


def judgement(report: Report) -> Judgement:
    return Judgement(report.verdict.grade, report.verdict.headline)


def verdict(data: Data, report: Report) -> None:
    """One sentence, and a button for whatever would help."""
    found, choices = report.verdict, report.choices
    tell = {"gaussian": st.success, "not gaussian": st.warning}.get(found.grade, st.info)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="verdict"):
        tell(f"**{plain(found.headline)}**")
        if found.group and found.group != choices.by:
            _step("Compare the groups", {data.key("by"): found.group, data.key("only"): None})
        skewed = [cause.column for cause in found.causes if cause.try_log and cause.column]
        if logs := [name for name in skewed if name in choices.columns]:
            _step("Take the log", {data.key("logs"): [*choices.logs, *logs]})
        if any(cause.kind == "odd rows" for cause in found.causes):
            _step("See the odd rows", {"fit.tab": "Odd rows"})
        if report.fit.model.dim > 1:
            _choose_drawn(data, report)
    if not report.fit.converged or report.fit.model.rank < report.fit.model.dim:
        st.info(plain(" ".join(report.fit.notes[:6])))


def figure(data: Data, report: Report) -> None:
    drawn = _drawn(data, report)
    picture = remembered("figure", (report, drawn), lambda: fitting.fitted(Scene.of(report, drawn)))
    live.chart(picture, key="fit")


def adoption(data: Data, report: Report) -> None:
    """The button that hands the fit to the other pages, and what has been left out of it."""
    choices = report.choices
    if state.current().source == report.fit:
        st.page_link(
            "pages/condition.py",
            label="This is the current model. **Question it on Condition**",
            icon=":material/check:",
        )
    else:
        st.button(
            "Make it the current model",
            type="primary",
            width="stretch",
            on_click=state.adopt,
            args=(report.fit, " · ".join(filter(None, [data.name, choices.only])), data.origin),
            kwargs={"private": data.private, "verdict": judgement(report)},
        )
    st.caption(readable.facts(report.fit))
    if count := len(choices.left_out):
        rows = "the row" if count == 1 else f"the {count:,} rows"
        _step(f"Put back {rows} left out", {data.key("left out"): None})


def _step(label: str, controls: dict[str, object]) -> None:
    st.button(label, on_click=state.apply, args=[controls], size="small")


def _drawn(data: Data, report: Report) -> list[str]:
    names = report.fit.model.names
    return state.names(data.key("drawn"), names, [])[:_MOST_DRAWN] or list(names[:_DRAWN_AT_FIRST])


def _choose_drawn(data: Data, report: Report) -> None:
    names, drawn = report.fit.model.names, _drawn(data, report)
    with st.popover(f"Draw {len(drawn)} of {len(names)}", size="small"):
        label, key = "One gives a histogram, and two a large scatter plot", data.key("drawn")
        inputs.multiselect(
            label, key, names, drawn, max_selections=_MOST_DRAWN, wrap=True, width=360
        )
