"""Odd rows, flagged so that about ``alpha`` of clean tables get any flag at all."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gaussian.core.arrays import Array, as_number, frozen
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.relations import Dependency
from gaussian.core.rows import as_rows, blocks
from gaussian.diagnostics.sample import left_out_note
from gaussian.fit.distances import Cut, Distances, cut_for_new_rows
from gaussian.fit.mcd import Indices, Mask, own_row_cut
from gaussian.fit.result import Fit
from gaussian.fit.screening import (
    SAMPLE_ROWS,
    SINGLE_ROW_SHARE,
    fit_of_free_columns,
    free_columns,
    sample_of,
    screen,
)


@dataclass(frozen=True, eq=False)
class Outliers:
    """Distances are Mahalanobis distances, not their squares, with the divisor n − 1."""

    distance: Array  # one per row given; NaN for an empty row
    flagged: Indices  # sorted
    cutoff: float  # for a complete row; infinite when there are too few rows to judge
    culprits: tuple[str, ...]  # for each flagged row, the column that adds most to its distance
    observed: Indices  # how many of the columns each row has
    columns: Names  # those that do not follow from the others
    n: int  # the rows in the fit that the distances are measured from
    notes: tuple[str, ...] = ()
    robust: bool = False
    new_rows: bool = False  # whether these rows had no part in that fit


def outliers(rows: Any, alpha: float = 0.05, robust: bool = True) -> Outliers:
    """The rows that lie too far from the others. None is dropped.

    Classical distances are measured from the fit of all rows, so odd rows can hide each other.
    Robust ones are measured from the fit of the bulk, where the table has rows enough for one.

    >>> outliers([9.8, 10.1, 10.0, 9.9, 100.0, 10.2, 99.0, 10.0]).flagged
    array([4, 6])
    """
    values, names = as_rows(rows)
    alpha = _checked(alpha)
    if not robust:
        return _classical(values, names, alpha, [])
    try:
        return _robust(values, names, alpha)
    except GaussianError as refusal:
        return _classical(values, names, alpha, [f"The distances are classical. {refusal}"])


def score(fit: Fit, rows: Any, alpha: float = 0.05) -> Outliers:
    """The same for new rows, which had no part in ``fit``.

    >>> from gaussian.fit import mle
    >>> score(mle([9.8, 10.1, 10.0, 9.9, 10.2]), [10.3, 12.0]).flagged
    array([1])
    """
    model = fit.model
    values, names = as_rows(rows, model.names)
    if not model.rank or (model.rank < model.dim and fit.n <= model.rank + 1):
        raise GaussianError(
            f"The fit of {fit.n} rows leaves the spread of these columns open, so it cannot judge "
            "new rows. Fit more rows, or fewer columns."
        )
    free = fit.marginal(free_columns(model))
    distances, notes = Distances.of(free, values, names), []
    broken: dict[int, str] = {}
    for relation in model.dependencies():
        if breaking := _breaking(relation, model, values).tolist():
            distances.squares[breaking] = np.inf
            broken |= dict.fromkeys(breaking, relation.name)
            notes.append(f"In the fit {relation}, which fails in {len(breaking):,} of these rows.")
    level = _per_row(_checked(alpha), distances)
    found = _result(
        free, distances, cut_for_new_rows(free, level), notes, also=np.isinf(distances.squares)
    )
    culprits = map(broken.get, found.flagged.tolist(), found.culprits)
    return replace(found, culprits=tuple(culprits), robust=fit.method == "robust", new_rows=True)


def _breaking(relation: Dependency, model: Gaussian, values: Array) -> Indices:
    """The rows that have every value of an exact relation, and do not obey it."""
    names = [relation.name, *relation.terms]
    rows = values[:, model.names.positions(names)]
    seen = np.flatnonzero(~np.isnan(rows).any(axis=1))
    return seen[np.isinf(model.marginal(names).mahalanobis(rows[seen]))] if seen.size else seen


def _classical(values: Array, names: Names, alpha: float, notes: list[str]) -> Outliers:
    sampled = len(values) > 5 * SAMPLE_ROWS and bool(np.isnan(values).any())
    fit = fit_of_free_columns(values[sample_of(values, SAMPLE_ROWS)] if sampled else values, names)
    distances = Distances.of(fit, values, names)
    level = _per_row(alpha, distances)
    cut = cut_for_new_rows(fit, level) if sampled else partial(own_row_cut, level, fit.n)
    if fit.n <= fit.model.dim + 1:
        notes = [*notes, f"{fit.n} rows are too few to tell odd ones in {len(names)} columns."]
    notes = [*notes, *left_out_note(names, fit.model.names), *_sample_note(sampled)]
    return _result(fit, distances, cut, notes)


def _robust(values: Array, names: Names, alpha: float) -> Outliers:
    bulk = screen(values, names, alpha)
    fit, distances = bulk.fit, Distances.of(bulk.fit, values, names)
    cut = cut_for_new_rows(fit, _per_row(SINGLE_ROW_SHARE * alpha, distances))
    far, grouped = distances.beyond(cut), bulk.grouped_among(distances.filled)
    notes = [*left_out_note(names, fit.model.names), *_sample_note(len(bulk.sample) == SAMPLE_ROWS)]
    if near := np.count_nonzero(grouped & ~far):
        notes.append(
            f"The rows flagged include {near} within the cutoff, from a group that lies apart "
            "from the rest along one direction."
        )
    return replace(_result(fit, distances, cut, notes, also=grouped), robust=True)


def _result(
    fit: Fit,
    distances: Distances,
    cut: Cut,
    notes: list[str],
    also: Mask | bool = False,
) -> Outliers:
    model, unbiased = fit.model, (fit.n - 1) / fit.n
    flagged = np.flatnonzero(distances.beyond(cut) | also)
    flagged.setflags(write=False)
    return Outliers(
        distance=frozen(np.sqrt(unbiased * distances.squares)),
        flagged=flagged,
        cutoff=float(np.sqrt(unbiased * cut(model.dim))),
        culprits=tuple(model.names.at(_culprits(model, distances, flagged).tolist())),
        observed=distances.observed,
        columns=model.names,
        n=fit.n,
        notes=tuple(notes),
    )


def _culprits(model: Gaussian, distances: Distances, flagged: Indices) -> Indices:
    """The column whose value is most surprising, given the rest of its row."""
    whitener = np.linalg.inv(model.factor / model.std[:, None])
    pull = np.abs(model.whiten(distances.filled[flagged]) @ whitener)
    precision = np.tile(np.square(whitener).sum(axis=0), (len(flagged), 1))
    gaps = np.isnan(distances.rows[flagged])
    incomplete = np.flatnonzero(gaps.any(axis=1))
    for part in blocks(len(incomplete), model.dim**2):
        # What is left of each column of the whitener once the gaps are free to move.
        rows = incomplete[part]
        order = np.argsort(~gaps[rows], axis=1, kind="stable")[:, : gaps[rows].sum(axis=1).max()]
        basis = np.linalg.qr(whitener.T[order].mT)[0]
        basis *= np.take_along_axis(gaps[rows], order, axis=1)[:, None, :]
        precision[rows] = np.square(whitener - basis @ (basis.mT @ whitener)).sum(axis=1)
    surprise = pull / np.sqrt(np.where(gaps, np.inf, precision))
    worst: Indices = surprise.argmax(axis=1)
    return worst


def _per_row(alpha: float, distances: Distances) -> float:
    return alpha / max(int(np.count_nonzero(distances.observed)), 1)


def _sample_note(sampled: bool) -> list[str]:
    return [f"Every row is measured from a fit of {SAMPLE_ROWS:,} of them."] if sampled else []


def _checked(alpha: float) -> float:
    if not 0 < (alpha := as_number(alpha, "alpha")) < 1:
        raise GaussianError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha:g}.")
    return alpha
