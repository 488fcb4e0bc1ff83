import pytest


@pytest.fixture(autouse=True)
def no_component_scan(monkeypatch):
    """Each AppTest would read every installed package's metadata, which outlasts its page."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
