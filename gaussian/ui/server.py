"""What we ask of the process that serves every visitor."""

import ctypes
import gc
import platform
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import cache
from itertools import count

import streamlit as st
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

# Only st.App takes routes, and not every host can run one. So we look for the app that is running
# this script, before `tune` hides it from the collector.
_RUNNING_APPS = [found for found in gc.get_objects() if issubclass(type(found), Starlette)]
_THAW_SECONDS = 60
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _KEPT_BYTES = -1, -3, 4_000_000
_WINDOW, _BUSY_SHARE = 2.0, 0.45  # seconds, and the share of one core
_clocks: deque[tuple[float, float]] = deque(maxlen=256)


@cache
def tune() -> None:
    """Once for the process, after the imports."""
    threadpool_limits(1)  # after even a 2 × 2 product, a BLAS may spin on every core for a while
    if platform.libc_ver()[0] == "glibc":  # which would keep freed arrays, in each thread's heap
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _KEPT_BYTES)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
    gc.freeze()
    threading.Thread(target=_keep_collecting, daemon=True).start()


def add_route(path: str, answer: Callable[[Request], Response | Awaitable[Response]]) -> None:
    """Answer GET requests at ``path``, under the server's base path."""
    parts = filter(None, [*st.get_option("server.baseUrlPath").split("/"), path])
    route = Route(f"/{'/'.join(parts)}", answer)
    for app in _RUNNING_APPS:
        app.routes.insert(0, route)


def is_busy() -> bool:
    """Whether the drags of the last moments, and all else, have left little time to spare."""
    now, used = time.monotonic(), time.process_time()
    _clocks.append((now, used))
    before = next(cpu for wall, cpu in list(_clocks) if wall >= now - _WINDOW)
    return used - before > _BUSY_SHARE * _WINDOW


def _keep_collecting() -> None:
    """In place of Streamlit's collection after each run, which goes through every visitor's state.

    Visitors get frozen along with the modules, and their uploads must not stay for ever.
    """
    for second in count(1):
        time.sleep(1)
        if second % _THAW_SECONDS:
            gc.collect()
        else:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
