"""Presets, which bring their own prior, and prompts, which work on the current one."""

from functools import partial
from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.figures.inversion.scene import LINE
from gaussian.ui import state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.controls import CHOSEN, DRAWN, ZOOM
from gaussian.ui.inversion.experiment import Experiment, example
from gaussian.ui.panels import Prompt

_PLAIN_VIEW = dict.fromkeys([CHOSEN, DRAWN, ZOOM])
_POSITIONS = [0.9, -0.7, 0.2, -1.0, 0.6, -0.2, 1.2, -0.45]


def _preset(name: str, experiment: Experiment, lesson: str) -> Prompt:
    controls = stored.as_controls(experiment) | _PLAIN_VIEW
    return Prompt(name, partial(state.adopt, experiment.model, name, "preset", controls), lesson)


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
        "The posterior lies between the prior and the reading, nearer to the more precise one, "
        "and is narrower than both.",
    ),
    _preset(
        "Two sensors fused",
        Experiment.of(Gaussian(10, 9, ["distance"]), [[1], [1]], std=[1.6, 1], y=[11, 13.8]),
        "Each sensor pulls in proportion to its precision, and the precisions add up.",
    ),
    _preset(
        "Only a sum is measured",
        Experiment.of(Gaussian([4, 6], np.diag([2.25, 1]), ["apples", "pears"]), [1, 1], 0.4, 12.5),
        "The total fixes neither part, so the likelihood is a band. The parts were independent; "
        "now more of one means less of the other.",
    ),
    _preset(
        "A line through points",
        Experiment.of(
            Gaussian([0, 0], np.eye(2), LINE),
            matrix=[[1, t] for t in _POSITIONS],
            std=0.4,
            y=[1.6, -0.4, 0.3, -0.2, 0.7, 0.7, 1.5, -0.1],
        ),
        "Each point on the left is a whole line in the middle. Drag a data point, or move "
        "“Readings used” up from 0.",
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
