"""The script that `workbook` runs: a workbook in, one sheet's pickled rows out."""

import io
import json
import pickle
import re
import sys
from itertools import islice

import python_calamine as calamine

_BATCH_CELLS = 200_000


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)


def _likeness(sheet: calamine.CalamineSheet) -> int:
    """2 for a table, 1 for what may also be a cover or a list of contents, and 0 for notes."""
    rows = sheet.to_python(nrows=_BATCH_CELLS // max(sheet.width, 1) + 1)
    number = re.compile(r"\W{0,3}\d[\d.,\s]*\W?").fullmatch
    found = list(filter(None, ([cell for cell in row if number(str(cell))] for row in rows)))
    is_numbering = found == [[place + 1] for place in range(len(found))]
    is_table = sum(len(row) > 1 for row in found) > 1 or (len(found) > 4 and not is_numbering)
    return (len(found) > 1) + is_table


def _first_table(book: calamine.CalamineWorkbook) -> calamine.CalamineSheet:
    best, name = 0, book.sheet_names[0]
    for about in book.sheets_metadata:
        shown = about.visible == calamine.SheetVisibleEnum.Visible
        if shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if (likeness := _likeness(sheet)) == 2:
                return sheet
            if likeness > best:
                best, name = likeness, about.name
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _load(name: str | None, max_cells: int) -> None:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    if name is None:
        sheet = _first_table(book)
    elif name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    else:
        return _send(("unknown", book.sheet_names, name, 0))
    fits = sheet.height * sheet.width <= max_cells
    _send(("read" if fits else "large", book.sheet_names, sheet.name, sheet.width))
    if fits and sheet.start:
        # The rows start at the top of the sheet, not of the used range.
        rows, line = islice(sheet.iter_rows(), sheet.start[0], None), sheet.start[0] + 1
        while batch := list(islice(rows, _BATCH_CELLS // sheet.width + 1)):
            _send((line, batch))
            line += len(batch)
    return _send(None)


def _cause(error: calamine.CalamineError) -> str:
    if isinstance(error, calamine.PasswordError):
        return "protected"
    return "large" if "Cell limit" in str(error) else "damaged"


def main() -> None:
    name, max_cells, max_memory = json.loads(sys.argv[1])
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_DATA)[1]
        cap = max_memory if allowed == resource.RLIM_INFINITY else min(max_memory, allowed)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        _load(name, max_cells)
    except calamine.CalamineError as error:
        _send((_cause(error), [], name, 0))


if __name__ == "__main__":
    main()
