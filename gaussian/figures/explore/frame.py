"""The stretch of an axis on which a variable is shown."""

from typing import NamedTuple, Self

from gaussian.figures.layouts import Span

#: Means and variances in reach of a slider, in units of the frame's scale.
REACH = 3
NARROWEST, WIDEST = 0.16, 4


class Frame(NamedTuple):
    centre: float
    scale: float

    @classmethod
    def around(cls, mean: float, std: float) -> Self:
        """Textbook numbers share one frame, so that a narrower curve looks narrower.

        >>> Frame.around(1, 0.5), Frame.around(4200, 800)
        (Frame(centre=0.0, scale=1.0), Frame(centre=4200.0, scale=800.0))
        """
        if abs(mean) <= REACH and (NARROWEST <= std**2 * (1 + 1e-9) <= WIDEST * 1.001 or not std):
            return cls(0.0, 1.0)
        return cls(float(mean), float(max(std or abs(mean), 1e-12 * abs(mean), 1e-100)))

    def span(self, reach: float = 5) -> Span:
        return self.centre - reach * self.scale, self.centre + reach * self.scale

    @property
    def variances(self) -> Span:
        return NARROWEST * self.scale**2, WIDEST * self.scale**2

    @property
    def peak(self) -> float:
        """Just over the tallest density in reach."""
        return 1.03 / self.scale
