"""What reading a file gives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Settings:
    """How a file is read. The fields are keywords of `read`; None where one does not apply."""

    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Question:
    """A doubt about one column. ``choices`` maps each answer's key to its label."""

    column: str
    text: str
    choices: dict[str, str]


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a file. Each column is in one of three frames that share a RangeIndex."""

    numeric: pd.DataFrame
    """Floats, with NaN for a gap."""
    labels: pd.DataFrame
    """Text columns, and those left out by the answer "skip"."""
    pending: pd.DataFrame
    """The columns under question, as the text of their cells."""
    lines: NDArray[np.signedinteger]
    """Each row's line in the file or row in the sheet, counted from 1."""
    columns: tuple[str, ...]
    """Every name, in file order."""
    suggested: list[str]
    """The numeric columns that look like measurements."""
    questions: tuple[Question, ...]
    notes: tuple[str, ...]
    summary: str
    """One line on how the file was read and what was left out."""
    settings: Settings
    sheets: tuple[str, ...]

    def frame(self, rows: int | None = None) -> pd.DataFrame:
        """All columns in file order, for a preview of the first ``rows`` or for an export."""
        parts = [part.iloc[:rows] for part in (self.numeric, self.labels, self.pending)]
        return pd.concat(parts, axis=1)[list(self.columns)]
