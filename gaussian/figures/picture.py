"""What a figure function returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gaussian.figures.theme import Role

Trace = dict[str, Any]
Layout = dict[str, Any]


@dataclass(frozen=True)
class Handle:
    """A knob at (x, y) that sets controls, named by their keys, when it is dragged.

    ``sets_x`` and ``sets_y`` take the pointer's coordinate as the control's value. With both, the
    picture is blended from its four corners, and whatever is not affine in the two is dimmed.

    ``along`` is for a knob whose position is not its value, such as one at μ + σ that sets the
    variance. It takes the value that brings the knob nearest to the pointer.
    """

    x: float
    y: float
    role: Role
    label: str
    sets_x: str | None = None
    sets_y: str | None = None
    along: str | None = None
    panel: int = 1


@dataclass(frozen=True)
class Picture:
    """Plotly's ``data`` and ``layout`` as plain dicts, which may hold numpy arrays.

    ``headline`` is the sentence under the figure. It takes the markup of ``theme.strong`` and
    <b>, <i>, <sub>, <sup> and <br>; a user's text goes through ``theme.escape``.

    A drag moves the ``x``, ``y`` and ``text`` of scatter traces, the handles and the headline.
    The layout and the styles hold still, and the number of traces and handles must not change:
    give a trace no points to hide it.

    ``implied`` has the values, by key, of other controls that change along with the dragged one,
    so that their sliders keep in step.
    """

    data: Sequence[Trace]
    layout: Layout
    handles: Sequence[Handle] = ()
    headline: str = ""
    implied: Mapping[str, float] = field(default_factory=dict)
