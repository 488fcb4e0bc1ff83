"""What one column shows by itself: skew, rounding, ties and drift."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, ndtr

from gaussian.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array  # in row order, without gaps

    @cached_property
    def skewness(self) -> float:
        return float(np.square(self._standard) @ self._standard / len(self.values))

    @cached_property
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
    def is_sorted(self) -> bool:
        steps = np.diff(self.values)
        return bool((steps >= 0).all() or (steps <= 0).all())

    @cached_property
    def drift(self) -> tuple[float, float]:
        """The share of variance between consecutive stretches of rows, and its p-value."""
        n = len(self.values)
        if (count := min(10, 2 + n // 20)) > n // 5:
            return 0.0, 1.0
        stretches = np.arange(n) * count // n
        sums = np.bincount(stretches, self._standard)
        share = min(float(sums**2 @ (1 / np.bincount(stretches))) / n, 1.0)
        return share, float(betainc((n - count) / 2, (count - 1) / 2, 1 - share))

    @cached_property
    def _standard(self) -> Array:
        deviations: Array = self.values - self.values.mean()
        return deviations / (deviations.std() or 1.0)

    @cached_property
    def _levels(self) -> tuple[Array, np.ndarray]:
        return np.unique_counts(self.values)
