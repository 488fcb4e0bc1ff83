"""The probability inside and outside limits, each to its own relative accuracy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.special import ndtr, owens_t

from gaussian.core.arrays import Array, as_floats
from gaussian.core.errors import GaussianError
from gaussian.core.factor import row_norms
from gaussian.core.integration import WORK, integrate
from gaussian.core.names import Names

Limits: TypeAlias = Mapping[str, tuple[float | None, float | None]]
RTOL = 1e-4  # of the smaller of inside and outside


@dataclass(frozen=True)
class Probability:
    """``error`` is the estimated numerical error of either figure."""

    inside: float
    outside: float
    error: float


def as_bounds(limits: Limits, names: Names) -> tuple[Array, Array]:
    """A lower and an upper bound for every variable, infinite where there is no limit."""
    if not hasattr(limits, "items"):
        raise GaussianError(f"Give the limits by name, such as {{{names[0]!r}: (0, None)}}.")
    lower, upper = np.full(len(names), -np.inf), np.full(len(names), np.inf)
    for i, (name, pair) in zip(names.positions(limits), limits.items(), strict=True):
        lower[i], upper[i] = _as_pair(pair, name)
    return lower, upper


def box(mean: Array, factor: Array, lower: Array, upper: Array, rtol: float) -> Probability:
    """The probability that mean + factor @ z lies between the bounds, for standard normal z."""
    std = row_norms(factor)
    if ((std == 0) & ((mean < lower) | (mean > upper))).any():
        return Probability(0.0, 1.0, 0.0)
    limited = (std > 0) & (np.isfinite(lower) | np.isfinite(upper))
    rows = factor[limited] / std[limited, None]
    lower, upper = ((bound - mean)[limited] / std[limited] for bound in (lower, upper))
    tails = ndtr(lower) + ndtr(-upper)
    if tails.sum() > 0.2:
        inside, error = integrate(rows, lower, upper, rtol)
        return Probability(inside, 1 - inside, error)

    # One minus the inside would lose the digits of a small outside.
    order = np.argsort(-tails, kind="stable")
    pieces = list(_first_exits(rows[order], lower[order], upper[order]))
    atol = rtol * tails.max(initial=0) / np.sqrt(len(pieces) or 1)
    found = np.array([integrate(*piece, rtol, atol, WORK // len(pieces)) for piece in pieces])
    parts, errors = found.reshape(-1, 2).T
    return Probability(1 - float(parts.sum()), float(parts.sum()), float(np.hypot.reduce(errors)))


def below(mean: Array, factor: Array, points: Array) -> Array:
    """For each point, the probability that mean + factor @ z is at or under it throughout."""
    std, found = row_norms(factor), np.full(len(points), np.nan)
    if factor.shape == (1, 1):
        return np.asarray(ndtr((points[:, 0] - mean) / std))
    if factor.shape == (2, 2) and factor[1, 1] > 1e-4 * std[1]:
        found = _bivariate(((points - mean) / std).T, *(factor[1] / std[1]))
    for i in np.flatnonzero(~(found > 1e-9)):  # a smaller sum has lost its digits
        found[i] = box(mean, factor, np.full(len(mean), -np.inf), points[i], RTOL).inside
    return found


def _bivariate(scores: Array, rho: float, rest: float) -> Array:
    """Owen's formula for two rows of standard scores, where ``rest`` is √(1 − ρ²)."""
    own = np.clip(np.where(np.abs(scores) < 1e-100, 1e-100, scores), -40, 40)
    halves = ndtr(own) / 2 - owens_t(own, (own[::-1] - rho * own) / (rest * own))
    total: Array = halves.sum(axis=0) - (own[0] * own[1] < 0) / 2
    return np.minimum(total, 1.0)


def _first_exits(rows: Array, lower: Array, upper: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Disjoint boxes that cover the outside: in each, one variable is the first past a limit."""
    for i in range(len(rows)):
        for low, high in (-np.inf, lower[i]), (upper[i], np.inf):
            if low < high:
                yield rows[: i + 1], np.append(lower[:i], low), np.append(upper[:i], high)


def _as_pair(pair: Any, name: str) -> tuple[float, float]:
    what = f"The limits of {name!r}"
    if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
        raise GaussianError(f"{what} must be a pair (lower, upper), with None for no limit.")
    ends = [-np.inf if pair[0] is None else pair[0], np.inf if pair[1] is None else pair[1]]
    if (both := as_floats(ends, what)).shape != (2,) or np.isnan(both).any():
        raise GaussianError(f"{what} must be numbers, or None for no limit.")
    if both[0] > both[1]:
        raise GaussianError(f"{what} are the wrong way round: {both[0]:g} is above {both[1]:g}.")
    return both[0], both[1]
