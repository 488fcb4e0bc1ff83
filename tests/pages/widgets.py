"""Finds the widgets of ``gaussian.ui.inputs`` in an AppTest, by the key of their control."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"


def open_page(name="explore"):
    app = AppTest.from_file(APP, default_timeout=60).run()
    return app if name == "explore" else app.switch_page(f"pages/{name}.py").run()


def widget(app, key):
    """A slider's two widgets are "key:slider" and "key:typed"."""
    return next(
        node for node in app.main if (getattr(node, "key", None) or "").rpartition("#")[0] == key
    )


def type_into(app, key, text):
    """Type an exact value beside a slider."""
    return widget(app, f"{key}:typed").set_value(str(text)).run()


def view(app):
    """What ``state.current()`` gives."""
    return app.session_state["visitor"].view


def _blocks(app, tag):
    bodies = (node.proto.body for node in app.get("html"))
    return [
        ElementTree.fromstring(m[0])
        for b in bodies
        if (m := re.search(f"(?s)<{tag}>.*</{tag}>", b))
    ]


def snippet(app):
    """The Python that the page shows."""
    return "".join(_blocks(app, "code")[0].itertext())


def tables(app):
    """The page's tables, as frames of text."""
    found = []
    for table in _blocks(app, "table"):
        if table.find("thead") is not None:
            head, *rows = ([cell.text or "" for cell in row] for row in table.iter("tr"))
            found.append(pd.DataFrame([r[1:] for r in rows], [r[0] for r in rows], head[1:]))
    return found
