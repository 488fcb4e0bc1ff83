"""Odd rows, in a table that may hold several groups."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian import GaussianError, diagnostics
from gaussian.analysis.groups import Groups
from gaussian.core.arrays import Array
from gaussian.core.words import listing, share
from gaussian.diagnostics import Outliers

ALPHA = 0.05
_MOST_ODD = 0.2  # a larger share of the rows is a group of its own


@dataclass(frozen=True, eq=False)
class OddRows:
    """``flagged`` has the furthest row first, and ``culprits`` the variable that makes each odd."""

    distance: Array
    flagged: NDArray[np.intp]
    culprits: list[str]
    notes: tuple[str, ...]
    cutoff: float | None = None  # None where each group has its own

    @classmethod
    def of(cls, found: Outliers) -> Self:
        part = len(found.flagged) / max(int(np.count_nonzero(found.observed)), 1)
        if part > _MOST_ODD and len(found.flagged) > 2 and not found.new_rows:
            note = (
                f"{share(part)} of the rows lie far from the rest. So many are not odd rows, but "
                "a second group or a shape that is not Gaussian, and none is flagged."
            )
            return cls(found.distance, found.flagged[:0], [], (note,), found.cutoff)
        flagged, culprits = _furthest_first(found.distance, found.flagged, list(found.culprits))
        return cls(found.distance, flagged, culprits, found.notes, found.cutoff)

    @classmethod
    def attempt(cls, search: Callable[[], Outliers], count: int) -> Self:
        """Where these ``count`` rows cannot be judged, none has a distance, and a note says why."""
        try:
            return cls.of(search())
        except GaussianError as reason:
            note = f"The rows cannot be judged. {reason}"
            return cls(np.full(count, np.nan), np.empty(0, np.intp), [], (note,))

    @classmethod
    def within(
        cls, groups: Groups, kept: NDArray[np.signedinteger], rows: pd.DataFrame, robust: bool
    ) -> Self:
        """The groups share the one chance in twenty of a false flag, by their sizes."""
        distance, codes = np.full(len(rows), np.nan), groups.codes[kept]
        flagged: list[int] = []
        culprits: list[str] = []
        noted: dict[str, list[str]] = {}  # the groups that each note is about
        for code in np.flatnonzero(np.bincount(codes)):
            members, label = np.flatnonzero(codes == code), groups.labels[code]
            alpha = ALPHA * len(members) / len(rows)
            search = partial(diagnostics.outliers, rows.iloc[members], alpha, robust)
            own = cls.attempt(search, len(members))
            distance[members] = own.distance
            flagged += members[own.flagged].tolist()
            culprits += own.culprits
            for note in own.notes:
                noted.setdefault(note, []).append(label)
        notes = [f"Each row is measured from its own group in {groups.column!r}."]
        notes += [f"In {listing(labels)}: {note}" for note, labels in noted.items()]
        return cls(
            distance, *_furthest_first(distance, np.array(flagged, int), culprits), tuple(notes)
        )


def _furthest_first(
    distance: Array, flagged: NDArray[np.intp], culprits: list[str]
) -> tuple[NDArray[np.intp], list[str]]:
    order = np.argsort(-distance[flagged], kind="stable")
    return flagged[order], [culprits[i] for i in order]
