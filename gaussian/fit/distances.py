"""How far rows lie from a fit, each on the columns that it has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.names import Names
from gaussian.fit.mcd import Indices, Mask, new_row_cut
from gaussian.fit.result import Fit

Cut = Callable[[int], float]  # the squared distance allowed to a row with this many values


@dataclass(frozen=True)
class Distances:
    rows: Array  # in the fit's columns
    filled: Array  # with conditional means in the gaps, which add nothing to a distance
    squares: Array  # NaN for an empty row
    observed: Indices  # how many values each row has

    @classmethod
    def of(cls, fit: Fit, values: Array, names: Names) -> Self:
        """``fit`` has full rank, and some or all of the columns."""
        model = fit.model
        rows = values if model.names == names else values[:, names.positions(model.names)]
        filled, observed = rows, np.full(len(rows), model.dim)
        if (gaps := np.isnan(rows)).any():
            filled, observed = fit.impute(rows)[0], observed - np.count_nonzero(gaps, axis=1)
        squares = np.square(model.mahalanobis(filled)) if len(rows) else np.empty(0)
        squares[observed == 0] = np.nan
        return cls(rows, filled, squares, observed)

    def beyond(self, cut: Cut) -> Mask:
        cuts = np.array([np.inf, *map(cut, range(1, self.rows.shape[1] + 1))])
        return self.squares > cuts[self.observed]


def cut_for_new_rows(fit: Fit, level: float) -> Cut:
    """What ``level`` of new rows exceed. A fit with gaps is worth fewer rows than it has."""
    n = fit.n if fit.cov_n is None else round(fit.cov_n.mean())
    return partial(new_row_cut, level, max(n, fit.model.dim + 1))
