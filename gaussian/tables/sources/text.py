"""Text files: decode them, and cut them into cells a piece at a time."""

import csv
import io
from collections.abc import Generator, Iterator
from typing import BinaryIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.cells.grid import GRID_CELLS, ROWS, Cells, Source, read_ahead
from gaussian.tables.sources import separators
from gaussian.tables.sources.dialect import Dialect
from gaussian.tables.table import Settings

PIECE = limits.MB
_GLANCE = 2**16
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def open_source(file: BinaryIO, settings: Settings) -> Source:
    encoding = settings.encoding or _encoding(file)
    start = next(_pieces(file, encoding), "")
    if not start.strip():
        raise GaussianError("The file is empty.")
    dialect = separators.detect(start, settings)
    used = Settings(encoding, dialect.separator)
    return Source("text", used, lambda: read_ahead(_cut(_pieces(file, encoding), dialect)))


def _encoding(file: BinaryIO) -> str:
    # Encodings agree on ASCII, so the first piece that has anything else is the one to judge.
    file.seek(0)
    pieces = iter(lambda: file.read(_GLANCE), b"")
    raw = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), None)
    if raw is None:
        return "utf-8"
    raw += file.read(PIECE) + file.readline(PIECE)
    found = chardet.detect(
        raw + b"\n\n",
        max_bytes=len(raw) + 2,
        no_match_encoding=None,
        include_encodings=_ENCODINGS,
        compat_names=False,
        prefer_superset=False,
    )["encoding"]
    if found is None:
        raise GaussianError(
            "The file is not a table, or is text in an unusual encoding: "
            "save it as UTF-8 CSV, or set the encoding."
        )
    return found


def _pieces(file: BinaryIO, encoding: str) -> Iterator[str]:
    """Whole lines, each ended by a line feed."""
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding)
    except (LookupError, ValueError):
        raise GaussianError(
            f"The encoding {encoding!r} is not known: try utf-8, utf-16, cp1252 or cp1250."
        ) from None
    try:
        size = PIECE
        while piece := text.read(size):
            rest = text.readline(limits.MAX_LINE_CHARACTERS)
            if len(rest) == limits.MAX_LINE_CHARACTERS:
                raise GaussianError(
                    f"A line is over the limit of {limits.MAX_LINE_CHARACTERS:,} characters: "
                    f"keep one case in each row, and at most {limits.MAX_COLUMNS:,} columns."
                )
            piece = (piece + rest).removeprefix("\ufeff").rstrip("\x1a\0")
            yield piece if piece.endswith("\n") else piece + "\n"
            size = _next_size(piece)
    except UnicodeError:
        raise GaussianError(
            f"The file is not {encoding} text throughout: set the encoding, or save it as UTF-8."
        ) from None
    finally:
        if not file.closed:
            text.detach()


def _next_size(piece: str) -> int:
    """Time goes by the columns of each piece and memory by its cells, so aim at both."""
    sample = np.frombuffer(piece[:50_000].encode(), np.uint8)
    lines = np.count_nonzero(sample == ord("\n")) + 1
    cells = lines + max(np.count_nonzero(sample == mark) for mark in b",;\t|")
    wanted = np.clip(400 * cells / lines, 150_000, GRID_CELLS) * len(sample) / cells
    return int(PIECE * min(4, wanted / limits.MB)) + 1


def _cut(pieces: Iterator[str], dialect: Dialect) -> Iterator[Cells]:
    line, unclosed = 1, ""
    for piece in pieces:
        piece = unclosed + dialect.tidy(piece)
        raw = piece.encode()
        count = int(np.count_nonzero(np.frombuffer(raw, np.uint8) == ord("\n")))
        if not dialect.is_padded(piece) and (columns := _regular(raw, count, dialect)):
            yield Cells(columns, np.arange(line, line + count), np.full(count, len(columns)))
            unclosed = ""
        elif dialect.quote not in piece:
            lines = pc.split_pattern(pa.array([piece[:-1]]), "\n").flatten()
            yield from Cells.of_rows(
                pc.split_pattern(lines, dialect.delimiter), line + np.arange(count)
            )
        else:
            unclosed = yield from _quoted(piece, line, dialect)
        line += count - unclosed.count("\n")
    if unclosed:
        raise _unclosed_quote(line)


def _regular(raw: bytes, lines: int, dialect: Dialect) -> list[pa.Array] | None:
    """The columns by Arrow's fast reader, if each line is one row and all are equally long."""
    last = raw[raw.rfind(b"\n", 0, -1) + 1 :].decode()
    if last.count(dialect.quote) % 2 or len(last) > csv.field_size_limit():
        return None
    names = [str(index) for index in range(len(next(dialect.rows([last]))))]
    if not 0 < len(names) <= limits.MAX_COLUMNS:
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(raw),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(raw) + 1),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.quote),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [column.chunk(0) for column in table.columns] if table.num_rows == lines else None


def _quoted(piece: str, first: int, dialect: Dialect) -> Generator[Cells, None, str]:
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
        yield from Cells.of_rows(pa.array(rows, ROWS), np.array(starts))
    return "".join(lines[done:-1])


def _unclosed_quote(line: int) -> GaussianError:
    return GaussianError(f"Line {line:,} opens a quote that is not closed: close or remove it.")
