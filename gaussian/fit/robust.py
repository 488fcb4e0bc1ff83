"""A fit that odd rows cannot pull."""

from dataclasses import replace
from typing import Any

import numpy as np

from gaussian.core.rows import as_rows
from gaussian.fit.distances import Distances, cut_for_new_rows
from gaussian.fit.mcd import consistency
from gaussian.fit.moments import mle
from gaussian.fit.result import Fit
from gaussian.fit.screening import SINGLE_ROW_SHARE, screen

_ALPHA = 0.05


def robust(rows: Any) -> Fit:
    """The fit of the rows that a seeded, reweighted MCD finds in the bulk of the table.

    Its ``n`` counts those rows. About 95% of Gaussian tables keep every row, so this is then the
    maximum-likelihood fit, with the same intervals. It needs over twice as many rows as columns.

    >>> fitted = robust([9.8, 10.1, 10.0, 9.9, 10.2, 100.0])
    >>> fitted.n, fitted.model.mean.round(2)
    (5, array([10.]))
    """
    values, names = as_rows(rows)
    bulk = screen(values, names, _ALPHA)
    distances = Distances.of(bulk.fit, values, names)
    used = distances.observed > 0
    level = max(bulk.level, SINGLE_ROW_SHARE * _ALPHA / used.sum())
    kept = ~distances.beyond(cut_for_new_rows(bulk.fit, level))
    kept &= ~bulk.grouped_among(distances.filled)
    kept[bulk.sample] = bulk.kept
    fit = mle(dict(zip(names, values[kept].T, strict=True)))
    left_out = int(np.count_nonzero(~kept))
    note = f"The robust fit leaves out {left_out or 'none'} of the {used.sum()} rows."
    return replace(
        fit,
        model=fit.model.widened(consistency(1 - bulk.level, bulk.fit.model.dim) ** 0.5),
        log_likelihood=None,
        method="robust",
        notes=(*fit.notes, note),
    )
