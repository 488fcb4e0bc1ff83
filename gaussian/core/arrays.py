"""Users' numbers as checked float arrays."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.words import listing

Array: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = int | np.random.Generator | None


def frozen(array: Array) -> Array:
    array.setflags(write=False)
    return array


def as_floats(values: Any, what: str) -> Array:
    """``values`` as floats, without a copy where they are floats already."""
    try:
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(values.astype(float), np.nan)
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":  # these would convert, to nonsense
            return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise GaussianError(f"{what} must hold real numbers only, in rows of equal length.")


def as_number(value: Any, what: str) -> float:
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    array = as_floats(value, what)
    if array.size != 1 or not np.isfinite(array).all():
        raise GaussianError(f"{what} must be one finite number, not {value!r:.40}.")
    return float(array.item())


def as_vector(values: Any, what: str, names: Sequence[str] | None = None) -> Array:
    """A copy with one axis. Given ``names``, it has a finite number for each."""
    vector = np.array(as_floats(_in_order(values, names, None), what), ndmin=1)
    if vector.ndim != 1 or not vector.size or (names and len(vector) != len(names)):
        variables = f"each of {listing(names)}" if names else "each variable"
        raise GaussianError(f"{what} needs one number for {variables}, not shape {vector.shape}.")
    return require_finite(vector, names, what) if names else vector


def as_mean(mean: Any, names: Iterable[str] | None) -> tuple[Array, Names]:
    """A mean and its names. A pandas Series brings its own names, unless others are given."""
    labels = _labels_of(mean)
    vector = as_vector(mean, "The mean")
    names = Names.of(labels if names is None else names, len(vector))
    if labels:
        return as_vector(mean, "The mean", names), names
    return require_finite(vector, names, "The mean"), names


def as_map(
    values: Any, what: str, rows: Sequence[str] | None = None, columns: Sequence[str] | None = None
) -> Array:
    """A finite matrix, copied, with a row or a column for each of the names given."""
    matrix = np.array(as_floats(_in_order(values, rows, columns), what), ndmin=2)
    if matrix.ndim != 2 or not len(matrix):
        raise GaussianError(f"{what} must have rows and columns, not shape {matrix.shape}.")
    for names, size, line in (rows, len(matrix), "row"), (columns, matrix.shape[1], "column"):
        if names and len(names) != size:
            raise GaussianError(
                f"{what} needs a {line} for each of {listing(names)}, not shape {matrix.shape}."
            )
    require_finite(matrix if rows else matrix.T, rows or columns or (), what)
    return matrix


def as_square(values: Any, names: Sequence[str], what: str) -> Array:
    return as_map(values, what, names, names)


def require_finite(array: Array, names: Sequence[str], what: str) -> Array:
    """``array`` itself, whose first axis runs over ``names``."""
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise GaussianError(
            f"{what} has {array[tuple(place)]} for {names[place[0]]!r}. Give a finite number."
        )
    return array


def as_generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise GaussianError(
            f"The seed must be a whole number from 0, or a numpy Generator, not {seed!r:.40}."
        ) from None


def require_kind(value: object, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        hint = " Give its .model." * isinstance(getattr(value, "model", None), kind)
        raise GaussianError(f"{what} must be a {kind.__name__}, not {type(value).__name__}.{hint}")


def require_level(level: float) -> float:
    if not 0 < (level := as_number(level, "The level")) < 1:
        raise GaussianError(f"The level must lie between 0 and 1, such as 0.95, not {level:g}.")
    return level


def require_count(count: int) -> int:
    if not isinstance(count, int | np.integer) or count < 0:
        raise GaussianError(f"The number of rows must be a whole number from 0, not {count!r}.")
    return count


def _labels_of(values: Any) -> list[str] | None:
    """The index of a pandas object, where it holds names."""
    named = hasattr(values, "loc") and all(isinstance(label, str) for label in values.index)
    return list(values.index) if named else None


def _in_order(values: Any, rows: Sequence[str] | None, columns: Sequence[str] | None) -> Any:
    """A pandas object that is labelled with these names, put in their order."""
    if not hasattr(values, "loc"):
        return values
    if columns and set(getattr(values, "columns", ())) == set(columns):
        if rows == columns and _labels_of(values) is None and len(values) == len(columns):
            values = values.set_axis(values.columns)
        values = values[list(columns)]
    return values.loc[list(rows)] if rows and set(values.index) == set(rows) else values
