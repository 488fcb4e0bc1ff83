"""Results kept for one visitor. Streamlit's caches are shared by all, so no table goes there."""

from collections.abc import Callable
from typing import TypeVar

import pyarrow as pa
import streamlit as st

from gaussian import GaussianError

T = TypeVar("T")


def remembered(slot: str, inputs: object, compute: Callable[[], T], doing: str = "Working") -> T:
    """``compute()``, unless this slot has its result, or its refusal, for equal inputs."""
    slots: dict[str, tuple[object, T | GaussianError]] = st.session_state.setdefault(
        "fit:memory", {}
    )
    place = st.empty()  # there in every run, so that the rest of the page keeps its place
    if slot not in slots or slots[slot][0] != inputs:
        slots.pop(slot, None)
        with place, st.spinner(doing, show_time=True):
            try:
                slots[slot] = inputs, compute()
            except GaussianError as refusal:
                slots[slot] = inputs, GaussianError(str(refusal))  # a traceback would hold the rows
        pa.default_memory_pool().release_unused()
    if isinstance(result := slots[slot][1], GaussianError):
        raise GaussianError(str(result))
    return result


def keep_only(*kept: str) -> None:
    """Drop the results that hold on to earlier rows."""
    slots = st.session_state.get("fit:memory", {})
    for slot in slots.keys() - kept:
        del slots[slot]
