"""Parquet files, whose columns come with names and types."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.cells.grid import GRID_CELLS, Cells, Grid, Source
from gaussian.tables.table import Settings


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError):
        raise GaussianError("The Parquet file is damaged or cut short: save it again.") from None


def open_source(file: BinaryIO) -> Source:
    limits.check_file(file.seek(0, io.SEEK_END))
    with _plain_errors():
        about = pq.read_metadata(file)
        schema = about.schema.to_arrow_schema()
        limits.check_columns(len(schema))
        groups = (about.row_group(index) for index in range(about.num_row_groups))
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        limits.check_unpacked(8 * about.num_rows * (len(schema) + 1))
        usable = [field.name for field in schema if _is_usable(field.type)]
        others = [field.name for field in schema if not _is_usable(field.type)]
    if not usable or not about.num_rows:
        raise GaussianError("The Parquet file has no rows of numbers.")
    notes = [f"{name!r} holds neither numbers nor text, and is left out." for name in others]
    return Source("Parquet", Settings(), lambda _: _grids(file, usable), usable, notes=notes)


def _is_usable(kind: pa.DataType) -> bool:
    raw = (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
    opaque = isinstance(kind, pa.BaseExtensionType) or any(test(kind) for test in raw)
    return not (opaque or pa.types.is_nested(kind) or pa.types.is_duration(kind))


def _grids(file: BinaryIO, names: list[str]) -> Iterator[Grid]:
    line, unpacked = 1, 0
    with _plain_errors():
        # Text stays a dictionary until it is known how large it is when written out.
        table = pq.ParquetFile(file, read_dictionary=names)
        for batch in table.iter_batches(GRID_CELLS // len(names), columns=names, use_threads=False):
            unpacked += sum(map(_unpacked_size, batch.columns))
            limits.check_unpacked(unpacked)
            lines, widths = np.arange(line, line + len(batch)), np.full(len(batch), len(names))
            columns = [_cells(column) for column in batch.columns]
            yield Cells(columns, lines, widths).read(partial(_text, columns))
            line += len(batch)


def _unpacked_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return 8 * len(column)
    lengths = pc.binary_length(column.dictionary.cast(pa.string())).take(column.indices)
    return 8 * len(column) + int(pc.sum(lengths, min_count=0).as_py())


def _text(columns: list[pa.Array], index: int) -> pa.Array:
    return columns[index].cast(pa.string())


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_decimal(column.type):  # by way of text, which rounds correctly
        return column.cast(pa.string()).cast(pa.float64())
    return column.cast(pa.string()).fill_null("")
