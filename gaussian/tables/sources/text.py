"""Text files, cut into cells a piece at a time."""

import csv
import io
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.cells.grid import HEAD_ROWS, ROWS, Cells, Grid, Plain, Source
from gaussian.tables.sources import pieces, separators
from gaussian.tables.sources.dialect import Dialect
from gaussian.tables.table import Settings

_WORKERS = 2
_MANY_COLUMNS = 100
_NOTHING_PLAIN = Plain(frozenset(), ".", "")

_Attempt = tuple[bytes, Grid | None]
"""A tidied piece and, if Arrow's reader could cut it, its grid with lines counted from 0."""


def open_source(file: BinaryIO, settings: Settings) -> Source:
    content = pieces.Pieces(file, settings.encoding)
    first = next(iter(content), b"")
    if not first.strip():
        raise GaussianError("The file is empty.")
    share = file.tell() / file.seek(0, io.SEEK_END)
    rows = int(pieces.count_lines(first) / share) if share < 1 else 0
    # The top of a long text is read by itself, as it tells how the rest can be read quickly.
    top, count = len(first), (settings.header or 0) + HEAD_ROWS
    if rows and len(lines := first.split(b"\n", min(count, top))) > count:
        top -= len(lines[-1])
    dialect = separators.detect(pieces.as_text(first[:top]), settings)
    opening = [_regular(first[:top], dialect, None)]

    def grids(plain: Plain | None) -> Iterator[Grid]:
        rest = filter(None, chain([first[top:]], islice(content, 1, None)))
        others = _ahead(lambda piece: _regular(piece, dialect, plain), rest)
        return _grids(chain(opening, others), dialect)

    used = Settings(separator=dialect.separator)
    return Source("text", used, grids, rows=rows, encoding=lambda: content.encoding or "utf-8")


def _ahead(work: Callable[[bytes], _Attempt], todo: Iterator[bytes]) -> Iterator[_Attempt]:
    """Like `map`, but in threads that keep a few pieces ahead."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        waiting = deque(pool.submit(work, piece) for piece in islice(todo, _WORKERS))
        while waiting:
            waiting.extend(pool.submit(work, piece) for piece in islice(todo, 1))
            yield waiting.popleft().result()


def _grids(attempts: Iterator[_Attempt], dialect: Dialect) -> Iterator[Grid]:
    line, unclosed = 1, ""
    for piece, grid in attempts:
        if grid and not unclosed:
            yield replace(grid, lines=line + grid.lines)
            line += len(grid)
            if grid.width > _MANY_COLUMNS:  # malloc fails to reuse so many small aligned buffers
                pa.default_memory_pool().release_unused()
            continue
        text = unclosed + pieces.as_text(piece)
        if dialect.quote in text:
            unclosed = yield from _quoted(text, line, dialect)
        else:
            lines = pc.split_pattern(pa.array([text[:-1]]), "\n").flatten()
            rows = pc.split_pattern(lines, dialect.delimiter)
            yield from map(Cells.read, Cells.of_rows(rows, line + np.arange(len(rows))))
        line += text.count("\n") - unclosed.count("\n")
    if unclosed:
        raise _unclosed_quote(line)


def _regular(piece: bytes, dialect: Dialect, plain: Plain | None) -> _Attempt:
    if not dialect.is_tidy(piece):
        piece = dialect.tidy(pieces.as_text(piece)).encode()
    as_written = cache(partial(_columns, piece, dialect, _NOTHING_PLAIN))
    if not (columns := (plain and _columns(piece, dialect, plain)) or as_written()):
        return piece, None
    texts = {index: cells for index, cells in enumerate(columns) if cells.type == pa.string()}
    count = len(columns[0])
    cells = Cells(columns, np.arange(count), np.full(count, len(columns)))
    return piece, cells.read(lambda index: (texts if index in texts else as_written())[index])


def _columns(piece: bytes, dialect: Dialect, plain: Plain) -> list[pa.Array]:
    """Floats for the plain columns and text for the others, if all lines are rows that fit."""
    last = pieces.as_text(piece[piece.rfind(b"\n", 0, -1) + 1 :])[:-1].rpartition("\n")[2]
    if last.count(dialect.quote) % 2 or len(last) > csv.field_size_limit():
        return []
    width = len(next(dialect.rows([last])))
    if not 0 < width <= limits.MAX_COLUMNS or dialect.is_padded(piece):
        return []
    types = {str(i): pa.float64() if i in plain.columns else pa.string() for i in range(width)}
    quote = dialect.quote.encode() in piece and dialect.quote  # Arrow is quicker without
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(
                column_names=list(types), use_threads=False, block_size=len(piece) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, quote_char=quote),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=[plain.gap],
                decimal_point=plain.decimal or "\n",  # which no cell can hold
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return []
    if table.num_rows != pieces.count_lines(piece):
        return []
    columns = [column.chunk(0) for column in table.columns]
    return [c.fill_null(np.nan) if plain.gap and c.null_count else c for c in columns]


def _quoted(piece: str, first: int, dialect: Dialect) -> Generator[Grid, None, str]:
    """Runs of rows of any length. Returns the lines of a last row whose quote is still open."""
    # The line added at the end is a row of its own unless a quote swallows it.
    lines = [*io.StringIO(piece), "\n"]
    reader = dialect.rows(lines)
    rows: list[list[str]] = []
    starts: list[int] = []
    done = 0
    try:
        for row in reader:
            if reader.line_num == len(lines):
                break
            if reader.line_num > done + 1 and dialect.are_rows(lines[done : reader.line_num], row):
                raise _unclosed_quote(first + done)
            rows.append(row)
            starts.append(first + done)
            done = reader.line_num
    except csv.Error:
        raise GaussianError(
            f"Line {first + done:,} has a cell of over {csv.field_size_limit():,} characters, "
            "or opens a quote that is not closed: mend that line."
        ) from None
    if rows:
        yield from map(Cells.read, Cells.of_rows(pa.array(rows, ROWS), np.array(starts)))
    return "".join(lines[done:-1])


def _unclosed_quote(line: int) -> GaussianError:
    return GaussianError(f"Line {line:,} opens a quote that is not closed: close or remove it.")
