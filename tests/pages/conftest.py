import pytest

from gaussian.ui.live import route


@pytest.fixture(autouse=True)
def no_component_scan(monkeypatch):
    """Each AppTest would read every installed package's metadata, which outlasts its page."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(autouse=True)
def frames_need_no_state(monkeypatch):
    """A reel is drawn outside any script run, where a visitor's state is out of reach."""
    offer = route.offer

    def checked(key, figure):
        with monkeypatch.context() as outside:
            outside.setattr("streamlit.session_state", None)
            for control in list(figure.controls.values())[:12]:
                figure.frame({control.key: control.stops[len(control.stops) // 3]})
        return offer(key, figure)

    monkeypatch.setattr(route, "offer", checked)
