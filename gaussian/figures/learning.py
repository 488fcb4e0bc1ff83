"""Prior, likelihood and posterior of a mean, as the rows arrive."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.analysis.drawing import Column
from gaussian.analysis.learning import Belief, Stage
from gaussian.analysis.readable import span as in_words
from gaussian.core.arrays import Array
from gaussian.core.words import number
from gaussian.figures import layouts, marks
from gaussian.figures.layouts import Panel
from gaussian.figures.picture import Handle, Picture, Trace
from gaussian.figures.theme import DATA, EVIDENCE, GUIDE, LIKELIHOOD, POSTERIOR, PRIOR, Role, strong

_CONSTANT = Gaussian(0, 0)  # has no density, so its curve has no points
_ROWS_IN_VIEW = 50  # the density axis holds the posterior's peak up to this many rows


class Learning:
    """What holds still while the number of rows seen moves."""

    def __init__(self, stages: Sequence[Stage], column: Column, source: Gaussian | None) -> None:
        name, bars, span = column.name, column.bars, column.span
        truth = None if source is None else source.mean[0]
        self.stages, self.truth = {stage.count: stage for stage in stages}, truth
        known = [(stage.count, stage.posterior) for stage in stages if stage.posterior]
        place = _place([count for count, _ in known])
        ends = np.reshape([_interval(belief) for _, belief in known], (-1, 2))
        peaks = [belief.pdf(belief.mean) for count, belief in known if 2 < count <= _ROWS_IN_VIEW]
        top = 1.1 * max(peaks, default=bars.density.max())
        near = column.mean - 2 * column.std, column.mean + 3 * column.std
        counts = _place(list(self.stages))
        averages = [np.nan if stage.average is None else stage.average for stage in stages]
        band = np.append(place, place[::-1]), np.append(ends[:, 0], ends[::-1, 1])
        self.still = [
            _bell(stages[0].posterior, PRIOR, name="Prior"),
            marks.area(*band, POSTERIOR, panel=2, hoverinfo="skip"),
            marks.line(counts, averages, LIKELIHOOD, panel=2, width=1.5, hoverinfo="y"),
            marks.histogram(bars.edges, bars.density, DATA, panel=3),
        ]
        if truth is not None:
            self.still += [
                marks.line([truth] * 2, [0, top], GUIDE, name="True mean"),
                marks.line(counts[[0, -1]], [truth] * 2, GUIDE, panel=2),
            ]
        ticks = [0, *(10**power for power in range(len(str(stages[-1].count))))]
        marked = {"tickvals": _place(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
        seen = layouts.axis("Rows seen", (-0.05, counts[-1] + 0.05), **marked)
        mean, highest = layouts.axis(f"Mean of {name}", near), 1.5 * bars.density.max()
        panels = [
            Panel(mean, layouts.axis("Density", (0, top)), "Belief about the mean", 1.3),
            Panel(seen, layouts.axis("", near), "95% credible interval"),
            Panel(layouts.axis(name, span), layouts.axis("", (0, highest)), "The next row"),
        ]
        self.layout, self.floor = layouts.row(panels, height=340), near[0]
        legend = layouts.NARROW_LEGEND | {"entrywidthmode": "fraction", "entrywidth": 0.4}
        self.layout["narrow"] |= {"legend": legend, "margin": {"t": 68}}

    def picture(self, count: int, key: str) -> Picture:
        stage, (place,) = self.stages[count], _place([count])
        ends = _interval(stage.posterior) if stage.posterior else (np.nan, np.nan)
        data = [
            *self.still,
            _bell(stage.likelihood, LIKELIHOOD, name="Likelihood", shade=0),
            _bell(stage.posterior, POSTERIOR, name="Posterior"),
            marks.line([place] * 2, ends, POSTERIOR, panel=2, width=4, meta="credible interval"),
            _bell(stage.predictive, EVIDENCE, name="Predictive", panel=3),
        ]
        handle = Handle(place, self.floor, POSTERIOR, "Rows seen", along=key, panel=2)
        return Picture(data, self.layout, [handle], self._headline(stage))

    def _headline(self, stage: Stage) -> str:
        after = f"After {strong(f'{stage.count:,}')} row{'s' * (stage.count != 1)}"
        if not (stage.posterior and stage.predictive):
            return f"{after} there is no posterior yet: it takes two distinct values."
        low, high = _interval(stage.posterior)
        centre = strong(number(stage.posterior.mean[0], high - low), POSTERIOR)
        credible = strong(in_words([low, high]), POSTERIOR)
        told = f"{after} the mean is {centre}, with the 95% credible interval {credible}."
        if stage.average is not None:
            told += (
                f" Maximum likelihood says {strong(number(stage.average, high - low), LIKELIHOOD)}."
            )
        if self.truth is not None:
            told += f" The truth is {number(self.truth, high - low)}."
        if stage.std_interval is not None:
            told += f" The standard deviation is {strong(in_words(stage.std_interval), POSTERIOR)}."
        next_row = strong(in_words(_interval(stage.predictive)), EVIDENCE)
        return f"{told} The next row: {next_row}, with probability 95%."


def _bell(belief: Belief | None, role: Role, **more: Any) -> Trace:
    return marks.density(belief or _CONSTANT, role, **more)


def _interval(belief: Belief) -> tuple[float, float]:
    return belief.interval(belief.names[0])


def _place(counts: Sequence[int]) -> Array:
    """A logarithmic axis that has room for zero."""
    return np.array([math.log10(count + 1) for count in counts])
