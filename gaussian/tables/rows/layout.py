"""Where the table stands among the first rows of a file, and what its columns are called."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Mask
from gaussian.core.errors import GaussianError
from gaussian.tables.cells.grid import HEAD_ROWS, Grid
from gaussian.tables.rows import header
from gaussian.tables.rows.head import Head


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """As written, one for each column; empty where there is none."""
    numeric: Mask
    """The columns that hold numbers in the first rows."""
    header: int = 0
    """The line of the names, or 0."""
    start: int = 1
    """The first line of the body."""
    headings: tuple[tuple[list[str], int], ...] = ()
    """To know rows of names and units if they come again: their cells, and how many are numbers."""
    above: tuple[int, ...] = ()
    units: tuple[int, ...] = ()
    unnamed: int | None = None
    """The column that a header one name short is taken to leave out."""
    rival: int = 0
    """A line that could as well be the header, or 0."""


@np.errstate(over="ignore", invalid="ignore")
def find(grid: Grid, line: int | None, separator: str | None) -> Layout:
    """``line`` is the header's, if the user gave it."""
    if not line:
        head = Head(grid.take(slice(HEAD_ROWS)), separator, 0)
        row = header.find(head) if line is None else None
        if row is None and line is None:
            _check_for_lost_names(head)
        return _without_header(head) if row is None else _with_header(head, row, is_given=False)
    row = int(np.searchsorted(grid.lines, line))
    if row == len(grid) or grid.lines[row] != line or not any(grid.row(row)):
        raise GaussianError(f"Line {line:,} holds no names: set another header row, or 0 for none.")
    return _with_header(
        Head(grid.take(slice(row + HEAD_ROWS)), separator, row + 1), row, is_given=True
    )


def _with_header(head: Head, row: int, is_given: bool) -> Layout:
    lines, units = head.grid.lines, header.units_under(head, row)
    names = [unicodedata.normalize("NFC", name) for name in _names(head, row)]
    if units and not names[0] and head.word[0, units[0]]:
        names[0] = head.grid.row(units[0])[0]  # the name of an index often stands a row lower
    if head.dense[len(names) :].any() and _could_be_cut_at_decimals(head):
        raise _unmatched_names(head, row)
    width = max([head.reach, *(index + 1 for index, name in enumerate(names) if name)])
    rival = None if is_given else header.rival(head, row, units)
    return Layout(
        names=(names + [""] * width)[:width],
        numeric=np.append(head.numeric, False)[:width],
        header=int(lines[row]),
        start=int(lines[max([row, *units])]) + 1,
        headings=tuple(
            (list(filter(None, head.grid.row(index))), head.number[:width, index].sum())
            for index in [row, *units]
        ),
        above=tuple(lines[:row][~head.blank[:row]].tolist()),
        units=tuple(lines[units].tolist()),
        unnamed=head.unnamed_column(row),
        rival=0 if rival is None else int(lines[rival]),
    )


def _names(head: Head, row: int) -> list[str]:
    names = head.names(row)
    if (column := head.unnamed_column(row)) is not None:
        return [*names[:column], "", *names[column:]]
    upper = head.grid.row(row - 1) if row else []
    if len(upper) == len(names) and sum(map(bool, upper)) > 1:
        # A cell merged over two rows has its text in the upper one.
        return [name or merged for name, merged in zip(names, upper, strict=True)]
    return names


def _without_header(head: Head) -> Layout:
    """The table starts at the first row that is no title or metadata."""
    widths, lines = head.grid.widths, head.grid.lines
    whole = head.filled[head.used].all(axis=0) & (widths <= head.fields)
    gappy = (head.words == 0) & (widths == head.fields) & head.filled[head.labels].all(axis=0)
    fits = (head.numbers > 0) & ~head.comment & (whole | gappy)
    is_title = (head.words > 0) & np.append(head.blank[1:], False)
    fits &= ~(head.settings | is_title)
    fits[head.sample[0]] = True
    row = int(np.argmax(fits))
    width = int(np.flatnonzero(head.filled[:, head.block].any(axis=1))[-1]) + 1
    above = tuple(lines[:row][~head.blank[:row]].tolist())
    return Layout([""] * width, head.numeric[:width], start=int(lines[row]), above=above)


def _check_for_lost_names(head: Head) -> None:
    """Refuse where the line above the numbers looks like names, but they do not match up."""
    above = (~head.blank & (head.number.sum(axis=0) == 0))[: head.block[0]]
    if not above.any() or head.separator in (None, " "):
        return
    row = int(np.flatnonzero(above)[-1])
    count = head.word[:, row].sum()
    is_apart = head.comment[row] or head.blank[row + 1]
    if not is_apart and 1 < count == head.grid.widths[row] < head.fields <= 2 * count:
        raise _unmatched_names(head, row)


def _could_be_cut_at_decimals(head: Head) -> bool:
    is_whole = not head.grid.numbers.marks[:, head.block].any()
    return head.separator == "," and is_whole and bool(head.numeric[: head.reach][-2:].all())


def _unmatched_names(head: Head, row: int) -> GaussianError:
    if _could_be_cut_at_decimals(head):
        advice = "as when commas are both separator and decimal mark: save it with semicolons"
    else:
        advice = "so names and columns cannot be matched: name every column"
    return GaussianError(
        f"Line {head.grid.lines[row]} has {head.grid.widths[row]} names but the rows have "
        f"{head.fields} cells, {advice}, or set the header row to 0."
    )
