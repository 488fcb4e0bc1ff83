"""Tables of correlated Gaussian rows, as CSV."""

import io

import numpy as np
import pyarrow as pa
from pyarrow import csv

MB = 2**20
_BLOCK_CELLS = 1_000_000


def blocks(rows, columns, *, decimals=6, gaps=0.0, text=False, seed=0):
    """The rows, a few at a time, with NaN for a gap."""
    rng = np.random.default_rng(seed)
    step = _BLOCK_CELLS // columns
    for start in range(0, rows, step):
        count = min(step, rows - start)
        draws = rng.normal(size=(count, columns)) + 0.7 * rng.normal(size=(count, 1))
        values = np.round(5 + draws, decimals)
        values[rng.random(values.shape) < gaps] = np.nan
        block = {f"x{i + 1}": column for i, column in enumerate(values.T)}
        if text:
            block["part"] = np.char.add("P", np.arange(start, start + count).astype(str))
            block["line"] = rng.choice(["north", "south", "west"], count)
        yield block


def write(file, rows, columns, **shape):
    for index, block in enumerate(blocks(rows, columns, **shape)):
        if not index:
            file.write(f"{','.join(block)}\n".encode())
        table = pa.table({name: pa.array(cells, from_pandas=True) for name, cells in block.items()})
        csv.write_csv(table, file, csv.WriteOptions(include_header=False, quoting_style="none"))


def content(rows, columns, **shape):
    file = io.BytesIO()
    write(file, rows, columns, **shape)
    return file.getvalue()


def rows_in(size, columns, **shape):
    """About how many rows fill ``size`` bytes."""
    return int(size * 5000 / len(content(5000, columns, **shape)))


def filling(size, columns, **shape):
    """As many whole rows as fit in ``size`` bytes."""
    more = content(rows_in(1.05 * size, columns, **shape), columns, **shape)
    return more[: more.rindex(b"\n", 0, size) + 1]
