"""How closely each page's picture follows a drag, in Chromium, beside plain Streamlit.

`python -m benchmarks.dragging [WORD]` runs the cases whose page has WORD in its name.
"""

import json
import sys
import time
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.delay import delayed
from benchmarks.timing import print_table
from gaussian import Gaussian, share
from tests.browser import driver

ROUND_TRIP = 0.08
DRAGS = 3
REPORTS = 125  # a second, as an ordinary mouse sends them
STROKE = 0.4  # seconds
PAUSES = 0.25, 0  # seconds between reaching the grip and pressing: a mouse's, and a finger's


class Case(NamedTuple):
    page: str
    path: str
    slider: str  # the control's key
    handle: str  # its label
    clicks: tuple[tuple[str, str], ...] = ()


def with_30_variables(path):
    steps = np.arange(30)
    model = Gaussian(np.zeros(30), 0.7 ** np.abs(steps[:, None] - steps))
    return f"{path}?v={share.to_token(share.View(model))}"


CASES = [
    Case("Explore", "/", "explore.rho", "Mean"),
    Case(
        "Explore, one variable",
        "/",
        "explore.variance/a",
        "Upper limit",
        (("One variable", "radio"),),
    ),
    Case("Explore, 30 variables", with_30_variables("/"), "explore.variance/x1", "Mean"),
    Case("Condition", "/condition", "condition.rho", "Observed value"),
    Case(
        "Condition, 30 variables",
        with_30_variables("/condition"),
        "condition.variance_a",
        "Observed value",
    ),
    Case("Fit", "/fit", "fit.penguins.mu:bill_length_mm", "Mean", (("Why this fit", "tab"),)),
    Case("Inversion", "/inversion", "inversion.noise1", "Observation"),
    Case(
        "Inversion, 30 variables",
        with_30_variables("/inversion"),
        "inversion.noise1",
        "Observation",
    ),
]

# An update is a frame of the screen in which some curve has another shape than in the last.
WATCH = """() => {
  let changed = false;
  const times = (window.dragTimes = { updates: [] });
  const differs = (record) => record.type === "childList"
    ? [...record.addedNodes].some((node) => node.matches?.(".js-line"))
    : record.oldValue !== record.target.getAttribute("d");
  new MutationObserver((records) => (changed ||= records.some(differs))).observe(
    document.querySelector(".live-figure:not(.live-static)") ?? document.body,
    { subtree: true, childList: true, attributeFilter: ["d"], attributeOldValue: true });
  addEventListener("pointerdown", (event) => (times.grab = event.timeStamp), true);
  addEventListener("pointerup", (event) => (times.release = event.timeStamp), true);
  (function tick() {
    if (changed) times.updates.push(performance.now());
    changed = false;
    requestAnimationFrame(tick);
  })();
}"""


def sweep(visitor, xs, y):
    """Move at a hand's own pace. Playwright's mouse would wait for the page after each move."""
    target = visitor.context.new_cdp_session(visitor.page).send("Target.getTargetInfo")
    relay = visitor.context.browser.new_browser_cdp_session()
    session = relay.send("Target.attachToTarget", {"targetId": target["targetInfo"]["targetId"]})

    def move():
        started = time.perf_counter()
        for count, x in enumerate(xs, 1):
            time.sleep(max(0, started + count / REPORTS - time.perf_counter()))
            event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            message = {"id": count, "method": "Input.dispatchMouseEvent", "params": event}
            relay.send("Target.sendMessageToTarget", session | {"message": json.dumps(message)})
        visitor.move((xs[-1], y))

    return move


def measure(visitor, find, reach, pause=0):
    """Medians of updates a second, and of milliseconds from the grab to the first moved picture."""
    rates, firsts = [], []
    for drag in range(DRAGS):
        x, y = find()
        # To and fro, and ending a little aside so that the release changes the value.
        turns = x + reach * np.array([0, -1, 0, -1, 0.1 if drag % 2 else -0.1])
        strokes = np.linspace(0, 4, round(4 * STROKE * REPORTS) + 1)[1:]
        move = sweep(visitor, np.interp(strokes, range(5), turns).tolist(), y)
        if pause:
            visitor.move((x, y))
            time.sleep(pause)
        visitor.press((x, y))
        move()
        visitor.release()
        visitor.move((0, 0))
        visitor.page.wait_for_function("dragTimes.updates.at(-1) > dragTimes.grab")
        times = visitor.settle().page.evaluate("dragTimes")
        updates = [at for at in times["updates"] if at > times["grab"]]
        during = [at for at in updates if at < times["release"]]
        rates.append(1000 * (len(during) - 1) / (times["release"] - during[0]) if during else 0)
        firsts.append(updates[0] - times["grab"])
    return median(rates), median(firsts)


def arrive(browser, url, path="", clicks=()):
    visitor = driver.Visitor(browser, url).open(path)
    for click in clicks:
        visitor.click(*click)
    visitor.page.wait_for_selector(".js-plotly-plot .js-line", state="attached")
    visitor.page.evaluate(WATCH)
    return visitor


def plain(browser, url):
    visitor = arrive(browser, url)
    found = measure(visitor, lambda: driver.centre(driver.thumb_of(visitor.page)), 200)
    visitor.context.close()
    return found


def cells(rate, first):
    return f"{rate:.0f} a second, {first:.0f} ms"


def rows(browser, url, plain_url, cases):
    yield "st.slider and st.plotly_chart", "slider", *[cells(*plain(browser, plain_url))] * 2
    for case in cases:
        visitor = arrive(browser, url, case.path, case.clicks)
        grips = {"slider": (visitor.thumb, case.slider), "handle": (visitor.handle, case.handle)}
        for kind, grip in grips.items():
            found = [measure(visitor, partial(*grip), 100, pause) for pause in PAUSES]
            yield case.page, kind, *(cells(*each) for each in found)
        visitor.context.close()
        if visitor.problems:
            raise RuntimeError(visitor.problems)


def main(word=""):
    cases = [case for case in CASES if word.lower() in case.page.lower()]
    header = ["Page", "Drag", f"Pressed after {PAUSES[0]} s on the grip", "Pressed at once"]
    with (
        driver.Server() as app,
        driver.Server(script="benchmarks/plain_slider.py") as peer,
        delayed(app.port, ROUND_TRIP) as far_app,
        delayed(peer.port, ROUND_TRIP) as far_peer,
        driver.chromium() as browser,
    ):
        print_table("Dragging, on loopback", header, rows(browser, app.url, peer.url, cases))
        main_views = [case for case in cases if "," not in case.page]
        title = f"Dragging, over a round trip of {1000 * ROUND_TRIP:.0f} ms"
        print_table(title, header, rows(browser, far_app, far_peer, main_views))
    print("\nEach cell has the picture's updates, and the wait from the press to the first.")
    print("Plain Streamlit first moves after the release, so its wait is the length of the drag.")


if __name__ == "__main__":
    main(*sys.argv[1:])
