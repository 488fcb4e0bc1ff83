"""A linear measurement with Gaussian noise, and its inversion by Bayes' theorem."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from gaussian.core import factor as roots
from gaussian.core.arrays import Array, as_map, as_vector, frozen, require_kind
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.normal import Gaussian
from gaussian.core.rows import as_points
from gaussian.core.words import listing

_ROUNDING = 1e-9  # a reading that responds less than this, beside its noise, does not respond
_FLAT = 50  # a likelihood this many times wider than the region of interest is flat across it


class Likelihood(NamedTuple):
    """p(y | x) as a function of x: a multiple of the density ``peak``, drawn out without end along
    each row of ``free``. With no such row, y alone fixes x; with one, the likelihood is a band."""

    peak: Gaussian
    free: Array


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
    _as_given: Any = field(repr=False)  # a DataFrame is matched to each prior by column name

    def __init__(self, matrix: ArrayLike, noise: Gaussian) -> None:
        require_kind(noise, Gaussian, "The noise")
        if noise.names == Names.of(None, noise.dim):
            noise = noise.renamed(Names.of(None, noise.dim, prefix="y"))
        checked = frozen(as_map(matrix, "The matrix", rows=noise.names))
        given = matrix.copy() if hasattr(matrix, "columns") else checked  # type: ignore[union-attr]
        vars(self).update(matrix=checked, noise=noise, _as_given=given)

    def joint(self, prior: Gaussian) -> Gaussian:
        """p(x, y)."""
        require_kind(prior, Gaussian, "The prior")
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
        require_kind(prior, Gaussian, "The prior")
        measured = self.noise.names
        while not set(measured).isdisjoint(prior.names):  # a sensor may read x under x's name
            measured = Names(f"measured {name}" for name in measured)
        joint = self._stacked(prior, Names(prior.names + measured))
        return joint.condition(dict(zip(measured, self._readings(y), strict=True)))

    def posteriors(self, prior: Gaussian, y: Any) -> list[Gaussian]:
        """The posterior after the first reading, after the first two, and so on.

        Feeding each posterior back in as the prior would be wrong where the noise is correlated.
        """
        names, values = self.noise.names, self._readings(y)
        return [self.only(names[:k]).posterior(prior, values[:k]) for k in range(1, len(names) + 1)]

    def surprise(self, prior: Gaussian, y: Any) -> float:
        """The probability, under the evidence, of a measurement at least as far out as ``y``."""
        evidence = self.evidence(prior)
        return float(chdtrc(max(evidence.rank, 1), evidence.mahalanobis(y) ** 2))

    def likelihood(self, y: Any, centre: ArrayLike, scale: ArrayLike) -> Likelihood:
        """What ``y`` alone says about x, for x within about ``scale`` of ``centre``.

        >>> total = LinearGaussian([[1, 1]], Gaussian(0, 4))
        >>> peak, free = total.likelihood(6, centre=[0, 0], scale=[1, 1])
        >>> peak.mean.round(9), len(free)
        (array([3., 3.]), 1)
        """
        names, noise = Names.of(None, self.matrix.shape[1]), self.noise
        centre, scale = as_vector(centre, "The centre", names), as_vector(scale, "The scale", names)
        signal = self.matrix * scale
        unit = roots.divisor(np.hypot(roots.row_norms(signal), noise.std))
        misfit = (self._readings(y) - noise.mean - self.matrix @ centre) / unit
        spread = noise.factor / unit[:, None]
        left, gains, right = np.linalg.svd(signal / unit[:, None])
        rank = int((gains > _ROUNDING).sum())
        solve = (right[:rank].T / gains[:rank]) @ left[:, :rank].T
        # Combinations of readings that no x can move show part of the noise: condition on it.
        blind = left[:, rank:].T
        blur = np.full(len(blind), (noise.resolution / unit).max())
        to_latent, unseen = roots.split(blind @ spread, blur)
        mean = solve @ (misfit - spread @ to_latent @ (blind @ misfit))
        axes, widths, _ = np.linalg.svd(solve @ spread @ unseen, full_matrices=False)
        flat = axes[:, widths > _FLAT]
        factor = scale[:, None] * (axes * widths)[:, widths <= _FLAT]
        peak = Gaussian.from_factor(centre + scale * (mean - flat @ (mean @ flat)), factor)
        return Likelihood(peak, np.vstack([right[rank:], flat.T]) * scale)

    def only(self, readings: Sequence[str]) -> "LinearGaussian":
        """The sensor that takes just these readings."""
        rows = self.noise.names.positions(readings)
        if tuple(readings) == self.noise.names:
            return self
        matrix: Any = self.matrix[rows]
        if hasattr(self._as_given, "columns"):
            matrix = type(self._as_given)(matrix, columns=self._as_given.columns)
        return LinearGaussian(matrix, self.noise.marginal(readings))

    def marginal(self, prior: Gaussian, names: Sequence[str]) -> "LinearGaussian":
        """p(y | these variables). What they leave unknown of the others joins the noise."""
        matrix, kept = self._matched(prior), prior.names.positions(names)
        if not (rest := prior.names.others(kept)):
            return LinearGaussian(matrix[:, kept], self.noise)
        carried = matrix[:, rest] @ prior.slopes(names)
        others = prior.condition(dict(zip(names, prior.mean[kept], strict=True)))
        wide = LinearGaussian(matrix[:, rest], self.noise).evidence(others)
        offset = wide.mean - carried @ prior.mean[kept]
        noise = Gaussian.from_factor(offset, wide.factor, wide.names, wide.resolution)
        return LinearGaussian(matrix[:, kept] + carried, noise)

    def _readings(self, y: Any) -> Array:
        points = as_points(y, self.noise.names)[0]
        if len(points) != 1:
            raise GaussianError(f"Give one value for each of {listing(self.noise.names)}.")
        return as_vector(points[0], "The observation", self.noise.names)

    def _matched(self, prior: Gaussian) -> Array:
        require_kind(prior, Gaussian, "The prior")
        return as_map(self._as_given, "The matrix", self.noise.names, prior.names)

    def _stacked(self, prior: Gaussian, names: Names) -> Gaussian:
        """The last ``len(names)`` variables of (x, y)."""
        noise, matrix = self.noise, self._matched(prior)
        mean = np.concatenate([prior.mean, matrix @ prior.mean + noise.mean])
        factor = np.zeros((len(mean), prior.rank + noise.rank))
        factor[: prior.dim, : prior.rank] = prior.factor
        factor[prior.dim :] = np.hstack([matrix @ prior.factor, noise.factor])
        blur = np.append(prior.resolution, np.abs(matrix) @ prior.resolution + noise.resolution)
        kept = slice(-len(names), None)
        return Gaussian.from_factor(mean[kept], factor[kept], names, blur[kept])
