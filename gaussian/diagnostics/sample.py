"""A table as the tests need it: complete, of full rank, and no longer than they can afford."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gaussian.core.arrays import Array, Ints
from gaussian.core.lazy import lazy
from gaussian.core.names import Names
from gaussian.fit.moments import Moments
from gaussian.fit.reduction import reduced_fit
from gaussian.fit.screening import sample_of, with_gaps_drawn

_NEARLY_COMPLETE = 0.95


@dataclass(frozen=True, eq=False)
class Sample:
    values: Array
    names: Names
    index: Ints  # where these rows stand in the table
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: Array, names: Names, limit: int) -> Self:
        index = sample_of(values, limit)
        sampled = len(index) == limit < len(values)
        notes = [f"The tests use a sample of {limit:,} rows."] if sampled else []
        rows = values if len(index) == len(values) else values[index]
        if (gaps := np.isnan(rows)).any():
            complete = ~gaps.any(axis=1)
            if complete.mean() >= _NEARLY_COMPLETE:
                index, rows = index[complete], rows[complete]
                notes.append(f"The tests use the {len(rows):,} rows that have no gap.")
            else:
                notes.append("For the tests, each gap holds a random draw from the fit.")
        reduction, fit = reduced_fit(rows, names)
        rows = with_gaps_drawn(fit, reduction.rows(rows))
        return cls(rows, reduction.free, index, (*notes, *reduction.notes))

    @lazy
    def white(self) -> Array:
        """The rows with mean zero and the identity as their covariance."""
        return Moments.of(self.values, self.names).fit().model.whiten(self.values)
