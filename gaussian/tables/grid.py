"""A run of rows from any format: the cells as written, and as read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gaussian.tables import limits
from gaussian.tables.numbers import Mask, Numbers, parse
from gaussian.tables.table import Settings

GRID_CELLS = 500_000
_CELLS_PER_CALL = 8_000

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """The arrays in ``numbers`` are indexed by column, then row. Short rows are padded."""

    columns: list[pa.Array]
    numbers: Numbers
    lines: Indices
    widths: Indices

    @classmethod
    def of(cls, columns: list[pa.Array], lines: Indices, widths: Indices | None = None) -> "Grid":
        limits.check_columns(len(columns))
        # Short columns go through together, so that wide and small tables are quick too.
        step = _CELLS_PER_CALL // len(lines) + 1
        parts = [
            parse(pa.concat_arrays(list(alike)))
            for start in range(0, len(columns), step)
            for _, alike in groupby(columns[start : start + step], lambda column: column.type)
        ]
        arrays = (
            np.concatenate(part).reshape(len(columns), -1) for part in zip(*parts, strict=True)
        )
        widths = np.full(len(lines), len(columns)) if widths is None else widths
        return cls(columns, Numbers(*arrays), lines, widths)

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> "Grid":
        widths = np.fromiter(map(len, rows), np.intp)
        limits.check_columns(widths.max())
        cells = list(zip_longest(*rows, fillvalue="")) or [("",) * len(rows)]
        return cls.of([pa.array(column, pa.string()) for column in cells], np.array(lines), widths)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.numbers.kinds

    def text(self, column: int) -> pa.Array:
        return self.columns[column].cast(pa.string())

    def row(self, index: int) -> list[str]:
        """The cells of one row, trimmed and on one line each."""
        cells = self.columns[: self.widths[index]]
        return [" ".join(str(column[index].as_py()).split()) for column in cells]

    def take(self, rows: slice | Mask) -> "Grid":
        columns = [c[rows] if isinstance(rows, slice) else c.filter(rows) for c in self.columns]
        return Grid(columns, self.numbers.at(np.s_[:, rows]), self.lines[rows], self.widths[rows])

    def with_width(self, width: int) -> "Grid":
        missing = width - len(self.columns)
        if missing <= 0:
            return Grid(
                self.columns[:width], self.numbers.at(np.s_[:width]), self.lines, self.widths
            )
        numbers = Numbers.blank((width, len(self)))
        numbers.put(np.s_[: len(self.columns)], self.numbers)
        columns = self.columns + [pa.repeat("", len(self))] * missing
        return Grid(columns, numbers, self.lines, self.widths)

    def followed_by(self, other: "Grid") -> "Grid":
        other = other.with_width(len(self.columns))
        return Grid(
            [pa.concat_arrays(pair) for pair in zip(self.columns, other.columns, strict=True)],
            Numbers(*map(np.hstack, zip(self.numbers, other.numbers, strict=True))),
            np.append(self.lines, other.lines),
            np.append(self.widths, other.widths),
        )


@dataclass
class Source:
    """An opened file, whose grids can be gone through more than once."""

    format: str
    settings: Settings
    grids: Callable[[], Iterator[Grid]]
    names: list[str] | None = None
    """Set where the format itself names the columns."""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
