"""Serves reels over HTTP. Asked for in a rerun, each would cost the page three renders."""

import asyncio
import json
import re
import secrets
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from gaussian.ui import server
from gaussian.ui.live import reel
from gaussian.ui.live.reel import Figure

PATH = "component/reel"  # any host that can show a component passes this on
# Packed frames hardly compress, and gzip would take as long as drawing them.
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


class _Offer:
    """One visitor's figures, for whoever holds the ticket. It ends with the visitor's state."""

    def __init__(self) -> None:
        self.ticket = secrets.token_urlsafe(24)
        self.figures: dict[str, Figure] = {}
        self.turn = asyncio.Lock()
        _offers[self.ticket] = self


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()


def offer(key: str, figure: Figure) -> str:
    """Draw this visitor's reels for ``key`` from ``figure``. Returns the ticket for them."""
    if "live:offer" not in st.session_state:
        st.session_state["live:offer"] = _Offer()
    own: _Offer = st.session_state["live:offer"]
    own.figures[key] = figure
    return own.ticket


async def answer(request: Request) -> Response:
    """The ticket comes in a header, which keeps it out of logs."""
    frames = None
    if found := _offers.get(request.headers.get("X-Ticket", "")):
        async with found.turn:  # however often a visitor asks, they get one thread
            frames = await run_in_threadpool(_frames, found.figures, request.query_params)
    return Response(json.dumps(frames), headers=_HEADERS, media_type="application/json")


def _frames(figures: Mapping[str, Figure], query: Mapping[str, str]) -> dict[str, Any] | None:
    """None if the query makes no sense. It names controls by slug, since a key may be private."""
    figure = figures.get(query.get("figure", ""))
    if figure is None or not re.fullmatch("[0-9]{1,3}", query.get("start", "")):
        return None
    start, by_slug = int(query["start"]), {c.slug: c for c in figure.controls.values()}
    match [by_slug.get(slug) for slug in query.get("controls", "").split(",")]:
        case [one] if one:
            frames, grabbed = reel.sweep(figure, one, start), [one]
            if server.is_busy():  # coarser steps for each visitor, and a short wait for all
                frames["next"] = None
        case [one, other] if one and other:
            frames, grabbed = reel.corners(figure, [one, other]), [one, other]
        case _:
            return None
    return frames | {"labels": {c.key: c.labels for c in grabbed if start == 0}}
