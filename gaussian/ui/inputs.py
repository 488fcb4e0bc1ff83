"""Widgets as views of the state. Each takes a label, the control's key and a default.

Labels are Markdown, so a user's text goes through ``text.plain``. Other keywords, such as
``help``, go to Streamlit's widget. Its own key is the control's, then "#" and a number.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from gaussian import GaussianError
from gaussian.figures.theme import JOINT, Role
from gaussian.ui import live, panels, state

T = TypeVar("T")
Edits = dict[tuple[int, str], Any]

_LARGEST = state.LARGEST


def slider(
    label: str,
    key: str,
    value: float,
    stops: Sequence[float],
    *,
    role: Role = JOINT,
    setter: Callable[[float], object] | None = None,
    limits: tuple[float, float] = (-_LARGEST, _LARGEST),
    **more: Any,
) -> live.Control:
    """A slider with a box for an exact value. Give the result to ``live.figure``.

    With no ``setter`` the control lives in the state under ``key``, and ``value`` is its default.
    With one, ``value`` is the current value, and the setter may raise ``GaussianError``.
    ``stops`` come from ``live.evenly``, ``live.by_ratio`` or ``range``; pass what they derive from
    through ``live.steady``. A typed value may lie anywhere within ``limits``.
    """
    if setter is None:
        value = state.number(key, value, *limits)
    control = live.control(key, value, stops, setter)
    labels = control.labels
    with st.container(key=f"slider-{control.slug}-{role.color[1:]}"):
        track = _view(
            f"{key}:slider",
            labels[control.index],
            lambda label: control.drag_to(control.stops[labels.index(label)]),
        )
        st.select_slider(label, labels, labels[control.index], **track, **more)
        shown = _as_typed(value) or labels[control.index]
        box = _view(
            f"{key}:typed",
            shown,
            lambda text: control.set(parse(text, *limits)),
            agrees=lambda text: _means(text, value, labels[control.index]),
        )
        disabled = more.get("disabled", False)
        st.text_input(
            f"{label}, exact value", shown, label_visibility="collapsed", disabled=disabled, **box
        )
    return control


def number(
    label: str, key: str, default: T, low: float = -_LARGEST, high: float = _LARGEST, **more: Any
) -> float | T:
    """A typed number of any size. Emptying the box gives the default, which may be None."""

    def store(text: str) -> None:
        state.put(key, parse(text, low, high) if text.strip() else None)

    value = state.number(key, default, low, high)
    shown = "" if value is None else f"{value:.12g}"
    st.text_input(
        label, shown, **_view(key, shown, store, lambda text: _means(text, value, shown)), **more
    )
    return value


def antilog(label: str, key: str, log: float) -> None:
    """A box in the original units, for a control that holds a natural log."""
    shown = f"{math.exp(min(log, 700)):.12g}"

    def store(text: str) -> None:
        state.put(key, math.log(parse(text, 1 / _LARGEST)))

    box = _view(f"{key}:antilog", shown, store, lambda text: _means(text, None, shown))
    st.text_input(label, shown, **box)


def select(label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any) -> T:
    """One of a list, by default the first. Options are shown as text, not as Markdown."""
    value = state.choice(key, options, options[0] if default is None else default)
    st.selectbox(label, options, options.index(value), **_view(key, value), **more)
    return value


def segments(
    label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any
) -> T:
    """One of a few, all in view. Options are Markdown: for names, pass ``format_func=plain``."""
    value = state.choice(key, options, options[0] if default is None else default)
    st.segmented_control(label, options, default=value, required=True, **_view(key, value), **more)
    return value


def multiselect(
    label: str, key: str, options: Sequence[str], default: Sequence[str] = (), **more: Any
) -> list[str]:
    value = state.names(key, options, default)[: more.get("max_selections")]
    st.multiselect(label, options, value, **_view(key, value), **more)
    return value


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    value = state.flag(key, default)
    st.toggle(label, value, **_view(key, value), **more)
    return value


def tabs(key: str, views: Mapping[str, Callable[[], object]]) -> None:
    """Tabs, of which only the open one's function is called. The first is open by default."""
    opened = state.choice(key, views, next(iter(views)))
    bodies = st.tabs(list(views), **_opened(key, opened))
    with bodies[list(views).index(opened)], panels.errors():
        views[opened]()


def expander(
    label: str, key: str, body: Callable[[], object], opened: bool = False, **more: Any
) -> None:
    """An expander whose ``body`` is called only while it is open."""
    opened = state.flag(key, opened)
    with st.expander(label, **_opened(key, opened), **more), panels.errors():
        if opened:
            body()


def table(key: str, frame: pd.DataFrame, store: Callable[[Edits], object], **more: Any) -> None:
    """An editable ``frame``. ``store`` gets {(row number, column): new cell}, and may raise.

    A cell in a column of floats comes as a float, or as None when it is emptied.
    """
    # Numbers are edited as text, since the grid's own editor drops the "e" of 2e-9. Columns go by
    # position, since it reserves names that a variable might have.
    names = {str(position): name for position, name in enumerate(frame.columns)}
    numeric = set(frame.select_dtypes(float))
    cells = {
        column: [_cell(cell) if name in numeric else cell for cell in frame[name].tolist()]
        for column, name in names.items()
    }
    given = more.pop("column_config", {})
    columns = {
        column: given.get(name)
        or st.column_config.TextColumn(name, alignment="right" if name in numeric else "left")
        for column, name in names.items()
    }

    def changes(editor: Mapping[str, Any]) -> Edits:
        return {
            (row, names[column]): cell
            for row, edited in editor["edited_rows"].items()
            for column, cell in edited.items()
            if row < len(frame) and column in cells and (cell or "") != cells[column][row]
        }

    def read(name: str, text: str | None) -> object:
        if name not in numeric:
            return text
        return parse(text) if text and text.strip() else None

    widget = _widget(
        key,
        lambda editor: store({at: read(at[1], text) for at, text in changes(editor).items()}),
        lambda editor: not changes(editor),
    )
    shown = pd.DataFrame(cells, frame.index)
    st.data_editor(shown, column_config=columns, disabled=["_index"], **widget, **more)


def _cell(value: float) -> str:
    return "" if math.isnan(value) else _as_typed(value) or f"{value:.6g}"


def _as_typed(value: float) -> str | None:
    """Every digit of a number that someone may have typed; None for one that was worked out."""
    return text if (text := f"{value:.12g}") == f"{value:.14g}" else None


def require_number(cell: object, low: float = -_LARGEST, high: float = _LARGEST) -> float:
    if not isinstance(cell, int | float) or math.isnan(cell):
        raise GaussianError("That needs a number, such as 1.5 or 2e-9.")
    if not low <= cell <= high:
        bound = f"at least {low:g}" if cell < low else f"at most {high:g}"
        raise GaussianError(f"{cell:g} is out of range: this value must be {bound}.")
    return float(cell)


def parse(text: str, low: float = -_LARGEST, high: float = _LARGEST) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        raise GaussianError(
            f"{text[:40]!r} is not a number. Write it like 1500, 1.5 or 2e-9."
        ) from None
    return require_number(value, low, high)


def _means(text: str, value: object, shown: str) -> bool:
    try:
        return text == shown or parse(text) == value
    except GaussianError:
        return False


def _view(
    key: str,
    value: Any,
    store: Callable[[Any], object] | None = None,
    agrees: Callable[[Any], bool] | None = None,
) -> dict[str, Any]:
    """The keywords for a widget whose default is ``value``, to store what the user makes of it.

    A value set through the session state is sent once, and lost if that run is cut short. The
    browser would then show the widget's default, and report it as the user's choice.
    """
    return _widget(key, store or partial(state.put, key), agrees or (lambda shown: shown == value))


def _opened(key: str, value: str | bool) -> dict[str, Any]:
    """As ``_view``, for tabs and expanders, which would be rebuilt if their default changed."""
    widget = _view(key, value)
    st.session_state.setdefault(widget["key"], value)
    return widget


def _widget(
    key: str, store: Callable[[Any], object], agrees: Callable[[Any], bool]
) -> dict[str, Any]:
    """A widget that no longer agrees with the state is replaced, not updated.

    The browser sends every widget's value with every event. One sent before an update had reached
    it would look like a change by the user, and undo the newer value.
    """
    generations: dict[str, int] = st.session_state.setdefault("inputs:generations", {})
    name = f"{key}#{generations.setdefault(key, 0)}"
    if name in st.session_state and not agrees(st.session_state[name]):
        generations[key] += 1
        name = f"{key}#{generations[key]}"

    def on_change() -> None:
        if name == f"{key}#{generations[key]}":
            with panels.refusals():
                store(st.session_state[name])

    return {"key": name, "on_change": on_change}
