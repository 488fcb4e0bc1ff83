"""The experiment in the visitor's state.

Until something is changed the page shows an example that derives from the prior. Any change stores
the whole experiment, so that the example does not shift when the prior is dragged.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from gaussian import GaussianError
from gaussian.ui import state
from gaussian.ui.inversion.experiment import MOST, Experiment, example

VARIABLES = "inversion.variables"


def load() -> Experiment:
    model = state.current().model
    variables = tuple(model.names)
    if model.dim > MOST:
        first = model.names[:MOST]
        variables = tuple(state.names(VARIABLES, model.names, first)[:MOST]) or first
    columns = sum(state.get(_weights(name)) is not None for name in variables)
    # A sensor that reads a variable which has gone is not applied to those that are left.
    if columns and columns == state.get("inversion.columns"):
        with suppress(GaussianError):  # a link may hold anything
            return _checked(_stored(variables))
    return example(model, variables)


def change(edit: Callable[[Experiment], Experiment]) -> None:
    """Edit the experiment as it now is, unless the result makes no sense."""
    edited = _checked(edit(load()))
    if edited.model is not state.current().model:
        state.edit(edited.model)
    for key, value in as_controls(edited).items():
        state.put(key, value)


def as_controls(experiment: Experiment) -> dict[str, Any]:
    columns = dict(zip(experiment.variables, experiment.matrix.T, strict=True))
    read = [name for name, column in columns.items() if column.any()] or experiment.variables[:1]
    size, blank = len(experiment.y), np.isnan(experiment.y)
    independent = np.array_equal(experiment.corr, np.eye(size))
    return {
        **dict.fromkeys(map(_weights, experiment.model.names)),
        **{_weights(name): columns[name] for name in read},
        "inversion.columns": len(read),
        "inversion.size": size,
        "inversion.offset": experiment.offset,
        "inversion.std": experiment.std,
        "inversion.corr": None if independent else experiment.corr,
        "inversion.y": np.where(blank, 0, experiment.y),
        "inversion.blank": blank.astype(int) if blank.any() else None,
        "inversion.count": experiment.count,
    }


def _stored(variables: tuple[str, ...]) -> Experiment:
    size = state.integer("inversion.size", 1, 1, MOST)
    zeros = np.zeros(size)
    return Experiment(
        state.current().model,
        variables,
        np.column_stack([state.array(_weights(name), zeros) for name in variables]),
        state.array("inversion.offset", zeros),
        state.array("inversion.std", zeros),
        state.array("inversion.corr", np.eye(size)),
        np.where(state.array("inversion.blank", zeros), np.nan, state.array("inversion.y", zeros)),
        state.integer("inversion.count", size, 0, size),
    )


def _checked(experiment: Experiment) -> Experiment:
    with np.errstate(over="ignore", invalid="ignore"):  # what overflows is refused as not finite
        expected = experiment.scene.evidence
    if max(np.abs(expected.mean).max(), expected.std.max(), experiment.std.max()) > state.LARGEST:
        raise GaussianError(f"That would give readings over {state.LARGEST:g}. Use larger units.")
    return experiment


def _weights(variable: str) -> str:
    return f"inversion.weights/{variable}"
