"""Everything about one choice of rows and columns, each part worked out when first asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian import GaussianError, diagnostics, fit
from gaussian.analysis.choices import Choices
from gaussian.analysis.groups import Groups, as_text, cells, group_columns, label_column
from gaussian.analysis.odd import ALPHA, OddRows
from gaussian.core.lazy import lazy
from gaussian.diagnostics import Outliers, Verdict
from gaussian.fit import Fit
from gaussian.tables import Table

Positions = NDArray[np.signedinteger]


@dataclass(frozen=True, eq=False)
class Report:
    """The fit, the verdict and the odd rows of a table.

    >>> from gaussian import tables
    >>> report = Report(tables.read(b"a,b\\n1,2\\n2,1\\n3,4\\n6,5\\n"), Choices(("a", "b")))
    >>> report.fit.model.mean.round(9).tolist()
    [3.0, 3.0]
    """

    table: Table
    choices: Choices
    progress: Callable[[float], object] | None = field(default=None, repr=False)

    @lazy
    def kept(self) -> Positions:
        """Where the rows in play stand in the table."""
        kept = np.isin(self.table.lines, self.choices.left_out, invert=True)
        if self.choices.only is not None:
            if self.choices.by is None:
                raise GaussianError("To fit one group, also name the column that holds it.")
            kept &= Groups.of(self.table, self.choices.by).members(self.choices.only)
        return np.arange(len(kept), dtype=np.int32)[kept]  # half the memory of flatnonzero

    @lazy
    def rows(self) -> pd.DataFrame:
        everything = len(self.kept) == len(self.table.lines)
        return self.choices.rows(self.table, None if everything else self.kept)

    @lazy
    def gappy(self) -> list[str]:
        """The chosen columns that have gaps."""
        return self.columns_of(name for name in self.rows.columns if self.rows[name].hasnans)

    @lazy
    def fit(self) -> Fit:
        return fit.robust(self.rows) if self.choices.robust else fit.mle(self.rows, self.progress)

    @lazy
    def outliers(self) -> Outliers:
        """Robust, and with all rows taken as one group."""
        return diagnostics.outliers(self.rows, ALPHA)

    @lazy
    def verdict(self) -> Verdict:
        if self._compares and self.groups:
            columns = [self.groups.column]
        else:
            measured = {*self.table.suggested, *self.choices.columns}
            columns = [name for name in self.group_columns if name not in measured]
        candidates = {name: cells(self.table, name).iloc[self.kept] for name in columns}
        try:
            found = self.outliers
        except GaussianError:
            found = None  # the verdict gives the reason
        return diagnostics.verdict(self.rows, candidates, found)

    @lazy
    def group_columns(self) -> list[str]:
        return group_columns(self.table)

    @lazy
    def groups(self) -> Groups | None:
        """Those that the user compares, or else those that explain the verdict."""
        column = self.choices.by if self._compares else self.verdict.group
        try:
            return None if column is None else Groups.of(self.table, column)
        except GaussianError:
            if self._compares:
                raise
            return None  # few labels in the verdict's sample, but too many in the whole

    @lazy
    def by_group(self) -> dict[str, "Report"]:
        """A report for each group that the user compares."""
        return {
            label: Report(self.table, replace(self.choices, only=label))
            for label in (self.groups.labels if self._compares and self.groups else [])
        }

    @lazy
    def odd(self) -> OddRows:
        """Where there are groups, each row is measured from its own."""
        if self.groups is None:
            return OddRows.attempt(lambda: self.outliers, len(self.rows))
        return OddRows.within(self.groups, self.kept, self.rows, robust=True)

    @lazy
    def classical(self) -> OddRows:
        """As ``odd``, but measured from the ordinary fit."""
        if self.groups is None:
            search = partial(diagnostics.outliers, self.rows, ALPHA, robust=False)
            return OddRows.attempt(search, len(self.rows))
        return OddRows.within(self.groups, self.kept, self.rows, robust=False)

    @lazy
    def label_column(self) -> str | None:
        return label_column(self.table)

    def lines(self, rows: Positions) -> list[int]:
        """The lines in the file of these of the rows in play."""
        return list(self.table.lines[self.kept[rows]].tolist())

    def labels(self, rows: Positions) -> list[str]:
        if self.label_column is None:
            return [""] * len(rows)
        return list(map(as_text, cells(self.table, self.label_column).iloc[self.kept[rows]]))

    def columns_of(self, variables: Iterable[str]) -> list[str]:
        """The table's names for these of the model's variables."""
        columns = {self.choices.variable(column): column for column in self.choices.columns}
        return [columns[variable] for variable in variables]

    @property
    def _compares(self) -> bool:
        return self.choices.by is not None and self.choices.only is None
