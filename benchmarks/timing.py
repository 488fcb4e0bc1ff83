"""What every benchmark shares: best-of timing, comparison with peers, and a Markdown table."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

BUDGET = 0.3
HEADER = ["Work", "Size", "Ours", "Fastest peer", "Its time", "Times faster"]


def best_time(work: Callable[[], object], budget: float = 1.0) -> float:
    """The fastest of as many runs as fit in ``budget`` seconds, and of at least one."""
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while not times or time.perf_counter() < deadline:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def line(work, size, ours, peers=None, summary=np.asarray, rtol=1e-8, atol=1e-12):
    """A row under HEADER. ``peers`` maps a name to a function, or to its time and its answer.

    Each answer's ``summary`` must agree with ours. The machine's speed drifts, so all take turns.
    """
    times, timed = {}, {"ours": ours}
    for name, peer in (peers or {}).items():
        if callable(peer):
            timed[name], answer = peer, peer()
        else:
            times[name], answer = peer
        np.testing.assert_allclose(summary(ours()), summary(answer), rtol, atol)
    turns = [[best_time(each, BUDGET / 2) for each in timed.values()] for _ in range(2)]
    times |= dict(zip(timed, np.min(turns, axis=0), strict=True))
    own = times.pop("ours")
    if not times:
        return work, size, duration(own), "none", "", ""
    best = min(times, key=times.get)
    return work, size, duration(own), best, duration(times[best]), f"{times[best] / own:.3g}"


def flat(*parts):
    return np.concatenate([np.ravel(part) for part in parts])


def moments(model):
    return flat(model.mean, model.cov)


def size_of(rows) -> str:
    return "{:,} × {}".format(*rows.shape)


def working_memory(work: Callable[[], object]) -> int:
    """The most bytes that ``work`` holds at once."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def peak_memory(pid: int) -> int:
    """The most bytes that a running process has held, on Linux."""
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
