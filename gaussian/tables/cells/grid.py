"""A run of rows from any format: the cells as written, and as read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gaussian.core.arrays import Ints, Mask
from gaussian.tables import limits
from gaussian.tables.cells.numbers import Numbers, parse
from gaussian.tables.table import Settings

GRID_CELLS = 500_000
HEAD_ROWS = 2_000
ROWS = pa.list_(pa.string())
_CELLS_PER_CALL = 50_000

Text = Callable[[Any], pa.Array]
"""Gives the cells of a column as written. The work is put off until then, as few are asked for."""


class Cells(NamedTuple):
    """Rows as written. Short ones are padded, and ``widths`` says how many cells each had."""

    columns: list[pa.Array]
    lines: Ints
    widths: Ints

    @classmethod
    def of_rows(cls, rows: pa.ListArray, lines: Ints) -> Iterator["Cells"]:
        """Lists of cells, in runs short enough to pad."""
        widths = rows.value_lengths().to_numpy().astype(np.intp)
        limits.check_columns(widths.max())
        cells = pa.concat_arrays([rows.flatten(), pa.array([""])])
        starts = np.cumsum(widths) - widths
        runs = len(rows) * int(widths.max()) // GRID_CELLS + 1
        for run in np.array_split(np.arange(len(rows)), runs):
            column = np.arange(max(1, widths[run].max()))[:, None]
            padded = cells.take(
                np.where(column < widths[run], starts[run] + column, len(cells) - 1).ravel()
            )
            columns = [padded.slice(start, len(run)) for start in range(0, len(padded), len(run))]
            yield cls(columns, lines[run], widths[run])

    def read(self, text: Text | None = None) -> "Grid":
        """Columns that are floats already need ``text`` to say how they were written."""
        # Short columns go through together, so that wide and small tables are quick too.
        step, parts = max(1, _CELLS_PER_CALL // len(self.lines)), []
        for is_text, run in groupby(self.columns, lambda column: column.type == pa.string()):
            alike = list(run)
            size = step if is_text else len(alike)
            parts += [
                parse(pa.concat_arrays(alike[i : i + size])) for i in range(0, len(alike), size)
            ]
        joined: Iterable[Any] = (
            map(np.concatenate, zip(*parts, strict=True)) if len(parts) > 1 else parts[0]
        )
        numbers = Numbers(*(array.reshape(len(self.columns), -1) for array in joined))
        return Grid(text or self.columns.__getitem__, numbers, self.lines, self.widths)


@dataclass(frozen=True)
class Grid:
    """`Cells` and what they say. The arrays in ``numbers`` are indexed by column, then row."""

    text: Text
    numbers: Numbers
    lines: Ints
    widths: Ints

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.numbers.kinds

    @property
    def width(self) -> int:
        return len(self.kinds)

    def row(self, index: int) -> list[str]:
        """The cells of one row, trimmed and on one line each."""
        columns = map(self.text, range(min(self.width, self.widths[index])))
        return [" ".join(cells[index].as_py().split()) for cells in columns]

    def take(self, rows: slice | Mask) -> "Grid":
        whole = self.text

        @cache
        def text(column: int) -> pa.Array:
            return whole(column)[rows] if isinstance(rows, slice) else whole(column).filter(rows)

        return Grid(text, self.numbers.at(np.s_[:, rows]), self.lines[rows], self.widths[rows])

    def with_width(self, width: int) -> "Grid":
        if width <= self.width:
            return Grid(self.text, self.numbers.at(np.s_[:width]), self.lines, self.widths)
        numbers, blanks = Numbers.blank((width, len(self))), pa.repeat("", len(self))
        numbers.put(np.s_[: self.width], self.numbers)
        return Grid(
            lambda column: self.text(column) if column < self.width else blanks,
            numbers,
            self.lines,
            self.widths,
        )

    def followed_by(self, other: "Grid") -> "Grid":
        other = other.with_width(self.width)
        pairs: Iterator[tuple[Any, Any]] = zip(self.numbers, other.numbers, strict=True)
        return Grid(
            cache(lambda column: pa.concat_arrays([self.text(column), other.text(column)])),
            Numbers(*(np.hstack(pair) for pair in pairs)),
            np.append(self.lines, other.lines),
            np.append(self.widths, other.widths),
        )


class Plain(NamedTuple):
    """Columns that are expected to hold only bare numbers, and can be parsed as they are cut.

    Their cells then have no `Mark`, so this holds only while marks can decide nothing.
    """

    columns: frozenset[int]
    decimal: str
    """Empty for whole numbers."""
    gap: str


@dataclass
class Source:
    """An opened file, whose grids can be gone through more than once."""

    format: str
    settings: Settings
    grids: Callable[[Plain | None], Iterator[Grid]]
    names: list[str] | None = None
    """Set where the format itself names the columns."""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    rows: int = 0
    """About how many rows a text has, if it is longer than a piece."""
    encoding: Callable[[], str | None] = lambda: None
    """Known for certain only once the grids have been gone through."""
