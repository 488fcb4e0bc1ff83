"""Columns that sort rows into groups, or that name them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian import GaussianError
from gaussian.core.rows import subsample
from gaussian.core.words import listing
from gaussian.tables import Table

MOST_GROUPS = 50
NO_LABEL = "(no label)"
_MOST_CODES = 12  # a numeric column with more values than this is a measurement
_ROWS_TO_LOOK_AT = 2000


@dataclass(frozen=True, eq=False)
class Groups:
    """``labels[codes[i]]`` is the group of the table's row i."""

    column: str
    labels: list[str]
    codes: NDArray[np.intp]

    @classmethod
    def of(cls, table: Table, column: str) -> Self:
        if column not in table.labels and column not in table.numeric:
            raise GaussianError(
                f"There is no column {column!r} to group by. Choose from {listing(table.columns)}."
            )
        codes, values = pd.factorize(cells(table, column), sort=True, use_na_sentinel=False)
        if len(values) > MOST_GROUPS:
            raise GaussianError(
                f"{column!r} has {len(values):,} different values, and at most {MOST_GROUPS} "
                "groups can be fitted. Choose another column."
            )
        return cls(column, [as_text(value) or NO_LABEL for value in values], codes)

    def members(self, label: str) -> NDArray[np.bool_]:
        if label not in self.labels:
            raise GaussianError(
                f"{self.column!r} has no group {label!r}. Choose from {listing(self.labels)}."
            )
        return np.asarray(self.codes == self.labels.index(label))


def group_columns(table: Table) -> list[str]:
    """Text columns, and then columns of whole-number codes, whose few values repeat."""
    rows = _glance(table)
    numbers = table.numeric.iloc[rows]
    codes = numbers.loc[:, ~(numbers % 1 > 0).any()].nunique()
    return [
        name
        for counts, most in [(_distinct(table.labels, rows), MOST_GROUPS), (codes, _MOST_CODES)]
        for name, count in counts.items()
        if isinstance(name, str) and 2 <= count <= min(most, len(rows) // 2)
    ]


def label_column(table: Table) -> str | None:
    """The column that best tells the rows apart: text if any does, or else an identifier."""
    rows = _glance(table)
    text = _distinct(table.labels, rows)
    numbers = table.numeric.iloc[rows].drop(columns=table.suggested).nunique()
    for counts, least in (text, len(rows) // 2 + 1), (numbers, len(rows)), (text, 2):
        if len(counts) and counts.max() >= least:
            return str(counts.idxmax())
    return None


def cells(table: Table, column: str) -> "pd.Series[str] | pd.Series[float]":
    return (table.labels if column in table.labels else table.numeric)[column]


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.15g}"
    return cell if isinstance(cell, str) else ""


def _glance(table: Table) -> NDArray[np.intp]:
    return subsample(len(table.lines), _ROWS_TO_LOOK_AT)


def _distinct(text: pd.DataFrame, rows: NDArray[np.intp]) -> "pd.Series[int]":
    """A column at a time, as a copy of thousands would take more memory than the table does."""
    return pd.Series({name: text[name].iloc[rows].nunique() for name in text}).astype(int)
