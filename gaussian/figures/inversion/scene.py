"""What a picture of an inversion is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gaussian import Gaussian, GaussianError, LinearGaussian
from gaussian.core.lazy import lazy

LEVELS = (0.5, 0.9)
LINE = ("intercept", "slope")


@dataclass(frozen=True)
class Scene:
    """``readings`` are the values observed so far, and the posterior takes in those ``used``."""

    prior: Gaussian
    sensor: LinearGaussian
    readings: Mapping[str, float]
    used: Sequence[str]

    @lazy
    def evidence(self) -> Gaussian:
        return self.sensor.evidence(self.prior)

    @lazy
    def taken(self) -> LinearGaussian:
        """The part of the sensor whose readings are used."""
        return self.sensor.only(self.used)

    @lazy
    def outcome(self) -> Gaussian | GaussianError | None:
        """The posterior; or why the readings are impossible; or None before any is used."""
        try:
            return self.taken.posterior(self.prior, self.readings) if self.used else None
        except GaussianError as error:
            return error

    @property
    def posterior(self) -> Gaussian | None:
        return self.outcome if isinstance(self.outcome, Gaussian) else None

    def using(self, readings: Sequence[str]) -> "Scene":
        return Scene(self.prior, self.sensor, self.readings, readings)

    def marked(self, reading: str) -> float:
        """Where a reading's handle stands: at its value or, until it has one, as expected."""
        expected = self.evidence.mean[self.evidence.names.index(reading)]
        return self.readings.get(reading, float(expected))

    @property
    def is_line(self) -> bool:
        """Whether the readings are intercept + slope × t, with t in the second column of A."""
        return (
            self.prior.names == LINE
            and self.sensor.noise.dim > 1
            and bool((self.sensor.matrix[:, 0] == 1).all())
            and not self.sensor.noise.mean.any()
        )
