"""One server and many visitors."""

import gc
import threading
import weakref
from collections import Counter, deque
from types import SimpleNamespace

from gaussian.ui import server


def test_a_server_is_busy_only_while_recent_work_fills_its_time(monkeypatch):
    def busy_at(wall, cpu):
        clock = SimpleNamespace(monotonic=lambda: wall, process_time=lambda: cpu)
        monkeypatch.setattr(server, "time", clock)
        return server.is_busy()

    monkeypatch.setattr(server, "_clocks", deque())
    assert not busy_at(100, 50)
    assert not busy_at(100.3, 50.3)  # one visitor's whole reel
    assert busy_at(101.9, 51.6)
    assert not busy_at(110, 51.7)


def test_a_visitor_who_was_frozen_with_the_modules_is_freed_after_leaving(monkeypatch):
    class Visitor:
        def __init__(self):
            self.cycle = self

    left, freed, naps = threading.Event(), threading.Event(), Counter()

    def sleep(_):
        naps[me := threading.get_ident()] += 1
        (left if naps[me] <= 60 else threading.Event()).wait()

    monkeypatch.setattr(server, "time", SimpleNamespace(sleep=sleep))
    visitor = Visitor()
    weakref.finalize(visitor, freed.set)
    server.tune.__wrapped__()
    del visitor
    gc.collect()
    assert not freed.is_set()
    left.set()
    assert freed.wait(30)
