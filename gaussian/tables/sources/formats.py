"""Tell a file's format from its content, whatever its name."""

import re
from typing import BinaryIO

from gaussian.core.errors import GaussianError
from gaussian.tables.cells.grid import Source
from gaussian.tables.sources import parquet, text, workbook
from gaussian.tables.table import Settings

_NOT_TABLES = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|\0...ftyp(hei|avi)",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|svg|meta|head\b)",
    "JSON": rb'(\xef\xbb\xbf)?\s*((\[\s*)?\{\s*"|\[\s*\[[^\n]*\], *\[)',
    "a rich text document": rb"\{\\rtf",
    "another program's data": rb"SQLite f|\x89HDF|\x93NUMPY|MATLAB \d|\$FL[23]|<stata_dta|ARROW1",
}


def open_source(file: BinaryIO, settings: Settings) -> Source:
    start = file.read(512)
    if not start:
        raise GaussianError("The file is empty.")
    for what, signature in _NOT_TABLES.items():
        if re.match(signature, start, re.DOTALL):
            raise GaussianError(
                f"The file is {what}, not a table that can be read here: "
                "save the table as CSV, a workbook or Parquet."
            )
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.open_source(file, settings)
    if settings.sheet is not None:
        raise GaussianError("Only a workbook has sheets: leave the sheet setting out.")
    if start.startswith(b"PAR1\x15"):
        return parquet.open_source(file)
    return text.open_source(file, settings)
