"""The exact linear relations that a singular model holds."""

from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.errors import GaussianError
from gaussian.core.factor import divisor, row_norms
from gaussian.core.names import Names
from gaussian.core.words import number

_NEGLIGIBLE = 1e-7  # a term this much smaller than a relation's largest is rounding error


@dataclass(frozen=True)
class Dependency:
    """``name`` always equals ``offset`` plus the sum of each term times its coefficient."""

    name: str
    terms: dict[str, float]
    offset: float

    def __str__(self) -> str:
        if not self.terms:
            return f"{self.name} is constant"
        parts = [(c, f"{number(abs(c), digits=6)} × {name}") for name, c in self.terms.items()]
        parts += [(self.offset, number(abs(self.offset), digits=6))] * bool(self.offset)
        signed = " ".join(f"{'+−'[c < 0]} {text.removeprefix('1 × ')}" for c, text in parts)
        return f"{self.name} = {signed[2:] if parts[0][0] > 0 else '−' + signed[2:]}"


class Relations:
    """Each row of ``weights`` is zero on every possible deviation from the mean."""

    def __init__(self, mean: Array, factor: Array, resolution: Array, names: Names) -> None:
        self.mean, self.names = mean, names
        unit, std = divisor(resolution), row_norms(factor)
        null = np.linalg.svd(factor / unit[:, None])[0][:, factor.shape[1] :]
        self.dependent = _last_independent_rows(null)
        weights = np.linalg.solve(null[self.dependent].T, null.T)
        weights[:, self.dependent] = np.eye(len(weights))
        self.weights = weights / unit * unit[self.dependent, None]
        self.weights[std[self.dependent] == 0] *= std == 0
        self._std, self._blur = std, np.abs(self.weights) @ resolution
        self._slack = np.abs(self.weights) @ (1e-7 * std + 1e-14 * np.abs(mean)) + 10 * self._blur

    def broken(self, deviations: Array) -> Array:
        """For each row of deviations and each relation: by how much it fails, or zero."""
        misfit = deviations @ self.weights.T
        slack = self._slack + 1e-9 * np.abs(deviations) @ np.abs(self.weights.T)
        return np.where(np.abs(misfit) > slack, misfit, 0)

    def require_possible(self, point: Array) -> None:
        for row, misfit in enumerate(self.broken(point - self.mean)):
            if misfit:
                dependency, value = self._dependency(row), point[self.dependent[row]]
                raise GaussianError(
                    f"These values are impossible: in this model {dependency}, so "
                    f"{dependency.name!r} must be {number(value - misfit, misfit, 6)}, "
                    f"not {value:.12g}. Change it, or leave it unobserved."
                )

    def described(self) -> list[Dependency]:
        return [self._dependency(row) for row in range(len(self.weights))]

    def _dependency(self, row: int) -> Dependency:
        own, sizes = self.dependent[row], np.abs(self.weights[row]) * self._std
        used = [i for i in np.flatnonzero(sizes > _NEGLIGIBLE * sizes.max()).tolist() if i != own]
        coefficients = -self.weights[row, used]
        offset = float(self.mean[own] - coefficients @ self.mean[used])
        # Each coefficient is known to the relation's blur over its variable's spread.
        doubt = 1e-10 * np.abs(coefficients) + self._blur[row] / self._std[used]
        rounding = self._slack[row] + doubt @ np.abs(self.mean[used])
        terms = dict(zip(self.names.at(used), coefficients.tolist(), strict=True))
        return Dependency(self.names[own], terms, offset if abs(offset) > rounding else 0.0)


def _last_independent_rows(null: Array) -> list[int]:
    """The variables to express by the others: late ones, since a total follows its parts."""
    chosen, rest = [], null.copy()
    for _ in range(null.shape[1]):
        norms = row_norms(rest)
        chosen.append(last := int(np.flatnonzero(norms > 1e-5 * norms.max())[-1]))
        direction = rest[last] / norms[last]
        rest -= np.outer(rest @ direction, direction)
    return sorted(chosen)
