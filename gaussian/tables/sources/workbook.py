"""Workbooks: xlsx, xlsb, xls and ods."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.cells.grid import ROWS, Cells, Grid, Source
from gaussian.tables.cells.kinds import Mark
from gaussian.tables.table import Settings

_DAMAGED = (
    "The workbook is damaged, cut short, or has a sheet too large to open: "
    "save it again, or save the table as CSV."
)
_TOO_LARGE = (
    f"The workbook is over the limit of {limits.MAX_SHEET_CELLS:,} cells in a sheet's used range, "
    f"or of {limits.MAX_WORKBOOK_MEMORY // limits.MB} MB of memory: "
    "delete stray cells far from the table, or save the table as CSV."
)
_ENCRYPTED = ["EncryptedPackage".encode("utf-16-le"), b"encrypted-package"]
_REFUSALS = {
    "damaged": _DAMAGED,
    "large": _TOO_LARGE,
    "protected": "The workbook is protected by a password: save a copy without one.",
}


def open_source(file: BinaryIO, settings: Settings) -> Source:
    limits.check_file(file.seek(0, io.SEEK_END))
    file.seek(0)
    raw = file.read()
    if raw.startswith(b"PK"):
        _check_archive(file)
    messages = _load(raw, settings.sheet)
    outcome, sheets, sheet, width = pickle.load(messages)
    if outcome == "unknown":
        raise GaussianError(f"There is no sheet {sheet!r}: choose from {', '.join(sheets)}.")
    limits.check_columns(width)
    if outcome == "damaged" and any(sign in raw for sign in _ENCRYPTED):
        outcome = "protected"
    if outcome in _REFUSALS:
        raise GaussianError(_REFUSALS[outcome])
    grids: list[Grid] = []
    while batch := pickle.load(messages):
        grids += _grids(*batch)
    if not grids:
        raise GaussianError(f"The sheet {sheet!r} is empty.")
    return Source("workbook", Settings(sheet=sheet), lambda _: iter(grids), sheets=tuple(sheets))


def _check_archive(file: BinaryIO) -> None:
    try:
        members = zipfile.ZipFile(file).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise GaussianError(_DAMAGED) from None
    if not any(m.filename.startswith(("xl", "META-INF/manifest.xml")) for m in members):
        raise GaussianError(
            "The file is an archive or a document, not a workbook: take the table out of it."
        )
    limits.check_unpacked(sum(member.file_size for member in members))


def _load(raw: bytes, sheet: str | None) -> BinaryIO:
    """Calamine lays a sheet out in full, so two cells far apart can take all memory and abort the
    interpreter. It therefore runs in a process of its own, under a cap."""
    script = Path(__file__).with_name("sheet_loader.py")
    request = json.dumps(
        [sheet and sheet[:1000], limits.MAX_SHEET_CELLS, limits.MAX_WORKBOOK_MEMORY]
    )
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, request],
            input=raw,
            capture_output=True,
            timeout=limits.MAX_WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GaussianError(_TOO_LARGE) from None
    if done.returncode:
        exhausted = done.returncode < 0 or b"memory" in done.stderr.lower()
        raise GaussianError(_TOO_LARGE if exhausted else _DAMAGED)
    return io.BytesIO(done.stdout)


def _grids(first: int, rows: list[list[Any]]) -> Iterator[Grid]:
    text = pa.array([list(map(_written, row)) for row in rows], ROWS)
    stored = np.array([[type(cell) is float for cell in row] for row in rows])
    for cells in Cells.of_rows(text, first + np.arange(len(rows))):
        grid = cells.read()
        # A stored number has no decimal mark, whatever it looks like once written out.
        grid.numbers.marks[stored[grid.lines - first].T] = Mark.NONE
        yield grid


def _written(cell: object) -> str:
    return repr(cell).removesuffix(".0") if type(cell) is float else str(cell)
