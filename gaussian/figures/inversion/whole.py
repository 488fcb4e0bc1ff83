"""The panels side by side, and the sentence under them."""

from collections.abc import Callable

from gaussian import Gaussian, GaussianError
from gaussian.core.words import number, share, short
from gaussian.figures import Layout, Picture, layouts
from gaussian.figures.inversion.frame import Frame
from gaussian.figures.inversion.panels import Grips, Panels
from gaussian.figures.inversion.scene import Scene
from gaussian.figures.layouts import Panel, Span, axis
from gaussian.figures.theme import (
    EVIDENCE,
    FLAGGED,
    OBSERVED,
    POSTERIOR,
    PRIOR,
    Role,
    escape,
    named,
    strong,
)

SURPRISING = 0.01
_HEIGHT = 400
_STACKED, _STACKED_EVIDENCE, _STACK_GAP = 210, 120, 72  # pixels


def drawer(frame: Frame, grips: Grips) -> Callable[[Scene], Picture]:
    panels, layout = Panels(frame, grips), _layout(frame)

    def draw(scene: Scene) -> Picture:
        parts = [panels.curves(scene) if len(frame.x) == 1 else panels.contours(scene)]
        if frame.line:
            parts.append(panels.lines(scene, frame.line[0], panel=2))
        parts.append(panels.evidence(scene, panel=len(parts) + 1))
        data = [trace for traces, _ in parts for trace in traces]
        handles = [handle for _, own in parts for handle in own]
        return Picture(data, layout, handles, _headline(scene, frame))

    return draw


def _layout(frame: Frame) -> Layout:
    row = [_panel(frame.x, frame.x_height, "<b>Belief about x</b>", 1.7)]
    if frame.line:
        across, up = frame.line
        title = "<b>Data</b> · 90% band of the line"
        row.append(Panel(axis("t", across), axis("y", up), title, 1.7))
    width = 1.3 if frame.line else 1
    row.append(_panel(frame.y, frame.y_height, strong("Evidence p(y)", EVIDENCE), width))
    layout = layouts.row(row, _HEIGHT, legend={"traceorder": "normal"})
    layout["narrow"] |= _stacked(len(row), top=52 if len(frame.y) == 1 else 68)
    return layout


def _stacked(count: int, top: int) -> Layout:
    """On a phone the evidence is low, so that the posterior and the sliders share the screen."""
    narrow: Layout = {"margin": {"t": top}}
    total = _STACKED_EVIDENCE + (count - 1) * (_STACKED + _STACK_GAP)
    for panel in range(1, count + 1):
        upper = total - (panel - 1) * (_STACKED + _STACK_GAP)
        domain = [max(upper - _STACKED, 0) / total, upper / total]
        narrow[f"yaxis{layouts.suffix(panel)}"] = {"domain": domain}
    return narrow | {"height": total + top + layouts.MARGIN["b"]}


def _panel(spans: dict[str, Span], height: float, title: str, width: float) -> Panel:
    axes = [axis(short(name), span) for name, span in spans.items()]
    if len(axes) == 1:
        return Panel(axes[0], axis("density", (0, height)), title, width)
    return Panel(axes[0], axes[1], f"{title} · 50% and 90% inside", width)


def _headline(scene: Scene, frame: Frame) -> str:
    if isinstance(scene.outcome, GaussianError):
        return f"{strong('There is no posterior.', FLAGGED)} {escape(str(scene.outcome))}"
    if not scene.outcome:
        beliefs = [f"{named(name)} is {_spread(scene.prior, name, PRIOR)}" for name in frame.x]
        way = "Raise “Readings used”" if scene.readings else "Drag the observation, or type one,"
        return (
            f"No reading is used yet, so {' and '.join(beliefs)} (mean ± standard deviation). "
            f"{way} to update the prior."
        )
    moves = [
        f"{named(name)} from {_spread(scene.prior, name, PRIOR)} "
        f"to {_spread(scene.outcome, name, POSTERIOR)}"
        for name in frame.x
    ]
    return (
        f"Observing {_observation(scene)} moves {' and '.join(moves)} "
        f"(mean ± standard deviation). {_surprise(scene)}"
    )


def _observation(scene: Scene) -> str:
    if len(scene.used) > 1:
        return strong(f"{len(scene.used)} readings", OBSERVED)
    name = scene.used[0]
    value = number(scene.readings[name], scene.evidence.std[scene.evidence.names.index(name)])
    return strong(f"{name} = {value}", OBSERVED)


def _surprise(scene: Scene) -> str:
    chance = scene.taken.surprise(scene.prior, scene.readings)
    shown = round(chance, 3) if chance > 0.99 else chance
    odds = strong(share(shown) if shown > 1e-15 else "under 1e−15", EVIDENCE)
    remark = "That is very surprising: check the prior, the sensor and the reading."
    return (
        f"An observation at least this unusual has probability {odds}. "
        f"{strong(remark * (chance < SURPRISING), FLAGGED)}"
    )


def _spread(model: Gaussian, name: str, role: Role) -> str:
    i = model.names.index(name)
    mean, std = number(model.mean[i], model.std[i]), number(model.std[i])
    return strong(mean, role) + strong(f"\N{NBSP}±\N{NBSP}{std}", role)  # a drag may dim just one
