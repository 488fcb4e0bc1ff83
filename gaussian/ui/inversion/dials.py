"""The numbers of an experiment that can be dragged, each with a range that suits its scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gaussian import Gaussian
from gaussian.core.words import short
from gaussian.figures.layouts import Span
from gaussian.figures.theme import LIKELIHOOD, OBSERVED, POSTERIOR, PRIOR, Role
from gaussian.ui import inputs, live, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import Experiment, unit
from gaussian.ui.text import plain

Edit = Callable[[Experiment, float], Experiment]

_ANY, _POSITIVE = (-state.LARGEST, state.LARGEST), (0, state.LARGEST)
_LONGEST_NAME = 13


@dataclass(frozen=True)
class Dial:
    """One number of the experiment, which a slider or a handle sets."""

    key: str
    label: str
    role: Role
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


def reading(experiment: Experiment, name: str, span: Span) -> Dial:
    scene, row = experiment.scene, experiment.names.index(name)
    label = f"Observed {_symbol('y', experiment, row)}"
    if name not in scene.used:
        label += " (not used)" if name in scene.readings else " (none yet)"
    key, value = f"inversion.reading{row + 1}", scene.marked(name)
    return Dial(key, label, OBSERVED, value, live.evenly(*span), _cell("y", row))


def noise(experiment: Experiment, row: int) -> Dial:
    """Many readings with the same noise are taken for one instrument, and share a dial."""
    key, size = f"inversion.noise{row + 1}", _expected(experiment, row)
    stops = live.steady(key, (0.0, *live.by_ratio(size / 50, 4 * size)))
    label, edit = f"Noise std {_symbol('σ', experiment, row)}", _cell("std", row)
    if len(experiment.std) > 2 and len(set(experiment.std)) == 1:
        label, edit = "Noise std $σ$ of each", _cell("std", slice(None))
    return Dial(key, label, LIKELIHOOD, float(experiment.std[row]), stops, edit, _POSITIVE)


def offset(experiment: Experiment, row: int) -> Dial:
    key, value = f"inversion.offset{row + 1}", float(experiment.offset[row])
    reach = 3 * _expected(experiment, row)
    stops = live.steady(key, live.evenly(value - reach, value + reach))
    label = f"Offset {_symbol('b', experiment, row)}"
    return Dial(key, label, LIKELIHOOD, value, stops, _cell("offset", row))


def weight(experiment: Experiment, row: int, name: str, line: Span | None = None) -> Dial:
    """An entry of A. For a ``line``, that of the slope is where the point stands."""
    key, cell = f"inversion.weight{row + 1}/{name}", (row, experiment.variables.index(name))
    value = float(experiment.matrix[cell])
    reach = 2 * max(_expected(experiment, row) / unit(_alone(experiment, name)), abs(value))
    stops = live.steady(key, live.evenly(*line or (-reach, reach)))
    label = f"Position {_symbol('t', experiment, row)}" if line else f"$A$ entry for {_label(name)}"
    return Dial(key, label, LIKELIHOOD, value, stops, _cell("matrix", cell))


def count(experiment: Experiment) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(count=round(value))

    size = len(experiment.y)
    label, stops = "Readings used", range(size + 1)
    return Dial("inversion.used", label, POSTERIOR, experiment.count, stops, edit, (0, size))


def mean(experiment: Experiment, name: str, span: Span) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(model=before.model.with_mean(name, value))

    own = _alone(experiment, name)
    key, value = f"inversion.mean/{name}", float(own.mean[0])
    if not span[0] <= value <= span[1]:  # zoomed in elsewhere
        span = min(span[0], value - unit(own)), max(span[1], value + unit(own))
    stops = live.steady(key, live.evenly(*span))
    return Dial(key, f"Mean of {_label(name)}", PRIOR, value, stops, edit)


def std(experiment: Experiment, name: str) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(model=before.model.with_variance(name, value**2))

    key, own = f"inversion.spread/{name}", _alone(experiment, name)
    stops = live.steady(key, live.by_ratio(unit(own) / 10, 4 * unit(own)))
    return Dial(key, f"Std of {_label(name)}", PRIOR, float(own.std[0]), stops, edit, _POSITIVE)


def _alone(experiment: Experiment, variable: str) -> Gaussian:
    return experiment.scene.prior.marginal([variable])


def _expected(experiment: Experiment, row: int) -> float:
    """How far a reading is expected to vary."""
    return unit(experiment.scene.evidence.marginal([experiment.names[row]]))


def _cell(field: str, index: object) -> Edit:
    return lambda experiment, value: experiment.with_cell(field, index, value)


def _symbol(letter: str, experiment: Experiment, row: int) -> str:
    return f"${letter}_{{{row + 1}}}$" if len(experiment.y) > 1 else f"${letter}$"


def _label(name: str) -> str:
    return f"*{plain(short(name, _LONGEST_NAME))}*"
