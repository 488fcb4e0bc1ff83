"""Presets, which bring their own prior, and prompts, which work on the current one."""

from functools import partial
from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.figures.inversion.scene import LINE
from gaussian.ui import state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.board import VIEW
from gaussian.ui.inversion.experiment import Experiment, example
from gaussian.ui.panels import Prompt

_PLAIN_VIEW = dict.fromkeys(VIEW)
_POSITIONS = [0.9, -0.7, 0.2, -1.0, 0.6, -0.2, 1.2, -0.45]


def _preset(name: str, experiment: Experiment, lesson: str) -> Prompt:
    controls = stored.as_controls(experiment) | _PLAIN_VIEW
    return Prompt(name, partial(state.adopt, experiment.model, name, "example", controls), lesson)


def _prompt(label: str, lesson: str, count: int = 1, **sensor: Any) -> Prompt:
    def follow() -> None:
        now = stored.load()
        experiment = example(now.model, now.variables, **sensor).but(count=count)
        state.apply(stored.as_controls(experiment) | _PLAIN_VIEW)

    return Prompt(label, follow, lesson)


PRESETS = [
    _preset(
        "One noisy reading",
        Experiment.of(Gaussian(20, 4, ["temperature"]), matrix=1, std=1, y=23),
        "The posterior lies between prior and reading, and is narrower than both.",
    ),
    _preset(
        "Two sensors fused",
        Experiment.of(Gaussian(10, 4, ["distance"]), [[1], [1]], std=[1.4, 0.9], y=[10.8, 13.6]),
        "Each sensor pulls in proportion to its precision, and the precisions add up.",
    ),
    _preset(
        "Only a sum is measured",
        Experiment.of(Gaussian([4, 6], np.diag([2.25, 1]), ["apples", "pears"]), [1, 1], 0.4, 12.5),
        "The total fixes neither part, but now more of one means less of the other.",
    ),
    _preset(
        "A line through points",
        Experiment.of(
            Gaussian([0, 0], np.eye(2), LINE),
            matrix=[[1, t] for t in _POSITIONS],
            std=0.5,
            y=[1.6, -0.4, 0.3, -0.2, 0.7, 0.7, 1.5, -0.1],
        ),
        "Each (intercept, slope) is a line. Drag a point, or lower “Readings used”.",
    ),
]

PROMPTS = [
    _prompt(
        "An exact sensor",
        "With no noise the posterior is a slice of the prior: inversion becomes conditioning.",
        noise=0,
    ),
    _prompt(
        "A poor sensor",
        "A reading much noisier than the prior hardly moves it.",
        noise=3,
    ),
    _prompt(
        "A surprising reading",
        "The posterior moves far, but is no wider. Only the evidence shows that something is off.",
        distance=3.8,
    ),
    _prompt(
        "One reading at a time",
        "Move “Readings used” to the right. Each reading narrows the posterior, "
        "by less than the one before.",
        noise=1,
        distance=[1.9, 0.2, 1.4, 2.3, 0.6, -0.3, 1.5, 0.9, 1.8, 0.7],
    ),
]
