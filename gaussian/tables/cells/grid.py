"""A run of rows from any format: the cells as written, and as read."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gaussian.tables import limits
from gaussian.tables.cells.numbers import Mask, Numbers, parse
from gaussian.tables.table import Settings

GRID_CELLS = 500_000
ROWS = pa.list_(pa.string())
_CELLS_PER_CALL = 16_000

Indices = NDArray[np.intp]


class Cells(NamedTuple):
    """Rows as written. Short ones are padded, and ``widths`` says how many cells each had."""

    columns: list[pa.Array]
    lines: Indices
    widths: Indices

    @classmethod
    def of_rows(cls, rows: pa.ListArray, lines: Indices) -> Iterator["Cells"]:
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

    def read(self) -> "Grid":
        # Short columns go through together, so that wide and small tables are quick too.
        step = _CELLS_PER_CALL // len(self.lines) + 1
        parts = [
            parse(pa.concat_arrays(list(alike)))
            for start in range(0, len(self.columns), step)
            for _, alike in groupby(self.columns[start : start + step], lambda column: column.type)
        ]
        shape = len(self.columns), len(self.lines)
        numbers = Numbers(
            *(np.concatenate(part).reshape(shape) for part in zip(*parts, strict=True))
        )
        return Grid(self.columns, numbers, self.lines, self.widths)


def read_ahead(runs: Iterator[Cells]) -> Iterator["Grid"]:
    """Read the numbers in a second thread, while this one cuts more cells and uses the grids."""
    with ThreadPoolExecutor(1) as pool:
        waiting: deque[Future[Grid]] = deque()
        for cells in runs:
            waiting.append(pool.submit(cells.read))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@dataclass(frozen=True)
class Grid:
    """`Cells` and what they say. The arrays in ``numbers`` are indexed by column, then row."""

    columns: list[pa.Array]
    numbers: Numbers
    lines: Indices
    widths: Indices

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.numbers.kinds

    def text(self, column: SupportsIndex) -> pa.Array:
        cells = self.columns[column]
        return cells if cells.type == pa.string() else cells.cast(pa.string())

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
        pairs: Iterator[tuple[Any, Any]] = zip(self.numbers, other.numbers, strict=True)
        return Grid(
            [pa.concat_arrays(pair) for pair in zip(self.columns, other.columns, strict=True)],
            Numbers(*(np.hstack(pair) for pair in pairs)),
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
