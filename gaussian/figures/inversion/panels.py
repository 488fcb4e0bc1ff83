"""The panels of the picture: the space of x, the space of y, and a line through its points."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from gaussian import Gaussian, LinearGaussian
from gaussian.core.linear import Likelihood
from gaussian.figures import Handle, Trace, marks
from gaussian.figures.inversion import shapes
from gaussian.figures.inversion.frame import Frame
from gaussian.figures.inversion.scene import LEVELS, Scene
from gaussian.figures.layouts import Span
from gaussian.figures.theme import DATA, EVIDENCE, GUIDE, LIKELIHOOD, OBSERVED, POSTERIOR, PRIOR

Drawn = tuple[list[Trace], list[Handle]]

_EARLIER = "one reading earlier"
_MOST_SINGLE_LIKELIHOODS = 3
_SAMPLED_LINES = 8
_KEPT = 12  # more than one picture has
_STANDARD_INTERVAL = Gaussian(0, 1, ["z"]).interval("z", LEVELS[-1])


class Grips(NamedTuple):
    """The keys of the controls that handles set, by the name of the variable or the reading."""

    means: Mapping[str, str]
    readings: Mapping[str, str]


class Panels:
    """Draws each panel's traces and handles, and keeps those of a model that has not changed."""

    def __init__(self, frame: Frame, grips: Grips) -> None:
        self.frame, self.grips = frame, grips
        low, high = np.transpose(list(frame.x.values()))
        region = {"centre": (low + high) / 2, "scale": (high - low) / 2}
        self.likelihood = lru_cache(_KEPT)(partial(LinearGaussian.likelihood, **region))
        self.bell = lru_cache(_KEPT)(partial(marks.density, spike=0.9 * frame.x_height))
        self.rings = lru_cache(_KEPT)(shapes.rings)

    def curves(self, scene: Scene) -> Drawn:
        """Prior, likelihood and posterior of one variable."""
        (name,), height = self.frame.x, self.frame.x_height
        peak = shapes.peak(self._likelihood(scene)) if scene.posterior else None
        data = [
            self.bell(self._drawn(scene.prior), PRIOR, name="prior"),
            self.bell(peak, LIKELIHOOD, name="likelihood", shade=0.07),
            self.bell(self._drawn(scene.posterior), POSTERIOR, name="posterior", shade=0.25),
        ]
        handles = [
            Handle(*_summit(data[0], height), PRIOR, "Prior mean", sets_x=self.grips.means[name]),
            *_likelihood_handle(_summit(data[1], height), self.grips),
        ]
        readings = scene.sensor.noise.names
        if len(readings) > _MOST_SINGLE_LIKELIHOODS:
            data.append(self.bell(self._earlier(scene), GUIDE, name=_EARLIER, shade=0, width=1.5))
        elif len(readings) > 1:
            for reading in readings:
                shown = len(scene.used) > 1 and reading in scene.used
                peak = shapes.peak(self._likelihood(scene.using([reading]))) if shown else None
                alone = self.bell(peak, LIKELIHOOD, meta=reading, shade=0, width=1)
                x, y = _summit(alone, height)
                data += [alone, marks.labels([x], [y], [reading], LIKELIHOOD)]
        return data, handles

    def contours(self, scene: Scene) -> Drawn:
        """Prior, likelihood and posterior of two variables."""
        prior, posterior = scene.prior.marginal(self.frame.x), self._drawn(scene.posterior)
        likelihood = self._likelihood(scene) if posterior else None
        centre = posterior.mean if posterior else np.full(2, np.nan)
        data = [
            *self.rings(prior, PRIOR, "prior"),
            *shapes.band(likelihood),
            *shapes.rings(posterior, POSTERIOR, "posterior", shade=0.22, width=2.25),
            marks.points(centre[:1], centre[1:], POSTERIOR, size=7, meta="posterior mean"),
        ]
        if scene.sensor.noise.dim > 1:
            earlier = self._earlier(scene)
            x, y = earlier.ellipse(LEVELS[-1]).T if earlier else np.empty((2, 0))
            data.append(marks.line(x, y, GUIDE, width=1.5, name=_EARLIER))
        across, up = (self.grips.means[name] for name in self.frame.x)
        return data, [
            Handle(prior.mean[0], prior.mean[1], PRIOR, "Prior mean", sets_x=across, sets_y=up),
            *_likelihood_handle(_on_band(likelihood), self.grips),
        ]

    def evidence(self, scene: Scene, panel: int) -> Drawn:
        """p(y) for one or two readings, with the observation marked."""
        names = list(self.frame.y)
        expected, at = scene.evidence.marginal(names), [scene.marked(name) for name in names]
        keys = [self.grips.readings[name] for name in names]
        seen = all(name in scene.readings for name in names)
        label = "observed" if seen else "drag to observe"
        if len(names) == 1:
            top = 0.74 * self.frame.y_height
            data = [
                self.bell(expected, EVIDENCE, meta="evidence", spike=0.9 * top, panel=panel),
                marks.line(at * 2, [0, top if seen else 0], OBSERVED, meta="observed", panel=panel),
                marks.labels(at, [1.1 * top], [label], OBSERVED, panel=panel),
            ]
            return data, [Handle(at[0], top, OBSERVED, "Observation", sets_x=keys[0], panel=panel)]
        low, high = self.frame.y[names[1]]
        data = [
            *self.rings(expected, EVIDENCE, "evidence", showlegend=False, panel=panel),
            marks.labels(at[:1], [at[1] + 0.09 * (high - low)], [label], OBSERVED, panel=panel),
        ]
        return data, [Handle(at[0], at[1], OBSERVED, "Observation", keys[0], keys[1], panel=panel)]

    def lines(self, scene: Scene, span: Span, panel: int) -> Drawn:
        """The points, and the straight lines that are plausible after those used."""
        belief = scene.posterior or scene.prior
        t = np.linspace(*span, 33)
        heights = belief.affine(np.column_stack([np.ones_like(t), t]))
        low, high = heights.mean + np.outer(_STANDARD_INTERVAL, heights.std)
        ends = np.array([[1, span[0]], [1, span[1]], [np.nan, np.nan]])
        across = np.tile(ends[:, 1], _SAMPLED_LINES)
        up = (belief.sample(_SAMPLED_LINES, rng=0) @ ends.T).ravel()
        names, positions = scene.sensor.noise.names, scene.sensor.matrix[:, 1]
        values = np.array([scene.readings.get(name, np.nan) for name in names])
        used = np.array([name in scene.used for name in names])
        band = np.append(t, t[::-1]), np.append(low, high[::-1])
        faint: Trace = {"width": 0.75, "opacity": 0.5, "hoverinfo": "skip"}
        data = [
            marks.area(*band, POSTERIOR, meta="line band", panel=panel),
            marks.line(across, up, POSTERIOR, **faint, panel=panel),
            marks.line(t, heights.mean, POSTERIOR, width=2.5, meta="line", panel=panel),
            marks.points(positions[~used], values[~used], DATA, size=7, meta="unused", panel=panel),
        ]
        return data, [
            Handle(x, y, OBSERVED, f"Point {name}", sets_y=self.grips.readings[name], panel=panel)
            for name, x, y in zip(names, positions, np.where(used, values, np.nan), strict=True)
        ]

    def _drawn(self, model: Gaussian | None) -> Gaussian | None:
        return model.marginal(self.frame.x) if model else None

    def _earlier(self, scene: Scene) -> Gaussian | None:
        return self._drawn(scene.using(scene.used[:-1]).posterior)

    def _likelihood(self, scene: Scene) -> Likelihood:
        seen = scene.taken
        if scene.prior.names != tuple(self.frame.x):
            seen = seen.marginal(scene.prior, list(self.frame.x))
        return self.likelihood(seen, tuple(scene.readings[name] for name in scene.used))


def _summit(curve: Trace, height: float) -> tuple[float, float]:
    if not len(curve["x"]):
        return np.nan, np.nan
    top = curve["y"].argmax()
    return curve["x"][top], min(curve["y"][top], height)


def _on_band(likelihood: Likelihood | None) -> tuple[float, float]:
    """A point low on the band's middle line, clear of the posterior."""
    if not likelihood or len(likelihood.free) != 1:
        return np.nan, np.nan
    (along,) = likelihood.free
    x, y = likelihood.peak.mean + (-0.65 if along[1] > 0 else 0.65) * along
    return x, y


def _likelihood_handle(at: tuple[float, float], grips: Grips) -> list[Handle]:
    """With several readings, the likelihood's place would not say which of them to move."""
    key, *others = grips.readings.values()
    return [] if others else [Handle(*at, LIKELIHOOD, "Likelihood", along=key)]
