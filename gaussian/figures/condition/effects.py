"""What observing does to the kept variables: their contours, and the probability of limits."""

from collections.abc import Sequence

import numpy as np

from gaussian import Gaussian
from gaussian.core.words import number, share, short
from gaussian.figures import layouts, marks
from gaussian.figures.condition.slicing import Frame
from gaussian.figures.condition.words import given
from gaussian.figures.layouts import Span
from gaussian.figures.pairs import PairGrid
from gaussian.figures.picture import Handle, Picture, Trace
from gaussian.figures.theme import CONDITIONAL, DATA, GUIDE, MARGINAL, named, strong
from gaussian.fit.question import Question

Limit = tuple[float | None, float | None]


def pairs(question: Question, grid: PairGrid) -> Picture:
    """Each pair's 90% contour and each variable's density, before and after."""
    before, after = (m.marginal(grid.names) for m in (question.model, question.conditional))
    curves = [[marks.curve(m.marginal([name])) for name in grid.names] for m in (before, after)]
    peaks = 1.05 * np.nan_to_num(np.array(curves)[:, :, 1], nan=1e-300).max(axis=(0, 2))
    data = [
        grid.frames(),
        grid.ellipses(before, MARGINAL, name="before", shade=0.07),
        grid.ellipses(after, CONDITIONAL, name="after", shade=0.2),
        grid.diagonal(curves[0], peaks, MARGINAL, shade=0.07),
        grid.diagonal(curves[1], peaks, CONDITIONAL, shade=0.2),
    ]
    return Picture(data, grid.layout(), headline=_correlation(before, after))


def pair(question: Question, names: Sequence[str], spans: Sequence[Span]) -> Picture:
    """The contours of two variables, before and after. The first runs up, as in the main figure."""
    before, after = (m.marginal(names[::-1]) for m in (question.model, question.conditional))
    data = [
        *marks.contours(before, MARGINAL, (0.5, 0.9), name="before", shade=0.06),
        *marks.contours(after, CONDITIONAL, (0.5, 0.9), name="after", shade=0.14),
    ]
    up, across = (layouts.axis(short(n), span) for n, span in zip(names, spans, strict=True))
    return Picture(data, layouts.single(across, up, 380), headline=_correlation(before, after))


def _correlation(before: Gaussian, after: Gaussian) -> str:
    if not after.std[:2].all():
        return ""
    a, b = map(named, before.names[:2])
    old = strong(number(before.corr[0, 1], 1), MARGINAL)
    new = strong(number(after.corr[0, 1], 1), CONDITIONAL)
    return f"The correlation of {a} and {b} is {old} before, and {new} after."


def limits(
    question: Question, frame: Frame, ends: Sequence[float | None], keys: Sequence[str]
) -> Picture:
    """The predicted variable's densities, shaded between ``ends``, which the ``keys`` set."""
    a, limit = frame.predicted, in_order(ends)
    before, after = question.model.marginal([a]), question.conditional.marginal([a])
    old, new = (share(model.probability({a: limit}).inside) for model in (before, after))
    placed = [end for end in ends if end is not None]
    labels = [
        text
        for end, text in zip(ends, ("Lower limit", "Upper limit"), strict=True)
        if end is not None
    ]
    data: list[Trace] = [
        marks.density(before, MARGINAL, shade=0, width=1.5, name="before"),
        marks.density(after, CONDITIONAL, shade=0, spike=frame.density, name="after"),
        marks.between(after, *limit, CONDITIONAL, meta="inside"),
        *(marks.line([end, end], [0, frame.density], GUIDE, hoverinfo="skip") for end in placed),
    ]
    handles = [
        Handle(end, 0.9 * frame.density, DATA, label, sets_x=key)
        for end, label, key in zip(placed, labels, keys, strict=True)
    ]
    layout = layouts.single(
        layouts.axis(short(a, 40), frame.predicted_span),
        layouts.axis("density", (0, frame.density)),
        height=280,
    )
    headline = (
        f"{given(question.observed)}, {named(a)} is {_within(limit)} with probability "
        f"{strong(new, CONDITIONAL)} (before: {strong(old, MARGINAL)})."
    )
    return Picture(data, layout, handles, headline)


def in_order(ends: Sequence[float | None]) -> Limit:
    """One end may be dragged past the other."""
    low, high = ends
    return (low, high) if low is None or high is None or low <= high else (high, low)


def _within(limit: Limit) -> str:
    low, high = (None if end is None else strong(number(end, digits=12)) for end in limit)
    if low and high:
        return f"between {low} and {high}"
    return f"at least {low}" if low else f"at most {high}"
