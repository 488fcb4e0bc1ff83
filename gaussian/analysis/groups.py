"""Columns that sort rows into groups, or that name them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian import GaussianError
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
    text, numbers = _glance(table.labels), _glance(table.numeric)
    codes = numbers.loc[:, ~(numbers % 1 > 0).any()]
    return [
        name
        for frame, most in [(text, MOST_GROUPS), (codes, _MOST_CODES)]
        for name, count in frame.nunique().items()
        if isinstance(name, str) and 2 <= count <= min(most, len(frame) // 2)
    ]


def label_column(table: Table) -> str | None:
    """The column that best tells the rows apart: text if any does, or else an identifier."""
    identifiers = table.numeric.drop(columns=table.suggested)
    text, numbers = _glance(table.labels).nunique(), _glance(identifiers).nunique()
    rows = len(_glance(table.labels))
    for counts, least in (text, rows // 2 + 1), (numbers, rows), (text, 2):
        if len(counts) and counts.max() >= least:
            return str(counts.idxmax())
    return None


def cells(table: Table, column: str) -> "pd.Series[str] | pd.Series[float]":
    return (table.labels if column in table.labels else table.numeric)[column]


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.15g}"
    return cell if isinstance(cell, str) else ""


def _glance(frame: pd.DataFrame) -> pd.DataFrame:
    if len(frame) <= _ROWS_TO_LOOK_AT:
        return frame
    return frame.iloc[np.random.default_rng(0).choice(len(frame), _ROWS_TO_LOOK_AT, replace=False)]
