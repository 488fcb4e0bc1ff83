"""The sentences under the conditioning figures."""

from collections.abc import Mapping

from gaussian import Gaussian
from gaussian.core.words import number
from gaussian.figures.layouts import Span
from gaussian.figures.theme import CONDITIONAL, FLAGGED, MARGINAL, OBSERVED, named, strong
from gaussian.fit import Fit
from gaussian.fit.question import Question

EXTRAPOLATION = "The observed values lie outside the data, so this is an extrapolation."
_MOST_NAMED = 3


def given(observed: Mapping[str, float]) -> str:
    if not observed:
        return "With nothing observed"
    if len(observed) > _MOST_NAMED:
        return f"Given the {len(observed)} observed values"
    parts = [
        f"{named(name)} = {strong(number(value, digits=12), OBSERVED)}"
        for name, value in observed.items()
    ]
    return "Given " + " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def outcome(
    question: Question, before: Gaussian, after: Gaussian, interval: Span, level: float
) -> str:
    """What the observed values say about the one variable of ``before`` and ``after``."""
    start = f"{given(question.observed)}, {named(before.names[0])}"
    mean = strong(number(after.mean[0], after.std[0] or 1e-3 * before.std[0]), CONDITIONAL)
    caution = " " + strong(EXTRAPOLATION, FLAGGED) if question.extrapolates else ""
    if not after.rank:
        return f"{start} is exactly {mean}: no uncertainty is left.{caution}"
    spread = strong(number(after.std[0]), CONDITIONAL)
    if question.observed:
        spread += f" (before: {strong(number(before.std[0]), MARGINAL)})"
    low, high = (strong(number(end, after.std[0]), CONDITIONAL) for end in interval)
    if isinstance(question.source, Fit):
        within = f"The {level:.0%} prediction interval for a new row is {low} to {high}."
    else:
        within = f"It lies between {low} and {high} with probability {level:.0%}."
    return f"{start} has mean {mean} and standard deviation {spread}. {within}{caution}"
