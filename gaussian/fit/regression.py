"""One variable given others, with the uncertainty that a finite number of rows leaves."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Array, frozen
from gaussian.core.errors import GaussianError
from gaussian.core.factor import divisor, row_norms
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian


@dataclass(frozen=True, eq=False)
class Regression:
    """The least-squares line. ``residual_sd`` has the divisor ``df``."""

    response: str
    predictors: tuple[str, ...]
    intercept: float
    coefficients: Array
    coefficient_se: Array
    residual_sd: float
    r_squared: float
    df: int


@dataclass(frozen=True)
class Conditional:
    """A fitted conditional, and how well its rows fix it."""

    model: Gaussian
    n: int
    df: int  # of its covariance
    leverage: float  # the variance of its mean, as a share of its covariance


def conditional(model: Gaussian, given: Mapping[str, float], n: int) -> Conditional:
    if not len(given):
        return Conditional(model, n, n - 1, 1 / n)
    known = model.marginal(given.keys())
    df = _degrees_of_freedom(n, known.rank, known.dim)
    return Conditional(model.condition(given), n, df, (1 + known.mahalanobis(given) ** 2) / n)


def regress(model: Gaussian, response: str, given: Names, n: int) -> Regression:
    joint, known = model.marginal([*given, response]), model.marginal(given)
    df = _degrees_of_freedom(n, known.dim, known.dim)
    if causes := known.dependencies():
        raise GaussianError(
            f"The coefficients are not determined, because {causes[0]}. "
            f"Leave {causes[0].name!r} out of the predictors."
        )
    if not joint.std[-1]:
        raise GaussianError(f"{response!r} is constant, so there is nothing to explain.")
    slopes = joint.slopes(given)[0]
    rest = joint.condition(dict(zip(given, known.mean, strict=True)))
    residual_sd = float(rest.std[0]) * math.sqrt(n / df)
    explained = float(np.square(slopes @ known.factor).sum())
    return Regression(
        response=joint.names[-1],
        predictors=given,
        intercept=float(joint.mean[-1] - slopes @ known.mean),
        coefficients=frozen(slopes),
        coefficient_se=frozen(residual_sd * np.sqrt(known.precision.diagonal() / n)),
        residual_sd=residual_sd,
        r_squared=explained / (explained + float(rest.cov[0, 0])),
        df=df,
    )


def partial_row_worth(
    model: Gaussian, responses: list[int], given: list[int], gaps: Array
) -> Array:
    """For each response, what a row that lacks some predictor is worth beside a complete one.

    The missing predictors add their part of the response to that row's noise, so the tighter the
    regression, the less the row says. ``gaps`` is the share of each predictor that is missing.
    """
    if not gaps.any():
        return np.ones(len(responses))
    names = model.names.at(given)
    known, joint = model.marginal(names), model.marginal(model.names.at([*given, *responses]))
    if known.rank < known.dim:
        return np.ones(len(responses))
    slopes = joint.slopes(names)
    noise = row_norms(joint.factor[len(given) :] - slopes @ joint.factor[: len(given)]) ** 2
    added = slopes**2 @ (gaps / known.precision.diagonal()) / (1 - np.prod(1 - gaps))
    worth: Array = noise / divisor(noise + added)
    return worth


def _degrees_of_freedom(n: int, slopes: int, predictors: int) -> int:
    if n - slopes - 1 < 1:
        given = "1 variable" if predictors == 1 else f"{predictors} variables"
        raise GaussianError(
            f"{n} rows are too few to predict from {given}, which takes {predictors + 2}. "
            "Give fewer variables, or fit more rows."
        )
    return n - slopes - 1
