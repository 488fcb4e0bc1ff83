"""How far rows lie from a fit, each on the columns that it has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaussian.core.arrays import Array, Ints, Mask
from gaussian.core.relations import Dependency
from gaussian.core.rows import blocks
from gaussian.fit.mcd import new_row_cut
from gaussian.fit.patterns import BATCH_CELLS
from gaussian.fit.reduction import Reduction
from gaussian.fit.result import Fit

Cut = Callable[[int], float]  # the squared distance allowed to a row with this many values
Counts = NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class Distances:
    fit: Fit  # of the free columns
    rows: Array  # in those columns
    squares: Array  # NaN for an empty row
    observed: Counts  # how many values each row has
    broken: list[tuple[Dependency, Ints]]

    @classmethod
    def of(cls, fit: Fit, reduction: Reduction, values: Array) -> Self:
        rows = reduction.rows(values)
        squares, observed = np.empty(len(rows)), np.full(len(rows), fit.model.dim, np.int16)
        for part in blocks(len(rows), rows.shape[1], BATCH_CELLS):
            block = rows[part]
            if (gaps := np.isnan(block)).any():
                observed[part] -= np.count_nonzero(gaps, axis=1)
                block = fit.impute(block)[0]
            squares[part] = fit.model.mahalanobis(block) ** 2
        squares[observed == 0] = np.nan
        return cls(fit, rows, squares, observed, reduction.broken(values))

    def filled(self, which: Ints | slice = slice(None)) -> Array:
        """These rows with conditional means in the gaps, which add nothing to a distance."""
        rows = self.rows[which]
        return self.fit.impute(rows)[0] if np.isnan(rows).any() else rows

    @property
    def n(self) -> int:
        """The rows that have a distance."""
        return int(np.count_nonzero(self.observed))

    def beyond(self, cut: Cut) -> Mask:
        cuts = np.array([np.inf, *map(cut, range(1, self.fit.model.dim + 1))])
        beyond: Mask = self.squares > cuts.min()
        beyond[beyond] = self.squares[beyond] > cuts[self.observed[beyond]]
        return beyond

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
