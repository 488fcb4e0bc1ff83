"""What surrounds every page: navigation, the address, and the bar that names the model."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from gaussian.fit import Fit
from gaussian.ui import address, server, sharing, state
from gaussian.ui.text import plain

PAGES = {
    "explore": ("Explore", "Explore a Gaussian"),
    "condition": ("Condition", "Condition and marginalize"),
    "inversion": ("Inversion", "Bayesian inversion"),
    "fit": ("Fit", "Fit your data"),
}
ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("shell.css")
# Streamlit adds a history entry for each change of the query, which would trap the Back button.
_KEEP_HISTORY_SHORT = """<script>
window.addEntry ??= history.pushState.bind(history);
history.pushState = (state, title, url) =>
  new URL(url, location).pathname === location.pathname
    ? history.replaceState(state, title, url)
    : window.addEntry(state, title, url);
</script>"""


def navigation() -> Page:
    """Declare the pages, and return the one that the visitor asked for."""
    st.session_state["navigated"] = True
    pages = [
        st.Page(f"pages/{name}.py", title=tab, url_path=name, default=name == "explore")
        for name, (tab, _) in PAGES.items()
    ]
    return st.navigation(pages, position="top")


def enter(page: str) -> None:
    """The first call of each page."""
    # A fresh server runs a deep link's script without app.py, since its folder is named pages.
    if "navigated" not in st.session_state:
        navigation()
        st.rerun()
    server.tune()
    address.read()
    st.set_page_config(page_title=f"{PAGES[page][1]} · Gaussian Workbench")
    st.html(_STYLE)
    with st.container(key="unseen"):
        st.html(_KEEP_HISTORY_SHORT, unsafe_allow_javascript=True)
        _rerun_on_reconnecting()
    _bar(page)
    address.show_notice()
    address.write()  # now, as the page may stop early; app.py does it again at the end


@st.fragment(run_every="1D")
def _rerun_on_reconnecting() -> None:
    """Any timer has that effect. Without one, a restarted server would ignore every drag, and
    the page would go on showing an upload that is gone."""


def _bar(page: str) -> None:
    view = state.current()
    rows = f", n = {view.source.n:,}" if isinstance(view.source, Fit) else ""
    with st.container(key="bar", horizontal=True, vertical_alignment="center"):
        st.subheader(PAGES[page][1], anchor=False, width="content")
        st.caption(f"Model: **{plain(view.name)}** ({plain(view.origin)}{rows})", width="stretch")
        with st.container(horizontal=True, width="content", wrap=False):
            nothing = not state.visitor().past
            st.button("Undo", "undo", on_click=state.undo, icon=":material/undo:", disabled=nothing)
            st.button("Reset", "reset", on_click=state.reset, args=[page], icon=":material/replay:")
            if st.button("Share", "share", icon=":material/share:"):
                sharing.dialog()
