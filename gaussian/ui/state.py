"""One visitor's model and controls: the source of truth, of which widgets are only views.

A control's key is ``page.control``, or ``page.control/variable`` to go when that variable goes.
Its value is JSON and may have come from a link, so each getter checks what it finds and falls
back on the default. Keys that start with ``upload`` never leave the server.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from gaussian import Gaussian, GaussianError
from gaussian.core.arrays import Array, as_floats
from gaussian.fit import Fit
from gaussian.share import Judgement, View

T = TypeVar("T")

UPLOAD = "upload"
START = View(Gaussian([0, 0], [[1, 0.7], [0.7, 1]], ["a", "b"]), "Correlated pair", "example")
LARGEST = 1e100  # squares of controls stay finite
_UNDO_STEPS = 30
_DATA_PAGES = ("fit.", UPLOAD)  # their controls describe a table, not the current model


@dataclass
class Visitor:
    view: View = START
    past: list[View] = field(default_factory=list)
    has_upload: bool = False


def visitor() -> Visitor:
    found: Visitor = st.session_state.setdefault("visitor", Visitor())
    return found


def current() -> View:
    """The model, as ``.source`` and ``.model``, with its name, origin, verdict and privacy."""
    return visitor().view


# Changes


def put(key: str, value: Any) -> None:
    """Set one control. None returns it to its default."""
    visitor().view = _with(current(), {key: value})


def apply(controls: Mapping[str, Any]) -> None:
    """Set several controls as one step that can be undone."""
    show(_with(current(), controls))


def edit(model: Gaussian) -> None:
    """Change the model by hand. A fit becomes a labelled copy, as private as it was."""
    view = current()
    edited = _about(view, model, origin="set by hand", verdict=None)
    if isinstance(view.source, Fit):
        show(replace(edited, name=f"Edited copy of {view.name}"))
    elif view.origin != edited.origin:  # Undo returns to the model as it was before all edits
        show(edited)
    else:
        visitor().view = edited


def adopt(
    source: Gaussian | Fit,
    name: str,
    origin: str,
    controls: Mapping[str, Any] | None = None,
    *,
    private: bool = False,
    verdict: Judgement | None = None,
) -> None:
    """Replace the model, as a step that can be undone.

    A model worked out from the current one must pass ``private=current().private``.
    """
    view = current()
    if view.private and not private:  # values set for an upload's model say something about it
        view = _without(view, lambda key: not key.startswith(_DATA_PAGES))
    view = _about(view, source, name=name, origin=origin, private=private, verdict=verdict)
    show(_with(view, controls or {}))


def reset(page: str) -> None:
    """Return a page's controls to their defaults, and on Explore the model too."""
    if page == "explore":
        adopt(START.source, START.name, START.origin)
    else:
        show(current())
    prefixes = _DATA_PAGES if page == "fit" else f"{page}."
    visitor().view = _without(current(), lambda key: key.startswith(prefixes))


def show(view: View) -> None:
    """Go to ``view``, as a step that can be undone."""
    me = visitor()
    me.view, me.past = view, [*me.past, me.view][-_UNDO_STEPS:]


def undo() -> None:
    if (me := visitor()).past:
        me.view = me.past.pop()


# Controls


def get(key: str) -> Any:
    """The stored value, unchecked."""
    return current().controls.get(key)


def number(key: str, default: T, low: float = -LARGEST, high: float = LARGEST) -> float | T:
    value = get(key)
    return float(value) if type(value) in (int, float) and low <= value <= high else default


def integer(key: str, default: int, low: int, high: int) -> int:
    return math.floor(number(key, default, low, high))


def flag(key: str, default: bool = False) -> bool:
    return value if isinstance(value := get(key), bool) else default


def text(key: str, default: str = "") -> str:
    return value if isinstance(value := get(key), str) else default


def choice(key: str, options: Iterable[T], default: T) -> T:
    value = get(key)
    return next((option for option in options if option == value), default)


def names(key: str, options: Sequence[str], default: Iterable[str]) -> list[str]:
    """The chosen options that still exist. If all of them have gone, the default."""
    if not isinstance(value := get(key), list):
        return list(default)
    kept = list(dict.fromkeys(name for name in value if name in options))
    return kept if kept or not value else list(default)


def integers(key: str) -> tuple[int, ...]:
    value = get(key)
    found = value if isinstance(value, list) else []
    return tuple(item for item in found if type(item) is int and abs(item) < 2**53)


def array(key: str, default: ArrayLike) -> Array:
    """Finite numbers in the shape of ``default``."""
    fallback = np.array(default, dtype=float)
    try:
        found = as_floats(get(key), key)
    except GaussianError:
        return fallback
    return found if found.shape == fallback.shape and (np.abs(found) <= LARGEST).all() else fallback


def _with(view: View, controls: Mapping[str, Any]) -> View:
    merged = {**view.controls, **{key: _as_json(value) for key, value in controls.items()}}
    return replace(view, controls={k: value for k, value in merged.items() if value is not None})


def _without(view: View, unwanted: Callable[[str], bool]) -> View:
    return _with(view, dict.fromkeys(filter(unwanted, view.controls)))


def _about(view: View, source: Gaussian | Fit, **changes: Any) -> View:
    """``view`` with another model, and without the controls of variables that have gone."""
    view = replace(view, source=source, **changes)
    known = {"", *view.model.names}
    return _without(
        view, lambda key: key.partition("/")[2] not in known and not key.startswith(_DATA_PAGES)
    )


def _as_json(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
