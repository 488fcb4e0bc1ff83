"""How far rows lie from a fit, each on the columns that it has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from gaussian.core.arrays import Array, Ints, Mask
from gaussian.core.relations import Dependency
from gaussian.fit.mcd import new_row_cut
from gaussian.fit.reduction import Reduction
from gaussian.fit.result import Fit

Cut = Callable[[int], float]  # the squared distance allowed to a row with this many values


@dataclass(frozen=True, eq=False)
class Distances:
    fit: Fit  # of the free columns
    rows: Array  # in those columns
    filled: Array  # with conditional means in the gaps, which add nothing to a distance
    squares: Array  # NaN for an empty row
    observed: Ints  # how many values each row has
    broken: list[tuple[Dependency, Ints]]

    @classmethod
    def of(cls, fit: Fit, reduction: Reduction, values: Array) -> Self:
        filled = rows = reduction.rows(values)
        observed = np.full(len(rows), fit.model.dim)
        if (gaps := np.isnan(rows)).any():
            filled, observed = fit.impute(rows)[0], observed - np.count_nonzero(gaps, axis=1)
        squares = np.square(fit.model.mahalanobis(filled)) if len(rows) else np.empty(0)
        squares[observed == 0] = np.nan
        return cls(fit, rows, filled, squares, observed, reduction.broken(values))

    @property
    def n(self) -> int:
        """The rows that have a distance."""
        return int(np.count_nonzero(self.observed))

    def beyond(self, cut: Cut) -> Mask:
        cuts = np.array([np.inf, *map(cut, range(1, self.fit.model.dim + 1))])
        return self.squares > cuts[self.observed]

    def breaking(self) -> Mask:
        """The rows in which an exact relation fails."""
        breaking = np.zeros(len(self.rows), dtype=bool)
        for _, rows in self.broken:
            breaking[rows] = True
        return breaking


def cut_for_new_rows(fit: Fit, level: float) -> Cut:
    """What ``level`` of new rows exceed. A fit with gaps is worth fewer rows than it has."""
    n = fit.n if fit.cov_n is None else round(fit.cov_n.mean())
    return partial(new_row_cut, level, max(n, fit.model.dim + 1))
