"""Finds the widgets of ``gaussian.ui.inputs`` in an AppTest, by the key of their control."""

from pathlib import Path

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
