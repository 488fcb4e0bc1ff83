"""The view of one variable, beside curves to compare it with."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial

import streamlit as st

from gaussian import Gaussian
from gaussian.figures import Picture
from gaussian.figures.explore import single as figures
from gaussian.figures.explore.frame import Frame
from gaussian.figures.theme import DATA, OBSERVED
from gaussian.ui import inputs, live, panels, state
from gaussian.ui.explore import notes, parts, presets

MOST_SAMPLES = 10_000

# Where each control starts, from the frame's centre and in its scale (or its square).
_PLACES = {"low": -1, "high": 1, "mean2": 2, "mean3": -2, "mean4": 0}
_VARIANCES = {"variance2": 0.36, "variance3": 2.25, "variance4": 4}


def show(model: Gaussian) -> None:
    controls, stage = panels.stage()
    with controls:
        name, count = _choose_curves(model)
        own, frame = model.marginal([name]), parts.frame_of(model, name)
        labels = [name, *(f"Curve {n}" + "′" * (name == f"Curve {n}") for n in range(2, count + 1))]
        chosen = _choose_curve(labels)
        curves = [_curve_controls(own, frame, index, index == chosen) for index in range(count)]
        interval = _interval_controls(own, frame)
        sizes = _sample_controls()

    picture_of, normal = figures.drawer(name, frame), lru_cache(2 * count)(Gaussian)

    def curve_at(at: Mapping[str, float], index: int) -> figures.Curve:
        mean, variance = curves[index]
        shown = normal(at[mean.key], at[variance.key], (labels[index],))
        return figures.Curve(shown, figures.ROLES[index], mean.key, variance.key)

    def ends_at(at: Mapping[str, float], curve: Gaussian) -> tuple[float, float]:
        values = [at[control.key] for control in interval]
        return (
            (values[0], values[1])
            if values[1:]
            else curve.interval(curve.names[0], values[0] / 100)
        )

    def draw(at: Mapping[str, float]) -> Picture:
        shown = [curve_at(at, index) for index in range(count)]
        main = shown[chosen].model
        limits = figures.Interval(ends_at(at, main), [control.key for control in interval])
        samples = main.sample(int(at[sizes[0].key]), seed)[:, 0] if sizes else None
        return picture_of(shown, shown[chosen], limits, samples)

    seed = state.integer("explore.seed", 0, 0, 10**9)
    everything = [*(control for curve in curves for control in curve), *interval, *sizes]
    with stage:
        live.figure(draw, everything, key="explore-single")
    now = {control.key: control.value for control in everything}
    main = curve_at(now, chosen).model
    low, high = sorted(ends_at(now, main))
    level = interval[0].value / 100 if len(interval) == 1 else None
    panels.try_this(presets.FOR_ONE)
    inputs.tabs(
        "explore.single-tab",
        {
            "Formulas": partial(notes.single_formulas, main, figures.ROLES[chosen], low, high),
            "Python": partial(
                notes.single_snippet,
                main,
                low,
                high,
                level,
                [int(size.value) for size in sizes],
                seed,
            ),
        },
    )


def _choose_curves(model: Gaussian) -> tuple[str, int]:
    left, right = st.columns([3, 2], wrap=False)
    with left:
        name = inputs.select("Variable", "explore.variable", model.names)
    with right:
        return name, inputs.select("Curves", "explore.curves", range(1, len(figures.ROLES) + 1), 2)


def _choose_curve(labels: list[str]) -> int:
    def button(index: int) -> str:
        text = parts.brief(labels[index]) if index == 0 or len(labels) < 4 else str(index + 1)
        return f':color[{text}]{{foreground="{figures.ROLES[index].color}"}}'

    if len(labels) == 1:
        return 0
    return inputs.segments(
        "Curve to adjust",
        "explore.curve",
        range(len(labels)),
        format_func=button,
        label_visibility="collapsed",
        width="stretch",
    )


def _defaults(own: Gaussian) -> dict[str, float]:
    """Where the limits and the other curves are until they are moved."""
    name, frame = own.names[0], Frame.around(own.mean[0], own.std[0])
    places = {key: frame.centre + steps * frame.scale for key, steps in _PLACES.items()}
    places |= {key: ratio * frame.scale**2 for key, ratio in _VARIANCES.items()}
    return {f"explore.{key}/{name}": value for key, value in places.items()}


def _curve_controls(own: Gaussian, frame: Frame, index: int, chosen: bool) -> list[live.Control]:
    """Every curve has handles, and the chosen one has sliders too. The first is the model's."""
    name, defaults = own.names[0], _defaults(own)

    def edit(change: Callable[..., Gaussian], value: float) -> None:
        for key, default in defaults.items():  # or they would move along with the model
            state.put(key, state.number(key, default))
        parts.edit(change, name, value)

    rows = [
        (
            "Mean μ",
            "mean",
            own.mean[0],
            parts.mean_stops(frame),
            Gaussian.with_mean,
            -state.LARGEST,
        ),
        (
            "Variance σ²",
            "variance",
            own.cov[0, 0],
            parts.variance_stops(frame),
            Gaussian.with_variance,
            0,
        ),
    ]
    controls = []
    for label, word, value, stops, change, least in rows:
        key = f"explore.{word}{index + 1 if index else ''}/{name}"
        current = state.number(key, defaults[key], least) if index else float(value)
        setter = partial(state.put, key) if index else partial(edit, change)
        if chosen:
            role, limits = figures.ROLES[index], (least, state.LARGEST)
            controls.append(
                inputs.slider(label, key, current, stops, role=role, setter=setter, limits=limits)
            )
        else:
            controls.append(live.control(key, current, stops, setter))
    return controls


def _interval_controls(own: Gaussian, frame: Frame) -> list[live.Control]:
    """Two limits, or the probability between them in percent."""
    way = inputs.segments(
        "Interval",
        presets.INTERVAL,
        [presets.BY_LIMITS, presets.BY_LEVEL],
        label_visibility="collapsed",
        width="stretch",
    )
    if way == presets.BY_LEVEL:
        stops = [*range(1, 100), 99.5, 99.9, 99.99]
        return [
            inputs.slider(
                "Probability inside, %",
                "explore.level",
                95.0,
                stops,
                role=OBSERVED,
                limits=(1e-6, 100 - 1e-10),
            )
        ]
    keys = {
        "Lower limit": f"explore.low/{own.names[0]}",
        "Upper limit": f"explore.high/{own.names[0]}",
    }
    stops, defaults = list(live.evenly(*frame.span(), 150)), _defaults(own)
    return [
        inputs.slider(label, key, defaults[key], stops, role=OBSERVED)
        for label, key in keys.items()
    ]


def _sample_controls() -> list[live.Control]:
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        if not inputs.toggle("Samples", "explore.histogram"):
            return []
        seed = state.integer("explore.seed", 0, 0, 10**9)
        st.button("Draw again", on_click=state.put, args=["explore.seed", seed + 1], size="small")
    stops = sorted({round(stop) for stop in live.by_ratio(10, MOST_SAMPLES)})
    return [
        inputs.slider(
            "Number of samples",
            "explore.size",
            state.integer("explore.size", 500, 1, MOST_SAMPLES),
            stops,
            role=DATA,
            setter=lambda size: state.put("explore.size", round(size)),
            limits=(1, MOST_SAMPLES),
        )
    ]
