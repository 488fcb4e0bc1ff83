"""A linear measurement with Gaussian noise, and its inversion by Bayes' theorem."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from gaussian.core.arrays import Array, as_map, frozen
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_points
from gaussian.core.words import listing


@dataclass(frozen=True, init=False, eq=False)
class LinearGaussian:
    """y = A x + noise, where the noise has the mean b and the precision L, and names y.

    Noise that was given no names is called y1, y2, and so on.

    >>> thermometer = LinearGaussian([[1.8]], Gaussian(32, 4, names=["fahrenheit"]))
    >>> thermometer.posterior(Gaussian(20, 9, names=["celsius"]), [73.4]).mean.round(2)
    array([22.64])
    """

    matrix: Array
    noise: Gaussian
    _as_given: Any  # a DataFrame is matched to each prior by its column names

    def __init__(self, matrix: ArrayLike, noise: Gaussian) -> None:
        if not isinstance(noise, Gaussian):
            raise GaussianError("The noise must be a Gaussian, such as Gaussian(0, variance).")
        if noise.names == Names.of(None, noise.dim):
            noise = noise.renamed(Names.of(None, noise.dim, prefix="y"))
        checked = frozen(as_map(matrix, "The matrix", rows=noise.names))
        given = matrix.copy() if hasattr(matrix, "columns") else checked  # type: ignore[union-attr]
        vars(self).update(matrix=checked, noise=noise, _as_given=given)

    def joint(self, prior: Gaussian) -> Gaussian:
        """p(x, y)."""
        if shared := [name for name in self.noise.names if name in prior.names]:
            raise GaussianError(
                f"Both the prior and the noise have {listing(shared)}. Rename the noise."
            )
        return self._stacked(prior, Names(prior.names + self.noise.names))

    def evidence(self, prior: Gaussian) -> Gaussian:
        """p(y): what the measurement is expected to show, before it is made."""
        return self._stacked(prior, self.noise.names)

    def posterior(self, prior: Gaussian, y: Any) -> Gaussian:
        """p(x | y)."""
        points = as_points(y, self.noise.names)[0]
        if len(points) != 1:
            raise GaussianError(f"Give one value for each of {listing(self.noise.names)}.")
        measured = self.noise.names
        while not set(measured).isdisjoint(prior.names):  # a sensor may read x under x's name
            measured = Names(f"measured {name}" for name in measured)
        joint = self._stacked(prior, Names(prior.names + measured))
        return joint.condition(dict(zip(measured, points[0], strict=True)))

    def surprise(self, prior: Gaussian, y: Any) -> float:
        """The probability, under the evidence, of a measurement at least as far out as ``y``."""
        evidence = self.evidence(prior)
        return float(chdtrc(max(evidence.rank, 1), evidence.mahalanobis(y) ** 2))

    def _stacked(self, prior: Gaussian, names: Names) -> Gaussian:
        """The last ``len(names)`` variables of (x, y)."""
        noise = self.noise
        matrix = as_map(self._as_given, "The matrix", noise.names, prior.names)
        mean = np.concatenate([prior.mean, matrix @ prior.mean + noise.mean])
        factor = np.zeros((len(mean), prior.rank + noise.rank))
        factor[: prior.dim, : prior.rank] = prior.factor
        factor[prior.dim :] = np.hstack([matrix @ prior.factor, noise.factor])
        blur = np.append(prior.resolution, np.abs(matrix) @ prior.resolution + noise.resolution)
        kept = slice(-len(names), None)
        return Gaussian.from_factor(mean[kept], factor[kept], names, blur[kept])
