"""Turn grids into a `Table`, holding each value once."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.grid import Grid
from gaussian.tables.numbers import Kind, Mark
from gaussian.tables.plan import Reading
from gaussian.tables.table import Question, Settings, Table


class Outline(NamedTuple):
    names: list[str]
    suggested: list[str]
    questions: tuple[Question, ...]
    notes: tuple[str, ...]
    summary: str
    settings: Settings
    sheets: tuple[str, ...]


def values_of(grid: Grid, readings: list[Reading], answered: bool = True) -> NDArray[np.float64]:
    """The values by column; unless ``answered``, with only their marks settled."""
    values, kinds, marks, _ = grid.numbers
    as_parsed = Reading()
    changed = [c for c, r in enumerate(readings) if r.role != "label" and r != as_parsed]
    values = values.copy() if changed else values
    for column in changed:
        reading, cells = readings[column], values[column]
        if reading.thousands != Mark.NONE:
            grouped = marks[column] == reading.thousands
            cells[:] = grid.numbers.at(column).with_thousands(grouped)
        if answered:
            cells[
                np.isin(cells, reading.gap_values) | np.isin(kinds[column], reading.gap_kinds)
            ] = np.nan
            cells[kinds[column] == Kind.LIMIT] *= reading.limit
            cells[kinds[column] == Kind.DASH] = reading.dash
    return values


class Rows:
    """Buffers that grow in place, as joining the parts at the end would double the memory."""

    def __init__(self) -> None:
        self._values, self._lines = bytearray(), bytearray()
        self._line_type: type[np.signedinteger] = np.int32
        self._text: dict[int, list[pa.Array]] = defaultdict(list)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, grid: Grid, readings: list[Reading]) -> None:
        numeric = [reading.role == "numeric" for reading in readings]
        values = values_of(grid, readings)
        self._values += (values if all(numeric) else values[numeric]).T.tobytes()
        if grid.lines[-1] > np.iinfo(np.int32).max:  # only in a stream, which adds a single grid
            self._line_type = np.int64
        self._lines += grid.lines.astype(self._line_type).tobytes()
        self._count += len(grid)
        for column, reading in enumerate(readings):
            if reading.role in ("label", "pending"):
                cells = pc.utf8_trim_whitespace(grid.text(column))
                is_gap = pc.is_in(cells, pa.array(words.GAP_LABELS))
                self._text[column].append(pc.if_else(is_gap, None, cells).cast(pa.large_string()))

    def table(self, readings: list[Reading], outline: Outline) -> Table:
        index = pd.RangeIndex(self._count)
        named = list(zip(outline.names, readings, strict=True))

        def text(role: str) -> pd.DataFrame:
            columns = {
                name: pd.array(pa.chunked_array(self._text[column]), dtype="str")
                for column, (name, reading) in enumerate(named)
                if reading.role == role
            }
            return pd.DataFrame(columns, index, copy=False)

        numeric = [name for name, reading in named if reading.role == "numeric"]
        values = np.frombuffer(self._values).reshape(self._count, len(numeric))
        return Table(
            numeric=pd.DataFrame(values, index, numeric, copy=False),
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
