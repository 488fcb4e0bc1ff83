"""Results kept for one visitor. Streamlit's caches are shared by all, so no table goes there."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def remembered(slot: str, inputs: object, compute: Callable[[], T], doing: str = "Working") -> T:
    """``compute()``, unless the last result in this slot had equal inputs."""
    slots: dict[str, tuple[object, T]] = st.session_state.setdefault("fit:memory", {})
    place = st.empty()  # there in every run, so that the rest of the page keeps its place
    if slot not in slots or slots[slot][0] != inputs:
        slots.pop(slot, None)
        with place, st.spinner(doing, show_time=True):
            slots[slot] = inputs, compute()
    return slots[slot][1]


def forget(keep: str) -> None:
    """Drop the results that hold on to an earlier table."""
    slots = st.session_state.get("fit:memory", {})
    for slot in [slot for slot in slots if slot != keep]:
        del slots[slot]
