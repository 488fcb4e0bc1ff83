"""Bayesian updates in closed form: of the mean alone, and of the mean and the covariance."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import multigammaln

from gaussian.core.arrays import Array, as_number, require_kind
from gaussian.core.errors import GaussianError
from gaussian.core.linear import LinearGaussian
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.student import StudentT
from gaussian.core.words import listing
from gaussian.fit import patterns
from gaussian.fit.intervals import std_interval
from gaussian.fit.moments import Moments
from gaussian.fit.sweep import Sweep


def posterior_mean(rows: Any, prior: Gaussian, known_cov: ArrayLike) -> Gaussian:
    """The distribution of the rows' mean, when their covariance is known. Gaps are allowed.

    >>> posterior_mean([4, 6, 5], prior=Gaussian(1, 1), known_cov=1).mean.round(9)
    array([4.])
    """
    require_kind(prior, Gaussian, "The prior")
    noise = Gaussian(np.zeros(prior.dim), known_cov, prior.names)
    moments = Moments.of(rows, prior.names)
    poolable = noise.rank == noise.dim and np.isnan(moments.rows).any()
    for sensor, reading in (_pooled if poolable else _by_pattern)(moments, noise):
        prior = sensor.posterior(prior, reading)
    return prior


def _by_pattern(moments: Moments, noise: Gaussian) -> Iterator[tuple[LinearGaussian, Array]]:
    """The average of each pattern's rows is one measurement of the columns that it has."""
    order, first = patterns.by_pattern(np.isnan(moments.rows))
    for rows in np.split(moments.rows[order], np.flatnonzero(first))[1:]:
        n, seen = patterns.count(rows), np.flatnonzero(~np.isnan(rows[0, 1:]))
        average = moments.origin + rows[:, 0] @ rows[:, 1:] / n
        error = noise.marginal(noise.names.at(seen)).widened(n**-0.5)
        yield LinearGaussian(np.eye(noise.dim)[seen], error), average[seen]


def _pooled(moments: Moments, noise: Gaussian) -> Iterator[tuple[LinearGaussian, Array]]:
    """One measurement with the same likelihood as all patterns together, however many they are."""
    sweep, table = Sweep.of(noise), moments.rows / np.append(1, noise.std)
    information, score = moments.n * np.eye(noise.dim), np.zeros(noise.dim)
    for batch in patterns.batches(table):
        filled = sweep.fill(table, batch)
        information -= sweep.whitened_spread(batch, filled)
        score += sweep.whitener @ (filled.rows[:, 0] @ filled.rows)
    values, vectors = np.linalg.eigh(information)
    kept = slice(np.isnan(moments.origin).sum(), None)  # a column without values tells nothing
    values, directions = values[kept], vectors.T[kept]
    matrix = directions @ sweep.whitener[:, 1:] / noise.std
    error = Gaussian(-matrix @ np.nan_to_num(moments.origin), np.diag(1 / values))
    yield LinearGaussian(matrix, error), directions @ score / values


@dataclass(frozen=True, init=False)
class NormalInverseWishart:
    """Σ ~ inverse Wishart(``scale``, ``df``) and μ ~ N(``mean``, Σ / ``kappa``): Ψ, ν, μ₀ and κ.

    >>> posterior = NormalInverseWishart.improper(["speed"]).update([9.8, 10.1, 10.4])
    >>> [round(end, 2) for end in posterior.mean_distribution().interval("speed")]
    [9.35, 10.85]
    """

    shape: Gaussian  # the mean and the scale matrix
    kappa: float
    df: float

    def __init__(
        self,
        mean: ArrayLike,
        kappa: float,
        scale: ArrayLike,
        df: float,
        names: Iterable[str] | None = None,
    ) -> None:
        shape = Gaussian(mean, scale, names)
        kappa, df = as_number(kappa, "kappa"), as_number(df, "df")
        if kappa <= 0:
            raise GaussianError(
                f"kappa counts the prior's rows and must be above 0, not {kappa:g}."
            )
        if df <= shape.dim - 1:
            raise GaussianError(f"df must be above {shape.dim - 1} here, not {df:g}.")
        if causes := shape.dependencies():
            raise GaussianError(f"The scale must be positive definite, but says that {causes[0]}.")
        vars(self).update(shape=shape, kappa=kappa, df=df)

    @classmethod
    def improper(cls, names: Iterable[str]) -> Self:
        """The prior |Σ|^(−(d+1)/2), which has no units. It turns proper after d + 1 rows."""
        listed = [names] if isinstance(names, str) else list(names)
        zeros = np.zeros(len(listed))
        return cls._of(Gaussian.from_factor(zeros, zeros[:, None], listed), 0.0, -1.0)

    @classmethod
    def _of(cls, shape: Gaussian, kappa: float, df: float) -> Self:
        law = object.__new__(cls)
        vars(law).update(shape=shape, kappa=kappa, df=df)
        return law

    @property
    def names(self) -> Names:
        return self.shape.names

    @property
    def mean(self) -> Array:
        return self.shape.mean

    @property
    def scale(self) -> Array:
        return self.shape.cov

    @property
    def is_proper(self) -> bool:
        """Whether this is a distribution yet, and so has intervals and a predictive."""
        return self.df > self.shape.dim - 1 and self.shape.rank == self.shape.dim

    def update(self, rows: Any) -> Self:
        """The posterior after these rows, of which there may be none."""
        moments = Moments.of(rows, self.names)
        if (gappy := np.flatnonzero(np.isnan(moments.rows[:, 1:]).any(axis=0))).size:
            raise GaussianError(
                f"This update needs complete rows, but there are gaps in "
                f"{listing(self.names.at(gappy))}. Leave out those rows or columns."
            )
        if not (n := moments.n):
            return self
        upper = patterns.triangle(moments.rows)
        offset, kappa = upper[0, 1:] / upper[0, 0], self.kappa + n
        surprise = (moments.origin - self.mean) + offset
        mean = moments.origin + (offset - surprise * (self.kappa / kappa))
        parts = self.shape.factor, upper[1:, 1:].T, surprise * math.sqrt(self.kappa * n / kappa)
        # A proper prior keeps every direction, however thin.
        blur = None if self.is_proper else moments.resolution * math.sqrt(kappa)
        shape = Gaussian.from_factor(mean, np.column_stack(parts), self.names, blur)
        return self._of(shape, kappa, self.df + n)

    def mean_distribution(self) -> StudentT:
        """The distribution of μ. Its intervals are the credible intervals of the means."""
        df = self._marginal_df()
        return StudentT.from_shape(self.shape.widened(self.kappa**-0.5 * df**-0.5), df)

    def predictive(self) -> StudentT:
        """The distribution of a new row."""
        df = self._marginal_df()
        return StudentT.from_shape(self.shape.widened(math.sqrt((1 + 1 / self.kappa) / df)), df)

    def std_intervals(self, level: float = 0.95) -> Array:
        """The central credible interval of each standard deviation, as d × 2."""
        return std_interval(self.shape.std, self._marginal_df(), level)

    def log_evidence(self, rows: Any) -> float:
        """The log density of these rows, with μ and Σ integrated out."""
        self._marginal_df()
        after = self.update(rows)
        cells = (after.df - self.df) * self.shape.dim
        return after._log_normaliser() - self._log_normaliser() - cells * math.log(math.pi) / 2

    def _log_normaliser(self) -> float:
        dim = self.shape.dim
        volume = self.df * self.shape.log_det + dim * math.log(self.kappa)
        return float(multigammaln(self.df / 2, dim) - volume / 2)

    def _marginal_df(self) -> float:
        """The degrees of freedom of any one variable."""
        dim = self.shape.dim
        if self.df <= dim - 1:
            raise GaussianError(
                f"The improper prior gives a distribution only after {dim + 1} rows, and has seen "
                f"{self.kappa:g}. Add rows, or give a prior."
            )
        if causes := self.shape.dependencies():
            raise GaussianError(
                f"The posterior is not a distribution, because {causes[0]}. "
                f"Leave {causes[0].name!r} out, or give a prior."
            )
        return self.df - dim + 1
