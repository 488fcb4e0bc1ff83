"""How long a class of visitors waits for one server, on loopback, beside plain Streamlit.

Visitors are spread over Explore, Condition and Inversion. Each holds a slider for a second, and
finishes a drag every three seconds. They run on the server's machine, and share its cores.
"""

import asyncio
import random
import time
from contextlib import AsyncExitStack

import numpy as np
import psutil

from benchmarks import files
from benchmarks.tab import PageError, visit
from benchmarks.timing import print_table
from gaussian import Gaussian, share
from tests.browser.driver import Server

PERIOD, HOLD = 3.0, 1.0
SLIDERS = {"": "explore.rho", "condition": "condition.rho", "inversion": "inversion.noise1"}
PAGES = list(SLIDERS)


async def keep_dragging(tab, page, rng, drags):
    """A visitor who is behind starts the next drag at once."""
    waits, due = [], time.perf_counter() + rng.uniform(0, PERIOD)
    for drag in range(drags):
        await asyncio.sleep(due + drag * PERIOD - time.perf_counter())
        place = rng.uniform(0.1, 0.4) + 0.5 * (drag % 2)
        waits.append(await tab.drag(SLIDERS[page], place, HOLD))
    return waits


async def crowd(url, size, drags, neighbour=None):
    """Every drag's two waits, and the errors. ``neighbour`` repeats for as long as they drag."""
    pages = [PAGES[number % len(PAGES)] for number in range(size)]
    async with AsyncExitStack() as stack:
        tabs = await asyncio.gather(*(stack.enter_async_context(visit(url, p)) for p in pages))
        dragging = asyncio.gather(
            *(
                keep_dragging(tab, page, random.Random(seed), drags)
                for seed, (tab, page) in enumerate(zip(tabs, pages, strict=True))
            ),
            return_exceptions=True,
        )
        while neighbour and not dragging.done():
            await neighbour(url)
        results = await dragging
    errors = [result for result in results if isinstance(result, Exception)]
    return [wait for result in results if result not in errors for wait in result], errors


def fitting(content, rows):
    async def neighbour(url):
        async with visit(url, "fit") as tab:
            await tab.upload("table.csv", content)
            if not any(f"{rows:,} rows" in text.body for text in tab.elements("markdown")):
                raise PageError("The upload was not fitted.")

    return neighbour


def opening(page, view):
    query = f"v={share.to_token(view)}"

    async def neighbour(url):
        async with visit(url, page, query):
            pass

    return neighbour


def measure(server, *scene):
    """The 95th percentiles of the two waits, and a row of the table."""
    process = psutil.Process(server.process.pid)
    began, used = time.perf_counter(), sum(process.cpu_times()[:2])
    waits, errors = asyncio.run(crowd(server.url, *scene))
    busy = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)
    if not waits:
        raise errors[0]
    # A plain page's picture first moves when the page has settled.
    seconds = np.array([(start or settle, settle) for start, settle in waits])
    middle, high = np.percentile(seconds, [50, 95], axis=0)
    cells = [f"{1000 * a:.0f} / {1000 * b:.0f} ms" for a, b in zip(middle, high, strict=True)]
    return high, [len(waits), *cells, f"{busy:.0%}", repr(errors) if errors else 0]


def warm(server):
    asyncio.run(crowd(server.url, len(PAGES), 1))
    return server


def waiting():
    with Server("--runner.postScriptGC=true", script="benchmarks/plain_pages.py") as peer:
        plain, row = measure(warm(peer), 20, 8)
    yield "20 visitors, plain Streamlit", *row, ""
    with Server(script="benchmarks/plain_pages.py") as peer:
        yield "The same with our tuning of the server", *measure(warm(peer), 20, 8)[1], ""
    large = share.View(Gaussian(np.zeros(200), np.eye(200)))
    simulation = share.View(Gaussian(np.zeros(10), np.eye(10)), controls=_SIMULATION)
    scenes = {
        "20 visitors": (20, 8),
        "20, and one who fits 1M × 10 again and again": (
            20,
            6,
            fitting(files.content(10**6, 10), 10**6),
        ),
        "20, and one who keeps opening 200 variables": (20, 4, opening("condition", large)),
        "20, and one who keeps simulating 100k × 10": (20, 4, opening("fit", simulation)),
        "100 visitors": (100, 3),
    }
    with Server("--server.maxUploadSize=200") as server:
        warm(server)
        for name, scene in scenes.items():
            high, row = measure(server, *scene)
            yield name, *row, " and ".join(f"{ratio:.2f}" for ratio in high / plain)


_SIMULATION = {"fit.source": "simulated", "fit.rows": 100_000}


async def come_and_go(url, visits):
    for number in range(visits):
        page = [*PAGES, "fit"][number % 4]
        async with visit(url, page) as tab:
            if page in SLIDERS:
                await tab.drag(SLIDERS[page], 0.3, 0)


def memory():
    with Server() as server:
        process, done = psutil.Process(server.process.pid), 0
        for visits in 4, 50, 100, 150, 200, 250, 300:
            asyncio.run(come_and_go(server.url, visits - done))
            done = visits
            yield visits, f"{process.memory_info().rss / 1e6:.0f} MB"


def main():
    header = ["Who is there", "Drags", "Drag starts", "Page settles", "Server's CPU", "Errors"]
    title = "Waits: median / 95th percentile"
    print_table(title, [*header, "95th percentiles over plain's"], waiting())
    print("\nTargets for 20 visitors: 300 ms, and half of plain Streamlit's wait after a release.")
    print_table("Memory, as visitors come and go", ["Visits", "Server's memory"], memory())
    print("\nStreamlit keeps the last 128 visits for two minutes, in case they reconnect.")


if __name__ == "__main__":
    main()
