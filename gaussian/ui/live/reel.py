"""The pictures that a drag can reach, packed for the browser."""

import math
import time
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaussian import GaussianError
from gaussian.figures import Picture, Trace
from gaussian.ui.live.controls import Control

Draw = Callable[[Mapping[str, float]], Picture]

# One instalment's limits. The browser asks for the next while the drag lasts.
FIRST_SECONDS, SECONDS = 0.02, 0.04
NUMBERS = 100_000

_GAP = 65535  # stands for NaN among 16-bit coordinates, which are finer than a pixel


class Figure:
    """A drawing function, its controls by key, and its picture at their present values."""

    def __init__(self, draw: Draw, controls: Mapping[str, Control]) -> None:
        self._draw, self.controls = draw, controls
        self._values = {key: control.value for key, control in controls.items()}
        self.rest = draw(self._values)

    def frame(self, moved: dict[str, float]) -> Picture | None:
        """None for values with no picture, or none that can stand in for the one at rest."""
        try:
            frame, rest = self._draw(self._values | moved), self.rest
        except GaussianError:
            return None
        alike = len(frame.data) == len(rest.data) and len(frame.handles) == len(rest.handles)
        return frame if alike else None


def sweep(figure: Figure, control: Control, start: int) -> dict[str, Any]:
    """An instalment of the frames for one control's stops, from place ``start`` in their order."""
    deadline = time.thread_time() + (SECONDS if start else FIRST_SECONDS)
    rest, order = figure.rest, _coarse_to_fine(len(control.stops))
    frames: dict[int, Picture] = {}
    numbers, end = 0, start
    for stop in order[start:]:
        end += 1
        if frame := figure.frame({control.key: control.stops[stop]}):
            frames[stop] = frame
            numbers += sum(
                2 * len(a["x"]) for a, b in zip(frame.data, rest.data, strict=True) if _moves(a, b)
            )
        if numbers > NUMBERS or time.thread_time() > deadline:
            break
    packed = _pack(list(frames.values()), rest)
    implied = [
        {key: figure.controls[key].reading(value) for key, value in frame.implied.items()}
        for frame in frames.values()
    ]
    return packed | {
        "stops": list(frames),
        "implied": implied,
        "next": end if end < len(order) else None,
    }


def corners(figure: Figure, both: Sequence[Control]) -> dict[str, Any]:
    """The four frames that two controls blend between, less the traces that a blend gets wrong."""

    def at(shares: Sequence[float]) -> Picture | None:
        ends = {
            c.key: c.stops[0] + s * (c.stops[-1] - c.stops[0])
            for c, s in zip(both, shares, strict=True)
        }
        return figure.frame(ends)

    rest = figure.rest
    u, v = 0.38, 0.57  # off every line of symmetry
    frames = [frame for shares in [*product([0, 1], repeat=2), (u, v)] if (frame := at(shares))]
    if len(frames) < 5:
        return _pack([], rest) | {"stops": [], "next": None}
    weights = np.outer([1 - u, u], [1 - v, v]).ravel()
    wrong = {
        index
        for index, axis in product(range(len(rest.data)), "xy")
        if _is_scatter(rest.data[index])
        and not _blends(_stack([frame.data[index][axis] for frame in frames]), weights)
    }
    return _pack(frames[:4], rest, wrong) | {"stops": list(range(4)), "next": None}


def jsonable(value: Any) -> Any:
    """Plotly dicts as JSON, with arrays of numbers as their bytes."""
    if isinstance(value, dict):
        return {name: jsonable(item) for name, item in value.items()}
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "fiu" and value.ndim:
            return {"float64": _base64(value, "<f8"), "shape": value.shape}
        return jsonable(value.tolist())
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value


def _pack(
    frames: list[Picture], rest: Picture, wrong: frozenset[int] | set[int] = frozenset()
) -> dict[str, Any]:
    tracks, texts, dimmed = [], {}, set(wrong)
    for index, still in enumerate(rest.data):
        traces = [frame.data[index] for frame in frames]
        if index in wrong or all(trace is still for trace in traces):
            continue
        if not _is_scatter(still):
            if jsonable(traces[0]) != jsonable(still):
                dimmed.add(index)
            continue
        for axis in "xy":
            stack = _stack([trace[axis] for trace in [still, *traces]])
            if not (stack.view(np.int64) == stack[0].view(np.int64)).all():
                tracks.append({"trace": index, "axis": axis} | _quantize(stack[1:]))
        if "text" in still["mode"] and any(trace["text"] != still["text"] for trace in traces):
            texts[index] = [trace["text"] for trace in traces]
    return {
        "tracks": tracks,
        "texts": texts,
        "dimmed": sorted(dimmed),
        "handles": jsonable(
            np.array([[z for h in frame.handles for z in (h.x, h.y)] for frame in frames], float)
        ),
        "headlines": [frame.headline for frame in frames],
    }


def _is_scatter(trace: Trace) -> bool:
    return trace.get("type", "scatter") == "scatter" and "mode" in trace


def _moves(trace: Trace, still: Trace) -> bool:
    if trace is still or not _is_scatter(still):
        return False
    return any(np.asarray(trace[a]).tobytes() != np.asarray(still[a]).tobytes() for a in "xy")


def _stack(rows: list[Any]) -> NDArray[np.float64]:
    stack = np.full((len(rows), max(map(len, rows))), np.nan)
    for target, row in zip(stack, rows, strict=True):
        target[: len(row)] = row
    return stack


def _blends(stack: NDArray[np.float64], weights: NDArray[np.float64]) -> bool:
    """Whether the first four rows, so weighted, give the fifth."""
    stack = np.where(np.isfinite(stack), stack, np.nan)
    known = stack[~np.isnan(stack)]
    slack = 1e-4 * np.ptp(known) if known.size else 0
    return bool(np.allclose(weights @ stack[:4], stack[4], rtol=1e-14, atol=slack, equal_nan=True))


def _quantize(stack: NDArray[np.float64]) -> dict[str, Any]:
    known = np.isfinite(stack)
    low = stack.min(axis=1, where=known, initial=np.inf, keepdims=True)
    high = stack.max(axis=1, where=known, initial=-np.inf, keepdims=True)
    with np.errstate(all="ignore"):
        unit = np.where(high > low, (high - low) / (_GAP - 1), 1)
        steps = np.where(known, np.rint((stack - low) / unit), _GAP)
    return {
        "low": jsonable(low[:, 0]),
        "unit": jsonable(unit[:, 0]),
        "steps": _base64(steps, "<u2"),
    }


def _base64(array: NDArray[Any], dtype: str) -> str:
    return b64encode(array.astype(dtype).tobytes()).decode()


@cache
def _coarse_to_fine(count: int) -> list[int]:
    """Both ends, then every 64th stop, every 32nd and so on: any first part spans the range."""
    return [0, count - 1, *sorted(range(1, count - 1), key=lambda stop: -(stop & -stop))]
