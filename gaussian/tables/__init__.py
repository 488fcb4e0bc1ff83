"""Bytes in, a table of named numbers out.

`sources` cuts a file into grids, `cells` reads the numbers in them, `rows` finds the header and
keeps the data, and `columns` decides or asks. `scan` runs these in turn, for `reader`.
"""

from gaussian.tables.limits import MAX_COLUMNS, MAX_FILE_BYTES
from gaussian.tables.reader import read, stream
from gaussian.tables.table import Question, Settings, Table

__all__ = ["MAX_COLUMNS", "MAX_FILE_BYTES", "Question", "Settings", "Table", "read", "stream"]
