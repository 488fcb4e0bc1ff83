"""The confidence, limits and given values that are set, for the page and its snippet."""

from collections.abc import Sequence
from typing import Any

from gaussian.ui import inputs, state
from gaussian.ui.fit.sources import Data

MOST = 30
_LEVEL, _LEVELS = "fit.level", (0.9, 0.95, 0.99)


def level() -> float:
    """The confidence of the fit's intervals."""
    return state.choice(_LEVEL, _LEVELS, 0.95)


def choose_level() -> float:
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 160}
    return inputs.select(
        "Confidence", _LEVEL, _LEVELS, level(), format_func="{:.0%} confidence".format, **look
    )


def limited(data: Data, columns: Sequence[str]) -> list[str]:
    first = [name for name in data.limits if name in columns] or columns[:1]
    return state.names(data.key("limited"), columns, first)[:MOST]


def limit(data: Data, name: str, side: int) -> tuple[str, float | None]:
    """The key and the default of a column's lower (0) or upper (1) limit."""
    return data.key(f"limit {side}:{name}"), data.limits.get(name, (None, None))[side]


def limits(data: Data, columns: Sequence[str]) -> dict[str, tuple[float | None, float | None]]:
    pairs = {
        name: (state.number(*limit(data, name, 0)), state.number(*limit(data, name, 1)))
        for name in limited(data, columns)
    }
    return {name: pair for name, pair in pairs.items() if pair != (None, None)}


def known(data: Data, columns: Sequence[str]) -> list[str]:
    return state.names(data.key("given"), columns, columns[:-1][:1])[:MOST]


def given(data: Data, columns: Sequence[str]) -> dict[str, float]:
    values = {name: state.number(data.key(f"value:{name}"), None) for name in known(data, columns)}
    return {name: value for name, value in values.items() if value is not None}
