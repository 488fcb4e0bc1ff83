"""Exact relations between columns with gaps.

EM only creeps towards a singular fit. So when one variable's residual gets thin, we ask the rows
that have all the columns involved whether the relation is exact, and if so impose it.
"""

import numpy as np

from gaussian.core.arrays import Array, Mask
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.words import listing
from gaussian.fit.patterns import count, triangle

# Residual standard deviations, as a share of the variable's own.
_THIN = 0.03
_COLLAPSED = 1e-5
_GONE = 1e-14

_MOST_TRIED = 8


class NoPeakError(GaussianError):
    """The likelihood grows without end towards a relation that too few rows witness."""


class RelationFinder:
    """Tests candidate relations against standardised weighted rows."""

    def __init__(self, rows: Array, resolution: Array, names: Names) -> None:
        self.rows, self.names = rows, names
        self.resolution = np.append(0, resolution)
        self._gaps = np.ascontiguousarray(np.isnan(rows).T)
        self._rejected: set[bytes] = set()

    def find(self, whitener: Array, overdue: bool = False) -> Array | None:
        """A new exact relation among those that a triangular whitener comes close to.

        If the peak is ``overdue``, any thin direction without witnesses counts as a collapse.
        """
        for row in whitener[np.abs(whitener).max(axis=1) * _THIN > 1]:
            own = np.flatnonzero(row)[-1]
            involved = np.abs(row) > 1
            involved[[0, own]] = True
            residual = 1 / np.abs(row).max()
            witnesses = self.rows[self._witnessing(involved), :1]
            if count(witnesses) >= involved.sum() and residual > _GONE:
                if (relation := self._exact(involved)) is not None:
                    return relation
            elif residual < _COLLAPSED or overdue:
                raise NoPeakError(
                    f"{listing(self.names.at(np.flatnonzero(involved[1:])))} are seen all together "
                    f"in {count(witnesses)} of {count(self.rows):,} rows, too few to tell how they "
                    "vary together. Leave out the columns with the most gaps."
                )
        return None

    def find_under_prior(self, precision: Array) -> Array | None:
        """A prior keeps every direction from getting thin. So try the best predicted columns,
        each with more and more of its strongest predictors."""
        for own in np.argsort(-precision.diagonal()[1:])[:_MOST_TRIED] + 1:
            involved = np.isin(np.arange(len(precision)), [0, own])
            for other in np.argsort(-np.abs(precision[own, 1:])) + 1:
                involved[other] = True
                witnesses = count(self.rows[self._witnessing(involved), :1])
                if witnesses <= involved.sum() or not precision[own, other]:
                    break
                if other != own and (relation := self._exact(involved)) is not None:
                    return relation
        return None

    def _witnessing(self, involved: Mask) -> Mask:
        """The rows that have all these columns."""
        return np.asarray(~self._gaps[involved].any(axis=0))

    def _exact(self, involved: Mask) -> Array | None:
        """The last involved column in terms of the others, if that leaves only rounding error."""
        if involved.tobytes() in self._rejected:
            return None
        self._rejected.add(involved.tobytes())
        upper = triangle(self.rows[np.ix_(self._witnessing(involved), involved)])
        upper /= upper[0, 0]
        relation = np.zeros(len(involved))
        relation[involved] = np.append(-np.linalg.lstsq(upper[:, :-1], upper[:, -1], 1e-14)[0], 1)
        rounding = np.abs(relation) @ self.resolution
        if np.linalg.norm(upper @ relation[involved]) > rounding:
            return None
        # A term that adds nothing must go: the relation also has to hold where that is a gap.
        unique = 1 / np.maximum(np.linalg.norm(np.linalg.pinv(upper[:, :-1]), axis=1), 1)
        needed = involved.copy()
        needed[np.flatnonzero(involved)[1:-1]] = (
            np.abs(relation[involved][1:-1]) * unique[1:] > rounding
        )
        return relation if (needed == involved).all() else self._exact(needed)
