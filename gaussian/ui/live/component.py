"""Mounts a picture in the page, and stores what a handle was dragged to."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import streamlit as st

from gaussian.figures import Handle, Picture
from gaussian.figures.theme import DATA, SERIES
from gaussian.ui import server
from gaussian.ui.live import reel, route, scripts
from gaussian.ui.live.controls import COMMITS, Control

_RELEASED = "live:released"


def figure(draw: reel.Draw, controls: Sequence[Control], *, key: str) -> None:
    """Show ``draw(values)``, and redraw it while any of the controls is dragged.

    ``values`` maps each control's key to its value. A drag calls ``draw`` about a hundred times,
    so it must be cheap (under a millisecond is good; a slower one gets its stops later), must
    not touch Streamlit or the state, and should build what does not move once, outside. A stop at
    which it raises ``GaussianError`` is skipped. ``key`` is letters, digits and hyphens, unique in
    the app.
    """
    shown = reel.Figure(draw, {control.key: control for control in controls})
    data = {"rest": _describe(shown.rest, controls), "ticket": route.offer(key, shown)}
    _mount(key, data, on_release_change=partial(_on_release, key, controls))


def chart(picture: Picture, *, key: str) -> None:
    """Show a picture that follows no control. Any plotly trace will do: bar, heatmap, surface."""
    _mount(key, {"rest": _describe(picture, [])})


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    # No shadow root: plotly puts its style sheet in the document.
    component = st.components.v2.component("live_figure", js=scripts.LOADER, isolate_styles=False)
    component(key=f"live-{key}", data=data | _setup() | {"key": key}, **callbacks)


@cache
def _setup() -> dict[str, Any]:
    server.add_route(route.PATH, route.answer)
    colors = [role.color for role in (*SERIES, DATA)]
    return scripts.serve() | {"reels": route.PATH, "colors": colors}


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


def _on_release(key: str, controls: Sequence[Control]) -> None:
    """The browser names stops by their index, so it can only choose values that we offered."""
    match st.session_state[f"live-{key}"].get("release"):
        case {"id": int(drag), "stops": dict(stops)} if drag > st.session_state.get(_RELEASED, 0):
            st.session_state[_RELEASED] = drag
            for control in controls:
                if type(stop := stops.get(control.key)) is int and 0 <= stop < len(control.stops):
                    control.drag_to(control.stops[stop])
