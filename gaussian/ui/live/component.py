"""Mounts a picture in the page, and answers the browser's grabs and releases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas  # noqa: F401 - Streamlit imports it at the first mount, too late to be frozen
import streamlit as st
from streamlit.components.v1 import declare_component

from gaussian.figures import Handle, Picture
from gaussian.figures.theme import DATA, SERIES
from gaussian.ui.live import load, reel
from gaussian.ui.live.controls import COMMITS, Control

_FRAGMENT = "live"
_GRABS = "live:grabs"
_RELEASED = "live:released"
_MOST_FIGURES = 8

# A component's own code travels with every message, so this only fetches the real code.
# The addresses are relative, and hold under any base path.
_LOADER = """export default async function (component) {
  const address = (path) => new URL(`component/${path}`, document.baseURI);
  const src = address(`${component.data.plotly}/plotly.min.js`);
  window.plotlyLoaded ??= new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), {src, onload, onerror})));
  return (await import(address(`${component.data.code}/main.js`))).default(component);
}"""


@dataclass
class _Figure:
    key: str
    draw: reel.Draw
    controls: dict[str, Control]
    rest: Picture
    sent: bool = False


def figure(draw: reel.Draw, controls: Sequence[Control], *, key: str) -> None:
    """Show ``draw(values)``, and redraw it while any of the controls is dragged.

    ``values`` maps each control's key to its value. A drag calls ``draw`` about a hundred times,
    so it must be cheap (under a millisecond is good; a slower one gets its stops later), must
    not call Streamlit, and should build what does not move once, outside. A stop at which it
    raises ``GaussianError`` is skipped. ``key`` is letters, digits and hyphens, unique in the app.
    """
    by_key = {control.key: control for control in controls}
    _fragment(_Figure(key, draw, by_key, draw(reel.values_of(by_key))))


def chart(picture: Picture, *, key: str) -> None:
    """Show a picture that follows no control. Any plotly trace will do: bar, heatmap, surface."""
    _mount(key, {"rest": _describe(picture, [])})


@st.fragment(key=_FRAGMENT)
def _fragment(shown: _Figure) -> None:
    data: dict[str, Any] = {}
    if not shown.sent:
        data["rest"] = _describe(shown.rest, list(shown.controls.values()))
    if (grab := st.session_state.get(_GRABS, {}).pop(shown.key, None)) is not None:
        data["reel"] = _reel(shown, grab)
    _mount(
        shown.key,
        data,
        on_grab_change=partial(_on_grab, shown.key),
        on_release_change=partial(_on_release, shown),
    )
    shown.sent = True


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    # No shadow root: plotly puts its style sheet in the document.
    component = st.components.v2.component("live_figure", js=_LOADER, isolate_styles=False)
    component(key=f"live-{key}", data=data | _setup() | {"key": key}, **callbacks)


@cache
def _setup() -> dict[str, Any]:
    """These components are never mounted: declaring one makes Streamlit serve its folder."""
    load.share_the_cores()
    load.shorten_collections()
    return {
        "code": declare_component("browser", path=Path(__file__).with_name("browser")).name,
        "plotly": declare_component("plotly", path=str(files("plotly") / "package_data")).name,
        "colors": [role.color for role in (*SERIES, DATA)],
    }


def _describe(picture: Picture, controls: Sequence[Control]) -> dict[str, Any]:
    handles = [_describe_handle(handle) for handle in picture.handles]
    gripped = {handle[way] for handle in handles for way in ("setsX", "setsY", "along")}
    return {
        "data": reel.jsonable(list(picture.data)),
        "layout": reel.jsonable(picture.layout),
        "handles": reel.jsonable(handles),
        "headline": picture.headline,
        "commits": st.session_state.get(COMMITS, 0) if controls else 0,
        "controls": {
            c.key: {"slug": c.slug, "index": c.index, "label": c.labels[c.index]}
            | {"last": len(c.stops) - 1, "stops": c.stops if c.key in gripped else None}
            for c in controls
        },
    }


def _describe_handle(handle: Handle) -> dict[str, Any]:
    place = {"x": handle.x, "y": handle.y, "panel": handle.panel}
    sets = {"setsX": handle.sets_x, "setsY": handle.sets_y, "along": handle.along}
    return place | sets | {"color": handle.role.color, "label": handle.label}


def _reel(shown: _Figure, grab: object) -> dict[str, Any] | None:
    """The frames that the browser asked for, or None if the request makes no sense."""
    match grab:
        case {"id": int(drag), "keys": [*keys], "start": int(start)} if start >= 0:
            controls = [
                shown.controls[key]
                for key in keys[:2]
                if isinstance(key, str) and key in shown.controls
            ]
        case _:
            return None
    match controls:
        case [control]:
            frames = reel.sweep(shown.draw, shown.controls, shown.rest, control, start)
            if load.is_busy():  # coarser steps for each visitor, and a short wait for all
                frames["next"] = None
        case [_, _]:
            frames = reel.corners(shown.draw, shown.controls, shown.rest, controls)
        case _:
            return None
    labels = {c.key: c.labels for c in controls if start == 0}
    return frames | {"id": drag, "start": start, "labels": labels}


def _on_grab(key: str) -> None:
    grabs = st.session_state[f"live-{key}"].get("grab")
    if isinstance(grabs, dict) and len(grabs) <= _MOST_FIGURES:
        st.session_state[_GRABS] = grabs
        if grabs.keys() != {key}:  # this figure's own fragment runs anyway
            st.rerun(_FRAGMENT)


def _on_release(shown: _Figure) -> None:
    """The browser names stops by their index, so it can only choose values that we offered."""
    match st.session_state[f"live-{shown.key}"].get("release"):
        case {"id": int(drag), "stops": dict(stops)} if drag > st.session_state.get(_RELEASED, 0):
            st.session_state[_RELEASED] = drag
            for key, control in shown.controls.items():
                if type(stop := stops.get(key)) is int and 0 <= stop < len(control.stops):
                    control.drag_to(control.stops[stop])
            st.rerun()
