"""How the posterior narrows, reading by reading."""

from collections.abc import Sequence

import numpy as np

from gaussian import Gaussian
from gaussian.core.words import short
from gaussian.figures import Picture, Trace, layouts, marks
from gaussian.figures.inversion.scene import LEVELS
from gaussian.figures.theme import POSTERIOR, PRIOR, escape


def steps(beliefs: Sequence[Gaussian], variables: Sequence[str]) -> Picture:
    """Each variable's mean and interval. The first belief is the prior."""
    counts = np.arange(len(beliefs))
    data: list[Trace] = []
    row = []
    for panel, name in enumerate(variables, start=1):
        means = [belief.marginal([name]).mean[0] for belief in beliefs]
        low, high = np.transpose([belief.interval(name, LEVELS[-1]) for belief in beliefs])
        around = [*counts, *counts[::-1]], [*low, *high[::-1]]
        data += [
            marks.area(*around, POSTERIOR, meta="interval", panel=panel),
            marks.line(counts, means, POSTERIOR, meta="mean", panel=panel),
            marks.points(counts[1:], means[1:], POSTERIOR, size=7, panel=panel),
            marks.line([0, 0], [low[0], high[0]], PRIOR, width=3, panel=panel),
            marks.points([0], means[:1], PRIOR, size=9, panel=panel),
        ]
        across = layouts.axis("readings used", dtick=1 + len(beliefs) // 12)
        title = f"<b>{escape(short(name, 24))}</b> · mean and 90% interval"
        row.append(layouts.Panel(across, layouts.axis(), title))
    return Picture(data, layouts.row(row, height=280))
