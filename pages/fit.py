"""Fit your data: a table in, a Gaussian and its answers out."""

from functools import partial

import streamlit as st

from gaussian import ui
from gaussian.ui import inputs, panels
from gaussian.ui.fit import checks, choosing, lessons, overview, questions, sources, takeaway

ui.enter("fit")
overview.style()
controls, result = st.container(key="fit").columns([1, 2.7], gap="medium")
with controls:
    data = sources.choose()
    choices = choosing.choices(data)

views = {"Table": partial(sources.preview, data)}  # also where there is no fit
with result:
    with st.container(), panels.errors():
        sources.refusal()
        choosing.doubts(data, choices)
        report = choosing.report(data, choices)
        overview.verdict(data, report)
        with controls:
            overview.adoption(data, report)
        views = {
            "Overview": partial(overview.show, data, report),
            **views,
            "Is it Gaussian?": partial(checks.normality, data, report),
            "Odd rows": partial(checks.odd_rows, data, report),
            "Questions": partial(questions.ask, data, report),
            "Why this fit": partial(lessons.likelihood, data, report),
            "The Bayesian way": partial(lessons.bayes, data, report),
            "Take it away": partial(takeaway.offer, data, report),
        }
    inputs.tabs(sources.TAB, views)
