"""Gaps filled with their conditional means."""

from typing import Any

import numpy as np

from gaussian.core.arrays import Array, require_finite
from gaussian.core.errors import GaussianError
from gaussian.core.factor import divisor
from gaussian.core.normal import Gaussian
from gaussian.core.relations import Relations
from gaussian.core.rows import as_rows
from gaussian.fit.patterns import Ints, batches, with_weights
from gaussian.fit.sweep import Sweep


def impute(model: Gaussian, rows: Any) -> tuple[Array, Array]:
    """Values and standard deviations, laid out as ``rows`` is."""
    values, std = _filled(model, as_rows(rows, model.names)[0])
    if not hasattr(rows, "columns"):
        shape = values.shape if hasattr(rows, "keys") and np.ndim(rows) == 0 else np.shape(rows)
        return values.reshape(shape), std.reshape(shape)
    order = model.names.positions(name for name in map(str, rows.columns) if name in model.names)
    return values[:, order], std[:, order]


def _filled(model: Gaussian, table: Array) -> tuple[Array, Array]:
    missing = np.isnan(table)
    values = require_finite(np.where(missing, model.mean, table).T, model.names, "A row").T
    std = np.zeros(table.shape)
    gappy = np.flatnonzero(missing.any(axis=1))
    standard = with_weights(table[gappy], model.mean)
    standard[:, 1:] /= divisor(model.std)
    sweep = Sweep.of(model)
    for batch in batches(standard):
        filled = sweep.fill(standard, batch)
        row, slot = np.nonzero(batch.is_gap[batch.pattern])
        pattern = batch.pattern[row]
        column = batch.gaps[pattern, slot] - 1
        cells = gappy[batch.index[row]], column
        spread = np.linalg.norm(filled.root, axis=2)
        spread[spread < (1e-14 if len(sweep.relations) else 0)] = 0
        values[cells] += filled.rows[row, column + 1] * model.std[column]
        std[cells] = spread[pattern, slot] * model.std[column]
    if model.rank < model.dim:
        _require_possible(model, values, gappy)
    return values, std


def _require_possible(model: Gaussian, values: Array, gappy: Ints) -> None:
    relations = Relations(model.mean, model.factor, model.resolution, model.names)
    if (broken := np.argwhere(relations.broken(values[gappy] - model.mean))).size:
        row, relation = broken[0]
        raise GaussianError(
            f"The gaps in row {gappy[row] + 1} cannot be filled: in this fit "
            f"{relations.described()[relation]}, and that row disagrees. "
            "Correct it, or leave it out."
        )
