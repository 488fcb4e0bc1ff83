"""The two ways in: `read` for a whole table, and `stream` for one of any size."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.assembly import Assembly
from gaussian.tables.scan import Scan
from gaussian.tables.table import Settings, Table


def read(
    source: str | os.PathLike[str] | bytes,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    answers: Mapping[str, str] | None = None,
) -> Table:
    """Read a table from a path or from bytes. Each setting left out is found from the content.

    ``header`` is the line of the names, counted from 1, or 0 for none. ``answers`` maps the column
    of a `Question` to the key of one of its choices.

    >>> table = read(b"Oven trial\\nloaf;mass\\nA;512,5\\nB;498,0\\nTotal;1010,5\\n")
    >>> table.numeric["mass"].tolist(), table.lines.tolist()
    ([512.5, 498.0], [3, 4])
    """
    with _opened(source) as (file, size):
        limits.check_file(size)
        scan = Scan(file, Settings(encoding, separator, header, decimal, sheet), answers or {})
        # The first rows nearly always tell how to read the rest. If not, go through again.
        while True:
            rows = Assembly(room=min(scan.rows * 9 // 8, limits.most_cells(size) // scan.width))
            for grid in scan.survey():
                rows.add(grid, scan.readings)
                limits.check_cells(len(rows) * grid.width, size)
            if scan.is_settled:
                pa.default_memory_pool().release_unused()  # or it would idle beside the fit's
                return rows.table(scan.readings, scan.outline())


def stream(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    answers: Mapping[str, str] | None = None,
    progress: Callable[[int], object] | None = None,
) -> Iterator[Table]:
    """The table that `read` would give, a few rows at a time, for a text file of any size.

    The file is surveyed to its end before the first chunk, so every chunk has the same columns,
    questions and notes. ``progress`` gets the bytes done, rising to the size of the file, of which
    the survey counts as the first half.
    """
    with _opened(path) as (file, size):
        report = progress or (lambda done: None)
        scan = Scan(file, Settings(encoding, separator, header, decimal, sheet), answers or {})
        done = 0
        while not scan.has_measured:
            for _ in scan.survey():
                report(done := max(done, file.tell() // 2))
        outline = scan.outline()
        for grid in scan.grids():
            rows = Assembly()
            rows.add(grid, scan.readings)
            yield rows.table(scan.readings, outline)
            report(done := max(done, (size + file.tell()) // 2))
        report(size)


@contextmanager
def _opened(source: str | os.PathLike[str] | bytes) -> Iterator[tuple[BinaryIO, int]]:
    if isinstance(source, bytes | bytearray | memoryview):
        yield io.BytesIO(source), len(source)
        return
    path = Path(source)
    try:
        with path.open("rb") as file:
            # A pipe can be read only once.
            seekable = file if file.seekable() else io.BytesIO(file.read(limits.MAX_FILE_BYTES + 1))
            size = seekable.seek(0, io.SEEK_END)
            if seekable is not file:
                limits.check_file(size)
            seekable.seek(0)
            yield seekable, size
    except OSError as error:
        raise GaussianError(f"Cannot read {str(path)[:200]!r}: {error.strerror}.") from None
