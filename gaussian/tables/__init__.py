"""Bytes in, a table of named numbers out.

The way of a file: `formats` (with `text`, `workbook` or `parquet`) cuts it into grids of cells,
`numbers` reads each cell, `layout` finds the header, `body` keeps the data rows, `survey` gathers
what each column holds, `plan` decides or asks, and `reader` builds the `Table`.
"""

from gaussian.tables.limits import MAX_COLUMNS, MAX_FILE_BYTES
from gaussian.tables.reader import read, stream
from gaussian.tables.table import Question, Settings, Table

__all__ = ["MAX_COLUMNS", "MAX_FILE_BYTES", "Question", "Settings", "Table", "read", "stream"]
