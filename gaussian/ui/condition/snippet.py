"""Python that gives the page's numbers."""

import numpy as np
import streamlit as st

from gaussian import Gaussian
from gaussian.fit import Fit
from gaussian.ui import blocks, panels
from gaussian.ui.condition import limits
from gaussian.ui.condition.scene import Scene

_MOST_WHOLE = 8
_MOST_VARIABLES = 30
_COUNTS = ("complete", "observed", "mean_n", "cov_n")


def python(scene: Scene) -> None:
    a, level, limited = scene.roles.predicted, scene.frame.level, limits.chosen(scene)
    scene.question.interval(a, level)  # what the page refuses gets its reason, and no code
    source = scene.question.source
    has_gaps = isinstance(source, Fit) and source.complete is not None  # then all columns count
    if scene.question.model.dim > _MOST_WHOLE and not has_gaps:
        source = scene.question.about([a, *limited]).source
    lines = [
        *_rebuild(source),
        "",
        f"given = {dict(scene.question.observed)!r}",
        f"name = {a!r}",
        "after = g.condition(given).marginal([name])",
        'print("mean", after.mean[0])',
        'print("standard deviation", after.std[0])',
    ]
    if isinstance(source, Fit):
        interval = f"fit.marginal([name, *given]).predict(given).interval(name, {level})"
        probability = f"fit.probability(limits, {level}, given)"
    else:
        interval = f"after.interval(name, {level})"
        probability = "g.condition(given).probability(limits)"
    lines.append(f'print("interval", *{interval})')
    if limited:
        lines += ["", f"limits = {limited!r}", f"print({probability})"]
    blocks.python(*lines)


def _rebuild(source: Gaussian | Fit) -> list[str]:
    model = source.model if isinstance(source, Fit) else source
    if model.dim > _MOST_VARIABLES:
        st.caption("The model is too large to print here. Download its file from **Share** first.")
        load = 'share.loads(Path("gaussian-model.json").read_bytes())'
        made = [f"fit = {load}", "g = fit.model"] if isinstance(source, Fit) else [f"g = {load}"]
        return ["from pathlib import Path", "from gaussian import share", "", *made]
    if isinstance(source, Gaussian):
        return ["from gaussian import Gaussian", "", panels.model_code(model)]
    counts = [f"n={source.n}"]
    if source.complete is not None:
        counts += [f"{name}={np.array(getattr(source, name)).tolist()}" for name in _COUNTS]
    imports = ["from gaussian import Gaussian", "from gaussian.fit import Fit", ""]
    return [*imports, panels.model_code(model), f"fit = Fit(g, {', '.join(counts)})"]
