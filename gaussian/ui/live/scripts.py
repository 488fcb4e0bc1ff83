"""The browser's code: ours, and the plotly.js that comes with the Python package."""

import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from streamlit.components.v1 import declare_component

from gaussian.ui import server

_PLOTLY = Path(str(files("plotly")), "package_data", "plotly.min.js")

# A component's own code travels with every message, so this only fetches the real code.
# The addresses are relative, and hold under any base path.
LOADER = """export default async function (component) {
  const { plotly: src, main } = component.data;
  window.plotlyLoaded ??= new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), {src, onload, onerror})));
  window.liveLoaded ??= import(new URL(main, document.baseURI));
  return (await window.liveLoaded).default(component);
}"""


def serve() -> dict[str, str]:
    """Start to serve both, and return their addresses."""
    main = _served("browser", Path(__file__).with_name("browser") / "main.js")
    plotly = _served("plotly", _PLOTLY)
    server.add_route(plotly, _plotly)
    return {"main": main, "plotly": f"{plotly}?{version('plotly')}"}


def _served(name: str, file: Path) -> str:
    """The component is never mounted: declaring one makes Streamlit serve its folder."""
    return f"component/{declare_component(name, path=file.parent).name}/{file.name}"


def _plotly(_: Request) -> Response:
    """Streamlit would compress it afresh, and send it again, for every load of a page."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed(), headers=headers, media_type="text/javascript")


@cache
def _compressed() -> bytes:
    return gzip.compress(_PLOTLY.read_bytes(), 4)
