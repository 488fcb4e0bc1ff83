"""The probability that the kept variables lie within limits."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gaussian.analysis.choices import logged_column
from gaussian.core.regions import Probability
from gaussian.core.words import listing, share, short
from gaussian.figures import Picture, theme
from gaussian.figures.condition import effects
from gaussian.figures.condition.effects import Limit, in_order
from gaussian.fit.limits import FittedProbability
from gaussian.fit.question import Question
from gaussian.ui import blocks, inputs, live, state
from gaussian.ui.condition import ranges
from gaussian.ui.condition.comparison import caveats
from gaussian.ui.condition.scene import Scene, Values
from gaussian.ui.text import plain

_ALSO = "condition.also_limited"
_MOST_OTHERS = 9  # each rerun integrates over all of them
_SIDES = ("lower", "upper")
_KINDS = {"Between": _SIDES, "At least": ("lower",), "At most": ("upper",)}


def probability(scene: Scene) -> None:
    a = scene.roles.predicted
    left, right = st.columns([1, 3], gap="medium")
    with left:
        ends = _sliders(scene)
        if len(scene.roles.kept) > 1:
            _others(scene)
    with right:
        limits = chosen(scene)
        results = _results(scene, limits)  # first, as a fit with too few rows refuses here
        ask, keys = scene.asking([]), [control.key for control in ends.values()]
        span = ranges.span(
            scene.question.model, a, *scene.frame.predicted_span, *(c.value for c in ends.values())
        )
        frame = replace(scene.frame, predicted_span=span)

        def draw(at: Values) -> Picture:
            moved = [at[ends[side].key] if side in ends else None for side in _SIDES]
            return effects.limits(ask(at), frame, moved, keys)

        live.figure(draw, [*scene.controls, *ends.values()], key="condition-limits")
        if len(limits) > 1:
            st.markdown(f"Within the limits of {plain(listing(limits))} at once:")
        blocks.table(results)
        caveats(scene)


def chosen(scene: Scene) -> dict[str, Limit]:
    """The limits on the predicted variable, and on the others that were picked."""
    a, *others = scene.roles.kept
    found = {
        name: in_order([state.number(_key(side, name), None) for side in _SIDES])
        for name in [a, *state.names(_ALSO, others, [])[:_MOST_OTHERS]]
    }
    return {name: limit for name, limit in found.items() if limit != (None, None)}


def _key(side: str, name: str) -> str:
    return f"condition.{side}/{name}"


def _sliders(scene: Scene) -> dict[str, live.Control]:
    """A side that the segments leave out loses its value, so that the stored limits tell all."""
    a, model = scene.roles.predicted, scene.question.model
    usual = {
        side: ranges.round_value(model, a, z) for side, z in zip(_SIDES, (0, 1.5), strict=True)
    }
    stored = {side: state.number(_key(side, a), None) for side in _SIDES}
    present = tuple(side for side in _SIDES if stored[side] is not None)
    default = next((kind for kind, sides in _KINDS.items() if sides == present), "Between")
    kind = inputs.segments(
        f"Limits on {plain(short(a))}", f"condition.limit_kind/{a}", list(_KINDS), default
    )
    found = {}
    for side in _SIDES:
        value = state.number(_key(side, a), usual[side])
        state.put(_key(side, a), value if side in _KINDS[kind] else None)
        if side in _KINDS[kind]:
            stops = ranges.stops(model, a, value)
            label = f"{side.capitalize()} limit"
            found[side] = inputs.slider(label, _key(side, a), value, stops, role=theme.DATA)
            if column := logged_column(a):
                inputs.antilog(f"{label} of {plain(column)} itself", _key(side, a), value)
    return found


def _others(scene: Scene) -> None:
    names = inputs.multiselect(
        "Also limit",
        _ALSO,
        scene.roles.kept[1:],
        placeholder="Nothing",
        max_selections=_MOST_OTHERS,
    )
    if not names:
        return

    def store(edits: inputs.Edits) -> None:
        for (row, side), cell in edits.items():
            state.put(_key(side, names[row]), None if cell is None else inputs.require_number(cell))
            state.put(f"condition.limit_kind/{names[row]}", None)

    cells = {side: [state.number(_key(side, name), None) for name in names] for side in _SIDES}
    inputs.table("condition.limits", pd.DataFrame(cells, names, dtype=float), store, placeholder="")
    st.caption("An empty cell is no limit.")


def _results(scene: Scene, limits: dict[str, Limit]) -> pd.DataFrame:
    level = scene.frame.level
    questions = {
        "Before observing": Question(scene.question.source, {}),
        "After observing": scene.question,
    }
    rows = {when: _cells(asked.probability(limits, level)) for when, asked in questions.items()}
    return pd.DataFrame(rows).T.fillna("")


def _cells(found: Probability) -> dict[str, str]:
    cells = {"Inside": share(found.inside), "Outside": share(found.outside)}
    if isinstance(found, FittedProbability):
        intervals = found.inside_interval, found.outside_interval
        for side, (low, high) in zip(list(cells), intervals, strict=True):
            cells[side] += f" ({found.level:.0%} confidence: {share(low)} to {share(high)})"
    if found.error > 0.002 * min(found.inside, found.outside):
        cells["Numerical error"] = f"± {share(found.error)}"
    return cells
