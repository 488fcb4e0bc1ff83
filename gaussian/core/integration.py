"""The mass of a standard normal z in the region lower ≤ rows @ z ≤ upper.

Genz's separation of variables turns it into an integral over the unit cube, and Botev's tilt
keeps the relative error small in far tails. Every run takes the same points.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr, ndtr, ndtri

from gaussian.core.arrays import Array
from gaussian.core.cores import on_all_cores
from gaussian.core.factor import row_norms
from gaussian.core.rows import blocks

WORK = 2**24  # points times dimensions for one probability: about a second at most
_BLOCK_CELLS = 2**16
_FAR = 40.0  # standard deviations beyond which a float holds no mass


class _Step(NamedTuple):
    """Limits on one coordinate: lower ≤ it + slopes @ (the earlier ones) ≤ upper, row by row."""

    slopes: Array
    lower: Array
    upper: Array


def integrate(
    rows: Array, lower: Array, upper: Array, rtol: float, atol: float = 0, work: int = WORK
) -> tuple[float, float]:
    """The mass and its error, for rows of unit length."""
    if (np.minimum(upper, _FAR) <= np.maximum(lower, -_FAR)).any():
        return 0.0, 0.0
    steps, centre = _separate(rows, lower, upper)
    if len(steps) == 1:
        return float(_integrand(steps, np.zeros(1), np.empty((0, 1)))[0]), 0.0
    tilt = _tilt(steps, centre) if len(steps) == len(rows) else np.zeros(len(steps))

    def integrand(cube: Array) -> Array:
        parts = (cube[:, part] for part in blocks(cube.shape[1], len(steps), _BLOCK_CELLS))
        return np.concatenate(on_all_cores(partial(_integrand, steps, tilt), parts))

    smooth = len(steps) == 2 or len(steps) == len(rows) == 3
    for mass, error, points in (_quadrature if smooth else _sobol)(integrand, len(steps) - 1):
        enough = max(atol, rtol * min(mass, 1 - mass)) * (1e-3 if smooth else 1)
        if error <= enough or 2 * points * len(steps) > (work // 16 if smooth else work):
            break
    return min(mass, 1.0), error


def _separate(rows: Array, lower: Array, upper: Array) -> tuple[list[_Step], Array]:
    """Rotate z so that each row limits one coordinate given the earlier ones, tightest first."""
    steps: list[_Step] = []
    rest, slopes, centre = rows.copy(), np.empty((len(rows), 0)), np.empty(0)
    while len(rest):
        spread, shift = row_norms(rest), slopes @ centre
        log_mass, means, _ = truncated((lower - shift) / spread, (upper - shift) / spread)
        pivot = int(log_mass.argmin())
        direction = rest[pivot] / spread[pivot]
        column = rest @ direction
        rest -= np.outer(column, direction)
        done = row_norms(rest) < 1e-9  # the pivot, and any row that depends on it exactly
        ends = np.sort([lower[done], upper[done]] / column[done], axis=0)
        steps.append(_Step(slopes[done] / column[done, None], *ends))
        centre = np.append(centre, means[pivot])
        slopes = np.column_stack([slopes, column])
        rest, slopes, lower, upper = rest[~done], slopes[~done], lower[~done], upper[~done]
    return steps, centre


def truncated(lower: Array, upper: Array) -> tuple[Array, Array, Array]:
    """The log mass, mean and variance of a standard normal between limits."""
    sign = np.where(lower > -upper, -1.0, 1.0)  # mirror into the left tail, which keeps its digits
    low, high = np.sort(np.clip([sign * lower, sign * upper], -1e6, 1e6), axis=0)
    log_high = log_ndtr(high)
    log_mass = log_high + np.log(np.maximum(-np.expm1(log_ndtr(low) - log_high), 1e-16))
    at_low, at_high = np.exp(-np.square([low, high]) / 2 - log_mass) / np.sqrt(2 * np.pi)
    mean = np.clip(at_low - at_high, low, high)
    return log_mass, sign * mean, np.clip(1 + low * at_low - high * at_high - mean**2, 1e-12, 1)


def _tilt(steps: list[_Step], point: Array) -> Array:
    """The shift of each coordinate that makes the integrand flattest, by Newton's method."""
    dim = len(steps)
    slopes, eye, tilt = np.zeros((dim, dim)), np.eye(dim), np.zeros(dim)
    for i, step in enumerate(steps):
        slopes[i, :i] = step.slopes[0]
    lower, upper = np.array([[step.lower[0], step.upper[0]] for step in steps]).T
    for _ in range(30):
        shift = slopes @ point + tilt
        _, mean, variance = truncated(lower - shift, upper - shift)
        by_point, by_tilt = slopes.T @ mean - tilt, tilt - point + mean
        if max(np.abs(by_point).max(), np.abs(by_tilt).max()) < 1e-3:
            return tilt
        if np.abs(point).max() > 1e3 * _FAR:  # Newton has run away
            break
        cross = (variance - 1)[:, None] * slopes - eye
        curvature = slopes.T @ (cross + eye) - cross.T @ (cross / variance[:, None])
        move = np.linalg.lstsq(curvature, cross.T @ (by_tilt / variance) - by_point)[0]
        point, tilt = point + move, tilt - (by_tilt + cross @ move) / variance
    return np.zeros(dim)  # any tilt gives the right mass; none only converges more slowly


def _integrand(steps: list[_Step], tilt: Array, cube: Array) -> Array:
    """For each column of ``cube``, a path through the region and the mass that it stands for."""
    path, mass = np.empty_like(cube), np.ones(cube.shape[1])
    for i, step in enumerate(steps):
        shift = step.slopes @ path[:i] + tilt[i] if i else tilt[:1]  # at first, one for all
        lower = (step.lower[:, None] - shift).max(axis=0)
        upper = np.maximum((step.upper[:, None] - shift).min(axis=0), lower)
        sign = -1.0 if lower.mean() > -upper.mean() else 1.0
        start, end = (ndtr(sign * (e if np.isfinite(e[0]) else e[:1])) for e in (lower, upper))
        mass *= np.abs(end - start)
        if i < len(cube):
            drawn = np.clip(ndtri(start + cube[i] * (end - start)), -_FAR, _FAR)
            path[i] = tilt[i] + sign * drawn
    tilt = tilt[:-1]
    with np.errstate(divide="ignore"):
        weighted: Array = np.exp(np.log(mass) + tilt @ tilt / 2 - tilt @ path)
    return weighted


def _quadrature(
    integrand: Callable[[Array], Array], dim: int
) -> Iterator[tuple[float, float, int]]:
    """Ever finer tanh-sinh rules, which converge fast in one or two dimensions."""
    count, previous = 256 if dim == 1 else 32, np.inf
    while True:
        t, spacing = np.linspace(-3.1, 3.1, count + 1, retstep=True)
        nodes = expit(np.pi * np.sinh(t))
        weights = spacing * np.pi * np.cosh(t) * nodes * nodes[::-1]
        values = integrand(np.reshape(np.meshgrid(*[nodes] * dim), (dim, -1)))
        mass = float(values @ np.prod(np.meshgrid(*[weights] * dim), axis=0).ravel())
        if np.isfinite(previous):
            yield mass, abs(mass - previous), len(values)
        count, previous = 2 * count, mass


def _sobol(integrand: Callable[[Array], Array], dim: int) -> Iterator[tuple[float, float, int]]:
    """Ever more quasi-random points. Each eighth of them is evenly spread by itself, so their
    means give the error: 3.5 standard errors, or 99%. The whole is more even still."""
    from scipy.stats import qmc  # slow to import, and rarely needed

    sequence, sums, count = qmc.Sobol(dim, rng=0), np.empty(0), 0
    while True:
        batch = min(count or 1024, 2**16)
        cube = np.add(sequence.random(batch).T, 2.0**-31, order="C")  # off the cube's faces
        sums = np.append(sums, integrand(cube).reshape(-1, 128).sum(axis=1))
        count += batch
        if count.bit_count() == 1:  # the points are evenly spread only at powers of two
            means = sums.reshape(8, -1).sum(axis=1) * (8 / count)
            mass = float(means.mean())
            yield mass, 3.5 * float((means / (mass or 1)).std(ddof=1)) * mass / 8**0.5, count
