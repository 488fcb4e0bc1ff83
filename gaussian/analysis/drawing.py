"""What the figures of a fit show of its rows: few enough to draw, and with every far one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaussian import Gaussian, GaussianError
from gaussian.analysis.report import Report
from gaussian.core.arrays import Array
from gaussian.fit import Fit, mle

_MOST_POINTS = 4500  # over all the pairs of a grid
_MOST_ROWS = 2000
_MOST_BINS = 60
_FURTHEST_LIMIT = 15  # standard deviations; to reach further would leave the rows a sliver


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Array
    density: Array
    extremes: tuple[float, float]  # the least and the greatest value

    @classmethod
    def of(cls, values: Array) -> Self:
        values = _without_gaps(values)
        low, high = values.min(), values.max()
        bins = min(int(2 * len(values) ** (1 / 3)) + 1, _MOST_BINS)
        if high - low <= bins * np.spacing(max(abs(low), abs(high))):
            return cls(np.array([low, high]), np.zeros(1), (low, high))
        # Bins hold a whole number of the steps that the values are rounded to, or they would beat.
        step = np.diff(np.unique(np.append(values[:2000], [low, high]))).min()
        width = step * np.ceil((high - low + step) / bins / step)
        bins = int((high - low + step / 2) / width) + 1
        counts, edges = np.histogram(values, bins, (low - step / 2, low - step / 2 + bins * width))
        return cls(edges, counts / width / len(values), (low, high))


@dataclass(frozen=True, eq=False)
class Column:
    """One variable by itself: its values without the gaps, and their own fit."""

    name: str
    values: Array
    fit: Fit
    mean: float
    std: float
    bars: Histogram
    span: tuple[float, float]

    @classmethod
    def of(cls, report: Report, name: str) -> Self:
        values = _without_gaps(report.rows[name].to_numpy())
        own = mle({name: values})
        if not own.model.rank:
            raise GaussianError(f"{name!r} is constant, so it has no density. Choose another.")
        mean, std = float(own.model.mean[0]), float(own.model.std[0])
        bars = Histogram.of(values)
        return cls(name, values, own, mean, std, bars, _span(own.model, 0, bars.extremes))


@dataclass(frozen=True, eq=False)
class Limited:
    """One variable's rows and fit, and its limits: where each lies, and what was typed."""

    model: Gaussian
    bars: Histogram
    limits: dict[float, float]
    span: tuple[float, float]

    @classmethod
    def of(
        cls, report: Report, column: str, limits: tuple[float | None, float | None] | None
    ) -> Self:
        name, typed = report.choices.variable(column), limits or (None, None)
        model, values = report.fit.model.marginal([name]), report.rows[name].to_numpy()
        ends = zip(report.choices.limits_to_model(column, *typed), typed, strict=True)
        placed = {at: end for at, end in ends if at is not None and end is not None}
        near = [at for at in placed if abs(at - model.mean[0]) < _FURTHEST_LIMIT * model.std[0]]
        bars = Histogram.of(values)
        return cls(model, bars, placed, _span(model, 0, [*bars.extremes, *near]))


@dataclass(frozen=True, eq=False)
class Scene:
    """A fit's marginal over some variables, and the rows to draw under it."""

    model: Gaussian
    spans: Array  # d × 2: ranges that hold every row and the fit's bulk
    histograms: list[Histogram]
    values: Array
    labels: list[str]
    flagged: NDArray[np.bool_]
    members: dict[str, NDArray[np.bool_]]  # for each group, which of the drawn rows it has
    group_models: dict[str, Gaussian]
    total: int  # rows in play

    @classmethod
    def of(cls, report: Report, variables: list[str]) -> Self:
        model = report.fit.model.marginal(variables)
        columns = [report.rows[name].to_numpy() for name in variables]
        histograms = [Histogram.of(column) for column in columns]
        pairs = max(model.dim * (model.dim - 1) // 2, 1)
        drawn, flagged = _thinned(report, min(_MOST_POINTS // pairs, _MOST_ROWS))
        groups, members = report.groups, {}
        if groups:
            codes = groups.codes[report.kept[drawn]]
            members = {groups.labels[code]: codes == code for code in np.unique(codes)}
        return cls(
            model,
            np.array([_span(model, i, bars.extremes) for i, bars in enumerate(histograms)]),
            histograms,
            np.column_stack([column[drawn] for column in columns]),
            captions(report, drawn),
            np.isin(drawn, flagged),
            members,
            _group_models(report, variables),
            len(report.kept),
        )


@dataclass(frozen=True, eq=False)
class Distances:
    """Both distances of the rows to draw."""

    classical: Array
    robust: Array
    labels: list[str]
    flagged: NDArray[np.bool_]
    cutoff: float | None

    @classmethod
    def of(cls, report: Report) -> Self:
        odd, (drawn, flagged) = report.odd, _thinned(report, _MOST_ROWS)
        both = report.classical.distance[drawn], odd.distance[drawn]
        return cls(*both, captions(report, drawn), np.isin(drawn, flagged), odd.cutoff)


def captions(report: Report, rows: NDArray[np.intp]) -> list[str]:
    named = zip(report.labels(rows), report.lines(rows), strict=True)
    return [f"{label}, line {line}" if label else f"Line {line}" for label, line in named]


def _without_gaps(values: Array) -> Array:
    gaps = np.isnan(values)
    return values[~gaps] if gaps.any() else values


def _span(model: Gaussian, variable: int, values: Sequence[float]) -> tuple[float, float]:
    mean, std = model.mean[variable], model.std[variable]
    low, high = min(*values, mean - 3.2 * std), max(*values, mean + 3.2 * std)
    margin = 0.04 * (high - low) or abs(mean) / 10 or 1
    return low - margin, high + margin


def _thinned(report: Report, most: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows to draw, and the flagged rows: a seeded sample, and the furthest of all."""
    n, distance, flagged = len(report.kept), report.odd.distance, report.odd.flagged
    if n <= most:
        return np.arange(n), flagged
    sample = np.random.default_rng(0).choice(n, most, replace=False)
    # Only rows beyond the sample's own furthest can be among the furthest of all.
    count = most // 20
    far = np.flatnonzero(distance >= np.sort(np.nan_to_num(distance[sample]))[-count])
    furthest = far[np.argsort(distance[far])[-count:]]
    return np.unique(np.concatenate([sample, furthest, flagged[:most]])), flagged


def _group_models(report: Report, variables: list[str]) -> dict[str, Gaussian]:
    models = {}
    for label, group in report.by_group.items():
        with suppress(GaussianError):  # the table of groups gives the reason
            models[label] = group.fit.model.marginal(variables)
    return models
