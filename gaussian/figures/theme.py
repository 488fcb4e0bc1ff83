"""One colour per role, and text that stays text."""

import html
from dataclasses import dataclass

from gaussian.core.words import short


@dataclass(frozen=True)
class Role:
    """How one kind of thing is drawn. The dash backs up the colour."""

    color: str
    dash: str = "solid"

    @property
    def solid(self) -> "Role":
        """For a line that its place already tells apart."""
        return Role(self.color)

    def tint(self, opacity: float) -> str:
        """
        >>> Role("#ff8000").tint(0.5)
        'rgba(255,128,0,0.5)'
        """
        red, green, blue = bytes.fromhex(self.color[1:])
        return f"rgba({red},{green},{blue},{opacity})"


# Okabe and Ito's colour-blind safe hues, at a lightness that reads on white and on black.
JOINT = PRIOR = Role("#2585d1")
MARGINAL = EVIDENCE = Role("#c45c9c", "dashdot")
OBSERVED = LIKELIHOOD = Role("#cc7a00", "dash")
CONDITIONAL = POSTERIOR = Role("#009e73")
DATA = Role("#7d8594")
GUIDE = Role(DATA.color, "dot")
FLAGGED = Role("#dc4b1e")

#: For groups, and for several curves of one kind.
SERIES = (
    JOINT,
    OBSERVED,
    Role(CONDITIONAL.color, "dot"),
    MARGINAL,
    Role(FLAGGED.color, "longdash"),
    Role("#8a72d9", "longdashdot"),
)

#: A plotly colour scale, see-through where it is faint so that it suits either theme.
DIVERGING = [[0, OBSERVED.tint(0.9)], [0.5, DATA.tint(0.08)], [1, JOINT.tint(0.9)]]


def escape(text: str) -> str:
    """A user's text, for a title, label, hover template or headline.

    >>> escape("<b>5%{x}")
    '&lt;b&gt;5&#37;{x}'
    """
    return html.escape(text, quote=False).replace("%", "&#37;")


def named(name: str) -> str:
    """A variable in a sentence, where a bare "a" would read as a word."""
    return f"<i>{escape(short(name))}</i>"


def strong(markup: str, role: Role | None = None) -> str:
    """A number that stands out in a headline or a label, in the colour of its role."""
    return (
        f'<span style="color:{role.color}"><b>{markup}</b></span>' if role else f"<b>{markup}</b>"
    )
