"""Before and after observing: a table of every variable, and contours of the kept ones."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from gaussian import GaussianError
from gaussian.analysis import readable
from gaussian.analysis.choices import logged_column
from gaussian.core.words import number
from gaussian.figures.condition import effects
from gaussian.figures.condition.words import EXTRAPOLATION
from gaussian.figures.pairs import PairGrid
from gaussian.figures.theme import CONDITIONAL, MARGINAL
from gaussian.fit import Fit
from gaussian.ui import blocks, inputs, live, state
from gaussian.ui import caveats as shared
from gaussian.ui.condition import ranges
from gaussian.ui.condition.scene import Scene
from gaussian.ui.text import plain

_MOST_IN_GRID = 6
_TINTS = {
    "Mean before": MARGINAL,
    "SD before": MARGINAL,
    "Mean after": CONDITIONAL,
    "SD after": CONDITIONAL,
}


def caveats(scene: Scene) -> None:
    """What stands beside a fit's answers, away from the main figure's own sentence."""
    shared.verdict(state.current().verdict)
    if scene.question.extrapolates:
        st.warning(EXTRAPOLATION, icon=":material/warning:")


def original_units(scene: Scene) -> None:
    """Where the predicted variable is a log, the answer for the column itself."""
    name, level = scene.roles.predicted, scene.frame.level
    if column := logged_column(name):
        with suppress(GaussianError), st.container(key="stale-units"):  # the figure says why
            answer = readable.antilog(scene.question.interval(name, level))
            st.markdown(
                f"In its own units, {plain(column)} is **{answer}** ({level:.0%} interval)."
            )


def before_and_after(scene: Scene) -> None:
    st.caption(
        "SD is the standard deviation. The variance explained is 1 − (SD after / SD before)², or "
        "R². It depends on which variables are observed, and not on their values."
    )
    blocks.table(_table(scene), _TINTS)
    caveats(scene)
    _contours(scene)


def _table(scene: Scene) -> pd.DataFrame:
    roles, question = scene.roles, scene.question
    before, after = question.model, question.conditional
    explained = before.explained(roles.observed)
    kind = "prediction interval" if isinstance(question.source, Fit) else "interval"

    def prior(name: str, role: str) -> dict[str, str]:
        mean, std = (values[before.names.index(name)] for values in (before.mean, before.std))
        return {
            "Variable": name,
            "Role": role,
            "Mean before": number(mean, std),
            "SD before": number(std),
        }

    def kept(name: str) -> dict[str, str]:
        i = after.names.index(name)
        scale = after.std[i] or before.std[before.names.index(name)]
        low, high = (number(end, scale) for end in question.interval(name, scene.frame.level))
        return prior(name, "kept") | {
            "Mean after": number(after.mean[i], scale),
            "SD after": number(after.std[i]),
            "Variance explained": f"{explained[i]:.1%}",
            f"{scene.frame.level:.0%} {kind}": f"{low} to {high}",
        }

    rows = [kept(name) for name in roles.kept]
    rows += [
        prior(name, "observed") | {"Mean after": number(value, digits=12), "SD after": "0"}
        for name, value in question.observed.items()
    ]
    rows += [prior(name, "marginalized out") for name in roles.dropped]
    return pd.DataFrame(rows).fillna("").set_index("Variable")


def _contours(scene: Scene) -> None:
    names = scene.roles.kept
    if len(names) > _MOST_IN_GRID:
        names = inputs.multiselect(
            "Contours of", "condition.contours", names, names[:4], max_selections=_MOST_IN_GRID
        )
    if len(names) < 2:
        st.caption("With two or more kept variables, their contours appear here too.")
        return
    after, ask = scene.question.conditional, scene.asking(names)
    spans = [ranges.span(scene.question.model, n, *after.interval(n, 0.99)) for n in names]
    if len(names) == 2:
        draw = partial(effects.pair, names=names, spans=spans)
    else:
        st.caption("Each contour holds 90% of its pair's probability.")
        draw = partial(effects.pairs, grid=PairGrid(names, spans))
    with st.container(width=300 + 130 * len(names)):
        live.figure(lambda at: draw(ask(at)), scene.controls, key="condition-contours")
