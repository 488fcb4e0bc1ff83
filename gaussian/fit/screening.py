"""Which rows belong to the Gaussian bulk of a table, whatever its gaps, ties and length."""

from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Array, Ints, Mask
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.rows import subsample
from gaussian.fit import mcd
from gaussian.fit.clusters import Boundary, separate_group
from gaussian.fit.distances import Distances
from gaussian.fit.missing import ROUGH
from gaussian.fit.moments import Moments
from gaussian.fit.reduction import Reduction, reduced_fit
from gaussian.fit.result import Fit

_SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 1_000_000
# Of the false alarms allowed, this share goes to single rows. The rest covers the clean tables
# in which a tight half sample shuts several rows out.
SINGLE_ROW_SHARE = 0.8
_CAUTION = 10  # over n. benchmarks/false_alarms.py shows the rates that these two numbers give
_WILD = 10  # robust standard deviations, beyond which a cell is kept out of the first rough fit
_MAX_GROUPS = 4
_GAP_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Bulk:
    """The outcome of screening a table, or a sample of a long one."""

    reduction: Reduction
    fit: Fit  # of the rows kept, in the free columns
    sample: Ints
    kept: Mask  # over the sample, like the next
    grouped: Mask
    boundaries: list[Boundary]
    alpha: float

    @property
    def level(self) -> float:
        """The chance that a row of the bulk was left out."""
        return float(SINGLE_ROW_SHARE * self.alpha * (~self.kept).mean())

    def grouped_among(self, distances: Distances) -> Mask:
        """Which of all the rows lie in a separate group."""
        grouped = np.zeros(len(distances.rows), dtype=bool)
        if self.boundaries:
            filled = distances.filled()
            for boundary in self.boundaries:
                grouped |= boundary.beyond(filled)
        grouped[self.sample] = self.grouped
        return grouped


def screen(values: Array, names: Names, alpha: float) -> Bulk:
    """Leave out some row in about ``alpha`` of clean tables, and every row far from the bulk."""
    sample = sample_of(values)
    trusted = _tame(values[sample])
    reduction, fit = reduced_fit(values[sample[trusted]], names)
    names, rows = reduction.free, reduction.rows(values[sample])
    if len(rows) <= 2 * len(names):
        raise GaussianError(
            f"The robust fit needs more than twice as many rows as columns, and there are only "
            f"{len(rows)} rows. Choose fewer columns, or use the ordinary fit."
        )
    # Gaps are drawn from the latest fit, so the rows that it leaves out stop shaping the draws.
    for _ in range(_GAP_ROUNDS if np.isnan(rows).any() else 1):
        kept, grouped, boundaries = _screen_complete(with_gaps_drawn(fit, rows), fit.model, alpha)
        if (kept == trusted).all():
            break
        if (refit := Moments.of(rows[kept], names).fit(effort=ROUGH)).model.rank < len(names):
            break  # the draws hid a relation among the rows kept
        fit, trusted = refit, kept
    return Bulk(reduction, fit, sample, kept, grouped, boundaries, alpha)


def sample_of(values: Array, limit: int | None = None) -> Ints:
    """At most ``limit`` of the rows that hold a value, or as many as a screening can afford."""
    limit = limit or min(_SAMPLE_ROWS, _SAMPLE_CELLS // values.shape[1])
    if not np.isnan(values[:, 0]).any():
        return subsample(len(values), limit)
    used = np.flatnonzero(~np.isnan(values).all(axis=1))
    return used[subsample(len(used), limit)]


def with_gaps_drawn(fit: Fit, rows: Array) -> Array:
    """Rows with a seeded draw in each gap. Unlike the means, draws leave a Gaussian table one."""
    gaps = np.isnan(rows)
    if not gaps.any():
        return rows
    noise = fit.model.sample(len(rows), rng=0x6A9) - fit.model.mean
    return np.where(gaps, fit.impute(rows - noise)[0] + noise, rows)


def _tame(rows: Array) -> Mask:
    """The rows for a first fit to whiten by. One cell of 9.9e37 would cost it every digit."""
    if len(rows) <= 2 * rows.shape[1] or np.isinf(rows).any() or np.isnan(rows).all(axis=0).any():
        return np.ones(len(rows), dtype=bool)
    wildness = np.abs(_column_scores(rows)).max(axis=1)
    tame: Mask = wildness <= max(_WILD, np.quantile(wildness, 0.6, method="higher"))
    return tame


def _screen_complete(
    rows: Array, model: Gaussian, alpha: float
) -> tuple[Mask, Mask, list[Boundary]]:
    """Take off separate groups, and fit the MCD to the rest. Far rows may hide another group."""
    n, dim = rows.shape
    white = np.clip(model.whiten(rows), -1e50, 1e50)
    remoteness = np.square(np.clip(_column_scores(rows), -1e50, 1e50)).sum(axis=1)
    half = (n + dim + 1) // 2
    rest, boundaries = np.ones(n, dtype=bool), list[Boundary]()

    def take_off_groups(among: Mask) -> bool:
        before = len(boundaries)
        while len(boundaries) < _MAX_GROUPS and (found := separate_group(white[among & rest])):
            group = rest & found.beyond(white)
            left = rest & ~group
            # A group that goes on among the rows already left out is only the stump of a tail.
            if among[group].mean() < 2 / 3 or left.sum() < half or mcd.is_flat(white[left]):
                break
            rest[:] = left
            boundaries.append(found.unwhitened(model))
        return len(boundaries) > before

    def central() -> Mask:
        size = max(half, (int(rest.sum()) + _most_ties(rows[rest]) + 1) // 2)
        core = mcd.tightest(white[rest], size, remoteness[rest])
        kept = rest.copy()
        kept[rest] = mcd.reweighted(white[rest], core, SINGLE_ROW_SHARE * alpha, _CAUTION / n)
        return kept

    take_off_groups(rest)
    kept = central()
    if (kept != rest).any() and take_off_groups(kept):
        kept = central()
    return kept, ~rest, boundaries


def _column_scores(rows: Array) -> Array:
    """Each cell's distance from its column's median in robust standard deviations; 0 in a gap."""
    columns = np.array(rows.T, order="C")  # numpy is slow along short rows
    gaps = np.isnan(columns)
    counts = len(rows) - gaps.sum(axis=1, keepdims=True)
    columns -= _medians(columns, counts)
    spread = 1.4826 * _medians(np.abs(columns), counts)
    columns /= np.where(spread > 0, spread, np.inf)
    columns[gaps] = 0
    return columns.T


def _medians(columns: Array, counts: Ints) -> Array:
    """Sorting, which puts gaps last, is several times quicker than ``np.nanmedian``."""
    middle = np.take_along_axis(np.sort(columns), np.hstack([counts - 1, counts]) // 2, axis=1)
    medians: Array = middle.mean(axis=1, keepdims=True)
    return medians


def _most_ties(rows: Array) -> int:
    """The most rows that share a value in one column. They lie in a plane."""
    return max(int(np.unique_counts(column).counts.max()) for column in rows.T)
