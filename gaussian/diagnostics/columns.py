"""What one column shows by itself: skew, shape, rounding, ties and drift."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, log_ndtr, ndtr

from gaussian.core.arrays import Array
from gaussian.core.lazy import lazy


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array  # in row order, without gaps

    @lazy
    def skewness(self) -> float:
        return float(np.square(self._standard) @ self._standard / len(self.values))

    @lazy
    def skewness_pvalue(self) -> float:
        """Two-sided, by D'Agostino's transformation, which holds from 8 values."""
        if (n := len(self.values)) < 8:
            return 1.0
        scaled = self.skewness * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
        kurtosis = 3 * (n * n + 27 * n - 70) / (n - 2) * (n + 1) * (n + 3)
        kurtosis /= (n + 5) * (n + 7) * (n + 9)
        shape = math.sqrt(2 * kurtosis - 2) - 1
        z = math.asinh(scaled * math.sqrt((shape - 1) / 2)) / math.sqrt(math.log(shape) / 2)
        return float(2 * ndtr(-abs(z)))

    @property
    def is_lopsided(self) -> bool:
        """Whether the skew stands out from its own scatter, which heavy tails make wide."""
        influence = self._standard * (np.square(self._standard) - 3)
        return bool(abs(self.skewness) * math.sqrt(len(influence)) > 2.5 * influence.std())

    @lazy
    def misfit(self) -> float:
        """Anderson and Darling's distance from a bell curve, with Stephens' correction for n."""
        n, ordered = len(self.values), Column(self.name, self._unrounded)._standard
        logs = log_ndtr(ordered) + log_ndtr(-ordered[::-1])
        return float(-n - np.arange(1, 2 * n, 2) @ logs / n) * (1 + 0.75 / n + 2.25 / n**2)

    @property
    def misfit_pvalue(self) -> float:
        """Stephens' formula for the upper tail."""
        misfit = min(self.misfit, 100)
        return min(math.exp(1.2937 - 5.709 * misfit + 0.0186 * misfit**2), 1.0)

    @property
    def kurtosis(self) -> float:
        return float(np.mean(np.square(np.square(self._standard))))

    @property
    def distinct(self) -> int:
        return len(self._levels[0])

    @property
    def step(self) -> float:
        """The finest difference between two values."""
        return float(np.diff(self._levels[0]).min(initial=np.inf))

    @property
    def coarseness(self) -> float:
        """The step in standard deviations, where values repeat enough to show rounding."""
        repeats = 1 < self.distinct <= len(self.values) / 3
        return self.step / float(self.values.std()) if repeats else 0.0

    @property
    def commonest(self) -> tuple[float, float]:
        """The most frequent value, and its share."""
        levels, counts = self._levels
        return float(levels[counts.argmax()]), float(counts.max() / len(self.values))

    @property
    def has_pile(self) -> bool:
        """Whether one value holds far more rows than rounding gives it, or than others hold."""
        (value, part), (levels, counts) = self.commonest, self._levels
        by_rounding = 0.4 * self.step / self.values.std()
        margin = 0.05 if value in (levels[0], levels[-1]) else 0.2
        # Clipping at both ends makes two piles.
        others = np.sort(counts)[:-2].max(initial=0)
        return bool(counts.max() >= max(5, 2 * others) and part > 3 * by_rounding + margin)

    @property
    def is_coarse(self) -> bool:
        """Whether its steps are wide, or it has only a few levels, as a setting has."""
        return self.coarseness >= 0.5 or self.distinct <= min(8, len(self.values) / 5)

    @property
    def sortedness(self) -> float:
        """The share of its changes, from row to row, that go the commoner way."""
        steps = np.diff(self.values)
        rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
        return max(rises, falls) / max(rises + falls, 1)

    @lazy
    def drift(self) -> tuple[float, float]:
        """The share of variance between consecutive stretches of rows, and its p-value."""
        n = len(self.values)
        if (count := min(10, 2 + n // 20)) > n // 5:
            return 0.0, 1.0
        stretches = np.arange(n) * count // n
        sums = np.bincount(stretches, self._standard)
        share = min(float(sums**2 @ (1 / np.bincount(stretches))) / n, 1.0)
        return share, float(betainc((n - count) / 2, (count - 1) / 2, 1 - share))

    @lazy
    def _standard(self) -> Array:
        deviations: Array = self.values - self.values.mean()
        return deviations / (deviations.std() or 1.0)

    @property
    def _unrounded(self) -> Array:
        """The values in order, with equal ones spread evenly over their step."""
        levels, counts = self._levels
        steps = np.gradient(levels) if len(levels) > 1 else np.zeros(1)
        middles = np.repeat(np.cumsum(counts) - (counts + 1) / 2, counts)
        offsets = (np.arange(len(self.values)) - middles) * np.repeat(steps / counts, counts)
        return np.sort(np.repeat(levels, counts) + offsets)

    @lazy
    def _levels(self) -> tuple[Array, np.ndarray]:
        return np.unique_counts(self.values)
