"""A browser tab with no browser: it sends Streamlit the messages that Chromium sends."""

import asyncio
import json
import time
import urllib.request
from contextlib import asynccontextmanager
from itertools import count

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

PATIENCE = 120  # seconds for one answer
_MOST_INSTALMENTS = 12  # as in reel.js
_ENDS = ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
_TOKEN = "0123456789abcdef" * 2  # an upload needs the same token in its cookie and its header
_drags = count(1)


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

    async def rerun(self, *events, fragment=""):
        """Send every widget's value, and read until the script has ended."""
        message = BackMsg(rerun_script=self.state)
        message.rerun_script.fragment_id = fragment
        message.rerun_script.widget_states.widgets.extend([*self._widgets(), *events])
        if not fragment:
            self.deltas.clear()
        await self.socket.send(message.SerializeToString())
        await self._read(lambda m: m.HasField("script_finished") and m.script_finished in _ENDS)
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
        await asyncio.to_thread(_put, self.url + urls.upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        chosen = {"uploaded_file_info": [file]}
        uploader = self.elements("file_uploader")[0]
        await self.rerun(WidgetState(id=uploader.id, file_uploader_state_value=chosen))

    async def _load_reel(self, key, release):
        """Ask for instalments until the release, and return the time at which the first came."""
        found = [item for item in self.deltas.items() if item[1].new_element.bidi_component.id]
        if not found:
            return None
        place, delta = found[0]
        figure = delta.new_element.bidi_component
        name, drag, start, first = json.loads(figure.json)["key"], next(_drags), 0, None
        for _ in range(_MOST_INSTALMENTS):
            grab = {"event": "grab", "value": {name: {"id": drag, "keys": [key], "start": start}}}
            events = f"$$STREAMLIT_INTERNAL_KEY_{figure.id}__events"
            event = WidgetState(id=events, json_trigger_value=json.dumps([grab]))
            await self.rerun(event, fragment=delta.fragment_id)
            first = first or time.perf_counter()
            reel = json.loads(self.deltas[place].new_element.bidi_component.json).get("reel")
            if not reel or reel["id"] != drag or not reel["stops"]:
                raise PageError(f"No frames came for {key}.")
            if (start := reel["next"]) is None or time.perf_counter() > release:
                break
        return first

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


def _put(address, name, content):
    head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    parts = [head.encode(), content, b"\r\n--edge--\r\n"]
    headers = {
        "Content-Type": "multipart/form-data; boundary=edge",
        "Content-Length": str(sum(map(len, parts))),
        "Cookie": f"_streamlit_xsrf={_TOKEN}",
        "X-Xsrftoken": _TOKEN,
    }
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(
        urllib.request.Request(address, parts, headers, method="PUT"), None, PATIENCE
    ).close()
