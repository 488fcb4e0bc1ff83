"""Gaps filled with their conditional means."""

from functools import partial
from typing import Any

import numpy as np

from gaussian.core.arrays import Array, require_finite
from gaussian.core.errors import GaussianError
from gaussian.core.factor import divisor
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_rows
from gaussian.fit.patterns import BATCH_CELLS, batches, by_pattern, with_weights
from gaussian.fit.sweep import Sweep

_FAINT = 1e-4  # the sweep may lose a term this far under its relation's largest
_VISIBLE = 1e-6  # standard deviations; a smaller rounding error counts as none


def impute(model: Gaussian, rows: Any) -> tuple[Array, Array]:
    """Values and standard deviations, laid out as ``rows`` is."""
    values = np.array(as_rows(rows, model.names)[0], order="C")
    std, sweep = np.zeros(values.shape), Sweep.of(model)
    step = BATCH_CELLS // model.dim
    terms = np.abs(sweep.relations)
    delicate = len(terms) > 1 and ((terms > 0) & (terms < _FAINT)).any()
    fill = _fill_by_conditioning if delicate else partial(_fill, sweep)
    for start in range(0, len(values), step):
        part = values[start : start + step]
        if np.isinf(part).any():
            require_finite(np.where(np.isnan(part), 0, part).T, model.names, "A row")
        fill(model, part, std[start : start + step], start)
    if hasattr(rows, "columns"):
        order = model.names.positions(
            name for name in map(str, rows.columns) if name in model.names
        )
        return values[:, order], std[:, order]
    shape = np.shape(rows) or values.shape
    return values.reshape(shape), std.reshape(shape)


def _fill(sweep: Sweep, model: Gaussian, values: Array, std: Array, first_row: int) -> None:
    standard = with_weights(values, model.mean)
    standard /= np.append(1, divisor(model.std))
    for batch in batches(standard):
        if not batch.gaps.size:
            continue
        filled = sweep.fill(standard, batch)
        is_gap = batch.is_gap[batch.pattern]
        spread = np.linalg.norm(filled.root, axis=2)
        if len(sweep.relations):
            spread[spread < 1e-14] = 0
            misfit = np.abs(filled.rows @ sweep.relations.T).max(axis=1) * is_gap.any(axis=1)
            worst = batch.index[misfit.argmax()]
            if misfit.any():
                _conditioned(model, values[worst], first_row + worst)
        columns = batch.gaps[batch.pattern] - 1
        cells = (batch.index[:, None] * model.dim + columns)[is_gap]
        means = np.take_along_axis(filled.rows, columns + 1, axis=1)
        values.ravel()[cells] = (model.mean[columns] + model.std[columns] * means)[is_gap]
        std.ravel()[cells] = (spread * model.std[batch.gaps - 1])[batch.pattern][is_gap]


def _fill_by_conditioning(model: Gaussian, values: Array, std: Array, first_row: int) -> None:
    """One pattern of gaps at a time, which is far slower."""
    order, first = by_pattern(np.isnan(values))
    for rows in np.split(order, np.flatnonzero(first))[1:]:
        gaps = np.isnan(values[rows[0]])
        if gaps.all():
            values[rows], std[rows] = model.mean, model.std
        elif gaps.any():
            names, seen = model.names.at(np.flatnonzero(~gaps)), values[np.ix_(rows, ~gaps)]
            worst = model.marginal(names).mahalanobis(seen).argmax()
            rest = _conditioned(model, values[rows[worst]], first_row + rows[worst])
            shifts = (seen - model.mean[~gaps]) @ model.slopes(names).T
            values[np.ix_(rows, gaps)] = model.mean[gaps] + shifts
            # A faint term magnifies the rounding of the others, so even an exact fill has an error.
            rounding = rest.resolution * (rest.resolution > _VISIBLE * model.std[gaps])
            std[np.ix_(rows, gaps)] = np.maximum(rest.std, rounding)


def _conditioned(model: Gaussian, row: Array, index: int) -> Gaussian:
    seen = np.flatnonzero(~np.isnan(row))
    try:
        return model.condition(dict(zip(model.names.at(seen), row[seen], strict=True)))
    except GaussianError as error:
        raise GaussianError(f"The gaps in row {index + 1} cannot be filled. {error}") from None
