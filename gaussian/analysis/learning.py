"""What is believed about one variable's mean as its rows arrive."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gaussian import Gaussian, LinearGaussian, StudentT
from gaussian.core.arrays import Array
from gaussian.fit import NormalInverseWishart


class KnownSpread(NamedTuple):
    mean: Gaussian  # the prior over the mean
    std: float


Prior = KnownSpread | NormalInverseWishart
Belief = Gaussian | StudentT


@dataclass(frozen=True)
class Stage:
    """After ``count`` rows. A belief is None while there is too little to form one."""

    count: int
    average: float | None  # the maximum-likelihood mean
    likelihood: Belief | None  # scaled to unit area
    posterior: Belief | None
    predictive: Belief | None
    std_interval: Array | None = None


def stages(
    values: Array, counts: Iterable[int], prior: Prior, shuffled: bool = False
) -> list[Stage]:
    """A stage for each of the rising ``counts``. Each row is visited once."""
    if shuffled:
        values = np.random.default_rng(0).permutation(values)
    if isinstance(prior, KnownSpread):
        return list(_with_known_std(values, counts, *prior))
    return list(_with_unknown_std(values, counts, prior))


def _with_known_std(
    values: Array, counts: Iterable[int], prior: Gaussian, std: float
) -> Iterator[Stage]:
    """The rows so far are one reading of the mean: their average."""
    new_row = LinearGaussian(1, Gaussian(0, std**2, ["new row"]))
    for count, _, average in _arrivals(values, counts):
        likelihood, posterior = None, prior
        if average is not None:
            error = Gaussian(0, std**2 / count, prior.names)
            likelihood = error.with_mean(prior.names[0], average)
            posterior = LinearGaussian(1, error).posterior(prior, average)
        yield Stage(count, average, likelihood, posterior, new_row.evidence(posterior))


def _with_unknown_std(
    values: Array, counts: Iterable[int], prior: NormalInverseWishart
) -> Iterator[Stage]:
    """The likelihood has σ integrated out, which makes it the posterior of the improper prior."""
    posterior, flat = prior, NormalInverseWishart.improper(prior.names)
    for count, new, average in _arrivals(values, counts):
        posterior, flat = posterior.update(new), flat.update(new)
        likelihood = flat.mean_distribution() if flat.is_proper else None
        if posterior.is_proper:
            beliefs = posterior.mean_distribution(), posterior.predictive()
            yield Stage(count, average, likelihood, *beliefs, posterior.std_intervals()[0])
        else:
            yield Stage(count, average, likelihood, None, None)


def _arrivals(values: Array, counts: Iterable[int]) -> Iterator[tuple[int, Array, float | None]]:
    total = 0.0
    for before, count in pairwise([0, *counts]):
        new = values[before:count, None]
        total += float((new - values[0]).sum())
        yield count, new, float(values[0]) + total / count if count else None
