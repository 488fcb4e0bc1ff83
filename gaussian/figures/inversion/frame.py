"""The axes of a picture, which hold still while its scene is dragged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gaussian import Gaussian
from gaussian.figures.inversion.scene import Scene
from gaussian.figures.layouts import Span

_X_REACH, _Y_REACH = 3.4, 4.2  # standard deviations; y must reach what is surprising
_HEADROOM = 1.5  # for a density to narrow into


@dataclass(frozen=True)
class Frame:
    """The span of each variable and reading drawn, and the heights of the density axes.

    ``line`` has the spans of t and y, where the scene is a straight line through points.
    """

    x: dict[str, Span]
    y: dict[str, Span]
    x_height: float
    y_height: float
    line: tuple[Span, Span] | None

    @property
    def subject(self) -> tuple[list[str], list[str], bool]:
        """What the panels show, whatever their spans."""
        return list(self.x), list(self.y), bool(self.line)


def frame(scene: Scene, variables: Sequence[str], readings: Sequence[str], zoom: bool) -> Frame:
    """Room for the prior and for where the readings lead, or with ``zoom`` for the posterior."""
    models = [scene.prior, scene.posterior] if scene.posterior else [scene.prior]
    if len(scene.used) < len(scene.readings) and (
        final := scene.using(list(scene.readings)).posterior
    ):
        models.append(final)
    near = [scene.posterior.widened(2)] if zoom and scene.posterior else models
    x = {name: _span(_ends(near, name), _ends(models, name)) for name in variables}
    y = {
        name: _span(_ends([scene.evidence], name, _Y_REACH), [], scene.marked(name))
        for name in readings
    }
    return Frame(
        x,
        y,
        _height(models, variables[0], x[variables[0]]),
        _height([scene.evidence], readings[0], y[readings[0]]),
        _data_space(scene) if scene.is_line else None,
    )


def _ends(models: Iterable[Gaussian], name: str, reach: float = _X_REACH) -> list[float]:
    found = []
    for model in models:
        i = model.names.index(name)
        found += [float(model.mean[i] + side * reach * model.std[i]) for side in (-1, 1)]
    return found


def _span(ends: Sequence[float], wider: Sequence[float] = (), mark: float | None = None) -> Span:
    """From the least end to the greatest, and past the mark. A single point borrows a width."""
    low, high = min(ends), max(ends)
    if mark is not None and not low <= mark <= high:
        spare = abs(mark - (low + high) / 2) / 5
        low, high = min(low, mark - spare), max(high, mark + spare)
    if high - low <= 1e-12 * abs(low):
        borrowed = max(wider, default=0) - min(wider, default=0)
        reach = max(borrowed, 2e-11 * abs(low)) / 2 if borrowed or high > low else abs(low) or 1.0
        low, high = low - reach, high + reach
    return low, high


def _height(models: Iterable[Gaussian], name: str, span: Span) -> float:
    singles = [model.marginal([name]) for model in models]
    peaks = [float(g.pdf(g.mean)) for g in singles if g.rank]
    return _HEADROOM * max(peaks, default=1 / (span[1] - span[0]))


def _data_space(scene: Scene) -> tuple[Span, Span]:
    heights = [scene.marked(name) for name in scene.evidence.names]
    reach = 2 * (scene.sensor.noise if scene.readings else scene.evidence).std.max()
    across = _span(scene.sensor.matrix[:, 1].tolist())
    up = _span([min(heights) - reach, max(heights) + reach])
    return _padded(across, 0.25), _padded(up, 0.15)


def _padded(span: Span, share: float) -> Span:
    spare = share * float(np.ptp(span))
    return float(span[0] - spare), float(span[1] + spare)
