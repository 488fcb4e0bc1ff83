"""Gather what each column holds, a grid at a time, in memory that does not grow with the rows."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.core.arrays import Mask
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.cells.numbers import matches
from gaussian.tables.columns import codes

MAX_EXAMPLES = 12
_FIRST_VALUES = 1_000


@dataclass
class Column:
    name: str
    kinds: NDArray[np.int_]
    """How many cells are of each `Kind`."""
    marks: NDArray[np.int_]
    """How many cells have each `Mark`."""
    examples: dict[str | int, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    """For a topic or a `Mark`: the first distinct cells, each with its line."""
    units: set[int] = field(default_factory=set)
    largest_bare: float = 0.0
    """The largest number without a unit, where others have one."""
    largest: float = 0.0
    """The largest number, with 1,234 taken as a decimal."""
    codes: Counter[float] = field(default_factory=Counter)
    """Values at either end that could stand for a gap."""
    low: float = np.inf
    high: float = -np.inf
    """The range without ``codes``."""
    first: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))

    @property
    def numbers(self) -> int:
        return int(self.kinds[Kind.MEASURE :].sum())

    @property
    def has_one_unit(self) -> bool:
        """Whether every number is written like "5 kg"."""
        return len(self.units) == 1 and not self.kinds[Kind.NUMBER]


class Survey:
    def __init__(self, names: list[str]) -> None:
        self._kinds = np.zeros((len(names), Kind.COUNT), int)
        self._marks = np.zeros((len(names), Mark.COUNT), int)
        self.columns = list(map(Column, names, self._kinds, self._marks))

    def count(self, grid: Grid) -> None:
        """Take in how the cells are written."""
        values, kinds, marks, units = grid.numbers
        kind_counts, mark_counts = _tally(kinds, Kind.COUNT), _tally(marks, Mark.COUNT)
        self._kinds += kind_counts
        self._marks += mark_counts
        largest = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1))
        for column, size in zip(self.columns, largest.tolist(), strict=True):
            column.largest = max(column.largest, size)
        has_numbers = self._kinds[:, Kind.MEASURE :].sum(axis=1) > 0
        for index in np.flatnonzero(kind_counts[:, Kind.DASH : Kind.LIMIT].any(axis=1)):
            if has_numbers[index] or not self.columns[index].examples["words"]:
                odd = (kinds[index] >= Kind.DASH) & (kinds[index] < Kind.LIMIT)
                self._note("words", grid, index, odd, MAX_EXAMPLES)
        for index in np.flatnonzero(kind_counts[:, Kind.LIMIT]):
            limits = kinds[index] == Kind.LIMIT
            self._note("limits", grid, index, limits)
            is_upper = matches(grid.text(index), "[>≥]")
            self._note("upper limits", grid, index, limits & is_upper)
            self._note("lower limits", grid, index, limits & ~is_upper)
        for index, mark in np.argwhere((mark_counts == self._marks) & (mark_counts > 0)):
            if mark != Mark.NONE:
                self._note(int(mark), grid, index, marks[index] == mark)
        for index in np.flatnonzero(units.any(axis=1)):
            self._count_units(grid, index)

    def _count_units(self, grid: Grid, index: np.intp) -> None:
        column, (values, _, _, units) = self.columns[index], grid.numbers.at(index)
        for unit in set(np.unique(units).tolist()) - column.units - {0}:
            column.units.add(unit)
            self._note("units", grid, index, units == unit, min(3, len(column.units)))
        column.largest_bare = np.fmax.reduce(
            np.abs(values[units == 0]), initial=column.largest_bare
        )

    def _note(
        self, topic: str | int, grid: Grid, index: np.intp, where: Mask, most: int = 1
    ) -> None:
        seen = self.columns[index].examples[topic]
        if len(seen) >= most or not where.any():
            return
        rows = np.flatnonzero(where)
        cells = grid.text(index)
        if most - len(seen) > 1:
            ids = pc.dictionary_encode(cells.take(rows)).indices.to_numpy()
            rows = rows[np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))]
        for row in rows[: most - len(seen)]:
            seen.setdefault(cells[row].as_py().strip(), int(grid.lines[row]))

    def measure(self, values: NDArray[np.float64]) -> None:
        """Take in the values, once it is settled what their marks mean."""
        ends = np.fmin.reduce(values, axis=1).tolist(), np.fmax.reduce(values, axis=1).tolist()
        for column, cells, low, high in zip(self.columns, values, *ends, strict=True):
            if math.isnan(low):
                continue
            if len(column.first) < _FIRST_VALUES:
                column.first = np.append(column.first, cells[~np.isnan(cells)][:_FIRST_VALUES])
            if codes.could_be(low) or codes.could_be(high):
                found, rest = codes.peel(cells)
                if len(column.codes) < 100:  # a column of huge values has new ones in every grid
                    column.codes.update(found)
                low, high = rest.min(initial=np.inf), rest.max(initial=-np.inf)
            column.low, column.high = min(column.low, low), max(column.high, high)


def _tally(cells: NDArray[np.uint8], count: int) -> NDArray[np.int_]:
    tally = np.zeros((len(cells), count), int)
    for value in range(cells.min(), cells.max()):
        tally[:, value] = np.bitwise_count(np.packbits(cells == value, axis=1)).sum(axis=1)
    tally[:, cells.max()] = cells.shape[1] - tally.sum(axis=1)
    return tally
