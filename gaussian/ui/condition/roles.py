"""Which variables are observed, kept and marginalized out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from gaussian import Gaussian, GaussianError
from gaussian.core.arrays import Array
from gaussian.figures import theme
from gaussian.fit import Fit
from gaussian.ui import inputs, state

OBSERVED = "condition.observed"
DROPPED = "condition.dropped"
PREDICTED = "condition.predicted"
ACROSS = "condition.across"

_DROP_HELP = "Ignore these variables. That changes nothing about the kept ones."
_SLICE_HELP = "The observed variable that runs across the figure. The answer is the same for each."
_STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Roles:
    """The figure has ``predicted`` up and ``across`` along, and each leads its own list."""

    predicted: str
    across: str
    kept: list[str]
    observed: list[str]
    dropped: list[str]

    @property
    def controls(self) -> dict[str, Any]:
        return {OBSERVED: self.observed, PREDICTED: self.predicted, ACROSS: self.across}


def choose_roles() -> Roles:
    """The row of choices. Raises where they leave nothing to predict."""
    colors = f"--observed: {theme.OBSERVED.tint(0.3)}; --dropped: {theme.DATA.tint(0.3)}"
    st.html(f"<style>.st-key-roles {{ {colors} }} {_STYLE}</style>")
    model = state.current().model
    if model.dim == 1:
        raise GaussianError(
            "This model has one variable, so observing it leaves nothing to predict. Add a "
            "variable in Explore, or fit two or more columns in Fit."
        )
    response, predictor = default_pair()
    with st.container(key="roles", horizontal=True):
        observed = inputs.multiselect(
            "Observe ($x_b$)", OBSERVED, model.names, [predictor], placeholder="Nothing"
        )
        free = [name for name in model.names if name not in observed]
        dropped = state.names(DROPPED, free, [])
        kept = [name for name in free if name not in dropped]
        if kept:
            predicted = inputs.select(
                "Predict ($x_a$)", PREDICTED, kept, response if response in kept else None
            )
        if model.dim > 2 or not kept:
            inputs.multiselect(
                "Marginalize out", DROPPED, free, placeholder="Nothing", help=_DROP_HELP
            )
        if len(observed) > 1 and kept:
            inputs.select("Slice along", ACROSS, observed, help=_SLICE_HELP)
    if not free:
        raise GaussianError(
            "Every variable is observed, so none is left to predict. Take one out of “Observe”."
        )
    if not kept:
        raise GaussianError(
            "No variable is kept, so none is left to predict. Take one out of “Marginalize out”."
        )
    across = state.choice(ACROSS, observed, observed[0]) if observed else _partner(model, predicted)
    kept.sort(key=lambda name: name != predicted)
    return Roles(predicted, across, kept, observed, dropped)


def default_pair() -> tuple[str, str]:
    """What to predict, and from what: the most telling pair. A table's response comes late."""
    view = state.current()
    strength = np.triu(_strength(view.model), 1) - np.tri(view.model.dim)
    first, second = view.model.names.at(divmod(int(strength.argmax()), view.model.dim))
    return (second, first) if isinstance(view.source, Fit) else (first, second)


def _partner(model: Gaussian, name: str) -> str:
    strength = _strength(model)[own := model.names.index(name)]
    strength[own] = -1
    return model.names[int(strength.argmax())]


def _strength(model: Gaussian) -> Array:
    """An exact copy tells the least, as it leaves no distribution to look at."""
    strength = np.abs(model.corr)
    return np.where(strength < 1 - 1e-9, strength, 1e-9)
