"""The evidence about one table, and the reasoning from it to causes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from gaussian.core.arrays import Array, Mask
from gaussian.core.errors import GaussianError
from gaussian.core.lazy import lazy
from gaussian.core.names import Names
from gaussian.diagnostics import causes
from gaussian.diagnostics.causes import Cause
from gaussian.diagnostics.columns import Column
from gaussian.diagnostics.departure import TELLING_ROWS, Departure, departure_of
from gaussian.diagnostics.groups import Grouping
from gaussian.diagnostics.odd_rows import Outliers
from gaussian.diagnostics.sample import Sample
from gaussian.fit.clusters import separate_group
from gaussian.fit.mcd import new_row_cut

_CHECK_LEVEL = 0.002  # for each check that can fail a table which the three tests pass
_CAUSE_LEVEL = 0.01  # for naming a column in a table that has failed already
_HINT_LEVEL = 0.1  # for doing so when nothing else explains the failure
_SECOND_GROUP = 0.2  # a larger share of the rows is no longer a few odd ones
_TREND = 0.7  # a drift that holds this share of a column's variance shapes all else
_LOG_HELPS = 0.6  # if it leaves less than this share of the skew
_TELLING_MISFIT = 1.0  # the same edge as that of the three tests
_MOST_COLUMNS = 5  # named for one kind of cause


@dataclass(frozen=True, eq=False)
class Inquiry:
    values: Array
    names: Names
    sample: Sample
    departure: Departure
    odd: Outliers

    @property
    def departs(self) -> bool:
        """The three tests spread their power over all columns, so sharper checks join them."""
        return bool(
            self.departure.evidence > 1
            or self._apart.any()
            or self._excess > 0
            or self._drifting
            or self._misfits
            or any(c.coarseness >= 1 or self._is_skewed(c, _CHECK_LEVEL) for c in self._columns)
        )

    @property
    def departs_widely(self) -> bool:
        return bool(
            self.departure.size > 1
            or self._apart.mean() > 0.02
            or self._excess > 0.2
            or any(c.misfit * TELLING_ROWS / len(c.values) > _TELLING_MISFIT for c in self._misfits)
            or any(c.coarseness >= 1.5 for c in self._columns)
            or any(self._is_skewed(c, _CHECK_LEVEL) and abs(c.skewness) > 1 for c in self._columns)
        )

    def causes(self) -> list[Cause]:
        """The likely causes of a departure, the most telling first."""
        drifters = self._drifting[:1]
        drifting = [causes.drift(column) for column in drifters]
        discrete = self._discrete()
        if self._apart.mean() > _SECOND_GROUP:
            shift = np.abs(self._standard[self._apart].mean(axis=0))
            group = causes.second_group(self._apart.mean(), self.sample.names[shift.argmax()])
            return [group, *discrete, *drifting]
        skewed = self._skewed(besides={cause.column for cause in discrete})
        shaped = [*discrete, *self._bend(skewed), *skewed]
        blamed = {cause.column for cause in shaped}
        heavy = not shaped and self._ordinary_departure.tails > 1
        misshapen = [] if heavy else self._misshapen(blamed)
        found = [
            *([causes.heavy_tails()] if heavy else []),
            *self._far_rows(blamed, curable=not (shaped or misshapen)),
            *shaped,
            *misshapen,
            *self._repeats(),
        ]
        if not found:
            unexplained = not drifting or self.departure.evidence > 1
            return [*drifting, self._last_resort()] if unexplained else drifting
        trend = any(column.drift[0] > _TREND for column in drifters) and found[0].kind != "odd rows"
        return [*drifting, *found] if trend or not self.departs_widely else [*found, *drifting]

    def causes_within(self, grouping: Grouping) -> list[Cause]:
        """Those that fitting each group by itself will not cure."""
        if grouping.departure.size <= 2:
            return []
        discrete = self._discrete()
        centred = {
            name: Column(name, grouping.centred(self.values[:, self.names.index(name)]))
            for name in self.sample.names
        }
        even = {name for name, own in centred.items() if not self._is_skewed(own, _CAUSE_LEVEL)}
        skewed = self._skewed(besides={*even, *(cause.column for cause in discrete)})
        drifting = [causes.drift(c) for c in self._drifting if self._drifts(centred[c.name])]
        return [*discrete, *skewed, *drifting[:1]]

    # Columns

    @lazy
    def _columns(self) -> list[Column]:
        return self._columns_of(np.ones(len(self.sample.index), dtype=bool))

    @lazy
    def _ordinary_columns(self) -> list[Column]:
        return self._columns_of(~self._flagged) if self._flagged.any() else self._columns

    def _columns_of(self, rows: Mask) -> list[Column]:
        table = self.values[self.sample.index[rows]][:, self.names.positions(self.sample.names)]
        return [
            Column(name, values[~np.isnan(values)])
            for name, values in zip(self.sample.names, table.T, strict=True)
        ]

    def _is_skewed(self, column: Column, level: float) -> bool:
        return column.skewness_pvalue < level / len(self._columns)

    @lazy
    def _drifting(self) -> list[Column]:
        if any(column.sortedness == 1 for column in self._columns):
            return []  # the order is someone's sorting, and says nothing about time
        return sorted(filter(self._drifts, self._columns), key=lambda column: -column.drift[0])

    def _drifts(self, column: Column) -> bool:
        share, pvalue = column.drift
        arranged = column.sortedness > 0.95 or column.is_coarse  # sorted by parts, or a setting
        return share > 0.1 and pvalue < _CHECK_LEVEL / len(self._columns) and not arranged

    @lazy
    def _misfits(self) -> list[Column]:
        misfits = [c for c in self._columns if self._is_misfit(c, _CHECK_LEVEL)]
        return sorted(misfits, key=lambda column: -column.misfit)

    def _is_misfit(self, column: Column, level: float) -> bool:
        return column.misfit_pvalue < level / len(self._columns)

    def _misshapen(self, blamed: set[str | None]) -> list[Cause]:
        """The worst column whose shape is owed neither to skew nor to the flagged rows."""
        ordinary = {column.name: column for column in self._ordinary_columns}
        return [
            causes.misshapen(ordinary[column.name])
            for column in self._misfits
            if column.name not in blamed
            and not column.is_lopsided
            and self._is_misfit(ordinary[column.name], _CAUSE_LEVEL)
        ][:1]

    def _discrete(self) -> list[Cause]:
        return [
            causes.rounding(column) if column.is_coarse else causes.ties(column)
            for column in self._columns
            if column.is_coarse or column.has_pile
        ][:_MOST_COLUMNS]

    def _skewed(self, besides: set[str | None]) -> list[Cause]:
        """Columns whose skew a log cures, or that keep it without the flagged rows."""
        pairs = zip(self._columns, self._ordinary_columns, strict=True)
        found = []
        for column, ordinary in sorted(pairs, key=lambda pair: -abs(pair[0].skewness)):
            if column.name in besides or not self._is_skewed(column, _CAUSE_LEVEL):
                continue
            left = self._left_by_log(column)
            if left < 1 / 3 or (self._is_skewed(ordinary, _CAUSE_LEVEL) and ordinary.is_lopsided):
                found.append(causes.skewed(column, try_log=left < _LOG_HELPS))
            if len(found) == _MOST_COLUMNS:
                break
        return found

    def _left_by_log(self, column: Column) -> float:
        """The share of the skew that a log leaves, or all of it if some value has no log."""
        if np.nanmin(self.values[:, self.names.index(column.name)]) <= 0:
            return 1.0
        return abs(Column(column.name, np.log(column.values)).skewness / column.skewness)

    # Rows

    @lazy
    def _flagged(self) -> Mask:
        return np.isin(self.sample.index, self.odd.flagged)

    @lazy
    def _apart(self) -> Mask:
        boundary = separate_group(white := self.sample.white)
        return boundary.beyond(white) if boundary else np.zeros(len(white), dtype=bool)

    @lazy
    def _excess(self) -> float:
        """How much rows far beyond chance add to one variance. A sample may have missed them."""
        n, dim = np.count_nonzero(self.odd.observed), len(self.odd.columns)
        if n < max(TELLING_ROWS, 5 * dim):
            return 0.0
        cut = new_row_cut(_CHECK_LEVEL / int(n), self.odd.n, dim)
        return float(np.maximum(self.odd.distance[self.odd.flagged] ** 2 - cut, 0).sum() / n)

    @lazy
    def _ordinary_departure(self) -> Departure:
        if not self._flagged.any():
            return self.departure
        rest = self.values[self.sample.index[~self._flagged]]
        try:
            return departure_of(Sample.of(rest, self.names, len(rest)))
        except GaussianError:  # too few rows are left to judge
            return self.departure

    def _far_rows(self, blamed: set[str | None], curable: bool) -> list[Cause]:
        """Flagged rows are a cause unless they are just the tail of a column that is blamed."""
        odd = self.odd
        unexplained = np.array([name not in blamed for name in odd.culprits], dtype=bool)
        if not unexplained.any():
            return []
        column = Counter(name for name in odd.culprits if name not in blamed).most_common(1)[0][0]
        part = len(odd.flagged) / np.count_nonzero(odd.observed)
        if part > _SECOND_GROUP:
            mixed = not blamed and self._ordinary_departure.tails <= 1
            return [causes.other_pattern(float(part), column)] if mixed else []
        cured = curable and self._ordinary_departure.evidence <= max(
            1, self.departure.evidence / 10 * (self._ordinary_departure.tails <= 1)
        )
        gross = odd.distance[odd.flagged[unexplained]].max() > 2 * odd.cutoff
        found = cured or gross or (self._apart.any() and not blamed)
        return [causes.odd_rows(len(odd.flagged), column)] if found else []

    def _repeats(self) -> list[Cause]:
        """Copies of rows, where the columns have values enough to rule out chance."""
        n = len(values := self.sample.values)
        chance = n * np.prod([column.commonest[1] for column in self._columns])
        if chance > 0.01:
            return []
        part = 1 - len(np.unique(values, axis=0)) / n
        return [causes.repeated_rows(part)] if part > 10 * chance else []

    # The table as a whole

    @property
    def _standard(self) -> Array:
        values = self.sample.values
        standard: Array = (values - values.mean(axis=0)) / values.std(axis=0)
        return standard

    def _last_resort(self) -> Cause:
        """No cause stands out by itself, so name the likeliest."""
        if self._misfits and not self._misfits[0].is_lopsided:
            return causes.misshapen(self._misfits[0])
        if abs(self.departure.tails) > 1:
            return causes.heavy_tails() if self.departure.tails > 0 else causes.light_tails()
        column = min(self._columns, key=lambda column: column.skewness_pvalue)
        if self._is_skewed(column, _HINT_LEVEL):
            return causes.skewed(column, try_log=self._left_by_log(column) < _LOG_HELPS)
        column = max(self._columns, key=lambda column: column.misfit)
        if len(self._columns) == 1 or self._is_misfit(column, _HINT_LEVEL):
            return causes.misshapen(column)
        return causes.shape()

    def _bend(self, skewed: list[Cause]) -> list[Cause]:
        """A column whose residual, given the others, follows a symmetric column's square."""
        standard, white, names = self._standard, self.sample.white, self.sample.names
        dim = len(names)
        if any(cause.try_log for cause in skewed) or white.shape[1] < dim:
            return []
        residuals, squares = white @ np.linalg.pinv(standard.T @ white), standard**2 - 1
        scatter = np.sqrt(np.square(residuals).T @ np.square(squares)) + 1e-300
        scores = np.abs(residuals.T @ squares) / scatter * (1 - np.eye(dim))
        scores[:, [self._is_skewed(column, _CAUSE_LEVEL) for column in self._columns]] = 0
        if scores.max() < -ndtri(_CHECK_LEVEL / (2 * dim * dim)):
            return []
        return [causes.curved(*names.at(divmod(int(scores.argmax()), dim)))]
