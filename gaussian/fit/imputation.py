"""Gaps filled with their conditional means."""

from typing import Any

import numpy as np

from gaussian.core.arrays import Array, require_finite
from gaussian.core.errors import GaussianError
from gaussian.core.factor import divisor
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_rows
from gaussian.fit.patterns import BATCH_CELLS, batches, with_weights
from gaussian.fit.sweep import Sweep


def impute(model: Gaussian, rows: Any) -> tuple[Array, Array]:
    """Values and standard deviations, laid out as ``rows`` is."""
    values = np.array(as_rows(rows, model.names)[0], order="C")
    std, sweep = np.zeros(values.shape), Sweep.of(model)
    step = BATCH_CELLS // model.dim
    for start in range(0, len(values), step):
        _fill(model, sweep, values[start : start + step], std[start : start + step], start)
    if hasattr(rows, "columns"):
        order = model.names.positions(
            name for name in map(str, rows.columns) if name in model.names
        )
        return values[:, order], std[:, order]
    shape = np.shape(rows) or values.shape
    return values.reshape(shape), std.reshape(shape)


def _fill(model: Gaussian, sweep: Sweep, values: Array, std: Array, first_row: int) -> None:
    if np.isinf(values).any():
        require_finite(np.where(np.isnan(values), 0, values).T, model.names, "A row")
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
                _require_possible(model, values[worst], first_row + worst)
        columns = batch.gaps[batch.pattern] - 1
        cells = (batch.index[:, None] * model.dim + columns)[is_gap]
        means = np.take_along_axis(filled.rows, columns + 1, axis=1)
        values.ravel()[cells] = (model.mean[columns] + model.std[columns] * means)[is_gap]
        std.ravel()[cells] = (spread * model.std[batch.gaps - 1])[batch.pattern][is_gap]


def _require_possible(model: Gaussian, row: Array, index: int) -> None:
    seen = np.flatnonzero(~np.isnan(row))
    try:
        model.condition(dict(zip(model.names.at(seen), row[seen], strict=True)))
    except GaussianError as error:
        raise GaussianError(f"The gaps in row {index + 1} cannot be filled. {error}") from None
