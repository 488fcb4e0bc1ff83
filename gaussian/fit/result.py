"""A fitted model, and the questions that it answers with honest uncertainty."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from gaussian.core.arrays import Array, Ints, as_floats, frozen, require_kind
from gaussian.core.errors import GaussianError
from gaussian.core.normal import Gaussian
from gaussian.core.regions import Limits, as_bounds
from gaussian.core.rows import as_observed
from gaussian.core.student import StudentT
from gaussian.fit.imputation import impute
from gaussian.fit.intervals import Intervals, confidence
from gaussian.fit.limits import FittedProbability, probability
from gaussian.fit.regression import Conditional, Regression, conditional, partial_row_worth, regress

_MOST_ROWS = 2**53


@dataclass(frozen=True, eq=False)
class Fit:
    """A Gaussian and how much data stands behind it. It holds no rows.

    The four counts after ``method`` are all None when the rows had no gaps.

    >>> f = Fit(Gaussian([0, 0], [[1, 0.8], [0.8, 1]], names=["a", "b"]), n=20)
    >>> [round(end, 2) for end in f.predict({"a": 1}).interval("b")]
    [-0.59, 2.19]
    """

    model: Gaussian
    n: int  # rows with at least one value
    log_likelihood: float | None = None  # None where the model is singular
    converged: bool = True
    notes: tuple[str, ...] = ()
    method: str = "mle"
    complete: int | None = None  # rows without a gap
    observed: Ints | None = None  # values in each column
    mean_n: Ints | None = None  # complete rows that would fix each mean equally well
    cov_n: Ints | None = None  # the same for correlations, and on the diagonal for the std

    def __post_init__(self) -> None:
        n, dim = int(_counts(self.n, "n", (), 2, _MOST_ROWS)), self.model.dim
        vars(self).update(n=n, notes=tuple(self.notes))
        if any(x is not None for x in (self.complete, self.observed, self.mean_n, self.cov_n)):
            vars(self).update(
                complete=int(_counts(self.complete, "complete", (), 0, n)),
                observed=_counts(self.observed, "observed", (dim,), 2, n),
                mean_n=_counts(self.mean_n, "mean_n", (dim,), 2, n),
                cov_n=_counts(self.cov_n, "cov_n", (dim, dim), 2, n),
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fit) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        values = (getattr(self, field.name) for field in fields(self))
        return tuple(v.tobytes() if isinstance(v, np.ndarray) else v for v in values)

    @property
    def sample_cov(self) -> Array:
        """The covariance with the divisor n − 1, as a spreadsheet gives it."""
        return frozen(self.model.cov * (self.n / (self.n - 1)))

    @property
    def sample_std(self) -> Array:
        return frozen(np.sqrt(self.sample_cov.diagonal()))

    def marginal(self, names: Iterable[str]) -> "Fit":
        """The fit of these variables alone, without the whole's notes and log-likelihood."""
        model = self.model.marginal(names)
        if model.names == self.model.names:
            return self
        kept = self.model.names.positions(model.names)
        counts: dict[str, Any] = {}
        if self.observed is not None and self.mean_n is not None and self.cov_n is not None:
            counts = {
                "complete": self._complete(kept),
                "observed": self.observed[kept],
                "mean_n": self.mean_n[kept],
                "cov_n": self.cov_n[np.ix_(kept, kept)],
            }
        return replace(self, model=model, log_likelihood=None, notes=(), **counts)

    def intervals(self, level: float = 0.95) -> Intervals:
        """Confidence intervals for the means, standard deviations and correlations."""
        return confidence(self.model, *self._worth(), level)

    def probability(
        self, limits: Limits, level: float = 0.95, given: Mapping[str, float] | None = None
    ) -> FittedProbability:
        """As ``Gaussian.probability``, with confidence intervals, optionally given some values."""
        names = self.model.names
        as_bounds(limits, names)
        limited = names.positions(limits.keys())
        known = [] if given is None else as_observed(given, names)[0]
        if both := sorted(set(limited) & set(known)):
            raise GaussianError(f"{names[both[0]]!r} is given a value, so it cannot have limits.")
        if given is not None and known:
            fitted = conditional(self.model, given, self._rows_to_predict(limited, known))
        else:
            mean_n, cov_n = (worth[limited] for worth in self._worth())
            n = round(cov_n[:, limited].diagonal().min(initial=self.n))
            fitted = Conditional(self.model, n, n - 1, 1 / mean_n.min(initial=self.n))
        return probability(fitted, limits, level)

    def impute(self, rows: Any) -> tuple[Array, Array]:
        """The rows with each gap's conditional mean, and each cell's standard deviation.

        Of a DataFrame, the model's columns come back, in the DataFrame's order.
        """
        return impute(self.model, rows)

    def regress(self, response: str, predictors: Iterable[str]) -> Regression:
        """The least-squares line for one variable."""
        names = self.model.names
        given = names.positions(predictors)
        if not given or response in names.at(given):
            raise GaussianError(
                f"Choose at least one predictor, and leave {response!r} out of them."
            )
        n = self._rows_to_predict(names.positions([response]), given)
        return regress(self.model, response, names.at(given), n)

    def predict(self, given: Mapping[str, float] | None = None) -> StudentT:
        """The other variables in a new row. Its intervals are regression's prediction intervals."""
        given = {} if given is None else given
        known = as_observed(given, self.model.names)[0]
        n = self._rows_to_predict(self.model.names.others(known), known)
        fitted = conditional(self.model, given, n)
        stretch = math.sqrt(n / fitted.df * (1 + fitted.leverage))
        return StudentT.from_shape(fitted.model.widened(stretch), fitted.df)

    def extrapolates(self, given: Mapping[str, float]) -> bool:
        """Whether these values lie further out than the furthest of n rows typically does."""
        if not (known := as_observed(given, self.model.names)[0]):
            return False
        model = self.model.marginal(given.keys())
        n = self.n if self.observed is None else int(self.observed[known].min())
        # A row's squared distance, over n − 1, follows a Beta law.
        shapes = max(model.rank, 1) / 2, max(n - model.rank - 1, 1) / 2
        furthest = (n - 1) * betaincinv(*shapes, 0.5 ** (1 / n))
        return bool(model.mahalanobis(given) ** 2 > furthest)

    def _worth(self) -> tuple[Array, Array]:
        """How many complete rows stand behind each mean and each entry of the covariance."""
        dim = self.model.dim
        mean_n = np.full(dim, self.n) if self.mean_n is None else self.mean_n
        cov_n = np.full((dim, dim), self.n) if self.cov_n is None else self.cov_n
        return mean_n.astype(float), cov_n.astype(float)

    def _complete(self, columns: list[int]) -> int:
        """The rows that have all of these columns: counted for all, and estimated for some."""
        if self.observed is None or self.complete is None:
            return self.n
        shares = self.observed / self.n
        if (np.delete(shares, columns) == 1).all():
            return self.complete
        return max(self.complete, round(self.n * shares[columns].prod()))

    def _rows_to_predict(self, responses: list[int], given: list[int]) -> int:
        """Those that have a response and all the given values, and at most half of those that
        have the response with only some."""
        n = self.n
        if self.observed is not None and self.cov_n is not None:
            worths = partial_row_worth(self.model, responses, given, 1 - self.observed[given] / n)
            for response, worth in zip(responses, worths, strict=True):
                complete = self._complete([response, *given])
                partial = self.observed[response] - complete
                counted = max(complete + round(worth * partial), len(given) + 2)
                # A pair that is rarely seen together caps it.
                cap = max(self.cov_n[response, given].min(initial=n), self.complete or 0)
                n = int(min(n, counted, complete + partial // 2, cap))
        return max(n, 2)


def log_likelihood_surface(fit: Fit, mu: ArrayLike, sigma: ArrayLike) -> Array:
    """The log-likelihood of one column's rows under N(μ, σ²). The two arrays broadcast.

    >>> float(log_likelihood_surface(Fit(Gaussian(0, 1), n=2), mu=0, sigma=1).round(3))
    -2.838
    """
    require_kind(fit, Fit, "The fit")
    if fit.model.dim != 1:
        raise GaussianError(f"The surface needs a fit of one variable, not of {fit.model.dim}.")
    mean, std = as_floats(mu, "The mean"), as_floats(sigma, "The standard deviation")
    if not (np.isfinite(mean).all() and (std > 0).all()):
        raise GaussianError("The mean must be finite, and the standard deviation above zero.")
    squares = (fit.model.std[0] / std) ** 2 + ((fit.model.mean[0] - mean) / std) ** 2
    surface: Array = -fit.n * (math.log(math.tau) / 2 + np.log(std) + squares / 2)
    return surface


def _counts(values: Any, field: str, shape: tuple[int, ...], least: int, most: int) -> Ints:
    counts = as_floats(values, f"A fit's {field}")
    if (
        counts.shape != shape
        or not ((least <= counts) & (counts <= most)).all()
        or (counts % 1).any()
    ):
        what = f"{' × '.join(map(str, shape))} whole numbers" if shape else "a whole number"
        raise GaussianError(f"A fit's {field} must be {what} from {least} to {most:,}.")
    whole = counts.astype(np.intp)
    whole.setflags(write=False)
    return whole
