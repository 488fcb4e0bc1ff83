"""Turn grids into a `Table`, holding each value once."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.columns.plan import Reading
from gaussian.tables.labels import Labels
from gaussian.tables.table import Question, Settings, Table


class Outline(NamedTuple):
    names: list[str]
    suggested: list[str]
    questions: tuple[Question, ...]
    notes: tuple[str, ...]
    summary: str
    settings: Settings
    sheets: tuple[str, ...]


def marked_values(grid: Grid, readings: list[Reading]) -> NDArray[np.float64]:
    """The values by column, with 1,234 taken as each column's reading says."""
    values, _, marks, _ = grid.numbers
    thousands = np.array([reading.thousands for reading in readings], np.uint8)[:, None]
    if not thousands.any():
        return values
    grouped = (marks == thousands) & (thousands != Mark.NONE)
    return np.where(grouped, np.rint(np.where(grouped, values, 0) * 1000), values)


def _apply_answers(values: NDArray[np.float64], kinds: NDArray[np.uint8], reading: Reading) -> None:
    if reading.gaps:
        values[np.isin(values, reading.gaps)] = np.nan
    if reading.measures_are_gaps:
        values[kinds == Kind.MEASURE] = np.nan
    if reading.limit_factor != 1:
        values[kinds == Kind.LIMIT] *= reading.limit_factor
    if reading.dash is not None:
        values[kinds == Kind.DASH] = reading.dash


class Assembly:
    """Buffers that grow in place, as joining the parts at the end would double the memory.

    ``room`` is for the rows expected: memory taken at once is several times quicker to fill.
    """

    def __init__(self, room: int = 0) -> None:
        self._room, self._lines = room, bytearray()
        self._line_type: type[np.signedinteger] = np.int32
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, grid: Grid, readings: list[Reading]) -> None:
        numeric = [column for column, reading in enumerate(readings) if reading.role == "numeric"]
        end = self._count + len(grid)
        if not self._count:
            self._values = np.empty((max(end, self._room), len(numeric)))
            is_text = [reading.role in ("label", "pending") for reading in readings]
            self._labels = Labels(np.flatnonzero(is_text).tolist())
        elif end > len(self._values):
            self._values.resize((end * 9 // 8, len(numeric)), refcheck=False)
        values, rows = marked_values(grid, readings), self._values[self._count : end]
        rows[:] = (values if len(numeric) == len(values) else values[numeric]).T
        for cells, column in zip(rows.T, numeric, strict=True):
            _apply_answers(cells, grid.kinds[column], readings[column])
        if grid.lines[-1] > np.iinfo(np.int32).max:  # only in a stream, which adds a single grid
            self._line_type = np.int64
        self._lines += grid.lines.astype(self._line_type).tobytes()
        self._count = end
        self._labels.add(grid)

    def table(self, readings: list[Reading], outline: Outline) -> Table:
        index = pd.RangeIndex(self._count)
        named = list(zip(outline.names, readings, strict=True))

        def text(role: str) -> pd.DataFrame:
            columns = {
                name: self._labels.column(column)
                for column, (name, reading) in enumerate(named)
                if reading.role == role
            }
            return pd.DataFrame(columns, index, copy=False)

        numeric = [name for name, reading in named if reading.role == "numeric"]
        return Table(
            numeric=pd.DataFrame(self._values[: self._count], index, numeric, copy=False),
            labels=text("label"),
            pending=text("pending"),
            lines=np.frombuffer(self._lines, self._line_type),
            columns=tuple(name for name, reading in named if reading.role != "absent"),
            suggested=list(outline.suggested),
            questions=outline.questions,
            notes=outline.notes,
            summary=outline.summary,
            settings=outline.settings,
            sheets=outline.sheets,
        )
