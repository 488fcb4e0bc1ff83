"""The sliders and handles, and the question that any position of theirs asks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from gaussian import Gaussian
from gaussian.analysis.choices import logged_column
from gaussian.core.words import short
from gaussian.figures import Picture, condition, theme
from gaussian.fit import Fit
from gaussian.fit.question import Question
from gaussian.ui import correlation, inputs, live, state
from gaussian.ui.condition import ranges
from gaussian.ui.condition.roles import Roles, default_pair
from gaussian.ui.text import plain

Values = Mapping[str, float]
Edit = Callable[[Gaussian, float], Gaussian]

_MOST_SLIDERS = 3
_LEVELS = (0.5, 0.9, 0.95, 0.99)
_MEAN = "condition.mean_"


def value_key(name: str) -> str:
    return f"condition.value/{name}"


@dataclass(frozen=True)
class Scene:
    roles: Roles
    question: Question
    frame: condition.Frame
    values: dict[str, live.Control]  # by variable
    edits: list[tuple[live.Control, Edit]]

    @property
    def controls(self) -> list[live.Control]:
        return [*self.values.values(), *(control for control, _ in self.edits)]

    def asking(self, names: Iterable[str]) -> Callable[[Values], Question]:
        """From the controls' values to the question about these variables, and few others."""
        rest = self.question.about([*names, self.roles.predicted, self.roles.across])

        def ask(at: Values) -> Question:
            source = rest.source
            for control, edit in self.edits:
                if at[control.key] != control.value and isinstance(source, Gaussian):
                    source = edit(source, at[control.key])
            moved = {name: at[control.key] for name, control in self.values.items()}
            return Question(source, {**rest.observed, **moved})

        return ask

    def drawing(self) -> Callable[[Values], Picture]:
        ask, sliced = self.asking([]), self.values.get(self.roles.across)
        means = [_MEAN + "b", _MEAN + "a"] if self.edits else []
        draw = condition.drawer(self.frame, condition.Grips(sliced.key if sliced else None, *means))
        return lambda at: draw(ask(at))


def sliders(roles: Roles) -> Scene:
    """The observed values, and the model's own numbers unless it is a fit."""
    source = state.current().source
    question = Question(source, _observed(roles))
    values = _value_sliders(roles, question)
    if isinstance(source, Fit):
        _offer_copy(roles)
    edits = [] if isinstance(source, Fit) else _model_sliders(roles, source)
    level = inputs.segments(
        "Interval", "condition.level", _LEVELS, 0.95, format_func="{:.0%}".format
    )
    st.caption(_hint(roles, movable=bool(edits)))
    return Scene(roles, question, ranges.frame(roles, question, level), values, edits)


def _hint(roles: Roles, movable: bool) -> str:
    if not roles.observed:
        return "Choose a variable under **Observe**, to slice the joint at its value."
    mean = " The other dot moves the mean." * movable
    return f"Type the observed value, or drag the slice by its orange dot.{mean}"


def _offer_copy(roles: Roles) -> None:
    """A fit has no sliders or handles of its own, so that no slip of the hand loses its n."""
    st.button(
        "Edit a copy of the fit",
        "condition-copy",
        "Gives you sliders for the correlation and the variances. The copy forgets the fit's n "
        "and verdict.",
        on_click=partial(_change_model, roles, lambda model, _: model, 0),
        icon=":material/lock_open:",
        type="tertiary",
    )


def _observed(roles: Roles) -> dict[str, float]:
    """The opening example is off its mean, so that the conditional is seen to move."""
    model, lead = state.current().model, default_pair()[1]
    return {
        name: state.number(value_key(name), ranges.round_value(model, name, name == lead))
        for name in roles.observed
    }


def _value_sliders(roles: Roles, question: Question) -> dict[str, live.Control]:
    many = len(roles.observed) > _MOST_SLIDERS
    found = {
        name: inputs.slider(
            f"Value {'$x_b$ ' * (len(name) <= 12)}of {plain(short(name, 18))}",
            value_key(name),
            question.observed[name],
            ranges.stops(question.model, name, question.observed[name]),
            role=theme.OBSERVED,
        )
        for name in ([roles.across] if many else roles.observed)
    }
    if many:
        _value_table(question.observed)
    for name, value in question.observed.items():
        if column := logged_column(name):
            inputs.antilog(f"Value of {plain(column)} itself", value_key(name), value)
    return found


def _value_table(observed: Values) -> None:
    names = list(observed)

    def store(edits: inputs.Edits) -> None:
        for (row, _), cell in edits.items():
            state.put(value_key(names[row]), inputs.require_number(cell))

    frame = pd.DataFrame({"Observed value": observed}, dtype=float)
    inputs.table("condition.values", frame, store, height=140)


def _model_sliders(roles: Roles, model: Gaussian) -> list[tuple[live.Control, Edit]]:
    a, b = roles.predicted, roles.across
    i, j = model.names.positions([a, b])
    found: list[tuple[live.Control, Edit]] = []

    def correlate(model: Gaussian, rho: float) -> Gaussian:
        return model.with_correlation(a, b, rho)

    setter = partial(_change_model, roles, correlate)
    rho = correlation.slider("condition.rho", model, a, b, setter, count=150)
    found.append((rho, correlate))
    for name, k, letter, role in (a, i, "a", theme.MARGINAL), (b, j, "b", theme.OBSERVED):
        spread = partial(_with, Gaussian.with_variance, name)
        move = partial(_with, Gaussian.with_mean, name)
        variance = inputs.slider(
            rf"Variance $\Sigma_{{{letter}{letter}}}$ of {plain(short(name, 10))}",
            f"condition.variance_{letter}",
            float(model.cov[k, k]),
            ranges.variances(model, name),
            role=role,
            setter=partial(_change_model, roles, spread),
            limits=(0, state.LARGEST),
        )
        mean = live.control(
            _MEAN + letter,
            float(model.mean[k]),
            ranges.stops(model, name),
            partial(_change_model, roles, move),
        )
        found += [(variance, spread), (mean, move)]
    return found


def _with(
    method: Callable[[Gaussian, str, float], Gaussian], name: str, model: Gaussian, value: float
) -> Gaussian:
    return method(model, name, value)


def _change_model(roles: Roles, edit: Edit, value: float) -> None:
    """The page's defaults follow the model, so they are stored here, to stay as they were."""
    shown = roles.controls | {value_key(name): x for name, x in _observed(roles).items()}
    state.edit(edit(state.current().model, value))
    for key, setting in shown.items():
        state.put(key, setting)
