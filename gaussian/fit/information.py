"""How many complete rows a table with gaps is worth, for each parameter.

Counting cells misses two things: correlated columns win back part of what a gap loses, and gaps
that depend on other columns lose more than their number. The observed information knows both.
"""

import numpy as np
from scipy.linalg import lapack

from gaussian.core.arrays import Array, Ints
from gaussian.core.factor import row_norms
from gaussian.fit.patterns import Batch, count
from gaussian.fit.sweep import Sweep

_MOST_COLUMNS = 40  # the information has d⁴ entries
_MOST_WORK = 4e9  # patterns times entries


def equivalent_rows(
    table: Array, batches: list[Batch], sweep: Sweep, factor: Array
) -> tuple[Array, Array] | None:
    """For each mean, and each standard deviation and correlation; None where that is too dear."""
    dim, rank = factor.shape
    patterns = sum(len(batch.gaps) for batch in batches)
    if dim > _MOST_COLUMNS or patterns * (rank * (rank + 1) / 2) ** 2 > _MOST_WORK:
        return None
    root, indefinite = lapack.dpotrf(_information(table, batches, sweep), lower=1)
    if indefinite:  # EM stopped short of the peak
        return None
    n = count(table)
    unit = factor / row_norms(factor)[:, None]
    i, j = np.triu_indices(dim)
    own, cross = _outer(unit, unit), _outer(unit[i], unit[j]) + _outer(unit[j], unit[i])
    corr = np.einsum("ij,ij->i", unit[i], unit[j])
    slopes = cross - ((i != j) * corr)[:, None, None] * (own[i] + own[j])
    a, b = np.triu_indices(rank)
    gradients = np.zeros((dim + len(i), len(root)))
    gradients[:dim, :rank] = unit
    gradients[dim:, rank:] = slopes[:, a, b] * _packing(a, b)
    # With n complete rows the information in these coordinates would be n times the identity.
    solved = lapack.dtrtrs(root, gradients.T, lower=1)[0].T
    with np.errstate(invalid="ignore"):  # a correlation of exactly 1 has no gradient
        worth = np.nan_to_num((row_norms(gradients) / row_norms(solved)) ** 2, nan=n)
    rows, cov_n = np.clip(worth, 2, n), np.empty((dim, dim))
    cov_n[i, j] = cov_n[j, i] = rows[dim:]
    return rows[:dim], cov_n


def _information(table: Array, batches: list[Batch], sweep: Sweep) -> Array:
    """Minus the log-likelihood's Hessian in the whitened mean m and covariance I + E.

    A pattern projects whitened space by H onto what it observes. With n rows whose projections
    sum to s and have the cross-products S, its quadratic form is
    n mᵀHm + 2 mᵀHEs + tr(H E (S − nH/2) E).
    """
    rank = len(sweep.whitener)
    a, b = np.triu_indices(rank)
    sums = np.zeros((len(a), 1 + rank + len(a)))
    for batch in batches:
        filled = sweep.fill(table, batch)
        weights, white = filled.rows[:, :1], filled.rows @ sweep.whitener.T
        lost = filled.root.mT @ sweep.whitener.T[batch.gaps]
        seen = (np.eye(rank) - lost.mT @ lost)[:, a, b]
        by_row = np.hstack([weights**2, weights * white, white[:, a] * white[:, b]])
        starts = np.flatnonzero(np.diff(batch.pattern, prepend=-1))
        by_pattern = np.add.reduceat(by_row, starts)
        by_pattern[:, 1 + rank :] -= by_pattern[:, :1] * seen / 2
        sums += seen.T @ by_pattern
    pair = np.empty((rank, rank), int)
    pair[a, b] = pair[b, a] = np.arange(len(a))
    means, mixed, covs = sums[pair, 0], sums[:, 1 : 1 + rank], sums[:, 1 + rank :]
    scale = _packing(a, b) / 2
    mixed = (mixed[pair[:, a], b] + mixed[pair[:, b], a]) * scale
    terms = [
        covs[pair[p][:, r], pair[q][:, s]] for p, q in [(a, b), (b, a)] for r, s in [(a, b), (b, a)]
    ]
    return np.block([[means, mixed], [mixed.T, sum(terms) * np.outer(scale, scale)]])


def _packing(a: Ints, b: Ints) -> Array:
    """The weights of a symmetric matrix's upper entries that give each unit information."""
    return np.where(a == b, np.sqrt(2), 2.0)


def _outer(left: Array, right: Array) -> Array:
    return left[:, :, None] * right[:, None, :]
