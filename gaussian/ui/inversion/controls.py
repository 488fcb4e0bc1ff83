"""The sliders, and the figure that follows them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from gaussian.core.words import short
from gaussian.figures import Picture, inversion, theme
from gaussian.figures.inversion import Frame, Grips
from gaussian.ui import inputs, live, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import MOST, Experiment
from gaussian.ui.text import plain

Edit = Callable[[Experiment, float], Experiment]

DRAWN, ZOOM, CHOSEN = "inversion.drawn", "inversion.zoom", "inversion.chosen"
_ANY, _POSITIVE = (-state.LARGEST, state.LARGEST), (0, state.LARGEST)
_MOST_SEGMENTS = 4
_LONGEST_NAME = 14


@dataclass(frozen=True)
class Dial:
    """One number of the experiment, which a slider or a handle sets."""

    key: str
    label: str
    role: theme.Role
    value: float
    stops: Sequence[float]
    edit: Edit
    limits: tuple[float, float] = _ANY

    def store(self, value: float) -> None:
        stored.change(lambda experiment: self.edit(experiment, value))

    def control(self) -> live.Control:
        return live.control(self.key, self.value, self.stops, self.store)

    def slider(self) -> None:
        place = self.label, self.key, self.value, self.stops
        inputs.slider(*place, role=self.role, setter=self.store, limits=self.limits)


class Board:
    """The dials for the variables drawn and the reading chosen."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, scene = experiment, experiment.scene
        names = experiment.names
        self.drawn = _drawn(experiment)
        self.chosen = state.choice(CHOSEN, names, names[0])
        row = names.index(self.chosen)
        pair = names[max(row - 1, 0) :][:2]
        wanted = inversion.frame(scene, self.drawn, pair, state.flag(ZOOM))
        self.frame: Frame = live.steady("inversion.frame", wanted)
        self.readings = {name: self._reading(name) for name in (names if scene.is_line else pair)}
        self.means = {name: self._mean(name) for name in self.drawn}
        self.main = [self.readings[self.chosen], self._noise(row)]
        self.count = [self._count()] * (len(names) > 1 or not experiment.count)
        self.prior = [*self.means.values(), *map(self._std, self.drawn)]
        self.sensor = [self._weight(row, name) for name in self.drawn] + [self._offset(row)]
        if scene.is_line:  # any other change to A or b would leave no line to draw
            self.sensor = [self._weight(row, "slope", "Position $t$")]

    def sliders(self) -> None:
        for dial in self.count:
            dial.slider()
        if len(names := list(self.experiment.names)) > 1:
            choose = inputs.segments if len(names) <= _MOST_SEGMENTS else inputs.select
            choose("Reading to edit", CHOSEN, names, label_visibility="collapsed", width="stretch")
        _sliders(self.main)
        groups = {"Prior": self.prior, "Sensor": self.sensor}
        inputs.tabs("inversion.dials", {k: partial(_sliders, v) for k, v in groups.items()})

    def figure(self) -> None:
        listed = [*self.readings.values(), *self.main, *self.count, *self.prior, *self.sensor]
        dials = {dial.key: dial for dial in listed}
        grips = Grips(_keys(self.means), _keys(self.readings), self.chosen)

        def draw(at: Mapping[str, float]) -> Picture:
            moved = self.experiment
            for key, dial in dials.items():
                if at[key] != dial.value:
                    moved = dial.edit(moved, at[key])
            return inversion.picture(moved.scene, self.frame, grips)

        live.figure(draw, [dial.control() for dial in dials.values()], key="inversion")

    def view_options(self) -> None:
        if len(variables := self.experiment.variables) > 1:
            more = {"max_selections": 2, "label_visibility": "collapsed", "width": 320}
            hint = "Variables to draw"
            inputs.multiselect(hint, DRAWN, variables, self.drawn, placeholder=hint, **more)
        inputs.toggle("Zoom to the posterior", ZOOM)

    def _reading(self, name: str) -> Dial:
        scene, row = self.experiment.scene, self.experiment.names.index(name)
        span = self.frame.line[1] if self.frame.line else self.frame.y[name]
        word = "Observed" if name in scene.readings else "Not observed:"
        label, edit = f"{word} {self._symbol('y', row)}", _cell("y", row)
        value = scene.marked(name)
        return Dial(f"inversion.{name}", label, theme.OBSERVED, value, live.evenly(*span), edit)

    def _noise(self, row: int) -> Dial:
        key, unit = f"inversion.noise{row + 1}", self._unit(row)
        stops = live.steady(key, (0.0, *live.by_ratio(unit / 50, 4 * unit)))
        label, value = f"Noise std {self._symbol('σ', row)}", float(self.experiment.std[row])
        return Dial(key, label, theme.LIKELIHOOD, value, stops, _cell("std", row), _POSITIVE)

    def _offset(self, row: int) -> Dial:
        key, value = f"inversion.offset{row + 1}", float(self.experiment.offset[row])
        reach = 3 * self._unit(row)
        stops = live.steady(key, live.evenly(value - reach, value + reach))
        label = f"Offset {self._symbol('b', row)}"
        return Dial(key, label, theme.LIKELIHOOD, value, stops, _cell("offset", row))

    def _weight(self, row: int, name: str, label: str = "") -> Dial:
        key, cell = (
            f"inversion.weight{row + 1}/{name}",
            (row, self.experiment.variables.index(name)),
        )
        value = float(self.experiment.matrix[cell])
        reach = 2 * max(self._unit(row) / self._scale(name), abs(value))
        span = self.frame.line[0] if self.frame.line else (-reach, reach)
        label = label or f"Weight in $A$ of {_label(name)}"
        stops = live.steady(key, live.evenly(*span))
        return Dial(key, label, theme.LIKELIHOOD, value, stops, _cell("matrix", cell))

    def _count(self) -> Dial:
        def edit(experiment: Experiment, count: float) -> Experiment:
            return experiment.but(count=round(count))

        size, value = len(self.experiment.y), self.experiment.count
        label, stops = "Readings used", range(size + 1)
        return Dial("inversion.used", label, theme.POSTERIOR, value, stops, edit, (0, size))

    def _mean(self, name: str) -> Dial:
        def edit(experiment: Experiment, mean: float) -> Experiment:
            return experiment.but(model=experiment.model.with_mean(name, mean))

        value = float(self.experiment.model.marginal([name]).mean[0])
        low, high = self.frame.x[name]
        if not low <= value <= high:  # zoomed in elsewhere
            low, high = min(low, value - self._scale(name)), max(high, value + self._scale(name))
        key, label = f"inversion.mean/{name}", f"Mean of {_label(name)}"
        return Dial(key, label, theme.PRIOR, value, live.steady(key, live.evenly(low, high)), edit)

    def _std(self, name: str) -> Dial:
        def edit(experiment: Experiment, std: float) -> Experiment:
            return experiment.but(model=experiment.model.with_variance(name, std**2))

        key, unit = f"inversion.spread/{name}", self._scale(name)
        value = float(self.experiment.model.marginal([name]).std[0])
        stops = live.steady(key, live.by_ratio(unit / 10, 4 * unit))
        return Dial(key, f"Std of {_label(name)}", theme.PRIOR, value, stops, edit, _POSITIVE)

    def _scale(self, variable: str) -> float:
        own = self.experiment.model.marginal([variable])
        return float(own.std[0] or abs(own.mean[0]) or 1)

    def _unit(self, row: int) -> float:
        expected = self.experiment.scene.evidence
        return float(expected.std[row] or abs(expected.mean[row]) or 1)

    def _symbol(self, letter: str, row: int) -> str:
        return f"${letter}_{{{row + 1}}}$" if len(self.experiment.y) > 1 else f"${letter}$"


def choose_prior() -> None:
    """Beyond 30 variables, the prior is a marginal."""
    if len(names := state.current().model.names) > MOST:
        label = f"The prior is the marginal of up to {MOST} of the model's {len(names)} variables"
        choose = partial(
            inputs.multiselect, "Variables in x", stored.VARIABLES, names, names[:MOST],
            max_selections=MOST, placeholder=f"The first {MOST}",
        )  # fmt: skip
        inputs.expander(label, "inversion.choosing", choose)


def _drawn(experiment: Experiment) -> list[str]:
    prior = experiment.scene.prior
    varying = prior.names.at(np.argsort(prior.std == 0, kind="stable")[:2].tolist())
    return state.names(DRAWN, prior.names, varying)[:2] or list(varying)


def _cell(field: str, index: object) -> Edit:
    return lambda experiment, value: experiment.with_cell(field, index, value)


def _keys(dials: Mapping[str, Dial]) -> dict[str, str]:
    return {name: dial.key for name, dial in dials.items()}


def _label(name: str) -> str:
    return f"*{plain(short(name, _LONGEST_NAME))}*"


def _sliders(dials: Sequence[Dial]) -> None:
    with st.container(gap="xsmall"):
        for dial in dials:
            dial.slider()
