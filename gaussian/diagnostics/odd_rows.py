"""Odd rows, flagged so that about ``alpha`` of clean tables get any flag at all."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gaussian.core.arrays import Array, Ints, Mask, as_number, frozen, require_kind
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_rows, blocks
from gaussian.fit.distances import Counts, Cut, Distances, cut_for_new_rows
from gaussian.fit.mcd import own_row_cut
from gaussian.fit.missing import FULL, ROUGH
from gaussian.fit.reduction import Reduction, reduced_fit
from gaussian.fit.result import Fit
from gaussian.fit.screening import SINGLE_ROW_SHARE, sample_of, screen

_EM_CELLS = 1_000_000  # a longer table with gaps is measured from the fit of a sample


@dataclass(frozen=True, eq=False)
class Outliers:
    """Distances are Mahalanobis distances, not their squares, with the divisor n − 1."""

    distance: Array  # one per row given; NaN for an empty row
    flagged: Ints  # sorted
    cutoff: float  # for a complete row; infinite when there are too few rows to judge
    culprits: tuple[str, ...]  # for each flagged row, the column that adds most to its distance
    observed: Counts  # how many of the columns each row has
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
    require_kind(fit, Fit, "The fit")
    model, alpha = fit.model, _checked(alpha)
    if model.rank < model.dim and fit.n <= model.rank + 1:
        raise GaussianError(
            f"{fit.n} rows cannot fix {model.dim} variables, so this fit cannot judge new rows. "
            "Fit more rows, or fewer columns."
        )
    reduction = Reduction(model)
    free = fit.marginal(reduction.free)
    distances = Distances.of(free, reduction, as_rows(rows, model.names)[0])
    found = _result(distances, cut_for_new_rows(free, alpha / max(distances.n, 1)), reduction.notes)
    return replace(found, robust=fit.method == "robust", new_rows=True)


def _classical(values: Array, names: Names, alpha: float, notes: list[str]) -> Outliers:
    sampled = values.size > _EM_CELLS and bool(np.isnan(values).any())
    fitted = values[sample_of(values)] if sampled else values
    reduction, fit = reduced_fit(fitted, names, ROUGH if sampled else FULL)
    distances = Distances.of(fit, reduction, values)
    level = alpha / distances.n
    cut = cut_for_new_rows(fit, level) if sampled else partial(own_row_cut, level, fit.n)
    if fit.n <= fit.model.dim + 1:
        return _result(distances, cut, [f"{fit.n} rows are too few to tell which of them are odd."])
    return _result(distances, cut, [*notes, *reduction.notes, *_sample_note(fit.n, distances)])


def _robust(values: Array, names: Names, alpha: float) -> Outliers:
    bulk = screen(values, names, alpha)
    distances = Distances.of(bulk.fit, bulk.reduction, values)
    cut = cut_for_new_rows(bulk.fit, SINGLE_ROW_SHARE * alpha / distances.n)
    grouped = bulk.grouped_among(distances)
    notes = [*bulk.reduction.notes, *_sample_note(len(bulk.sample), distances)]
    if near := np.count_nonzero(grouped & ~distances.beyond(cut)):
        notes.append(
            f"The rows flagged include {near:,} within the cutoff, from a group that lies apart "
            "from the rest along one direction."
        )
    return replace(_result(distances, cut, notes, grouped), robust=True)


def _result(
    distances: Distances, cut: Cut, notes: list[str], grouped: Mask | bool = False
) -> Outliers:
    model, n = distances.fit.model, distances.fit.n
    far = distances.beyond(cut) | grouped
    flagged = np.flatnonzero(far | distances.breaking())
    culprits = np.array(model.names, dtype=object)[_culprits(model, distances, flagged)]
    for relation, rows in distances.broken:
        culprits[np.searchsorted(flagged, rows[~far[rows]])] = relation.name
        notes = [*notes, f"The relation {relation} fails in {len(rows):,} of the rows flagged."]
    flagged.setflags(write=False)
    squares = (n - 1) / n * distances.squares
    return Outliers(
        distance=frozen(np.sqrt(squares, out=squares)),
        flagged=flagged,
        cutoff=float(np.sqrt((n - 1) / n * cut(model.dim))),
        culprits=tuple(culprits),
        observed=distances.observed,
        columns=model.names,
        n=n,
        notes=tuple(notes),
    )


def _culprits(model: Gaussian, distances: Distances, flagged: Ints) -> Ints:
    """The column whose value is most surprising, given the rest of its row."""
    whitener = np.linalg.inv(model.factor / model.std[:, None])
    pull = np.abs(model.whiten(distances.filled(flagged)) @ whitener)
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
    worst: Ints = surprise.argmax(axis=1)
    return worst


def _sample_note(fitted: int, distances: Distances) -> list[str]:
    return [f"Every row is measured from a fit of {fitted:,} of them."] * (fitted < distances.n)


def _checked(alpha: float) -> float:
    if not 0 < (alpha := as_number(alpha, "alpha")) < 1:
        raise GaussianError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha:g}.")
    return alpha
