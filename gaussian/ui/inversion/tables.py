"""The whole sensor and its readings, as tables to edit or paste into."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from gaussian import Gaussian, GaussianError
from gaussian.core.arrays import Array
from gaussian.core.words import short
from gaussian.ui import inputs, panels, state
from gaussian.ui.inversion import stored
from gaussian.ui.inversion.experiment import MOST, Experiment, reading_names

STD, COVARIANCE, PRECISION = FORMS = "Standard deviations", "Covariance", "Precision L"

Cells = dict[tuple[int, int], float | None]


def editor(experiment: Experiment) -> None:
    with st.container(horizontal=True):
        size = len(experiment.y)
        st.selectbox(
            "Readings in $y$",
            range(1, MOST + 1),
            size - 1,
            key=(key := f"inversion.size#{size}"),
            on_change=lambda: _resize(st.session_state[key]),
            width=130,
        )
        form = inputs.segments("Enter the noise as", "inversion.form", FORMS)
    left, middle, right = st.columns([3, 3, 2])
    with left:
        st.caption("**Matrix $A$**: each variable's weight")
        _table("matrix", experiment.matrix, experiment.variables, _edit_matrix)
    with middle, panels.errors():
        _noise(experiment, form)
    with right:
        st.caption("**Offset $b$ and observed $y$**, empty if not observed")
        values = np.column_stack([experiment.offset, experiment.y])
        _table("readings", values, ["offset b", "observed y"], _edit_readings)


def _noise(experiment: Experiment, form: str) -> None:
    noise = experiment.sensor.noise
    if form == STD:
        st.caption("**Noise**: each standard deviation")
        _table("std", experiment.std[:, None], ["standard deviation σ"], _edit_std)
        if np.count_nonzero(experiment.corr) > noise.dim:
            st.caption("The noise is correlated, and stays so. Its covariance shows how.")
    elif form == COVARIANCE:
        st.caption("**Noise**: its covariance $L^{-1}$, with variances on the diagonal")
        _table("covariance", noise.cov, noise.names, edit_covariance)
    elif noise.rank == noise.dim:
        st.caption("**Noise**: its precision $L$, the inverse of its covariance")
        _table("precision", noise.precision, noise.names, edit_precision)
    else:
        raise GaussianError(
            "A reading, or a combination of readings, has no noise, so its precision is infinite. "
            "Enter this noise as standard deviations or as a covariance."
        )


def _table(
    name: str,
    values: Array,
    titles: Sequence[str],
    edit: Callable[[Experiment, Cells], Experiment],
) -> None:
    def store(edits: inputs.Edits) -> None:
        cells = {(row, titles.index(title)): cell for (row, title), cell in edits.items()}
        stored.change(lambda experiment: edit(experiment, cells))

    frame = pd.DataFrame(values, list(reading_names(len(values))), list(titles))
    columns = {t: st.column_config.TextColumn(short(t), alignment="right") for t in titles}
    inputs.table(f"inversion.table.{name}", frame, store, column_config=columns)


def _resize(size: int) -> None:
    state.apply(stored.as_controls(stored.load().resized(size)))


def _edit_matrix(experiment: Experiment, cells: Cells) -> Experiment:
    return experiment.but(matrix=_filled(experiment.matrix, cells))


def _edit_readings(experiment: Experiment, cells: Cells) -> Experiment:
    for (row, column), cell in cells.items():
        value = np.nan if column and cell is None else inputs.require_number(cell)
        experiment = experiment.with_cell("y" if column else "offset", row, value)
    return experiment


def _edit_std(experiment: Experiment, cells: Cells) -> Experiment:
    return experiment.but(std=_filled(experiment.std[:, None], cells)[:, 0])


def edit_covariance(experiment: Experiment, cells: Cells) -> Experiment:
    cov = _filled(experiment.sensor.noise.cov, _mirrored(cells))
    return experiment.with_noise(Gaussian(experiment.offset, cov, experiment.names))


def edit_precision(experiment: Experiment, cells: Cells) -> Experiment:
    precision = _filled(experiment.sensor.noise.precision, _mirrored(cells))
    noise = Gaussian.from_precision(experiment.offset, precision, experiment.names)
    return experiment.with_noise(noise)


def _mirrored(cells: Cells) -> Cells:
    """Two different values pasted into a pair of cells both stand, and are refused later."""
    return {(column, row): cell for (row, column), cell in cells.items()} | cells


def _filled(values: Array, cells: Cells) -> Array:
    filled = values.copy()
    for place, cell in cells.items():
        filled[place] = inputs.require_number(cell)
    return filled
