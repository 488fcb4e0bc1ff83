"""The sliders, and the figure that follows them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import streamlit as st

from gaussian.figures import Picture, inversion
from gaussian.figures.inversion import Grips
from gaussian.ui import inputs, live, state
from gaussian.ui.inversion import dials, stored
from gaussian.ui.inversion.dials import Dial
from gaussian.ui.inversion.experiment import MOST, Experiment

VIEW = ACROSS, UP, ZOOM, CHOSEN = [f"inversion.{key}" for key in ("across", "up", "zoom", "chosen")]
_DENSITY = ""  # no variable has this name


class Board:
    """The dials for the variables ``drawn`` and the reading ``chosen``."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, names = experiment, experiment.names
        self.drawn, self.chosen = _drawn(experiment), state.choice(CHOSEN, names, names[0])
        row = names.index(self.chosen)
        pair = names[max(row - 1, 0) :][:2]
        wanted = inversion.frame(experiment.scene, self.drawn, pair, state.flag(ZOOM))
        held = live.steady("inversion.frame", wanted)
        # A release and a click on something else can arrive in one rerun.
        self.frame = frame = held if held.subject == wanted.subject else wanted

        spans = dict.fromkeys(names, frame.line[1]) if frame.line else frame.y
        self.readings = {name: dials.reading(experiment, name, spans[name]) for name in spans}
        self.means = {name: dials.mean(experiment, name, frame.x[name]) for name in self.drawn}
        self.count = [dials.count(experiment)] * (len(names) > 1 or not experiment.count)
        self.main = [self.readings[self.chosen], dials.noise(experiment, row)]
        self.prior = [*self.means.values(), *(dials.std(experiment, name) for name in self.drawn)]
        if frame.line:  # any other change to A or b would leave no line to draw
            self.sensor = [dials.weight(experiment, row, "slope", frame.line[0])]
        else:
            self.sensor = [dials.weight(experiment, row, name) for name in self.drawn]
            self.sensor.append(dials.offset(experiment, row))

    def sliders(self) -> None:
        if len(self.experiment.variables) > 2:
            self._choose_drawn()
        for dial in self.count:
            dial.slider()
        if len(names := list(self.experiment.names)) > 1:
            look = {"label_visibility": "collapsed", "format_func": "Edit reading {}".format}
            inputs.select("Reading to edit", CHOSEN, names, names[0], **look)
        _sliders(self.main)
        groups: dict[str, Callable[[], None]] = {
            "Prior": partial(_sliders, self.prior),
            "Sensor A, b": partial(_sliders, self.sensor),
            "View": self._view,
        }
        inputs.tabs("inversion.dials", groups)

    def figure(self) -> None:
        listed = [*self.readings.values(), *self.main, *self.count, *self.prior, *self.sensor]
        by_key = {dial.key: dial for dial in listed}
        picture_of = inversion.drawer(self.frame, Grips(_keys(self.means), _keys(self.readings)))
        rest = self.experiment.about(self.drawn)

        def draw(at: Mapping[str, float]) -> Picture:
            moved = rest
            for key, dial in by_key.items():
                if at[key] != dial.value:
                    moved = dial.edit(moved, at[key])
            return picture_of(moved.scene)

        live.figure(draw, [dial.control() for dial in by_key.values()], key="inversion")

    def _view(self) -> None:
        if len(self.experiment.variables) == 2:
            self._choose_drawn()
        inputs.toggle("Zoom to the posterior", ZOOM)

    def _choose_drawn(self) -> None:
        variables, (across, up, *_) = self.experiment.variables, [*self.drawn, _DENSITY]
        others = [_DENSITY, *(name for name in variables if name != across)]
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            inputs.select("Drawn across", ACROSS, variables, across)
            inputs.select("Drawn up", UP, others, up, format_func=lambda name: name or "density")


def choose_prior() -> None:
    """Beyond 30 variables, the prior is a marginal."""
    if len(names := state.current().model.names) > MOST:
        label = f"The prior is the marginal of up to {MOST} of the model's {len(names)} variables"
        box = "Variables in x", stored.VARIABLES, names, names[:MOST]
        hint = f"The first {MOST}"
        choose = partial(inputs.multiselect, *box, max_selections=MOST, placeholder=hint)
        inputs.expander(label, "inversion.choosing", choose)


def _drawn(experiment: Experiment) -> list[str]:
    """The variables chosen, or else the first two that are not constant."""
    prior = experiment.scene.prior
    varying = prior.names.at(sorted(np.argsort(prior.std == 0, kind="stable")[:2].tolist()))
    across = state.choice(ACROSS, prior.names, varying[0])
    usual = next((name for name in varying if name != across), _DENSITY)
    up = state.choice(UP, [_DENSITY, *(name for name in prior.names if name != across)], usual)
    return [across, up] if up else [across]


def _keys(dials: Mapping[str, Dial]) -> dict[str, str]:
    return {name: dial.key for name, dial in dials.items()}


def _sliders(dials: Sequence[Dial]) -> None:
    with st.container(gap="xsmall"):
        for dial in dials:
            dial.slider()
