"""The Gaussian distribution."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfinv, gammaincinv

from gaussian.core import bulk, regions
from gaussian.core import factor as roots
from gaussian.core.arrays import (
    Array,
    Seed,
    as_generator,
    as_map,
    as_mean,
    as_number,
    as_square,
    as_vector,
    frozen,
    require_count,
    require_finite,
    require_kind,
    require_level,
)
from gaussian.core.errors import GaussianError
from gaussian.core.lazy import lazy
from gaussian.core.names import Names
from gaussian.core.relations import Dependency, Relations
from gaussian.core.rows import as_observed, as_points
from gaussian.core.words import listing, number

_LOG_TAU = math.log(math.tau)


class Axes(NamedTuple):
    """Principal axes, longest first: ``directions[i]`` has the standard deviation ``std[i]``."""

    std: Array
    directions: Array


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Gaussian:
    """N(μ, Σ) over named variables. Σ may be singular, and its variables may have any units.

    >>> g = Gaussian([0, 0], [[1, 0.95], [0.95, 1]], names=["a", "b"])
    >>> g.condition({"b": 1}).std.round(3)
    array([0.312])
    """

    mean: Array
    names: Names
    factor: Array  # F with Σ = F Fᵀ: lower triangular, with as many columns as the rank
    _given_cov: Array | None
    _blur: Array | None  # the resolution of a singular model

    def __init__(self, mean: ArrayLike, cov: ArrayLike, names: Iterable[str] | None = None):
        mean, names = as_mean(mean, names)
        cov = roots.symmetric(as_square(cov, names, "The covariance"), names, "The covariance")
        self._hold(mean, names, *roots.of_covariance(cov, names, "The covariance"), frozen(cov))

    @classmethod
    def from_correlation(
        cls, mean: ArrayLike, std: ArrayLike, corr: ArrayLike, names: Iterable[str] | None = None
    ) -> Self:
        """From standard deviations and a correlation matrix, or one ρ for every pair."""
        mean, names = as_mean(mean, names)
        std = as_vector(std, "The standard deviation", names)
        if std.min() < 0:
            raise GaussianError(f"The standard deviation of {names[std.argmin()]!r} is negative.")
        if np.isscalar(corr):
            corr = np.where(np.eye(len(mean)), 1.0, corr)
        corr = roots.symmetric(as_square(corr, names, "The correlation"), names, "The correlation")
        if (excess := np.abs(corr.diagonal() - 1)).max() > 1e-9:
            raise GaussianError(f"The correlation of {names[excess.argmax()]!r} with itself is 1.")
        if np.abs(corr).max() > 1:  # so that the message speaks of correlations
            roots.of_covariance(corr, names, "The correlation matrix")
        return cls(mean, corr * np.outer(std, std), names)

    @classmethod
    def from_precision(
        cls, mean: ArrayLike, precision: ArrayLike, names: Iterable[str] | None = None
    ) -> Self:
        """From the precision Σ⁻¹, which must be positive definite."""
        mean, names = as_mean(mean, names)
        what = "The precision"
        matrix = roots.symmetric(as_square(precision, names, what), names, what)
        root, blur = roots.of_covariance(matrix, names, what)
        if blur is not None:
            free = names.at(Relations(mean, root, blur, names).dependent)
            raise GaussianError(
                f"The precision is singular, so the variance of {listing(free)} would be "
                "infinite. Give a positive definite matrix."
            )
        return cls.from_factor(mean, roots.whitener(root, None).T, names)

    @classmethod
    def from_factor(
        cls,
        mean: ArrayLike,
        factor: ArrayLike,
        names: Iterable[str] | None = None,
        resolution: ArrayLike | None = None,
    ) -> Self:
        """From any F with Σ = F Fᵀ, which knows twice as many digits as Σ does.

        ``resolution`` is, for each variable, the standard deviation under which F holds only
        rounding error. It is never finer than 1e-13 of the variable's own.
        """
        mean, names = as_mean(mean, names)
        factor = as_map(factor, "The factor", rows=names)
        blur = roots.CUT * require_finite(roots.row_norms(factor), names, "The variance")
        if resolution is not None:
            blur = np.maximum(blur, as_vector(resolution, "The resolution", names))
        factor = roots.trimmed(factor, blur)
        model = object.__new__(cls)
        model._hold(mean, names, factor, blur if factor.shape[1] < len(mean) else None, None)
        return model

    def _hold(
        self, mean: Array, names: Names, factor: Array, blur: Array | None, cov: Array | None
    ) -> None:
        vars(self).update(
            mean=frozen(mean), names=names, factor=frozen(factor), _blur=blur, _given_cov=cov
        )

    @property
    def definition(self) -> dict[str, Array]:
        """What rebuilds this model to the last bit: its covariance, or else its factor."""
        if self._given_cov is not None:
            return {"cov": self._given_cov}
        return {"factor": self.factor} | ({} if self._blur is None else {"resolution": self._blur})

    def __repr__(self) -> str:
        return f"Gaussian({self.mean.tolist()}, {self.cov.tolist()}, names={list(self.names)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gaussian) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @lazy
    def _identity(self) -> tuple[Names, bytes, bytes]:
        return self.names, (self.mean + 0.0).tobytes(), (self.cov + 0.0).tobytes()

    # Parameters

    @property
    def dim(self) -> int:
        return len(self.mean)

    @property
    def rank(self) -> int:
        return int(self.factor.shape[1])

    @lazy
    def cov(self) -> Array:
        return frozen(self.factor @ self.factor.T) if self._given_cov is None else self._given_cov

    @lazy
    def std(self) -> Array:
        return frozen(np.sqrt(self.cov.diagonal()))

    @lazy
    def corr(self) -> Array:
        """A constant variable counts as uncorrelated with the others."""
        return frozen(roots.correlation(self.cov))

    @lazy
    def precision(self) -> Array:
        if self.rank < self.dim:
            raise GaussianError(
                f"The covariance has no inverse, because {self.dependencies()[0]}. "
                "Leave that variable out."
            )
        return frozen(self._whitener.T @ self._whitener)

    @lazy
    def partial_corr(self) -> Array:
        """The correlation of each pair once all other variables are known."""
        return frozen(2 * np.eye(self.dim) - roots.correlation(self.precision))

    @property
    def log_det(self) -> float:
        """ln det Σ."""
        return 2 * self._log_volume if self.rank == self.dim else -math.inf

    @property
    def resolution(self) -> Array:
        """For each variable, the standard deviation that rounding error alone could give."""
        return roots.CUT * self.std if self._blur is None else frozen(self._blur)

    def principal_axes(self) -> Axes:
        directions, lengths = roots.axes(self.factor)
        largest = directions[np.abs(directions).argmax(axis=0), range(self.dim)]
        return Axes(np.pad(lengths, (0, self.dim - self.rank)), (directions * np.sign(largest)).T)

    def dependencies(self) -> list[Dependency]:
        """The exact relations of a singular model, which print like ``total = a + b``."""
        return self._relations.described() if self.rank < self.dim else []

    def correlation_range(self, a: str, b: str) -> tuple[float, float]:
        """The values that the correlation of ``a`` and ``b`` may take, all others being fixed."""
        pair = self.names.positions([a, b])
        free = self._free_given(self.names.others(pair))[1]
        own = self.factor[pair] @ free / roots.divisor(self.std)[pair, None]
        centre, reach = self.corr[*pair] - own[0] @ own[1], roots.row_norms(own).prod()
        return max(float(centre - reach), -1.0), min(float(centre + reach), 1.0)

    # Densities. Each takes one point, or a table with a row per point.

    def logpdf(self, x: Any) -> Any:
        """The log density. A singular model's lies on its support, and is −∞ off it."""
        values = self._squared_distance(x)
        values *= -0.5
        values -= self._log_volume + self.rank * _LOG_TAU / 2
        return values

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def mahalanobis(self, x: Any) -> Any:
        """The distance from the mean in standard deviations, not its square."""
        return np.sqrt(self._squared_distance(x))

    def cdf(self, x: Any) -> Any:
        """The probability that every variable is at or under its value in ``x``."""
        points, single = as_points(x, self.names)
        require_finite(np.where(np.isinf(points), 0, points).T, self.names, "A point")
        values = regions.below(self.mean, self.factor, points)
        return values[0] if single else values

    def whiten(self, rows: Any) -> Array:
        """Rows as ``rank`` coordinates that are independent standard normals under this model."""
        points = as_points(rows, self.names)[0]
        return bulk.whitened(points, self.mean, self._whitener, self._blur is None)

    def sample(self, n: int, rng: Seed = None) -> Array:
        """An n × d array. With one seed, the draws move smoothly as the model changes."""
        return bulk.draw(self.mean, self.factor, require_count(n), as_generator(rng))

    def entropy(self) -> float:
        """In nats. A singular model's is taken on its support."""
        return self._log_volume + self.rank * (1 + _LOG_TAU) / 2

    def kl(self, other: "Gaussian") -> float:
        """KL(self ‖ other) in nats: infinite unless both have the same support."""
        require_kind(other, Gaussian, "The other model")
        if set(other.names) != set(self.names):
            raise GaussianError(
                f"The models must have the same variables, but one has {listing(self.names)} "
                f"and the other {listing(other.names)}."
            )
        other = other.marginal(self.names)
        singular = other.rank < other.dim
        if self.rank != other.rank or (singular and other._relations.broken(self.factor.T).any()):
            return math.inf
        spread = np.square(other._whitener @ self.factor).sum() - self.rank
        total = (spread + other._squared_distance(self.mean)) / 2
        return max(float(total + other._log_volume - self._log_volume), 0.0)

    def to_scipy(self) -> Any:
        """The same distribution as a frozen ``scipy.stats.multivariate_normal``."""
        from scipy import stats  # slow to import

        if self.rank < self.dim:
            return stats.multivariate_normal(self.mean, self.cov, allow_singular=True)
        return stats.multivariate_normal(self.mean, stats.Covariance.from_cholesky(self.factor))

    # Closed operations

    def marginal(self, names: Iterable[str]) -> "Gaussian":
        """The distribution of these variables, in this order, whatever the others are."""
        if not (kept := self.names.positions(names)):
            raise GaussianError(f"Keep at least one of {listing(self.names)}.")
        mean, names = self.mean[kept], self.names.at(kept)
        if names == self.names:
            return self
        if self._given_cov is not None and self.rank == self.dim:
            return Gaussian(mean, self._given_cov[kept][:, kept], names)
        return Gaussian.from_factor(mean, self.factor[kept], names, self.resolution[kept])

    def renamed(self, names: Iterable[str]) -> "Gaussian":
        model = object.__new__(Gaussian)
        model._hold(self.mean, Names.of(names, self.dim), self.factor, self._blur, self._given_cov)
        return model

    def widened(self, stretch: float) -> "Gaussian":
        """The same mean and correlations, with every standard deviation times ``stretch``."""
        stretch = as_number(stretch, "The stretch")
        blur = stretch * self.resolution
        return Gaussian.from_factor(self.mean, stretch * self.factor, self.names, blur)

    def with_mean(self, name: str, mean: float) -> "Gaussian":
        """The same covariance, around another mean for this variable."""
        moved = self.mean.copy()
        moved[self.names.positions([name])] = as_number(mean, f"The mean of {name!r}")
        model = object.__new__(Gaussian)
        model._hold(moved, self.names, self.factor, self._blur, self._given_cov)
        return model

    def with_variance(self, name: str, variance: float) -> "Gaussian":
        """The same means and correlations, with another variance for this variable."""
        (i,) = self.names.positions([name])
        if as_number(variance, f"The variance of {name!r}") < 0:
            raise GaussianError(f"The variance of {name!r} cannot be negative.")
        cov = self.cov.copy()
        cov[i] = cov[:, i] = self.corr[i] * self.std * math.sqrt(variance)
        cov[i, i] = variance
        return Gaussian(self.mean, cov, self.names)

    def with_correlation(self, a: str, b: str, rho: float) -> "Gaussian":
        """The same model but for one correlation, which must lie in its ``correlation_range``."""
        i, j = self.names.positions([a, b])
        what = f"The correlation of {a!r} and {b!r}"
        if as_number(rho, what) and not self.std[[i, j]].all():
            raise GaussianError(f"{what} must be 0, because one of them is constant.")
        cov = self.cov.copy()
        cov[i, j] = cov[j, i] = rho * self.std[i] * self.std[j]
        try:
            return Gaussian(self.mean, cov, self.names)
        except GaussianError:
            low, high = (number(end, 1, 5) for end in self.correlation_range(a, b))
            others = ", as long as the other correlations stay" * (self.dim > 2)
            raise GaussianError(f"{what} must lie between {low} and {high}{others}.") from None

    def condition(self, observed: Mapping[str, float]) -> "Gaussian":
        """The distribution of the other variables, given these values."""
        given, values = as_observed(observed, self.names)
        if not given:
            return self
        if not (rest := self.names.others(given)):
            raise GaussianError("Every variable is observed, so none is left to predict.")
        if self.rank < self.dim and (known := self.marginal(self.names.at(given))).rank < known.dim:
            known._relations.require_possible(values)
        to_latent, free = self._free_given(given)
        rows = self.factor[rest]
        slopes = rows @ to_latent
        blur = self.resolution[rest] + np.abs(slopes) @ self.resolution[given] / 100
        mean = self.mean[rest] + slopes @ (values - self.mean[given])
        return Gaussian.from_factor(mean, rows @ free, self.names.at(rest), blur)

    def slopes(self, given: Iterable[str]) -> Array:
        """Σab Σbb⁻¹: how each other variable's conditional mean moves with each given one."""
        positions = self.names.positions(given)
        return self.factor[self.names.others(positions)] @ self._free_given(positions)[0]

    def explained(self, given: Iterable[str]) -> Array:
        """The share of each other variable's variance that the given ones explain: R², or 0 for
        a constant. It does not depend on their values."""
        positions = self.names.positions(given)
        rest = self.names.others(positions)
        rows = self.factor[rest] / roots.divisor(self.std)[rest, None]
        free = self._free_given(positions)[1]
        return np.minimum(roots.row_norms(rows - rows @ free @ free.T) ** 2, 1)

    def affine(
        self, matrix: ArrayLike, offset: ArrayLike | None = None, names: Iterable[str] | None = None
    ) -> "Gaussian":
        """The distribution of ``matrix @ x + offset``, named y1, y2, … by default."""
        matrix = as_map(matrix, "The matrix", columns=self.names)
        names = Names.of(names, len(matrix), prefix="y")
        mean = matrix @ self.mean + (
            0 if offset is None else as_vector(offset, "The offset", names)
        )
        blur = np.abs(matrix) @ self.resolution
        return Gaussian.from_factor(mean, matrix @ self.factor, names, blur)

    # Regions

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The central interval that holds ``level`` of one variable's probability."""
        (i,) = self.names.positions([name])
        reach = self.std[i] * math.sqrt(2) * erfinv(require_level(level))
        return float(self.mean[i] - reach), float(self.mean[i] + reach)

    def probability(
        self, limits: regions.Limits, rtol: float = regions.RTOL
    ) -> regions.Probability:
        """The probability inside and outside ``{name: (lower, upper)}``. None is no limit."""
        return regions.box(self.mean, self.factor, *regions.as_bounds(limits, self.names), rtol)

    def ellipse(self, level: float, points: int = 101) -> Array:
        """Points on the contour that holds ``level`` of the probability, as points × 2."""
        if self.dim != 2:
            raise GaussianError(f"An ellipse needs 2 variables, not {self.dim}. Take a marginal.")
        radius = math.sqrt(2 * gammaincinv(max(self.rank, 1) / 2, require_level(level)))
        outline: Array = radius * self.factor @ _circle(points)[: self.rank] + self.mean[:, None]
        return outline.T

    def curve(self, reach: float = 4.5, points: int = 101) -> tuple[Array, Array]:
        """One variable's values, out to ``reach`` standard deviations, and their densities."""
        if self.dim != 1 or not self.rank:
            raise GaussianError("A density curve needs one variable that is not constant.")
        (z, heights), std = _bell(reach, points), self.std[0]
        return self.mean[0] + std * z, heights / std

    @lazy
    def _whitener(self) -> Array:
        return roots.whitener(self.factor, self._blur)

    @lazy
    def _log_volume(self) -> float:
        return roots.log_volume(self.factor)

    @lazy
    def _relations(self) -> Relations:
        return Relations(self.mean, self.factor, self.resolution, self.names)

    def _free_given(self, given: list[int]) -> tuple[Array, Array]:
        return roots.split(self.factor[given], self.resolution[given])

    def _squared_distance(self, x: Any) -> Any:
        points, single = as_points(x, self.names)
        squares = bulk.squared_lengths(points, self.mean, self._whitener, self._blur is None)
        if not (self.rank and math.isfinite(squares[0] if single else squares.sum())):
            require_finite(points.T, self.names, "A point")
        if self.rank < self.dim:
            squares[self._relations.broken(points - self.mean).any(axis=1)] = np.inf
        return squares[0] if single else squares


@lru_cache(maxsize=16)
def _circle(points: int) -> Array:
    angles = np.linspace(0, math.tau, points)
    return np.array([np.cos(angles), np.sin(angles)])


@lru_cache(maxsize=16)
def _bell(reach: float, points: int) -> tuple[Array, Array]:
    z = (np.arange(points) * (2 / (points - 1)) - 1) * reach
    return z, np.exp(-(z * z + _LOG_TAU) / 2)
