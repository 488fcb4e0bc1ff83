"""Keep the data rows under the header, and account for every other row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from gaussian.core.arrays import Ints, Mask
from gaussian.core.errors import GaussianError
from gaussian.tables.cells.grid import GRID_CELLS, Grid
from gaussian.tables.rows.layout import Layout
from gaussian.tables.rows.roles import FOOTER_ROWS, Rows
from gaussian.tables.rows.totals import Totals


@dataclass
class Lines:
    """How many lines met one fate, and the first few of them."""

    count: int = 0
    first: list[int] = field(default_factory=list)

    def add(self, lines: Ints) -> None:
        self.count += len(lines)
        self.first = sorted(self.first + lines[:5].tolist())[:5]


class Body:
    """One pass through the rows of a file."""

    def __init__(self, layout: Layout, separator: str | None, knows_mark: bool) -> None:
        self.layout, self.separator = layout, separator
        self.fates: dict[str, Lines] = defaultdict(Lines)
        self.fates["above"].add(np.array(layout.above, int))
        self.fates["units"].add(np.array(layout.units, int))
        self._totals = Totals(layout.numeric, knows_mark)
        self._end = np.inf

    def data(self, grids: Iterable[Grid]) -> Iterator[Grid]:
        count = 0
        for grid, is_last in _marking_last(self._from_start(grids)):
            if kept := self._sift(Rows(grid, self.layout), is_last):
                count += len(kept)
                yield kept
        misfits = self.fates["misfit"]
        if misfits.count > max(2, count / 10):
            raise GaussianError(
                f"{misfits.count:,} rows do not have the table's {len(self.layout.names)} cells, "
                f"first on line {misfits.first[0]:,}: set the separator or the header row, "
                "or save the file with quotes around its text."
            )

    def _from_start(self, grids: Iterable[Grid]) -> Iterator[Grid]:
        width = len(self.layout.names)
        for grid in grids:
            first = int(np.searchsorted(grid.lines, self.layout.start))
            if not grid.kinds.any():  # as spreadsheets leave under a footer, by the million
                self.fates["blank"].add(grid.lines[first:])
                continue
            # Short rows grow when they are padded.
            step = GRID_CELLS // width if 2 * grid.width < width else len(grid)
            for start in range(first, len(grid), step):
                yield grid.take(slice(start, start + step)) if first or step < len(grid) else grid

    def _sift(self, rows: Rows, is_last: bool) -> Grid:
        grid = rows.grid
        keep = np.ones(len(grid), bool)

        def leave_out(fate: str, which: Mask) -> None:
            self.fates[fate].add(grid.lines[which & keep])
            keep[which] = False

        if (row := rows.second_table()) is not None:
            self._end = min(self._end, grid.lines[row])
        leave_out("blank", rows.blank)
        leave_out("below", grid.lines >= self._end)
        leave_out("heading", rows.headings)
        if is_last:
            leave_out("footer", rows.footer())
        leave_out("comment", rows.comments)
        # Between spaces, nothing shows which cell of a short row is missing.
        leave_out("misfit", rows.too_long | rows.short & (self.separator == " "))
        leave_out("total", self._totals.find(grid, keep, is_last or row is not None))
        self.fates["short"].add(grid.lines[keep & rows.short])
        self.fates["remark"].add(grid.lines[keep & rows.overflows])
        return grid if keep.all() else grid.take(keep)


def _marking_last(grids: Iterator[Grid]) -> Iterator[tuple[Grid, bool]]:
    """A few rows at the end join the grid before them, so that the last holds the whole footer."""
    held, following = next(grids, None), next(grids, None)
    while held and following:
        after = next(grids, None)
        width = max(held.width, following.width)
        if not after and len(following) < FOOTER_ROWS and width <= 2 * held.width:
            held, following = held.with_width(width).followed_by(following), None
        else:
            yield held, False
            held, following = following, after
    if held:
        yield held, True
