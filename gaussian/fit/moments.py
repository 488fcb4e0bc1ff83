"""Sufficient statistics that merge, and the maximum-likelihood fit that they give."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gaussian.core.arrays import Array, Mask, frozen
from gaussian.core.errors import GaussianError
from gaussian.core.factor import EPS
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_rows
from gaussian.core.words import listing
from gaussian.fit import patterns
from gaussian.fit.columns import require_overlap
from gaussian.fit.missing import FULL, Effort, Progress, maximise
from gaussian.fit.result import Fit

MAX_COLUMNS = 200
_LARGEST = 1e150  # its square, summed over many rows, is still a float
_SMALLEST = 1e-140  # of a spread; the square of its 13th digit is still a float
_FEW_ROWS = 2000  # up to here QR is as quick as cross-products are


@dataclass(frozen=True, eq=False, repr=False)
class Moments:
    """All that a fit needs from some rows. Those of separate chunks add up with ``+`` or ``sum``.

    Their size depends on the patterns of gaps that occur, and not on the number of rows.

    >>> (Moments.of([[1, 2], [3, 5]]) + Moments.of([[5, 11]])).fit().model.mean
    array([3., 6.])
    """

    names: Names
    origin: Array  # a value from each column, or NaN while it has none
    rows: Array  # weighted rows about that origin: see `patterns`
    empty: int  # rows without any value
    exact: Mask  # the columns known to hold no rounding error

    @classmethod
    def of(cls, rows: Any, names: Iterable[str] | None = None) -> Self:
        """From an array or a DataFrame, in which NaN is a gap."""
        values, names = as_rows(rows, names)
        if len(names) > MAX_COLUMNS:
            raise GaussianError(f"A fit takes at most {MAX_COLUMNS} columns, not {len(names):,}.")
        origin = _typical(values)
        condensed = patterns.quick_triangle(values, origin) if len(values) > _FEW_ROWS else None
        if condensed is None:
            chunks = np.array_split(values, values.size // (2 * patterns.BATCH_CELLS) + 1)
            parts = [_condensed(chunk, origin, names) for chunk in chunks]
            condensed = patterns.condense(np.concatenate(parts)) if parts[1:] else parts[0]
        empty = len(values) - patterns.count(condensed)
        return cls(names, frozen(origin), frozen(condensed), empty, _exact(values, origin))

    def __repr__(self) -> str:
        return f"<Moments of {self.n:,} rows of {listing(self.names)}>"

    def __add__(self, other: "Moments") -> "Moments":
        if not isinstance(other, Moments):
            return NotImplemented
        if set(other.names) != set(self.names):
            raise GaussianError(
                f"Only moments of the same columns add up, but one part has {listing(self.names)} "
                f"and the other {listing(other.names)}."
            )
        order = np.array(other.names.positions(self.names))
        origin = np.where(np.isnan(self.origin), other.origin[order], self.origin)
        moved = other.rows[:, np.append(0, order + 1)]
        moved[:, 1:] += moved[:, :1] * (other.origin[order] - origin)
        rows = patterns.condense(np.concatenate([self.rows, moved]))
        empty, exact = self.empty + other.empty, self.exact & other.exact[order]
        return Moments(self.names, frozen(origin), frozen(rows), empty, exact)

    def __radd__(self, start: int) -> "Moments":
        return self if start == 0 else NotImplemented

    @property
    def n(self) -> int:
        """The number of rows that have at least one value."""
        return patterns.count(self.rows)

    @property
    def resolution(self) -> Array:
        """The spread that rounding alone gives to each column."""
        return np.where(self.exact, 0, 4 * EPS * np.abs(self.origin))

    def fit(self, progress: Progress | None = None, effort: Effort = FULL) -> Fit:
        """The maximum-likelihood fit. ``progress`` is called with the share of EM that is done."""
        if (n := self.n) < 2:
            raise GaussianError(f"A fit needs at least 2 rows with values, and there are {n}.")
        spread = np.fmax.reduce(np.abs(self.rows[:, 1:]))
        if (tiny := np.flatnonzero((spread > 0) & (spread < _SMALLEST))).size:
            raise GaussianError(
                f"The values of {listing(self.names.at(tiny))} differ by less than "
                f"{_SMALLEST:g}, which is too little to fit. Give them in smaller units."
            )
        if np.isnan(self.rows).any():
            return self._fit_with_gaps(progress, effort)
        model = self._model(patterns.triangle(self.rows) / math.sqrt(n))
        peak = -n * model.entropy() if model.rank == model.dim else None
        return Fit(model, n, peak, notes=self._notes(model))

    def _fit_with_gaps(self, progress: Progress | None, effort: Effort) -> Fit:
        together = patterns.seen_together(self.rows)
        require_overlap(together, self.n, self.names)
        found = maximise(self.rows, self.resolution, self.names, together, progress, effort)
        model = self._model(found.triangle)
        observed = together.diagonal()
        notes = [
            f"{self.n * model.dim - observed.sum():,} of {self.n * model.dim:,} cells are gaps. "
            "The fit uses every value by EM, which assumes that the gaps are missing at random."
        ]
        if found.steadied:
            notes.append(
                "So few rows are complete that the likelihood has no peak. The fit therefore adds "
                "a weak prior against exact relations, which slightly weakens the correlations. "
                "For plain maximum likelihood, leave out the columns with the most gaps."
            )
        if not found.converged:
            notes.append(
                "EM reached its limit of work before it converged, so this fit is approximate. "
                "Leave out the columns with the most gaps."
            )
        return Fit(
            model,
            self.n,
            found.log_likelihood if model.rank == model.dim else None,
            found.converged,
            (*notes, *self._notes(model)),
            complete=patterns.count(self.rows[~np.isnan(self.rows).any(axis=1)]),
            observed=observed,
            mean_n=found.mean_n,
            cov_n=found.cov_n,
        )

    def _model(self, triangle: Array) -> Gaussian:
        mean = self.origin + triangle[0, 1:] / triangle[0, 0]
        return Gaussian.from_factor(mean, triangle[1:, 1:].T, self.names, self.resolution)

    def _notes(self, model: Gaussian) -> tuple[str, ...]:
        causes = model.dependencies()
        notes = []
        if causes and model.rank == self.n - 1:  # then any rows would obey some relations
            causes = [cause for cause in causes if not cause.terms]
            if model.dim - len(causes) > model.rank:
                notes.append(
                    f"The fit is singular: {self.n} rows cannot fix {model.dim} variables."
                )
        notes += [f"The fit is singular: {cause}." for cause in causes]
        if self.empty:
            rows = "1 row has" if self.empty == 1 else f"{self.empty:,} rows have"
            notes.append(f"{rows} no value in these columns, so n is {self.n:,}.")
        return tuple(notes)


def mle(rows: Any, progress: Progress | None = None) -> Fit:
    """The maximum-likelihood Gaussian for an array or a DataFrame, in which NaN is a gap.

    >>> f = mle({"a": [1, 2, 3, 4], "b": [2, 1, 4, 5]})
    >>> f.n, f.model.cov.round(9).tolist()
    (4, [[1.25, 1.5], [1.5, 2.5]])
    """
    return Moments.of(rows).fit(progress)


def _typical(values: Array) -> Array:
    """A middling value from each column. Subtracting it is exact where an offset is large."""
    if not len(values):
        return np.full(values.shape[1], np.nan)
    sample = np.sort(values[:: len(values) // 32 + 1], axis=0)
    middle: Array = sample[(~np.isnan(sample)).sum(axis=0) // 2, np.arange(values.shape[1])]
    for column in np.flatnonzero(np.isnan(middle)):
        middle[column] = np.fmax.reduce(values[:, column])
    return middle


def _exact(values: Array, origin: Array) -> Mask:
    """Columns without values, and those of large whole numbers, such as timestamps."""
    exact: Mask = np.isnan(origin)
    for j in np.flatnonzero((np.abs(origin) > 2**40) & (np.abs(origin) <= 2**53)):
        exact[j] = not (np.abs(np.modf(values[:, j])[0]) > 0).any()
    return exact


def _condensed(values: Array, origin: Array, names: Names) -> Array:
    if (huge := np.abs(values) > _LARGEST).any():
        row, column = np.argwhere(huge)[0]
        raise GaussianError(
            f"The column {names[column]!r} holds {values[row, column]:g}, which is too large to "
            "fit. Correct that value, or make it a gap."
        )
    rows = patterns.condense(patterns.with_weights(values, origin))
    return rows[~np.isnan(rows[:, 1:]).all(axis=1)]
