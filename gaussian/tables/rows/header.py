"""Tell the row of names from the titles above it, and from the units and data below."""

import re

import numpy as np
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.rows.head import Head


def find(head: Head) -> int | None:
    """Walk up from the block to the nearest row of names, then past up to two rows of units."""
    open_to_doubt = ~head.blank & ~(head.data & np.append(False, head.data[:-1]))
    rows = [int(row) for row in np.flatnonzero(open_to_doubt[: head.sample[0]])]
    rows = [row for row in rows if _spans_table(head, row) and _is_names(head, row)]
    if not rows:
        return None
    header = rows[-1]
    for higher in reversed(rows[:-1]):
        if _is_in_body(head, header, higher):
            header = higher
    for _ in range(2):
        if header - 1 in rows and _is_units(head, header, header - 1):
            header -= 1
    return header


def units_under(head: Head, header: int) -> list[int]:
    units: list[int] = []
    for row in range(header + 1, min(header + 4, head.sample[0])):
        if head.blank[row] or head.is_rule(row):
            continue
        worded = (head.grid.kinds[head.numeric, row] >= Kind.DASH).sum() > 2 * head.numbers[row]
        described = head.words[row] > 1 and not head.numbers[row] and head.is_distinct(row)
        if len(units) == 2 or not (worded and (described or _is_units(head, row, header))):
            break
        units.append(row)
    return units


def _spans_table(head: Head, row: int) -> bool:
    count, width = head.filled[:, row].sum(), head.grid.widths[row]
    if head.separator == " " and len(head.names(row)) > head.fields:
        return False
    if count == width == head.reach - 1:
        return bool(width > 1 or head.has_row_names())
    is_title = count == 1 and head.filled[0, row] and head.used.sum() > 1
    # An index has no name, and neither have remarks beside the table.
    due = (head.numeric & head.dense)[1:]
    is_full = 2 * count > head.used.sum() or (due.any() and head.filled[1:][due, row].all())
    is_short = width < head.reach and head.filled[width:, head.sample].mean() > 0.5
    return bool(is_full and not is_title and not is_short)


def _is_names(head: Head, row: int) -> bool:
    is_top = row == 0 or not head.data[row - 1]
    if head.is_rule(row):
        return False
    if head.words[row] > head.numbers[row]:
        return True
    if head.numbers[row]:
        return is_top and _is_scale(head, row)
    # Names that stand beside their columns, or sodium, which elsewhere means "not available".
    shifted = head.grid.widths[row] < head.reach or head.comment[row]
    return is_top and bool(shifted or "Na" in head.grid.row(row))


def _is_scale(head: Head, row: int) -> bool:
    """Whether a row's numbers are names: years, wavelengths, doses, or pandas' 0, 1, 2."""
    columns = head.number[:, row] & ~head.word[:, row]
    names = head.grid.numbers.values[columns, row]
    below = head.grid.numbers.values[columns][:, head.sample[:50]]
    first = np.argmax(head.used)
    has_corner = not head.filled[first, row] and head.dense[first]
    has_axis = head.numeric[first] and head.word[first, row]
    steps = np.diff(names)
    is_ordered = (steps > 0).all() or (steps < 0).all()

    if _are_years(names) and not any(map(_are_years, below.T)):
        is_unlike = not (np.abs(below - 2000) < 500).any()
        return bool(is_unlike or head.words[row] or (is_ordered and len(names) > 2))
    if row and _continues(head, row - 1):
        return False
    counts_up = np.array_equal(names, np.arange(len(names)))
    if counts_up and not head.grid.numbers.marks[columns, row].any():
        return bool(has_corner or (len(names) > 1 and (below % 1 > 0).mean() > 0.5))
    if len(names) < 2 or not is_ordered:
        return False
    steps_below = np.diff(below, axis=0)
    if len(names) > 3 and np.allclose(steps, steps[0]) and not np.allclose(steps_below, steps[0]):
        return bool(has_corner or has_axis or head.labels[first] or len(names) > 6)
    rises_below = (steps_below * steps[0] > 0).all(axis=0).mean() > 0.5
    is_long = len(names) > 3
    is_round = not (names % 0.25).any()
    return bool(
        not rises_below and ((has_axis and (is_long or is_round)) or (has_corner and is_long))
    )


def _continues(head: Head, above: int) -> bool:
    """Whether the row above is data or a header itself, and no mere title."""
    cells = zip(head.grid.row(above), head.numeric, strict=False)
    said = {cell for cell, numeric in cells if numeric and cell}
    return len(said) > 1 and _spans_table(head, above)


def _are_years(values: NDArray[np.float64]) -> bool:
    return bool(((values >= 1700) & (values <= 2200) & (values % 1 == 0)).all())


def _is_in_body(head: Head, row: int, higher: int) -> bool:
    """Whether a row of words is the header ``higher`` again, a comment, or an odd row of data."""
    cells = head.grid.row(row)
    if cells == head.grid.row(higher):
        return True
    if head.comment[row] and not head.comment[higher] and row == higher + 1:
        return bool(head.grid.widths[higher] >= head.reach)
    if row > higher + 1 and head.data[higher + 1 : higher + 4].any():
        return bool(head.data[row - 1] or (_is_like_data(head, row) and not head.blank[row - 1]))
    return row == higher + 1 and _is_like_data(head, row) and head.is_distinct(higher)


def _is_like_data(head: Head, row: int) -> bool:
    """One word under every name, such as ND, or a label numbered like those below."""
    cells, below = head.grid.row(row), head.grid.row(head.sample[0])
    said = [cell for cell, numeric in zip(cells, head.numeric, strict=False) if numeric and cell]
    shape, usual = (re.sub(r"\d+", "0", texts[0]) for texts in (cells, below))
    return (len(said) > 1 and len(set(said)) == 1) or (shape == usual and "0" in shape)


def _is_units(head: Head, row: int, above: int) -> bool:
    if head.numbers[row] > head.words[row] + 1:
        return False
    if (head.filled[:, row] & ~head.filled[:, above])[1:].sum() > 1:  # groups above names
        return False
    cells = [cell for cell in head.names(row) if cell]
    units = [cell for cell in cells if re.fullmatch(words.UNDER_A_NAME, cell)]
    if not head.words[row]:  # a row of dashes may just as well be data
        return not head.filled[head.labels, row].any() or len(units) == len(cells)
    lacks_labels = head.labels.any() and not head.filled[head.labels, row].any()
    if lacks_labels and head.filled[head.used, above].all() and head.is_distinct(above):
        return True
    return 2 * len(units) >= len(cells) + head.is_distinct(row)
