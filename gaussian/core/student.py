"""Student's t: what a Gaussian becomes when its covariance is only estimated."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import poch, stdtrit

from gaussian.core.arrays import Array, Seed, as_generator, as_number, frozen, require_level
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian


@dataclass(frozen=True, init=False)
class StudentT:
    """The multivariate t with a location, a scale matrix and ``df`` (ν) degrees of freedom.

    >>> [round(end, 3) for end in StudentT(0, 1, df=4, names=["a"]).interval("a")]
    [-2.776, 2.776]
    """

    shape: Gaussian  # the location and the scale matrix, as the Gaussian that large ν gives
    df: float

    def __init__(
        self, mean: ArrayLike, scale: ArrayLike, df: float, names: Iterable[str] | None = None
    ) -> None:
        self._hold(Gaussian(mean, scale, names), df)

    @classmethod
    def from_shape(cls, shape: Gaussian, df: float) -> Self:
        model = object.__new__(cls)
        model._hold(shape, df)
        return model

    def _hold(self, shape: Gaussian, df: float) -> None:
        if as_number(df, "The degrees of freedom") <= 0:
            raise GaussianError(f"The degrees of freedom must be above zero, not {df:g}.")
        vars(self).update(shape=shape, df=df)

    @property
    def names(self) -> Names:
        return self.shape.names

    @property
    def dim(self) -> int:
        return self.shape.dim

    @property
    def mean(self) -> Array:
        """The location, which is the mean where ν > 1."""
        return self.shape.mean

    @property
    def scale(self) -> Array:
        return self.shape.cov

    @property
    def cov(self) -> Array:
        if self.df <= 2:
            raise GaussianError(
                f"With {self.df:g} degrees of freedom the variance is not finite. Use an interval."
            )
        return frozen(self.scale * (self.df / (self.df - 2)))

    @property
    def std(self) -> Array:
        return frozen(np.sqrt(self.cov.diagonal()))

    def logpdf(self, x: Any) -> Any:
        half, rank = self.df / 2, self.shape.rank
        # Γ(ν/2 + d/2) / Γ(ν/2), a half step at a time, since two log-gammas cancel at large ν.
        ratio = np.log(poch(half + np.arange(rank) / 2, 0.5) / math.sqrt(half)).sum()
        falloff = (half + rank / 2) * np.log1p(self.shape.mahalanobis(x) ** 2 / self.df)
        return self.shape.logpdf(self.mean) + ratio - falloff

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def sample(self, n: int, rng: Seed = None) -> Array:
        rng = as_generator(rng)
        deviations = self.shape.sample(n, rng) - self.mean
        return self.mean + deviations * np.sqrt(self.df / rng.chisquare(self.df, (n, 1)))

    def marginal(self, names: Iterable[str]) -> "StudentT":
        return StudentT.from_shape(self.shape.marginal(names), self.df)

    def condition(self, observed: Mapping[str, float]) -> "StudentT":
        """Unlike a Gaussian's, this conditional is wider the further out the values are."""
        rest = self.shape.condition(observed)
        if rest.dim == self.dim:
            return self
        given = self.shape.marginal(observed.keys())
        df = self.df + given.rank
        stretch = math.sqrt((self.df + given.mahalanobis(observed) ** 2) / df)
        return StudentT.from_shape(rest.widened(stretch), df)

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The central interval that holds ``level`` of one variable's probability."""
        (i,) = self.names.positions([name])
        reach = -self.shape.std[i] * stdtrit(self.df, (1 - require_level(level)) / 2)
        return float(self.mean[i] - reach), float(self.mean[i] + reach)

    def curve(self, reach: float = 6.0, points: int = 101) -> tuple[Array, Array]:
        """One variable's values, out to ``reach`` times its scale, and their densities."""
        values = self.shape.curve(reach, points)[0]
        return values, self.pdf(values)
