"""Gather what each column holds, a grid at a time, in memory that does not grow with the rows."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.tables.grid import Grid
from gaussian.tables.numbers import Kind, Mark, Mask, matches

MAX_EXAMPLES = 12

_NINES = [float("9" * whole + "." + "9" * part) for whole in range(2, 10) for part in range(5)]
_FILLS = [999.25, 888, 8888, 777, 7777, 6999, 998, 9998, 32767, 32768, 65535, 2**31 - 1, 2**31]
_HUGE = 1e19  # 9.9e37, 1e30 and the like stand for "overload" or "no value"
_CODES = np.array([-1, -9, -9.9, -9.99, -88, -200, *_NINES, *_FILLS, *np.negative(_NINES + _FILLS)])


class Survey:
    """Every array has an entry for each column."""

    def __init__(self, width: int) -> None:
        self.kinds = np.zeros((width, Kind.COUNT), int)
        self.marks = np.zeros((width, Mark.COUNT), int)
        self.examples: dict[tuple[str, int], dict[str, int]] = {}
        """For a topic and a column: the first distinct cells, each with its line."""
        self.units: list[set[int]] = [set() for _ in range(width)]
        self.largest_bare = np.zeros(width)
        """The largest number without a unit among numbers that have one."""
        self.largest = np.zeros(width)
        """The largest number, with 1,234 taken as a decimal."""
        self.low, self.high = np.full(width, np.inf), np.full(width, -np.inf)
        """The range without ``codes``."""
        self.codes: list[Counter[float]] = [Counter() for _ in range(width)]
        """Values at either end that could stand for a gap."""
        self.first = np.empty((width, 0))
        """The first values."""

    def count(self, grid: Grid) -> None:
        """Take in how the cells are written."""
        values, kinds, marks, units = grid.numbers
        kind_counts, mark_counts = _tally(kinds, Kind.COUNT), _tally(marks, Mark.COUNT)
        self.kinds += kind_counts
        self.marks += mark_counts
        self.largest = np.fmax(self.largest, np.fmax.reduce(np.abs(values), axis=1))
        odd = kind_counts[:, Kind.DASH : Kind.LIMIT].any(axis=1)
        for column in np.flatnonzero(odd):
            if self.kinds[column, Kind.MEASURE :].any() or ("words", column) not in self.examples:
                cells = (kinds[column] >= Kind.DASH) & (kinds[column] < Kind.LIMIT)
                self._note("words", grid, column, cells, MAX_EXAMPLES)
        for column in np.flatnonzero(kind_counts[:, Kind.LIMIT]):
            self._note("limits", grid, column, kinds[column] == Kind.LIMIT, 1)
            if (above := matches(grid.text(column), "[>≥]") & (kinds[column] == Kind.LIMIT)).any():
                self._note("upper limits", grid, column, above, 1)
        for column, mark in np.argwhere((mark_counts == self.marks) & (mark_counts > 0)):
            if mark != Mark.NONE:
                self._note(f"mark {mark}", grid, column, marks[column] == mark, 1)
        for column in np.flatnonzero(units.any(axis=1)):
            for unit in set(np.unique(units[column]).tolist()) - self.units[column] - {0}:
                self.units[column].add(unit)
                self._note("units", grid, column, units[column] == unit, len(self.units[column]))
            bare = np.abs(values[column, units[column] == 0])
            self.largest_bare[column] = np.fmax.reduce(bare, initial=self.largest_bare[column])

    def _note(self, topic: str, grid: Grid, column: int, where: Mask, most: int) -> None:
        seen = self.examples.setdefault((topic, int(column)), {})
        if len(seen) >= min(most, MAX_EXAMPLES):
            return
        rows = np.flatnonzero(where)[: 1 if most - len(seen) == 1 else None]
        cells = grid.text(column).take(rows)
        for cell in pc.unique(cells)[:most]:
            if len(seen) < most and (text := cell.as_py().strip()) not in seen:
                seen[text] = int(grid.lines[rows[pc.index(cells, cell).as_py()]])

    def measure(self, values: NDArray[np.float64]) -> None:
        """Take in the values, once it is settled what their marks mean."""
        if not self.first.size:
            self.first = values[:, :1000].copy()
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        for column in np.flatnonzero(_are_codes(low) | _are_codes(high)):
            rest = values[column][~np.isnan(values[column])]
            for end in (np.min, np.max):
                for _ in range(3):
                    if len(rest) and _are_codes(code := end(rest)):
                        self.codes[column][float(code)] += int((rest == code).sum())
                        rest = rest[rest != code]
            low[column], high[column] = rest.min(initial=np.inf), rest.max(initial=-np.inf)
        self.low, self.high = np.fmin(self.low, low), np.fmax(self.high, high)

    def far_codes(self, column: int) -> dict[float, int]:
        """The codes that lie far from the other values, and how often each occurs."""
        codes, low, high = self.codes[column], self.low[column], self.high[column]
        if low > high:
            return {code: count for code, count in codes.items() if code <= -99}
        others = self.kinds[column, Kind.MEASURE :].sum() - codes.total()
        return {c: count for c, count in codes.items() if _is_far(c, count, low, high, others)}


def _is_far(code: float, count: int, low: float, high: float, others: int) -> bool:
    distance = max(low - code, code - high)
    spread = (high - low) * (1 + 8 / others)  # a few values understate the range
    if abs(code) >= _HUGE:
        return abs(code) > 1e6 * max(abs(low), abs(high))
    if code == -1:
        return low > 1 and distance > spread / (5 if count > 1 else 1)
    if code < 0 <= low and (code <= -88 or (count > 1 and distance > spread / 10)):
        return True
    return distance > max(spread / (2 if code <= -99 else 1), abs(code) / 4)


def _are_codes(values: NDArray[np.float64] | np.float64) -> Mask:
    return np.asarray(
        (np.asarray(values)[..., None] == _CODES).any(axis=-1) | (np.abs(values) >= _HUGE)
    )


def _tally(cells: NDArray[np.uint8], count: int) -> NDArray[np.int_]:
    tally = np.zeros((len(cells), count), int)
    for value in range(cells.min(), cells.max() + 1):
        tally[:, value] = (cells == value).sum(axis=1, dtype=np.int32)
    return tally
