"""The distribution of each row's gaps given the rest of that row, for many patterns at once.

Filling a row is a small least-squares problem: choose the gaps that make the whitened row
shortest, subject to the model's exact relations.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gaussian.core.arrays import Array
from gaussian.core.factor import divisor, whitener
from gaussian.core.lazy import lazy
from gaussian.core.normal import Gaussian
from gaussian.core.relations import Relations
from gaussian.fit.patterns import WELL_CONDITIONED, Batch


@dataclass(frozen=True)
class Filled:
    rows: Array  # with conditional means in the gaps
    counts: Array  # per pattern, its number of ordinary rows
    root: Array  # per pattern, a square root of the gaps' conditional covariance
    log_volume: Array  # per pattern, the log-determinant of that root where it is not flat


@dataclass(frozen=True)
class Sweep:
    """A Gaussian over standardised variables, as two linear maps of a weighted row."""

    whitener: Array  # gives independent standard normals
    relations: Array  # gives zeros
    resolution: Array  # each column's rounding error

    @classmethod
    def of(cls, model: Gaussian) -> Self:
        """For rows in standard deviations from the model's mean."""
        unit = divisor(model.std)
        white = whitener(model.factor, model.resolution) * unit
        blur = model.resolution / unit * (model.std > 0)
        ties = Relations(model.mean, model.factor, model.resolution, model.names).weights * unit
        ties /= np.abs(ties).max(axis=1, keepdims=True)
        # A term is rounding error if its variable's own variation hardly moves the relation.
        rounding = np.outer(np.abs(ties) @ blur, np.linalg.norm(white, axis=0))
        ties[np.abs(ties) < np.minimum(rounding, 1e-3)] = 0
        no_weight = (0, 0), (1, 0)
        return cls(np.pad(white, no_weight), np.pad(ties, no_weight), np.append(0, blur))

    @lazy
    def precision(self) -> Array:
        return self.whitener.T @ self.whitener

    @lazy
    def is_benign(self) -> bool:
        """Whether the precision matrix exists and can be used without losing many digits."""
        return not len(self.relations) and self.precision.max() * WELL_CONDITIONED < 1

    def fill(self, table: Array, batch: Batch) -> Filled:
        rows = np.take(table, batch.index, axis=0)
        np.copyto(rows, 0.0, where=np.isnan(rows))
        solve = self._by_precision if self.is_benign else self._by_reflections
        root, upper = solve(rows, batch)
        log_volume = -np.log(np.abs(upper.diagonal(axis1=1, axis2=2))).sum(axis=1)
        counts = np.bincount(batch.pattern, rows[:, 0] ** 2).astype(float)
        return Filled(rows, counts, root, log_volume)

    def whitened_spread(self, batch: Batch, filled: Filled) -> Array:
        """The sum of the rows' conditional covariances, in whitened coordinates."""
        root = filled.root * np.sqrt(filled.counts)[:, None, None]
        if not self.is_benign:
            spread = (root.mT @ self.whitener.T[batch.gaps]).reshape(-1, len(self.whitener))
            return spread.T @ spread
        size = len(self.precision)
        cells = batch.gaps[:, :, None] * size + batch.gaps[:, None, :]
        total = np.bincount(cells.ravel(), (root @ root.mT).ravel(), size * size)
        return self.whitener @ total.reshape(size, size) @ self.whitener.T

    def cost(self, batch: Batch) -> float:
        """Roughly the nanoseconds that filling this batch and summing it up takes."""
        dim, (patterns, gaps) = self.whitener.shape[1], batch.gaps.shape
        per_row = dim * (10 + dim / 8) + 3 * gaps**2
        per_pattern = gaps**2 * (30 + gaps / 4)
        if not self.is_benign:
            per_pattern += 5000 + dim * gaps * (20 + dim / 16 + gaps / 3)
        return float(len(batch.index) * per_row + patterns * per_pattern)

    def _by_precision(self, rows: Array, batch: Batch) -> tuple[Array, Array]:
        gaps, pattern = batch.gaps, batch.pattern
        both = batch.is_gap[:, :, None] & batch.is_gap[:, None, :]
        block = self.precision[gaps[:, :, None], gaps[:, None, :]]
        upper = np.linalg.cholesky(np.where(both, block, np.eye(gaps.shape[1]))).mT
        root = _invert_upper(upper) * both
        pull = np.take_along_axis(rows @ self.precision, gaps[pattern], axis=1)
        _move_gaps(rows, batch, root, np.einsum("ij,ijk->ik", pull, root[pattern]))
        return root, upper

    def _by_reflections(self, rows: Array, batch: Batch) -> tuple[Array, Array]:
        identity = np.eye(batch.gaps.shape[1])
        free = identity * batch.is_gap[:, None, :]
        if len(self.relations):
            ties = self.relations.T[batch.gaps].mT @ free
            noise = min(self.resolution[self.relations.any(axis=0)].max(), 1e-3)
            inverse = np.asarray(np.linalg.pinv(ties, rtol=noise), float)
            _move_gaps(rows, batch, inverse, rows @ self.relations.T)
            free = free - inverse @ ties
        # The lower block only keeps the system regular along directions that cannot move.
        system = np.concatenate([self.whitener.T[batch.gaps].mT @ free, identity - free], axis=1)
        basis, upper = np.linalg.qr(system)
        root = free @ _invert_upper(upper)
        basis = basis[batch.pattern, : len(self.whitener)]
        _move_gaps(rows, batch, root, np.einsum("ij,ijk->ik", rows @ self.whitener.T, basis))
        return root, upper


def _move_gaps(rows: Array, batch: Batch, gain: Array, residual: Array) -> None:
    step = np.einsum("ijk,ik->ij", (gain * batch.is_gap[:, :, None])[batch.pattern], residual)
    rows[np.arange(len(rows))[:, None], batch.gaps[batch.pattern]] -= step


def _invert_upper(upper: Array) -> Array:
    """Back substitution across the whole stack, which beats a LAPACK call for each triangle."""
    inverse = np.zeros(upper.shape)
    for i in reversed(range(upper.shape[1])):
        inverse[:, i, i] = 1.0
        inverse[:, i : i + 1, i + 1 :] = (
            -upper[:, i : i + 1, i + 1 :] @ inverse[:, i + 1 :, i + 1 :]
        )
        inverse[:, i, i:] /= upper[:, i, i, None]
    return inverse
