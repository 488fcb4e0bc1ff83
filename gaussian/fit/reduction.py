"""A table without the columns that are constant or follow from the others."""

from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Array, Ints
from gaussian.core.errors import GaussianError
from gaussian.core.lazy import lazy
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.relations import Dependency
from gaussian.core.words import listing
from gaussian.fit.missing import ROUGH, Effort
from gaussian.fit.moments import Moments
from gaussian.fit.result import Fit


@dataclass(frozen=True)
class Reduction:
    """Made from a model of all the columns, which says what its exact relations are."""

    model: Gaussian

    @lazy
    def relations(self) -> list[Dependency]:
        return self.model.dependencies()

    @lazy
    def free(self) -> Names:
        names = self.model.names
        if not (free := names.others(names.positions(each.name for each in self.relations))):
            raise GaussianError("Every column is constant, so there is no spread to judge by.")
        return names.at(free)

    @property
    def notes(self) -> list[str]:
        if not (dependent := [relation.name for relation in self.relations]):
            return []
        return [f"Left out as constant, or as following from other columns: {listing(dependent)}."]

    def rows(self, values: Array) -> Array:
        """The free columns. A gap that a relation fixes gets its value, so no value is lost."""
        if not self.relations:
            return values
        names, values = self.model.names, values.copy()
        for relation in self.relations:
            columns = np.array(names.positions([relation.name, *relation.terms]))
            weights = np.array([-1, *relation.terms.values()])
            gaps = np.isnan(values[:, columns])
            rows = np.flatnonzero(gaps.sum(axis=1) == 1)
            gap = gaps[rows].argmax(axis=1)
            known = np.nan_to_num(values[np.ix_(rows, columns)]) @ weights + relation.offset
            values[rows, columns[gap]] = -known / weights[gap]
        return values[:, names.positions(self.free)]

    def broken(self, values: Array) -> list[tuple[Dependency, Ints]]:
        """Each relation that fails in some rows that have all its values, with those rows."""
        found = []
        for relation in self.relations:
            names = [relation.name, *relation.terms]
            rows = values[:, self.model.names.positions(names)]
            if (seen := np.flatnonzero(~np.isnan(rows).any(axis=1))).size:
                impossible = np.isinf(self.model.marginal(names).mahalanobis(rows[seen]))
                found.append((relation, seen[impossible]))
        return [(relation, rows) for relation, rows in found if rows.size]


def reduced_fit(values: Array, names: Names, effort: Effort = ROUGH) -> tuple[Reduction, Fit]:
    """How to reduce these rows, and the fit of their free columns."""
    fit = Moments.of(values, names).fit(effort=effort)
    reduction = Reduction(fit.model)
    return reduction, fit.marginal(reduction.free)
