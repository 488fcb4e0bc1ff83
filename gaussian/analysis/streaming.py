"""The fit of a table that arrives a few rows at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaussian import GaussianError
from gaussian.analysis.choices import Choices
from gaussian.analysis.groups import MOST_GROUPS, Groups
from gaussian.fit import Moments
from gaussian.tables import Table

_MOST_BYTES = 60_000_000  # of moments; merging and fitting them takes a few times that


@dataclass
class Totals:
    """The moments of all rows, and those of each group."""

    whole: Moments
    groups: dict[str, Moments] = field(default_factory=dict)


def accumulate(chunks: Iterable[Table], choices: Choices) -> Totals:
    """For the ordinary fit. Memory holds one chunk and the moments, however many rows pass."""
    names = [choices.variable(column) for column in choices.columns]
    totals = Totals(Moments.of(np.empty((0, len(names))), names))
    for chunk in chunks:
        rows = choices.rows(chunk)
        totals.whole += Moments.of(rows)
        if choices.by is not None:
            _add_groups(totals.groups, Groups.of(chunk, choices.by), rows)
        if sum(part.rows.nbytes for part in [totals.whole, *totals.groups.values()]) > _MOST_BYTES:
            raise GaussianError(
                "The gaps in these columns form too many patterns to fit in bounded memory. "
                "Choose fewer columns, or ones with fewer gaps."
            )
    return totals


def _add_groups(totals: dict[str, Moments], groups: Groups, rows: pd.DataFrame) -> None:
    for label in groups.labels:
        part = Moments.of(rows[groups.members(label)])
        totals[label] = totals[label] + part if label in totals else part
    if len(totals) > MOST_GROUPS:
        raise GaussianError(f"{groups.column!r} has over {MOST_GROUPS} groups. Choose another.")
