"""The numbers of an experiment that can be dragged, each with a range that suits its scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gaussian.core.words import short
from gaussian.figures.layouts import Span
from gaussian.figures.theme import LIKELIHOOD, OBSERVED, POSTERIOR, PRIOR, Role
from gaussian.ui import inputs, live, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import Experiment, unit
from gaussian.ui.text import plain

Edit = Callable[[Experiment, float], Experiment]

_ANY, _POSITIVE = (-state.LARGEST, state.LARGEST), (0, state.LARGEST)
_LONGEST_NAME = 15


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
    label, edit = f"Noise std. dev. {_symbol('σ', experiment, row)}", _cell("std", row)
    if len(experiment.std) > 2 and len(set(experiment.std)) == 1:
        label, edit = "Noise std. dev. $σ$ of each", _cell("std", slice(None))
    return Dial(key, label, LIKELIHOOD, float(experiment.std[row]), stops, edit, _POSITIVE)


def offset(experiment: Experiment, row: int) -> Dial:
    key, value = f"inversion.offset{row + 1}", float(experiment.offset[row])
    reach = 3 * _expected(experiment, row)
    stops = live.steady(key, live.evenly(value - reach, value + reach))
    label = f"Offset {_symbol('b', experiment, row)}"
    return Dial(key, label, LIKELIHOOD, value, stops, _cell("offset", row))


def weight(experiment: Experiment, row: int, name: str, line: Span | None = None) -> Dial:
    """An entry of A. For a ``line``, that of the slope is where the point stands."""

    def edit(before: Experiment, value: float) -> Experiment:
        return before.with_cell("matrix", (row, before.variables.index(name)), value)

    key = f"inversion.weight{row + 1}/{name}"
    value = float(experiment.matrix[row, experiment.variables.index(name)])
    reach = 2 * max(_expected(experiment, row) / unit(experiment.model, name), abs(value))
    stops = live.steady(key, live.evenly(*line or (-reach, reach)))
    label = (
        f"Position {_symbol('t', experiment, row)}" if line else f"Weight of {_label(name)} in $A$"
    )
    return Dial(key, label, LIKELIHOOD, value, stops, edit)


def count(experiment: Experiment) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(count=round(value))

    size = len(experiment.y)
    label, stops = "Readings used", range(size + 1)
    return Dial("inversion.used", label, POSTERIOR, experiment.count, stops, edit, (0, size))


def mean(experiment: Experiment, name: str, span: Span) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(model=before.model.with_mean(name, value))

    model, key = experiment.model, f"inversion.mean/{name}"
    value, size = float(model.mean[model.names.index(name)]), unit(model, name)
    if not span[0] <= value <= span[1]:  # zoomed in elsewhere
        span = min(span[0], value - size), max(span[1], value + size)
    stops = live.steady(key, live.evenly(*span))
    return Dial(key, f"Mean of {_label(name)}", PRIOR, value, stops, edit)


def std(experiment: Experiment, name: str) -> Dial:
    def edit(before: Experiment, value: float) -> Experiment:
        return before.but(model=before.model.with_variance(name, value**2))

    model, key = experiment.model, f"inversion.spread/{name}"
    value, size = float(model.std[model.names.index(name)]), unit(model, name)
    stops = live.steady(key, live.by_ratio(size / 10, 4 * size))
    return Dial(key, f"Std. dev. of {_label(name)}", PRIOR, value, stops, edit, _POSITIVE)


def _expected(experiment: Experiment, row: int) -> float:
    """How far a reading is expected to vary."""
    return unit(experiment.scene.evidence, experiment.names[row])


def _cell(field: str, index: object) -> Edit:
    return lambda experiment, value: experiment.with_cell(field, index, value)


def _symbol(letter: str, experiment: Experiment, row: int) -> str:
    return f"${letter}_{{{row + 1}}}$" if len(experiment.y) > 1 else f"${letter}$"


def _label(name: str) -> str:
    return f"*{plain(short(name, _LONGEST_NAME))}*"
