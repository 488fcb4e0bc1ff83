"""A browser tab with no browser: it sends Streamlit the messages that Chromium sends."""

import asyncio
import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from gaussian.ui.live.controls import slug

PATIENCE = 120  # seconds for one answer
_MOST_INSTALMENTS = 30  # as in reel.js
_ENDED = ForwardMsg.FINISHED_SUCCESSFULLY
_TOKEN = "0123456789abcdef" * 2  # an upload needs the same token in its cookie and its header
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_CONNECTIONS = ThreadPoolExecutor(128)  # no tab waits for another's


class PageError(Exception):
    """The page showed an exception, or did not show what it was asked for."""


@asynccontextmanager
async def visit(url, page="", query=""):
    """A tab that has loaded this page of the server at ``url``."""
    stream = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    options = {"max_size": None, "proxy": None, "ping_interval": None, "open_timeout": PATIENCE}
    async with connect(stream, subprotocols=["streamlit"], **options) as socket:
        tab = Tab(socket, url, page, query)
        await tab.rerun()
        yield tab


class Tab:
    def __init__(self, socket, url, page, query):
        self.socket, self.url = socket, url
        self.state = ClientState(page_name=page, query_string=query)
        self.state.context_info.url = f"{url}/{page}"
        self.deltas = {}  # by their place in the page
        self.values = {}  # what the user has made of widgets, by their id

    def elements(self, kind):
        shown = (delta.new_element for delta in self.deltas.values())
        return [getattr(element, kind) for element in shown if element.HasField(kind)]

    def slider(self, key):
        return next(slider for slider in self.elements("slider") if f"-{key}:slider" in slider.id)

    async def rerun(self, *events):
        """Send every widget's value, and read until the script has ended."""
        message = BackMsg(rerun_script=self.state)
        message.rerun_script.widget_states.widgets.extend([*self._widgets(), *events])
        self.deltas.clear()
        await self.socket.send(message.SerializeToString())
        await self._read(lambda m: m.HasField("script_finished") and m.script_finished == _ENDED)
        if self.elements("exception"):
            raise PageError("The page shows an exception.")

    async def drag(self, key, share, seconds):
        """Hold a slider so long, and release it at this share of its track.

        Returns the waits for the first frames, None on a page that sends none, and for the page.
        """
        grabbed = time.perf_counter()
        start = await self._load_reel(key, grabbed + seconds)
        await asyncio.sleep(grabbed + seconds - time.perf_counter())
        slider = self.slider(key)
        label = slider.options[round(share * (len(slider.options) - 1))]
        self.values[slider.id] = WidgetState(id=slider.id, string_array_value={"data": [label]})
        released = time.perf_counter()
        await self.rerun()
        settled = time.perf_counter()
        box = next(box for box in self.elements("text_input") if f"-{key}:typed" in box.id)
        if float(self._text(box)) != float(label):
            raise PageError(f"{key} was dragged to {label}, but shows {self._text(box)}.")
        return start and start - grabbed, settled - released

    async def upload(self, name, content):
        request = {"request_id": "1", "file_names": [name], "session_id": self.session}
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())
        answer = await self._read(lambda message: message.HasField("file_urls_response"))
        urls = answer.file_urls_response.file_urls[0]
        await self._fetch(_putting(self.url + urls.upload_url, name, content))
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        chosen = {"uploaded_file_info": [file]}
        uploader = self.elements("file_uploader")[0]
        await self.rerun(WidgetState(id=uploader.id, file_uploader_state_value=chosen))

    async def _load_reel(self, key, release):
        """Ask for instalments until the release, and return the time at which the first came."""
        if not (figures := self.elements("bidi_component")):
            return None
        data, start, first = json.loads(figures[0].json), 0, None
        for _ in range(_MOST_INSTALMENTS):
            query = urlencode({"figure": data["key"], "controls": slug(key), "start": start})
            address, headers = f"{self.url}/{data['reels']}?{query}", {"X-Ticket": data["ticket"]}
            reel = json.loads(await self._fetch(urllib.request.Request(address, None, headers)))
            first = first or time.perf_counter()
            if not reel or not reel["stops"]:
                raise PageError(f"No frames came for {key}.")
            if (start := reel["next"]) is None or time.perf_counter() > release:
                break
        return first

    async def _fetch(self, request):
        def fetch():
            with _DIRECT.open(request, None, PATIENCE) as response:
                return response.read()

        return await asyncio.get_running_loop().run_in_executor(_CONNECTIONS, fetch)

    async def _read(self, is_last):
        async with asyncio.timeout(PATIENCE):
            while True:
                message = ForwardMsg.FromString(await self.socket.recv())
                self._take(message)
                if is_last(message):
                    return message

    def _take(self, message):
        match message.WhichOneof("type"):
            case "new_session":
                self.session = message.new_session.initialize.session_id
            case "navigation":
                self.state.page_script_hash = message.navigation.page_script_hash
                self.state.page_name = ""
            case "page_info_changed":
                self.state.query_string = message.page_info_changed.query_string
            case "delta":
                self.deltas[tuple(message.metadata.delta_path)] = message.delta

    def _widgets(self):
        for slider in self.elements("slider"):
            labels = slider.raw_value or [slider.options[int(slider.default[0])]]
            shown = WidgetState(id=slider.id, string_array_value={"data": labels})
            yield self.values.setdefault(slider.id, shown)
        for box in self.elements("text_input"):
            yield WidgetState(id=box.id, string_value=self._text(box))

    def _text(self, box):
        shown = WidgetState(id=box.id, string_value=box.value if box.set_value else box.default)
        return self.values.setdefault(box.id, shown).string_value


def _putting(address, name, content):
    head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    parts = [head.encode(), content, b"\r\n--edge--\r\n"]
    headers = {
        "Content-Type": "multipart/form-data; boundary=edge",
        "Content-Length": str(sum(map(len, parts))),
        "Cookie": f"_streamlit_xsrf={_TOKEN}",
        "X-Xsrftoken": _TOKEN,
    }
    return urllib.request.Request(address, parts, headers, method="PUT")
