"""Try this."""

from functools import partial

from gaussian import Gaussian
from gaussian.fit import Fit
from gaussian.ui import state
from gaussian.ui.condition import ranges
from gaussian.ui.condition.roles import ACROSS, DROPPED, OBSERVED, PREDICTED
from gaussian.ui.condition.scene import Scene, value_key
from gaussian.ui.panels import Prompt

# Both follow the temperature and nothing else, so their correlation is 0.8 × 0.8.
_SUMMER = Gaussian.from_correlation(
    mean=[30, 200, 24],
    std=[8, 50, 4],
    corr=[[1, 0.64, 0.8], [0.64, 1, 0.8], [0.8, 0.8, 1]],
    names=["sunburns", "ice creams", "temperature"],
)


def prompts(scene: Scene) -> list[Prompt]:
    """None of them takes the place of a fit, which may have cost its owner some work."""
    own = _about_this_model(scene)
    return own if isinstance(scene.question.source, Fit) else [*own, *EXAMPLES]


def _about_this_model(scene: Scene) -> list[Prompt]:
    roles, model = scene.roles, scene.question.model
    a, b = roles.predicted, roles.across
    others = [name for name in roles.observed if name != b]
    far = {OBSERVED: roles.observed or [b], value_key(b): ranges.round_value(model, b, -2.5)}
    swapped = {
        OBSERVED: [a, *others],
        PREDICTED: b,
        ACROSS: a,
        DROPPED: [name for name in roles.dropped if name != b],
        value_key(a): ranges.round_value(model, a, 1),
    }
    rest = {OBSERVED: [*roles.observed, *roles.kept[1:]]}
    return [
        Prompt(
            "A rare value",
            partial(state.apply, roles.controls | far),
            "The conditional moves along the line of conditional means, and keeps its width.",
        ),
        Prompt(
            "Swap the roles",
            partial(state.apply, swapped),
            "Conditioning works both ways, and each way has its own line of conditional means.",
        ),
        Prompt(
            "Observe all the others",
            partial(state.apply, roles.controls | rest),
            "Observing one more variable never makes the conditional wider.",
        ),
    ][: 2 + (len(roles.kept) > 1)]


def _example(label: str, model: Gaussian, observed: dict[str, float], lesson: str) -> Prompt:
    controls = {OBSERVED: list(observed), PREDICTED: model.names[0], ACROSS: None, DROPPED: None}
    values = {value_key(name): value for name, value in observed.items()}
    return Prompt(label, partial(state.adopt, model, label, "example", controls | values), lesson)


def _pair(rho: float) -> Gaussian:
    return Gaussian.from_correlation([0, 0], [1, 1], rho, ["a", "b"])


EXAMPLES = [
    _example(
        "Strong correlation",
        _pair(0.95),
        {"b": 1.0},
        "With ρ = 0.95, knowing b leaves a with a standard deviation of √(1 − ρ²) = 0.312.",
    ),
    _example(
        "No correlation",
        _pair(0),
        {"b": 1.0},
        "Now drag the slice: b says nothing about a, so the conditional stays on the marginal.",
    ),
    _example(
        "A common cause",
        _SUMMER,
        {"ice creams": 280.0, "temperature": 27.0},
        "At a known temperature, ice creams say nothing about sunburns. Now stop observing it.",
    ),
]
