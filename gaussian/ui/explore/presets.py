"""Models to start from, and prompts that set the controls to make a point."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from gaussian import Gaussian
from gaussian.ui import state
from gaussian.ui.explore.parts import MANY, ONE, TWO, VIEW
from gaussian.ui.panels import Prompt

INTERVAL = "explore.interval"
BY_LIMITS, BY_LEVEL = "Set limits", "Set probability"


def _pair(rho: float, std: tuple[float, float] = (1, 1)) -> Gaussian:
    return Gaussian.from_correlation([0, 0], std, rho, ["a", "b"])


def _chain(size: int, rho: float) -> Gaussian:
    """Each variable depends on the one before it, and on no other."""
    steps = np.arange(size)
    return Gaussian(np.zeros(size), rho ** np.abs(steps[:, None] - steps))


def _adopt(
    name: str, model: Gaussian, view: str, controls: Mapping[str, Any] | None = None
) -> None:
    cleared = dict.fromkeys(key for key in state.current().controls if key.startswith("explore."))
    state.adopt(model, name, "example", {**cleared, VIEW: view, **(controls or {})})


def _about_one(label: str, lesson: str, controls: Mapping[str, Any]) -> Prompt:
    """These keep a second variable, so that the other pages still have something to show."""
    prefixed = {"explore.curves": 1} | {f"explore.{key}": value for key, value in controls.items()}
    return Prompt(
        label, partial(_adopt, state.START.name, state.START.model, ONE, prefixed), lesson
    )


def _about(label: str, lesson: str, name: str, model: Gaussian, view: str = TWO) -> Prompt:
    return Prompt(label, partial(_adopt, name, model, view), lesson)


PRESETS = [
    _about(name, "", name, model, view)
    for name, model, view in [
        ("Independent", _pair(0, (1.5, 0.75)), TWO),
        ("Correlated", _pair(0.7), TWO),
        ("Nearly singular", _pair(0.99), TWO),
        ("Chain of 5", _chain(5, 0.8), MANY),
        ("Chain of 30", _chain(30, 0.9), MANY),
    ]
]

FOR_ONE = [
    _about_one(
        "Two standard deviations",
        "They hold 95.4%, not 95%. Drag the limits to find one (68.3%) and three (99.7%).",
        {"low/a": -2, "high/a": 2},
    ),
    _about_one(
        "Where is the 95%?",
        "Within 1.96 standard deviations of the mean. Change the variance, and the ends follow.",
        {"interval": BY_LEVEL, "level": 95},
    ),
    _about_one(
        "Narrower is taller",
        "A quarter of the variance is half the width and twice the height: the area stays 1.",
        {"curves": 3, "mean2/a": 0, "variance2/a": 0.25, "mean3/a": 0, "variance3/a": 4},
    ),
    _about_one(
        "Few samples mislead",
        "Twenty samples rarely look like a bell. Draw again, then drag their number up.",
        {"histogram": True, "size": 20},
    ),
]

FOR_TWO = [
    _about(
        "Same marginals, other joint",
        "Drag ρ: the ellipse turns and thins, and neither marginal moves.",
        "Opposed pair",
        _pair(-0.8),
    ),
    _about(
        "Collapse to a line",
        "At ρ = 1 either variable fixes the other. The determinant is 0, and Σ has no inverse.",
        "Pair on a line",
        _pair(1),
    ),
    _about(
        "Turn an ellipse",
        "Drag the grey dot round. Variances and ρ change, but the determinant does not.",
        "Long ellipse",
        _pair(0, (1.8, 0.6)),
    ),
]

FOR_MANY = [
    _about(
        "Correlations limit each other",
        "Both a and b follow c closely, so they cannot oppose each other: ρ stops at 0.62.",
        "Common cause",
        Gaussian([0, 0, 0], [[1, 0.81, 0.9], [0.81, 1, 0.9], [0.9, 0.9, 1]], ["a", "b", "c"]),
        MANY,
    ),
    _about(
        "Zeros in the precision",
        "Every pair is correlated, yet the precision Σ⁻¹ below links only neighbours.",
        "Chain of 4",
        _chain(4, 0.8),
        MANY,
    ),
]
