"""Every pair of variables in one grid.

The cells share one pair of plotly axes, on which each is a unit square: 435 real subplots would
take seconds to draw. So a layer of the grid is a single trace, and can follow a drag.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaussian import Gaussian
from gaussian.core.arrays import Array
from gaussian.core.words import number, short
from gaussian.figures import layouts, marks
from gaussian.figures.layouts import Span
from gaussian.figures.picture import Layout, Trace
from gaussian.figures.theme import DATA, Role, escape

_MARGIN = 0.04  # of a cell, on each side
_MOST_WITH_SPANS, _MOST_IN_LARGE_TYPE = 6, 12
_LONGEST_NAME, _LONGEST_ON_PHONE, _LONGEST_SPAN = 18, 12, 28
_OUTLINED: Trace = {"width": 1.25, "shade": 0.14, "hoverinfo": "skip"}


class PairGrid:
    """Pairs below the diagonal and single variables on it, each shown over its span.

    >>> model = Gaussian([0, 0, 0], np.eye(3), names=["a", "b", "c"])
    >>> grid = PairGrid(model.names, [(-4, 4)] * 3)
    >>> data = [grid.frames(), grid.points(model.sample(50), DATA), grid.ellipses(model, DATA)]
    >>> layout = grid.layout()

    Models and rows have the grid's variables in the grid's order. Other keywords go to the
    builders in ``marks``.
    """

    def __init__(self, names: Sequence[str], spans: Sequence[Span] | Array) -> None:
        self.names = tuple(names)
        self.size = len(self.names)
        self.low, self.high = np.asarray(spans, float).T
        self.rows, self.columns = np.tril_indices(self.size, -1)

    def layout(self, height: int | None = None) -> Layout:
        few = self.size <= _MOST_IN_LARGE_TYPE
        wide = self._axes(_LONGEST_NAME, 12 if few else 9, self.size <= _MOST_WITH_SPANS)
        narrow = self._axes(_LONGEST_ON_PHONE, 10 if few else 8, spans=False)
        return wide | {
            "height": height or min(200 + 90 * self.size, 760),
            "narrow": narrow | {"height": 400},
        }

    def frames(self, only: Collection[str] | None = None, role: Role = DATA) -> Trace:
        """The cells' backgrounds, or that of the cell that ``only`` two variables share."""
        rows, columns = np.tril_indices(self.size)
        if only:
            indices = [self.names.index(name) for name in only]
            rows, columns = np.array([max(indices)]), np.array([min(indices)])
        across, up = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]], float)
        x, y = self._place(rows, columns, across, up)
        # Plotly makes a node for each stroke. Along a row's floor the pen encloses nothing.
        drawn = ~np.isnan(x) | np.repeat(rows == columns, len(across) + 1)
        x, y = x[drawn], y[drawn]
        return marks.area(x, y, role, shade=0.07, width=1.5 if only else 0, hoverinfo="skip")

    def ellipses(
        self,
        model: Gaussian,
        role: Role,
        levels: Sequence[float] = (0.9,),
        *,
        cells: NDArray[np.bool_] | slice = slice(None),
        moved: Gaussian | None = None,
        **more: Any,
    ) -> Trace:
        """The contours of every pair, or of the ``cells`` picked with ``touching``.

        ``moved`` replaces some of the variables, and spares a drag rebuilding the whole model.
        """
        mean, std, corr = model.mean.copy(), model.std.copy(), model.corr.copy()
        if moved:
            at = model.names.positions(moved.names)
            mean[at], std[at], corr[np.ix_(at, at)] = moved.mean, moved.std, moved.corr
        rows, columns = self.rows[cells], self.columns[cells]
        count = 49 if self.size <= 8 else 21
        u, v = _circles(tuple(levels), count)
        # Each pair's contour is the standard circle, sheared by its correlation and then scaled.
        rho = corr[rows, columns, None]
        sheared = rho * u + np.sqrt((1 - rho**2).clip(0)) * v
        centre, radius = self._share(mean), std / (self.high - self.low)
        across = centre[columns, None] + radius[columns, None] * u
        up = centre[rows, None] + radius[rows, None] * sheared
        x, y = self._place(rows, columns, across.clip(0, 1), up.clip(0, 1))
        return marks.area(x, y, role, **_OUTLINED | more)

    def touching(self, names: Collection[str]) -> NDArray[np.bool_]:
        """The cells that show any of these variables. Drawn apart, only they move in a drag."""
        chosen = np.array([name in names for name in self.names])
        return np.asarray(chosen[self.rows] | chosen[self.columns])

    def points(
        self, rows: ArrayLike, role: Role, labels: Sequence[str] | None = None, **more: Any
    ) -> Trace:
        """Each row in every cell, with its label on hover. Gaps and points outside are left out."""
        shares = self._share(np.asarray(rows, float)).T
        shares[(shares < 0) | (shares > 1)] = np.nan
        x, y = self._place(self.rows, self.columns, shares[self.columns], shares[self.rows])
        hover: Trace = {"hoverinfo": "skip"}
        if labels is not None:
            hover = {"hoverinfo": "text", "hovertext": [*map(escape, labels), ""] * len(self.rows)}
        return marks.points(x, y, role, **{"size": 3} | hover | more)

    def diagonal(
        self,
        curves: Sequence[tuple[ArrayLike, ArrayLike]],
        peaks: ArrayLike,
        role: Role,
        *,
        only: Collection[str] | None = None,
        **more: Any,
    ) -> Trace:
        """A shaded (values, heights) curve for each variable, in a cell as tall as its peak.

        Curves have one length: ``model.marginal([name]).curve()``, or the ``x`` and ``y`` of a
        ``marks.histogram``. ``only`` leaves the other variables' cells empty.
        """
        cells = np.flatnonzero([only is None or name in only for name in self.names])
        values, heights = np.array(curves, float).transpose(1, 0, 2)
        across = self._share(values.T).T[cells].clip(0, 1)
        up = (heights / np.asarray(peaks)[:, None])[cells].clip(0, 1)
        # Each outline starts and ends on its cell's floor.
        across = np.hstack([across[:, :1], across, across[:, -1:]])
        x, y = self._place(cells, cells, across, np.hstack([0 * up[:, :1], up, 0 * up[:, :1]]))
        return marks.area(x, y, role, **_OUTLINED | more)

    def _share(self, values: Array) -> Array:
        return np.asarray((values - self.low) / (self.high - self.low))

    def _place(
        self, rows: NDArray[np.intp], columns: NDArray[np.intp], across: Array, up: Array
    ) -> tuple[Array, Array]:
        x = columns[:, None] + _MARGIN + (1 - 2 * _MARGIN) * across
        y = self.size - 1 - rows[:, None] + _MARGIN + (1 - 2 * _MARGIN) * up
        return _joined(x), _joined(y)

    def _axes(self, length: int, font: int, spans: bool) -> Layout:
        """Names of about this length, each over its span if that is short."""
        names = [short(name, length) for name in self.names]
        ticks, letters = list(map(escape, names)), float(max(map(len, names)))
        for i in range(self.size if spans else 0):
            low, high = self.low[i], self.high[i]
            span = f"axis {number(low, high - low)} to {number(high, high - low)}"
            if len(span) <= _LONGEST_SPAN:
                ticks[i] += f'<br><span style="font-size:0.85em;color:{DATA.color}">{span}</span>'
                letters = max(letters, 0.75 * len(span))
        axis = {"range": [0, self.size], "showgrid": False, "showline": False, "ticks": ""}
        axis |= {"ticktext": ticks, "tickfont": {"size": font}}
        centres = np.arange(self.size) + 0.5
        return {
            "xaxis": axis | {"tickvals": centres},
            "yaxis": axis | {"tickvals": centres[::-1]},
            "margin": {"l": layouts.room(letters, font), "t": 38, "b": 44 if spans else 30},
        }


@cache
def _circles(levels: tuple[float, ...], count: int) -> tuple[Array, Array]:
    rings = np.array([Gaussian([0, 0], np.eye(2)).ellipse(level, count) for level in levels])
    return _joined(rings[..., 0])[:-1], _joined(rings[..., 1])[:-1]


def _joined(pieces: Array) -> Array:
    """Rows end to end, with a NaN after each to lift the pen."""
    return np.column_stack([pieces, np.full(len(pieces), np.nan)]).ravel()
