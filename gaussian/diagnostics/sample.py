"""A table as the tests need it: complete, of full rank, and no longer than they can afford."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.names import Names
from gaussian.core.words import listing
from gaussian.fit.mcd import Indices
from gaussian.fit.screening import fit_of_free_columns, sample_of, with_gaps_drawn

_NEARLY_COMPLETE = 0.95


@dataclass(frozen=True, eq=False)
class Sample:
    values: Array
    names: Names
    index: Indices  # where these rows stand in the table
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
        fit = fit_of_free_columns(rows, names)
        if (free := fit.model.names) != names:
            rows = rows[:, names.positions(free)]
        return cls(with_gaps_drawn(fit, rows), free, index, (*notes, *left_out_note(names, free)))

    @cached_property
    def white(self) -> Array:
        """The rows with mean zero and the identity as their covariance."""
        return fit_of_free_columns(self.values, self.names).model.whiten(self.values)


def left_out_note(names: Names, free: Names) -> list[str]:
    if not (others := [name for name in names if name not in free]):
        return []
    return [f"Left out as constant, or as following from the other columns: {listing(others)}."]
