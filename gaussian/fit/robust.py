"""A fit that odd rows cannot pull."""

from dataclasses import replace
from typing import Any

import numpy as np

from gaussian.core.rows import as_rows
from gaussian.fit.distances import Distances, cut_for_new_rows
from gaussian.fit.mcd import consistency
from gaussian.fit.moments import Moments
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
    distances = Distances.of(bulk.fit, bulk.reduction, values)
    strictest = SINGLE_ROW_SHARE * _ALPHA / distances.n
    # Rows beyond the sample get the cut at which the sample settled.
    odd = distances.beyond(cut_for_new_rows(bulk.fit, max(bulk.level, strictest)))
    odd[bulk.sample] = ~bulk.kept
    # The screening keeps a far row if the rest would be singular. Only a constant column is bad.
    stricter = odd | distances.beyond(cut_for_new_rows(bulk.fit, strictest))
    rest = np.asfortranarray(distances.rows[bulk.sample[~stricter[bulk.sample]]])
    if (np.fmin.reduce(rest, initial=np.inf) < np.fmax.reduce(rest, initial=-np.inf)).all():
        odd = stricter
    odd |= bulk.grouped_among(distances) | distances.breaking()
    left_out = int(np.count_nonzero(odd))
    fit = Moments.of(values[~odd] if left_out else values, names).fit()
    note = f"The robust fit leaves out {f'{left_out:,}' if left_out else 'none'} of the rows."
    return replace(
        fit,
        model=fit.model.widened(consistency(1 - bulk.level, bulk.fit.model.dim) ** 0.5),
        log_likelihood=None,
        method="robust",
        notes=(*fit.notes, note),
    )
