"""All variables: the pair grid, with the pair that can move enlarged in its empty corner."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from gaussian import Gaussian
from gaussian.core.words import short
from gaussian.figures import Layout, Picture, layouts, marks
from gaussian.figures.explore import pair
from gaussian.figures.explore.frame import Frame
from gaussian.figures.pairs import PairGrid
from gaussian.figures.theme import JOINT, MARGINAL, OBSERVED

_INSET = 2
_REACH = 3.6


def drawer(
    rest: Gaussian, frames: Mapping[str, Frame], chosen: Sequence[str], mean_keys: Sequence[str]
) -> Callable[[Gaussian], Picture]:
    """Draws ``rest`` with any distribution for its ``chosen`` pair of variables."""
    grid = PairGrid(rest.names, [frame.span(_REACH) for frame in frames.values()])
    levels = (0.5, 0.9) if rest.dim <= 8 else (0.9,)
    moving = grid.touching(chosen)
    peaks = np.array([0.6 * frame.peak for frame in frames.values()])
    curves = {name: marks.curve(rest.marginal([name])) for name in rest.names}
    still = [
        grid.frames(),
        grid.frames(chosen, OBSERVED.solid),
        grid.ellipses(rest, JOINT, levels, cells=~moving),
        grid.diagonal(list(curves.values()), peaks, MARGINAL.solid, only={*curves} - {*chosen}),
    ]
    layout = grid.layout(height=490) | _inset(rest.dim, chosen, frames)
    layout["margin"] |= {"t": 50, "r": 56}
    bare = {"showticklabels": False, "title": {"font": {"size": 10}}}
    layout["narrow"] |= {"xaxis2": bare, "yaxis2": bare}
    layout["narrow"]["margin"] |= {"t": 50, "r": 24}
    held = " and ".join(f"{level:.0%}" for level in levels)

    def draw(both: Gaussian) -> Picture:
        moved = curves | {name: marks.curve(both.marginal([name])) for name in chosen}
        data = [
            *still,
            grid.ellipses(rest, JOINT, levels, cells=moving, moved=both, meta="chosen"),
            grid.diagonal(list(moved.values()), peaks, MARGINAL.solid, only=chosen),
            *marks.contours(both, JOINT, levels, panel=_INSET),
        ]
        headline = f"{pair.headline(both)} The contours hold {held}."
        return Picture(data, layout, [pair.mean_handle(both, mean_keys, _INSET)], headline)

    return draw


def _inset(size: int, chosen: Sequence[str], frames: Mapping[str, Frame]) -> Layout:
    free = math.ceil(size / 2) / size  # the rows above this share of the grid end left of it
    box = {"mirror": True, "linecolor": OBSERVED.color, "linewidth": 1.5, "nticks": 5}
    x, y = (layouts.axis(short(name, 20), frames[name].span(_REACH), **box) for name in chosen)
    return {
        "xaxis2": x | {"domain": [free + 0.03, 1], "anchor": "y2", "side": "top"},
        "yaxis2": y | {"domain": [1.03 - free, 1], "anchor": "x2", "side": "right"},
    }
