"""Runs the real app and drives it in Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from gaussian.ui.live.controls import slug

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LOOPBACK_ONLY = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def require(path, program):
    """Skip a test for want of a program, except in CI."""
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"This test needs `{program}`, which is not on the PATH.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """``streamlit run`` on a free loopback port. Options are its flags: ``"--server.x=y"``."""

    def __init__(self, *options, script="app.py", base_path=""):
        self.port, self.folder = free_port(), ROOT
        self.url = f"http://127.0.0.1:{self.port}/{base_path}".rstrip("/")
        self.command = [
            *(sys.executable, "-m", "streamlit", "run", str(script)),
            *("--server.address=127.0.0.1", f"--server.port={self.port}", "--server.headless=true"),
            *(f"--server.baseUrlPath={base_path}", *options),
        ]

    def __enter__(self):
        self.output = tempfile.TemporaryFile("w+")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.output.close()

    def start(self):
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, stdout=self.output, stderr=self.output
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return direct.open(f"{self.url}/_stcore/health", timeout=5).close()
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def log(self):
        self.output.seek(0)
        return self.output.read()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=LOOPBACK_ONLY)


_SETTLED = """() => new Promise((resolve, reject) => {
  const find = (selector) => document.querySelector(selector);
  const calm = () =>
    find('[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]')
    && find(".stElementContainer")
    && !find('[data-dragging], [data-following], .live-figure[aria-busy="true"]')
    && !find('[data-testid="stSkeleton"]')
    && !find('[class*="st-key-live-"]:not(:has(.live-figure))');
  let since = performance.now(), ticks = 0; // ticks, since a stalled page only seems calm
  const started = since, timer = setInterval(() => {
    const now = performance.now();
    if (!calm()) since = now, ticks = 0;
    if (++ticks > 25) clearInterval(timer), resolve(since);
    if (now - started > 60000) clearInterval(timer), reject(new Error("The page never settled."));
  }, 10);
})"""

# A trace that is moving is read from the pixels of its stand-in, and any other from plotly.
_TRACES = """(root) => {
  const plot = root.querySelector(".live-plot");
  return plot.data.map(({ name, meta, x, y, z, text, xaxis, yaxis }, index) => {
    const standIn = root.querySelector(`[data-trace="${index}"]`);
    const path = standIn?.querySelector(".live-line, .live-dots");
    if (standIn) text = [...standIn.querySelectorAll("text")].map((node) => node.textContent);
    if (path) {
      const pixels = [...path.getAttribute("d").matchAll(/[ML]([^,]+),([^MLh]+)/g)];
      [x, y] = [xaxis, yaxis].map((id, i) =>
        pixels.map((pixel) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`].p2d(+pixel[i + 1])));
    }
    return { name, meta, x, y, z, text, moving: Boolean(standIn) };
  });
}"""


class Visitor:
    """One browser tab. ``page`` is Playwright's; ``problems`` gathers what should never happen."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.context = browser.new_context(**LAPTOP | options)
        self.page = self.context.new_page()
        self.touch = self.context.new_cdp_session(self.page) if options.get("has_touch") else None
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(f"error: {error}"))
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)

    def _on_console(self, message):
        # At a deep link, Streamlit first asks whether the page's name is a base path.
        probe = message.location["url"].endswith(("/_stcore/health", "/_stcore/host-config"))
        if message.type == "error" and not probe:
            self.problems.append(f"console: {message.text} {message.location['url']}")

    def _on_request(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            self.problems.append(f"request to another host: {request.url}")

    def open(self, path=""):
        """Go to a path such as "/condition", or to a whole address."""
        self.page.goto(path if "://" in path else self.url + path)
        return self.settle()

    def settle(self):
        """Wait until the script has run and every figure is drawn at rest."""
        self.settled_at = self.page.evaluate(_SETTLED)  # milliseconds on the page's clock
        if self.page.get_by_test_id("stException").count():
            self.problems.append("the page shows an exception")
        return self

    def click(self, name, role="button"):
        """Press a button, or a "tab", "link" or "radio" (a segment), by its text."""
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    # Sliders, by the key of their control

    def slider(self, key):
        return self.page.locator(f'[class*="st-key-slider-{slug(key)}"]')

    def value(self, key):
        return float(self.slider(key).locator(".stTextInput input").input_value())

    def type(self, key, text):
        box = self.slider(key).locator(".stTextInput input")
        box.fill(str(text))
        box.press("Enter")
        return self.settle()

    def thumb(self, key):
        return centre(thumb_of(self.slider(key)))

    def along(self, key, share):
        """The point at this share of the slider's track."""
        box = thumb_of(self.slider(key)).locator("..").bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    # Figures, by their key; None is the first on the page

    def figure(self, key=None):
        return self.page.locator(f'.live-figure[data-key="{key}"]' if key else ".live-figure").first

    def headline(self, key=None):
        return self.figure(key).locator(".live-headline").inner_text()

    def traces(self, key=None):
        """What is drawn now, in mid-drag or at rest: name, meta, x, y, z, text and moving."""
        found = self.figure(key).evaluate(_TRACES)
        return [trace | {axis: np.array(trace[axis]) for axis in "xyz"} for trace in found]

    def curve(self, name, key=None):
        """The x and y of the trace with this ``meta`` or name."""
        trace = next(trace for trace in self.traces(key) if name in (trace["meta"], trace["name"]))
        return trace["x"].astype(float), trace["y"].astype(float)

    def knob(self, label, key=None):
        return self.figure(key).get_by_role("slider", name=label, exact=True)

    def handle(self, label, key=None):
        """Where the handle with this label is on the screen."""
        return centre(self.knob(label, key))

    def point(self, x, y, key=None, panel=""):
        """Where a point of the figure is on the screen."""
        script = """(root, [point, panel]) => point.map((value, i) => {
          const axis = root.firstChild._fullLayout[`${"xy"[i]}axis${panel}`];
          return root.getBoundingClientRect()["xy"[i]] + axis._offset + axis.d2p(value);
        })"""
        return tuple(self.figure(key).evaluate(script, [[x, y], panel]))

    # Dragging, with a finger on a touch screen and otherwise with the mouse

    @contextmanager
    def dragging(self, start, end):
        """Hold the pointer at ``end``, with every frame loaded. Then release, and settle."""
        self.press(start)
        for share in (0.25, 0.5, 0.75, 1):
            self.move(np.add(start, share * np.subtract(end, start)))
        self.page.wait_for_selector("body[data-following]:not([data-loading])", state="attached")
        yield self
        self.release()
        self.settle()

    def drag(self, start, end):
        with self.dragging(start, end):
            return self

    def press(self, point):
        if self.touch:
            return self._finger("touchStart", point)
        self.page.mouse.move(*point)
        return self.page.mouse.down()

    def move(self, point):
        return self._finger("touchMove", point) if self.touch else self.page.mouse.move(*point)

    def release(self):
        return self._finger("touchEnd") if self.touch else self.page.mouse.up()

    def _finger(self, event, *points):
        fingers = [{"x": float(x), "y": float(y)} for x, y in points]
        self.touch.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": fingers})
        self.page.evaluate("new Promise(requestAnimationFrame)")

    # The rest of the page

    def type_in_cell(self, table, row, column, text):
        """Edit the page's ``table``-th grid. Columns count from 0, and row labels are one."""
        grid = self.page.get_by_test_id("stDataFrame").nth(table)
        grid.hover()  # a grid ignores a click out of nowhere
        self.settle()
        grid.locator(".dvn-scroller").click(position={"x": 20, "y": 50 + 33 * row})
        for _ in range(column):
            self.settle().page.keyboard.press("ArrowRight")
        self.settle().page.keyboard.press("Enter")
        editor = self.page.locator("#portal textarea")
        editor.clear()
        editor.press_sequentially(text)
        editor.press("Enter")
        self.page.wait_for_timeout(500)  # the grid waits for more edits before it reports
        return self.settle()

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(str(text))
        self.page.keyboard.press("Enter")
        return self.settle()

    def upload(self, path):
        """Give a file to the last uploader on the page, which is emptied once it has been read."""
        chooser = self.page.locator("input[type=file]").last.element_handle()
        chooser.set_input_files(path)
        self.page.wait_for_function("chooser => !chooser.isConnected", arg=chooser)
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path()

    def share_link(self):
        return self.click("Share").page.locator(".st-key-share-link code").text_content()

    def run_snippet(self):
        """Run the Python that the page shows, and return what it prints."""
        code = self.page.locator(".code-block code").first.text_content()
        run = [sys.executable, "-c", code]
        return subprocess.run(run, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout

    def scrolls_sideways(self):
        return self.page.get_by_test_id("stMain").evaluate("el => el.scrollWidth > el.clientWidth")


def thumb_of(container):
    return container.get_by_test_id("stSliderThumbValue").locator("..")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
