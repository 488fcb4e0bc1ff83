"""The panels of the picture: the space of x, the space of y, and a line through its points."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gaussian import Gaussian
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


class Grips(NamedTuple):
    """The keys of the controls that handles set, by the name of the variable or the reading."""

    means: Mapping[str, str]
    readings: Mapping[str, str]


def curves(scene: Scene, frame: Frame, grips: Grips) -> Drawn:
    """Prior, likelihood and posterior of one variable."""
    (name,), height = frame.x, frame.x_height
    prior, posterior, earlier = _beliefs(scene, frame)
    data = [
        shapes.bell(prior, PRIOR, height, name="prior"),
        shapes.bell(_peak(scene, frame), LIKELIHOOD, height, name="likelihood", shade=0.07),
        shapes.bell(posterior, POSTERIOR, height, name="posterior", shade=0.25),
    ]
    handles = [
        Handle(*_summit(data[0], height), PRIOR, "Prior mean", sets_x=grips.means[name]),
        *_likelihood_handle(_summit(data[1], height), grips),
    ]
    if scene.evidence.dim > _MOST_SINGLE_LIKELIHOODS:
        data.append(shapes.bell(earlier, GUIDE, height, name=_EARLIER, shade=0, width=1.5))
    elif scene.evidence.dim > 1:
        for reading in scene.evidence.names:
            shown = len(scene.used) > 1 and reading in scene.used
            peak = _peak(scene.using([reading]), frame) if shown else None
            alone = shapes.bell(peak, LIKELIHOOD, height, meta=reading, shade=0, width=1)
            x, y = _summit(alone, height)
            data += [alone, marks.labels([x], [y], [reading], LIKELIHOOD)]
    return data, handles


def contours(scene: Scene, frame: Frame, grips: Grips) -> Drawn:
    """Prior, likelihood and posterior of two variables."""
    prior, posterior, earlier = _beliefs(scene, frame)
    likelihood = _likelihood(scene, frame)
    before = earlier.ellipse(LEVELS[-1]).T if earlier else np.empty((2, 0))
    centre = posterior.mean if posterior else np.full(2, np.nan)
    data = [
        *shapes.rings(prior, PRIOR, "prior"),
        *shapes.band(likelihood, "likelihood"),
        *shapes.rings(posterior, POSTERIOR, "posterior", shade=0.22, width=2.25),
        marks.line(before[0], before[1], GUIDE, width=1.5, name=_EARLIER),
        marks.points(centre[:1], centre[1:], POSTERIOR, size=7, meta="posterior mean"),
    ]
    across, up = (grips.means[name] for name in frame.x)
    return data, [
        Handle(prior.mean[0], prior.mean[1], PRIOR, "Prior mean", sets_x=across, sets_y=up),
        *_likelihood_handle(_on_band(likelihood), grips),
    ]


def evidence(scene: Scene, frame: Frame, grips: Grips, panel: int) -> Drawn:
    """p(y) for one or two readings, with the observation marked."""
    names = list(frame.y)
    expected, at = scene.evidence.marginal(names), [scene.marked(name) for name in names]
    keys = [grips.readings[name] for name in names]
    seen = all(name in scene.readings for name in names)
    label = "observed" if seen else "drag to observe"
    if len(names) == 1:
        top = 0.74 * frame.y_height
        data = [
            shapes.bell(expected, EVIDENCE, frame.y_height, meta="evidence", panel=panel),
            marks.line(at * 2, [0, top if seen else 0], OBSERVED, meta="observed", panel=panel),
            marks.labels(at, [1.1 * top], [label], OBSERVED, panel=panel),
        ]
        return data, [Handle(at[0], top, OBSERVED, "Observation", sets_x=keys[0], panel=panel)]
    above = at[1] + 0.06 * float(np.ptp(frame.y[names[1]]))
    data = [
        *shapes.rings(expected, EVIDENCE, "evidence", showlegend=False, panel=panel),
        marks.labels(at[:1], [above], [label], OBSERVED, panel=panel),
    ]
    return data, [Handle(at[0], at[1], OBSERVED, "Observation", keys[0], keys[1], panel=panel)]


def lines(scene: Scene, span: Span, grips: Grips, panel: int) -> Drawn:
    """The points, and the straight lines that are plausible after those used."""
    belief = scene.posterior or scene.prior
    t = np.linspace(*span, 33)
    heights = belief.affine(np.column_stack([np.ones_like(t), t]))
    low, high = np.transpose([heights.interval(name, LEVELS[-1]) for name in heights.names])
    ends = np.array([[1, span[0]], [1, span[1]], [np.nan, np.nan]])
    across = np.tile(ends[:, 1], _SAMPLED_LINES)
    up = (belief.sample(_SAMPLED_LINES, rng=0) @ ends.T).ravel()
    names, positions = scene.evidence.names, scene.sensor.matrix[:, 1]
    values = np.array([scene.readings.get(name, np.nan) for name in names])
    used = np.isin(names, scene.used)
    data = [
        marks.area([*t, *t[::-1]], [*low, *high[::-1]], POSTERIOR, meta="line band", panel=panel),
        marks.line(across, up, POSTERIOR, width=0.75, opacity=0.5, hoverinfo="skip", panel=panel),
        marks.line(t, heights.mean, POSTERIOR, width=2.5, meta="line", panel=panel),
        marks.points(positions[~used], values[~used], DATA, size=7, meta="unused", panel=panel),
    ]
    return data, [
        Handle(x, y, OBSERVED, f"Point {name}", sets_y=grips.readings[name], panel=panel)
        for name, x, y in zip(names, positions, np.where(used, values, np.nan), strict=True)
    ]


def _beliefs(scene: Scene, frame: Frame) -> tuple[Gaussian, Gaussian | None, Gaussian | None]:
    """The prior, the posterior and the one before it, over the variables drawn."""
    later = scene.posterior, scene.using(scene.used[:-1]).posterior
    posterior, earlier = (model.marginal(frame.x) if model else None for model in later)
    return scene.prior.marginal(frame.x), posterior, earlier


def _likelihood(scene: Scene, frame: Frame) -> Likelihood | None:
    if not scene.posterior:
        return None
    low, high = np.transpose(list(frame.x.values()))
    seen = scene.taken.marginal(scene.prior, list(frame.x))
    return seen.likelihood(scene.readings, centre=(low + high) / 2, scale=(high - low) / 2)


def _peak(scene: Scene, frame: Frame) -> Gaussian | None:
    likelihood = _likelihood(scene, frame)
    return likelihood.peak if likelihood and not len(likelihood.free) else None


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
