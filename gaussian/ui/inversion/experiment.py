"""A prior, a sensor and its readings, in the form in which the page edits them."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gaussian import Gaussian, LinearGaussian
from gaussian.core.arrays import Array
from gaussian.core.lazy import lazy
from gaussian.core.names import Names
from gaussian.figures.inversion import Scene

MOST = 30  # variables in x, and readings in y


@dataclass(frozen=True, eq=False)
class Experiment:
    """The prior is ``model``'s marginal over ``variables``, which name the columns of ``matrix``.

    The noise is held as standard deviations and correlations, whichever way it was entered.
    NaN in ``y`` is a reading not yet observed. Only the first ``count`` readings are used.
    """

    model: Gaussian
    variables: tuple[str, ...]
    matrix: Array
    offset: Array
    std: Array
    corr: Array
    y: Array
    count: int

    @classmethod
    def of(cls, model: Gaussian, matrix: ArrayLike, std: ArrayLike, y: ArrayLike) -> Self:
        """With no offset, independent noise, and every reading used."""
        y = np.array(y, float, ndmin=1)
        size, matrix = len(y), np.array(matrix, float, ndmin=2)
        spread = np.full(size, std, float)
        return cls(model, model.names, matrix, np.zeros(size), spread, np.eye(size), y, size)

    @lazy
    def names(self) -> Names:
        return reading_names(len(self.y))

    @lazy
    def sensor(self) -> LinearGaussian:
        noise = Gaussian.from_correlation(self.offset, self.std, self.corr, self.names)
        return LinearGaussian(self.matrix, noise)

    @lazy
    def scene(self) -> Scene:
        pairs = zip(self.names, self.y.tolist(), strict=True)
        readings = {name: value for name, value in pairs if not math.isnan(value)}
        used = [name for name in self.names[: self.count] if name in readings]
        prior = self.model.marginal(self.variables)
        return Scene(prior, self.sensor, readings, used)

    def but(self, **changes: Any) -> Self:
        """A sensor that stays is the same object, so that a drag can keep what it drew of it."""
        edited = replace(self, **changes)
        if "sensor" in vars(self) and changes.keys() <= {"model", "y", "count"}:
            vars(edited)["sensor"] = self.sensor
        return edited

    def about(self, names: Collection[str]) -> Self:
        """Without the other variables that no reading depends on: they change nothing for these."""
        wanted = np.array([name in names for name in self.variables]) | self.matrix.any(axis=0)
        if wanted.all():
            return self
        kept = tuple(compress(self.variables, wanted))
        model = self.scene.prior.marginal(kept)
        return self.but(model=model, variables=kept, matrix=self.matrix[:, wanted])

    def with_cell(self, field: str, index: Any, value: float) -> Self:
        edited = getattr(self, field).copy()
        edited[index] = value
        return self.but(**{field: edited})

    def with_noise(self, noise: Gaussian) -> Self:
        return self.but(std=noise.std, corr=noise.corr)

    def resized(self, size: int) -> Self:
        """A new reading repeats the last one's sensor, with noise of its own and no value yet."""
        kept = min(size, len(self.y))
        rows, corr, y = np.arange(size).clip(max=kept - 1), np.eye(size), np.full(size, np.nan)
        corr[:kept, :kept], y[:kept] = self.corr[:kept, :kept], self.y[:kept]
        sensor = {field: getattr(self, field)[rows] for field in ("matrix", "offset", "std")}
        return self.but(**sensor, corr=corr, y=y, count=size)

    def with_one_more(self) -> Self:
        """With the next reading used. It is simulated, if it has no value."""
        waiting = (row for row, name in enumerate(self.names) if name not in self.scene.used)
        row = next(waiting, len(self.y))
        longer = self.resized(max(row + 1, len(self.y)))
        if math.isnan(longer.y[row]):
            expected = longer.scene.evidence.condition(longer.scene.readings)
            value = expected.marginal([longer.names[row]]).sample(1).item()
            longer = longer.with_cell("y", row, value)
        return longer.but(count=max(row + 1, self.count))

    def updated(self) -> Self:
        """With the posterior as the model, and without the readings that it has taken in.

        A reading whose noise is tied to theirs goes too: the sensor no longer describes it.
        """
        scene = self.scene
        matrix = np.zeros((len(scene.used), self.model.dim))
        matrix[:, self.model.names.positions(self.variables)] = scene.taken.matrix
        posterior = LinearGaussian(matrix, scene.taken.noise).posterior(self.model, scene.readings)
        spent = self.corr[self.names.positions(scene.used)].any(axis=0)
        return self.but(model=posterior, y=np.where(spent, np.nan, self.y))


def reading_names(size: int) -> Names:
    return Names.of(None if size > 1 else ["y"], size, prefix="y")


def unit(model: Gaussian, name: str) -> float:
    """A variable's standard deviation or, for a constant, a size that can stand in for it."""
    i = model.names.index(name)
    return float(model.std[i] or abs(model.mean[i]) or 1)


def example(
    model: Gaussian, variables: tuple[str, ...], noise: float = 0.5, distance: ArrayLike = 1.5
) -> Experiment:
    """Readings of the first variable that varies, in round numbers.

    ``noise``, and each reading's ``distance`` from the mean, are in its standard deviations.
    """
    prior = model.marginal(variables)
    read = int((prior.std > 0).argmax())
    mean, std = float(prior.mean[read]), unit(prior, variables[read])
    digits = 1 - math.floor(math.log10(std))
    y = [round(mean + step * std, digits) for step in np.ravel(distance).tolist()]
    matrix = np.eye(prior.dim)[[read] * len(y)]
    return Experiment.of(model, matrix, float(f"{noise * std:.2g}"), y).but(variables=variables)
