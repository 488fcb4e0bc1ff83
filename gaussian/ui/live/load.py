"""What keeps one server quick for many visitors."""

import gc
import threading
import time
from collections import deque

from threadpoolctl import threadpool_limits

_THAW_SECONDS = 60
_WINDOW, _BUSY_SHARE = 2.0, 0.45  # seconds, and the share of one core
_clocks: deque[tuple[float, float]] = deque(maxlen=256)


def shorten_collections() -> None:
    """Streamlit collects garbage after every run. Spare it the objects that exist by now."""
    gc.freeze()
    threading.Thread(target=_keep_thawing, daemon=True).start()


def share_the_cores() -> None:
    """After even a 2 × 2 product, the threads of a BLAS may spin on every core for a while."""
    threadpool_limits(1)


def is_busy() -> bool:
    """Whether the drags of the last moments, and all else, have left little time to spare."""
    now, used = time.monotonic(), time.process_time()
    _clocks.append((now, used))
    before = next(cpu for wall, cpu in list(_clocks) if wall >= now - _WINDOW)
    return used - before > _BUSY_SHARE * _WINDOW


def _keep_thawing() -> None:
    """Visitors are frozen along with the modules, and their uploads must not stay for ever."""
    while True:
        time.sleep(_THAW_SECONDS)
        gc.unfreeze()
        gc.collect()
        gc.freeze()
