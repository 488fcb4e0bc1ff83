"""Points and tables of observations, matched to a model's variables."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from gaussian.core.arrays import Array, Ints, as_floats, as_number
from gaussian.core.errors import GaussianError
from gaussian.core.names import Names
from gaussian.core.words import listing

_BLOCK_CELLS = 32_768  # a block and its temporaries stay in the processor's cache


def as_rows(rows: Any, names: Iterable[str] | None = None) -> tuple[Array, Names]:
    """An n × d float array, in which NaN is a gap, and the names of its columns.

    Given ``names``, a DataFrame is matched by name and an array by position. A flat list is one
    column, unless there are several names: then it is one row. The values are not scanned.
    """
    wanted = None if names is None else Names.of(listed := list(names), len(listed))
    if hasattr(rows, "to_frame") and (wanted is None or len(wanted) == 1):
        rows = rows.to_frame() if wanted is None and rows.name is not None else rows.to_numpy()
    if hasattr(rows, "columns"):
        return _from_frame(rows, wanted)
    if hasattr(rows, "keys"):
        return _from_mapping(rows, wanted)
    table = as_floats(rows, "The rows")
    if table.ndim < 2:
        width = len(wanted) if wanted and table.size in (0, len(wanted)) else 1
        table = table.reshape(-1, width)
    if table.ndim > 2 or not table.shape[1]:
        raise GaussianError(f"The rows must form a table, not an array of shape {table.shape}.")
    if wanted and table.shape[1] != len(wanted):
        raise GaussianError(
            f"Each row needs {len(wanted)} values, for {listing(wanted)}, "
            f"but the shape is {np.shape(rows)}."
        )
    return table, wanted or Names.of(None, table.shape[1])


def as_points(points: Any, names: Names) -> tuple[Array, bool]:
    """The points as rows, and whether they were one point and not a table."""
    if isinstance(points, np.ndarray | list | tuple):
        points = as_floats(points, "The points")
        if points.shape == (len(names),):
            return points[None], True
    table = as_rows(points, names)[0]
    return table, len(table) == 1 and np.ndim(points) < 2


def as_observed(observed: Any, names: Names) -> tuple[list[int], Array]:
    """The positions and the values in a mapping from names to numbers."""
    if not hasattr(observed, "items"):
        raise GaussianError(f"Give the values by name, such as {{{names[0]!r}: 1.5}}.")
    values = [as_number(value, f"The value of {name!r}") for name, value in observed.items()]
    return names.positions(observed.keys()), np.array(values)


def blocks(rows: int, width: int, cells: int = _BLOCK_CELLS) -> Iterator[slice]:
    """Slices that cut a long table into blocks, by default of a size that suits the cache."""
    step = max(cells // width, 256)
    return (slice(start, start + step) for start in range(0, rows, step))


def subsample(n: int, limit: int) -> Ints:
    """At most ``limit`` of ``n`` rows, in their order, and the same ones on every call."""
    if n <= limit:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, limit, replace=False))


def _from_frame(frame: Any, wanted: Names | None) -> tuple[Array, Names]:
    present = Names.of(frame.columns, len(frame.columns))
    if not present:
        raise GaussianError("The table has no columns.")
    if wanted and wanted != present:
        _require_columns(wanted, present)
        frame = frame.iloc[:, present.positions(wanted)]
    names = wanted or present
    for name, dtype, position in zip(names, frame.dtypes, range(len(names)), strict=True):
        if dtype.kind not in "fiub":
            as_floats(frame.iloc[:, position].dropna(), f"The column {name!r}")
    return frame.to_numpy(dtype=float, na_value=np.nan), names


def _from_mapping(columns: Any, wanted: Names | None) -> tuple[Array, Names]:
    by_name = {str(name): values for name, values in columns.items()}
    names = wanted or Names.of(by_name, len(by_name))
    _require_columns(names, by_name)
    table = as_floats([by_name[name] for name in names], "The values")
    return as_rows(np.atleast_2d(table.T), names)


def _require_columns(wanted: Names, present: Iterable[str]) -> None:
    if absent := [name for name in wanted if name not in present]:
        raise GaussianError(f"There are no values for {listing(absent)}, which the model needs.")
