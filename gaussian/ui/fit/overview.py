"""The first screen: the verdict, the rows under the fit, and the way to the other pages."""

from pathlib import Path

import streamlit as st

from gaussian.analysis import Report, readable
from gaussian.analysis.drawing import Scene
from gaussian.figures import fitting
from gaussian.share import Judgement
from gaussian.ui import blocks, inputs, live, panels, state
from gaussian.ui.fit import asked, parameters
from gaussian.ui.fit.choosing import step
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import TAB, Data
from gaussian.ui.text import plain

_DRAWN_AT_FIRST, _MOST_DRAWN = 6, 12


def style() -> None:
    st.html(Path(__file__).with_name("page.css"))


def verdict(data: Data, report: Report) -> None:
    """One sentence, and a button for whatever would help."""
    found, choices = report.verdict, report.choices
    tell = {"gaussian": st.success, "not gaussian": st.warning}.get(found.grade, st.info)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="verdict"):
        reason = " ".join(found.notes[:1]) if found.grade == "unknown" else ""
        tell(f"**{plain(found.headline)}** {plain(reason)}")
        if found.group and found.group != choices.by and choices.only is None:
            step("Compare the groups", {data.key("by"): found.group, data.key("only"): None})
        skewed = [cause.column for cause in found.causes if cause.try_log and cause.column]
        if logs := [name for name in skewed if name in choices.columns]:
            step("Take the log" + "s" * (len(logs) > 1), {data.key("logs"): [*choices.logs, *logs]})
        if any(cause.kind == "odd rows" for cause in found.causes):
            step("See the odd rows", {TAB: "Odd rows"})
    fitted = report.fit
    if choices.robust or not fitted.converged or fitted.model.rank < fitted.model.dim:
        st.markdown(f":primary[:material/info:] {plain(' '.join(fitted.notes[:6]))}")


def show(data: Data, report: Report) -> None:
    """The rows under the fit, and then its numbers."""
    with st.container():
        if report.by_group:
            blocks.table(remembered("comparison", report, lambda: readable.comparison(report)))
    drawn = _drawn(data, report)
    picture = remembered("figure", (report, drawn), lambda: fitting.fitted(Scene.of(report, drawn)))
    live.chart(picture, key="fit")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(readable.facts(report.fit), width="stretch")
        if report.fit.model.dim > 1:
            _choose_drawn(data, report)
        level = asked.choose_level()
    parameters.estimates(data, report, level)
    if report.fit.model.dim > 1:
        with panels.errors():
            parameters.matrix(report)
    panels.formula(
        r"\hat\mu = \frac1n \sum_i x_i \qquad "
        r"\hat\Sigma = \frac1n \sum_i (x_i - \hat\mu)(x_i - \hat\mu)^\top"
    )


def adoption(data: Data, report: Report) -> None:
    """The button that hands the fit to the other pages."""
    choices, found = report.choices, report.verdict
    if state.current().source == report.fit:
        st.caption("This fit is the current model.")
        st.page_link(
            "pages/condition.py", label="Question it on Condition", icon=":material/arrow_forward:"
        )
    else:
        st.button(
            "Make it the current model",
            type="primary",
            width="stretch",
            on_click=state.adopt,
            args=(report.fit, " · ".join(filter(None, [data.name, choices.only])), data.origin),
            kwargs={"private": data.private, "verdict": Judgement(found.grade, found.headline)},
        )


def _drawn(data: Data, report: Report) -> list[str]:
    names = report.fit.model.names
    blamed = {cause.column for cause in report.verdict.causes}
    first = sorted(names, key=lambda name: name not in blamed)[:_DRAWN_AT_FIRST]
    chosen = state.names(data.key("drawn"), names, [])[:_MOST_DRAWN]
    return chosen or [name for name in names if name in first]


def _choose_drawn(data: Data, report: Report) -> None:
    names, drawn = report.fit.model.names, _drawn(data, report)
    with st.popover(f"Draw {len(drawn)} of {len(names)} columns", size="small"):
        label, key = "One gives a histogram, and two a large scatter plot", data.key("drawn")
        inputs.multiselect(
            label, key, names, drawn, max_selections=_MOST_DRAWN, wrap=True, width=360
        )
