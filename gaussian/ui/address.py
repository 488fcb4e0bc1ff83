"""The address bar: read once for each visitor, and kept in step with the view."""

from dataclasses import replace

import streamlit as st

from gaussian import GaussianError, share
from gaussian.ui import state
from gaussian.ui.text import plain

VIEW = "v"
_ABSENT = "absent"  # says what the address could not hold, so that a reload can tell the visitor
_LOSSES = {
    "upload": "This page held an upload, which the server keeps only while the page stays "
    "connected. Upload the file again to go on.",
    "large": "This page held a model too large for a link, so the address could not restore it. "
    "Open its model file from Share.",
}


def read() -> None:
    """On a visitor's first run, open the view that the address holds."""
    if "visitor" in st.session_state:
        return
    me, notice = state.visitor(), _LOSSES.get(st.query_params.get(_ABSENT, ""))
    if VIEW in st.query_params:
        try:
            me.view = shareable(share.from_token(st.query_params[VIEW]))
        except GaussianError as error:
            notice = f"{error} The page shows the starting example instead."
    st.session_state["notice"] = notice and (notice, me.view)


def show_notice() -> None:
    """What went wrong on arrival stays in sight until the visitor changes something."""
    notice, view = st.session_state.get("notice") or ("", None)
    place = st.empty()
    if view is state.current() and not state.visitor().has_upload:
        place.warning(plain(notice))


def write() -> None:
    """Put the view in the address, unless its model comes from an upload."""
    me, query = state.visitor(), {}
    if me.view.private or me.has_upload:
        query[_ABSENT] = "upload"
    if not me.view.private and me.view is not state.START:
        query |= _packed(me.view)
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def _packed(view: share.View) -> dict[str, str]:
    """Worked out once for each view, since every run writes the address twice."""
    packed: tuple[share.View, dict[str, str]] | None = st.session_state.get("packed")
    if packed is None or packed[0] is not view:
        try:
            packed = view, {VIEW: share.to_token(shareable(view))}
        except GaussianError:
            packed = view, {_ABSENT: "large"}
        st.session_state["packed"] = packed
    return packed[1]


def shareable(view: share.View) -> share.View:
    """``view`` without the controls that describe an uploaded table."""
    kept = {key: value for key, value in view.controls.items() if not key.startswith(state.UPLOAD)}
    return replace(view, controls=kept)
