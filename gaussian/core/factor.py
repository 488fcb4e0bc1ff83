"""Square-root algebra: a covariance is held as F, with Σ = F Fᵀ and as many columns as its rank.

A variable's *resolution* is the standard deviation under which its row of F is only rounding
error. Rank is judged on rows divided by their resolution, so units never change it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.linalg import lapack, qr

from gaussian.core.arrays import Array
from gaussian.core.errors import GaussianError
from gaussian.core.words import listing

EPS = float(np.finfo(float).eps)
CUT = 1e-13  # the finest resolution, as a share of the standard deviation
_ASYMMETRY = 1e-8  # on the correlation scale: what inverting a matrix leaves behind


def row_norms(matrix: Array) -> Array:
    norms: Array = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return norms


def divisor(scale: Array) -> Array:
    """``scale`` with 1 in place of 0, so that a constant variable's zeros stay zeros."""
    return np.where(scale, scale, 1.0)


def correlation(cov: Array) -> Array:
    unit = divisor(np.sqrt(cov.diagonal()))
    corr: Array = np.clip(cov / np.outer(unit, unit), -1, 1)
    np.fill_diagonal(corr, 1)
    return corr


def symmetric(matrix: Array, names: Sequence[str], what: str) -> Array:
    """``matrix`` without the asymmetry that rounding leaves. Any more is refused."""
    if matrix.tobytes() == matrix.T.tobytes():
        return matrix
    scale = np.sqrt(np.abs(matrix.diagonal()))
    if (
        uneven := np.argwhere(np.abs(matrix - matrix.T) > _ASYMMETRY * np.outer(scale, scale))
    ).size:
        i, j = uneven[0]
        raise GaussianError(
            f"{what} is not symmetric: for {names[i]!r} and {names[j]!r} it has both "
            f"{matrix[i, j]:.10g} and {matrix[j, i]:.10g}. Make the two entries equal."
        )
    return (matrix + matrix.T) / 2


def of_covariance(cov: Array, names: Sequence[str], what: str) -> tuple[Array, Array | None]:
    """The factor of a symmetric matrix and, where it is singular, the resolution."""
    factor, failed = lapack.dpotrf(cov, lower=1)
    std = np.sqrt(np.abs(cov.diagonal()))
    if not failed and _all_directions_exceed(1e-4, factor / std[:, None]):
        return factor, None
    _require_possible_pairs(cov, std, names, what)
    values, vectors = np.linalg.eigh(correlation(cov) * (std > 0))
    cut = 10 * len(cov) * EPS * values[-1]
    if values[0] < -100 * cut:
        involved = [name for name, w in zip(names, vectors[:, 0], strict=True) if abs(w) > 0.1]
        raise GaussianError(
            f"{what} is not positive semi-definite: the correlations among "
            f"{listing(involved or names)} contradict each other. Move one of them towards zero."
        )
    kept = values > cut
    if kept.all() and not failed:
        return factor, None
    # An error of one rounding in Σ is larger in F, by one over the smallest root.
    blur = max(CUT, cut / np.sqrt(values[kept].min(initial=1)))
    return triangular(std[:, None] * vectors[:, kept] * np.sqrt(values[kept])), blur * std


def triangular(factor: Array) -> Array:
    """The lower-triangular factor of the same covariance, with no negative diagonal entry."""
    if not (width := min(factor.shape)):
        return factor
    lower: Array = lapack.dgeqrf(factor.T)[0][:width].T
    # Adding zero clears negative zeros, so that a second pass changes no bit.
    signed: Array = lower * _lower_ones(*lower.shape) * np.copysign(1, lower.diagonal()) + 0.0
    return signed


def trimmed(factor: Array, resolution: Array) -> Array:
    """A triangular factor without the directions that hold only rounding error."""
    factor = triangular(factor * (row_norms(factor) > resolution)[:, None])
    if not factor.size:
        return factor
    scaled = factor / divisor(resolution)[:, None]
    if _all_directions_exceed(1, scaled):
        return factor
    _, values, directions = np.linalg.svd(scaled, full_matrices=False)
    return factor if values[-1] > 1 else triangular(factor @ directions[values > 1].T)


def split(rows: Array, resolution: Array) -> tuple[Array, Array]:
    """What observing the variables with these rows of F tells about z, where x = μ + F z.

    Returns the map from their deviations to the mean of z, and an orthonormal basis of the
    directions in which z stays free. The SVD copes with rows that depend on each other.
    """
    unit = divisor(resolution)
    left, values, right = np.linalg.svd(rows / unit[:, None])
    rank = int((values > 1).sum())
    return (right[:rank].T / values[:rank]) @ (left[:, :rank].T / unit), right[rank:].T


def whitener(factor: Array, resolution: Array | None) -> Array:
    """W with W F = I: it turns deviations from the mean into independent standard normals."""
    if resolution is None:
        solved: Array = lapack.dtrtri(factor, lower=1)[0]
        return solved
    return split(factor, resolution)[0]


def log_volume(factor: Array) -> float:
    """Half the log of det Σ, or of the product of its non-zero eigenvalues."""
    if len(factor) > factor.shape[1] > 0:
        # Largest rows first, and pivoting, keep small variables' digits.
        upper = qr(factor[np.argsort(-row_norms(factor))], mode="r", pivoting=True)[0]
        factor = upper.astype(float)
    return float(np.log(np.abs(factor.diagonal())).sum())


def axes(factor: Array) -> tuple[Array, Array]:
    """The directions, as columns, and the lengths of the principal axes.

    Jacobi's method keeps a short axis's digits beside a long one, which the usual SVD loses.
    """
    if not factor.size:
        return np.eye(len(factor)), np.empty(0)
    lengths, directions, _, scaling, _, _ = lapack.dgejsv(factor, joba=2, jobu=1, jobv=3, jobr=0)
    return directions, lengths * (scaling[0] / scaling[1])


def _all_directions_exceed(least: float, lower: Array) -> bool:
    """A quick proof, which may fail, that a triangular matrix has no smaller singular value."""
    inverse, failed = lapack.dtrtri(lower[: lower.shape[1]], lower=1)
    return not failed and least * float(np.abs(inverse).max()) * len(inverse) < 1


@lru_cache(maxsize=64)
def _lower_ones(rows: int, columns: int) -> Array:
    return np.tri(rows, columns)


def _require_possible_pairs(cov: Array, std: Array, names: Sequence[str], what: str) -> None:
    if (negative := np.flatnonzero(cov.diagonal() < 0)).size:
        i = negative[0]
        raise GaussianError(
            f"{what} has {cov[i, i]:g} on the diagonal for {names[i]!r}, which cannot be negative."
        )
    bound = np.outer(std, std)
    if (beyond := np.argwhere(np.abs(cov) > bound * (1 + 1e-12))).size:
        i, j = beyond[0]
        raise GaussianError(
            f"{what} is not positive semi-definite: its entry for {names[i]!r} and {names[j]!r} "
            f"is {cov[i, j]:.10g}, and must lie within ±{bound[i, j]:.10g}."
        )
