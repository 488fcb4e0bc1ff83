"""Each page's first paint and slowest action in Chromium, and the Fit page with a large upload."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks import files
from benchmarks.timing import duration, peak_memory, print_table
from tests.browser import driver

PAGES = {"Explore": "/", "Condition": "/condition", "Inversion": "/inversion", "Fit": "/fit"}
ROWS, HOSTED_BYTES = 10**6, 50 * 10**6
CLOCK = """for (const type of ["click", "change"])
  addEventListener(type, (event) => (window.actedAt = event.timeStamp), true);
window.busyUntil = 0;
new PerformanceObserver((tasks) => {
  for (const task of tasks.getEntries()) busyUntil = task.startTime + task.duration;
}).observe({ type: "longtask" })"""
CONTROLS = '[role="tab"], [role="radio"], [class*="st-key-try-"] button'


def first_paint(browser, url, path):
    """Seconds until a new visitor, with nothing cached, sees the main figure."""
    visitor = driver.Visitor(browser, url)
    visitor.page.goto(url + path)
    drawn = "document.querySelector('.js-plotly-plot .trace') && performance.now()"
    milliseconds = visitor.page.wait_for_function(drawn).json_value()
    visitor.context.close()
    return milliseconds / 1000


def arrive(browser, url, path):
    visitor = driver.Visitor(browser, url).open(path)
    visitor.page.evaluate(CLOCK)
    return visitor


def wait(visitor):
    """Seconds from the last click until the page had settled, and the browser had drawn it."""
    assert not visitor.problems, visitor.problems
    acted, drawn = visitor.page.evaluate("[actedAt, busyUntil]")
    return (max(visitor.settled_at, drawn) - acted) / 1000


def press_everything(visitor):
    """Every tab, segment and prompt, as they come into view, and the wait after each."""
    waits = {}
    while True:
        controls = visitor.page.locator(CONTROLS).filter(visible=True).all()
        fresh = [(c, name) for c in controls if (name := c.inner_text()) not in waits]
        if not fresh:
            return waits
        control, name = fresh[-1]
        control.click()
        waits[name] = wait(visitor.settle())


def summary(waits):
    slowest = max(waits, key=waits.get)
    return len(waits), duration(median(waits.values())), f"{duration(waits[slowest])} ({slowest})"


def pages(browser):
    with driver.Server() as app, driver.Server(script="benchmarks/plain_pages.py") as peer:
        for name, path in PAGES.items():
            ours, plain = (
                median(first_paint(browser, server.url, path) for _ in range(3))
                for server in (app, peer)
            )
            visitor = arrive(browser, app.url, path)
            waits = press_everything(visitor)
            visitor.context.close()
            yield name, duration(ours), duration(plain), f"{plain / ours:.2f}", *summary(waits)


def upload(browser, name, content):
    """On a server of its own, so that the peak memory is this upload's."""
    with (
        driver.Server("--server.maxUploadSize=200") as app,
        tempfile.TemporaryDirectory() as folder,
    ):
        (path := Path(folder, "table.csv")).write_bytes(content)
        visitor = arrive(browser, app.url, "/fit")
        drawn = wait(visitor.upload(path))
        rows = content.count(b"\n") - 1
        assert f"{rows:,} rows" in visitor.text()
        fitted = peak_memory(app.process.pid)
        first = press_everything(visitor)
        visitor.click("Take it away", "tab").download("Table with distances")
        visitor.click("Questions", "tab")
        again = {"Adopt": wait(visitor.click("Make it the current model"))}
        again |= press_everything(visitor)
        visitor.context.close()
        peaks = f"{fitted / 1e6:.0f}, {peak_memory(app.process.pid) / 1e6:.0f} MB"
        size = f"{name}, {len(content) / 1e6:.0f} MB"
        return size, duration(drawn), summary(first)[2], *summary(again)[1:], peaks


def uploads(browser):
    yield upload(browser, "1,000 × 10", files.content(1000, 10))
    yield upload(browser, "1,000,000 × 10", files.content(ROWS, 10))
    yield upload(browser, "The hosted limit", files.filling(HOSTED_BYTES, 10))
    yield upload(browser, "The same in two columns", files.filling(HOSTED_BYTES, 2, decimals=4))
    untidy = files.filling(HOSTED_BYTES, 10, decimals=2, gaps=0.05, text=True)
    yield upload(browser, "Ten columns of short numbers, gaps and text", untidy)


def main():
    with driver.chromium() as browser:
        header = ["Page", "First paint", "With st.plotly_chart", "Times sooner", "Actions"]
        print_table("Pages", [*header, "Median action", "Slowest action"], pages(browser))
        header = ["Table", "Upload to fit drawn", "Slowest first action", "Median action again"]
        header += ["Slowest action again", "Server's peak: fitted, and after everything"]
        print_table("Uploads", header, uploads(browser))


if __name__ == "__main__":
    main()
