"""Whether a table departs from a Gaussian, and by how much."""

import math
from typing import NamedTuple, Self

from gaussian.diagnostics.calibration import critical
from gaussian.diagnostics.sample import Sample
from gaussian.diagnostics.textbook import Normality

SPARE_ROWS = 4
# A million rows reject anything, so a departure is large only if this many rows would show it.
TELLING_ROWS = 200


class Departure(NamedTuple):
    """Multiples of the critical scores: 1 is the edge of what Gaussian tables do."""

    evidence: float
    size: float  # the evidence that a short table of the same kind would give
    tails: float  # the evidence from kurtosis alone, negative for light tails

    @classmethod
    def of(cls, tests: Normality) -> Self:
        limits = critical(tests.n, tests.dim)
        kurtosis = tests.kurtosis.score
        tails = kurtosis / (limits.heavy_tails if kurtosis > 0 else limits.light_tails)
        shape = max(
            tests.skewness.score / limits.skewness,
            tests.henze_zirkler.score / limits.henze_zirkler,
        )
        # Skewness and Henze-Zirkler grow with n, and kurtosis with its root.
        shorter = min(TELLING_ROWS / tests.n, 1)
        size = max(shape * shorter, abs(tails) * math.sqrt(shorter))
        return cls(float(max(shape, abs(tails))), float(size), float(tails))


def departure_of(sample: Sample) -> Departure:
    return Departure.of(Normality.of(sample, SPARE_ROWS))
