"""How closely each page's picture follows a drag, in Chromium, beside plain Streamlit.

`python -m benchmarks.dragging [WORD]` runs the cases whose page has WORD in its name.
"""

import sys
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
STEPS = 20  # pointer moves in a stroke, one for each frame of the screen


class Case(NamedTuple):
    page: str
    path: str
    slider: str  # the control's key
    handle: str | None  # its label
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
    document.querySelector(".live-figure") ?? document.body,
    { subtree: true, childList: true, attributeFilter: ["d"], attributeOldValue: true });
  addEventListener("pointerdown", (event) => (times.grab = event.timeStamp), true);
  addEventListener("pointerup", (event) => (times.release = event.timeStamp), true);
  (function tick() {
    if (changed) times.updates.push(performance.now());
    changed = false;
    requestAnimationFrame(tick);
  })();
}"""


def measure(visitor, find, reach):
    """Medians of updates a second, and of milliseconds from the grab to the first moved picture."""
    rates, firsts = [], []
    for drag in range(DRAGS):
        x, y = find()
        visitor.press((x, y))
        # To and fro, and ending a little aside so that the release changes the value.
        for share_of_reach in (-1, 0, -1, 0.1 if drag % 2 else -0.1):
            visitor.page.mouse.move(x + reach * share_of_reach, y, steps=STEPS)
        visitor.release()
        visitor.page.wait_for_function("dragTimes.updates.at(-1) > dragTimes.grab")
        times = visitor.settle().page.evaluate("dragTimes")
        updates = [time for time in times["updates"] if time > times["grab"]]
        during = [time for time in updates if time < times["release"]]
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


def rows(browser, url, plain_url, cases):
    rate, plain_first = plain(browser, plain_url)
    yield "st.slider and st.plotly_chart", "slider", f"{rate:.0f}", f"{plain_first:.0f} ms", ""
    for case in cases:
        visitor = arrive(browser, url, case.path, case.clicks)
        grips = {"slider": (visitor.thumb, case.slider), "handle": (visitor.handle, case.handle)}
        for kind, (find, name) in grips.items():
            if name:
                rate, first = measure(visitor, partial(find, name), 100)
                yield (
                    case.page,
                    kind,
                    f"{rate:.0f}",
                    f"{first:.0f} ms",
                    f"{plain_first / first:.1f}×",
                )
        visitor.context.close()
        if visitor.problems:
            raise RuntimeError(visitor.problems)


def main(word=""):
    cases = [case for case in CASES if word.lower() in case.page.lower()]
    header = ["Page", "Drag", "Updates a second", "First moved picture", "Sooner than plain"]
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
    print("\nPlain Streamlit first moves after the release, so its wait is the length of the drag.")


if __name__ == "__main__":
    main(*sys.argv[1:])
