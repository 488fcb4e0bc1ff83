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
        if header and _is_under_names(head, header, header - 1 in rows):
            header -= 1
    return None if _is_preamble(head, header) else header


def rival(head: Head, header: int, units: list[int]) -> int | None:
    """A row beside the header that nothing but its place tells from the header."""
    if units and head.used.sum() == 1:  # V is volts under a name, but a name under a title
        return units[0] if re.fullmatch(r"[^\W\d]{1,2}", "".join(head.names(units[0]))) else None
    above = header - 1
    if units or not header or head.comment[above] or head.numbers[above]:
        return None
    is_full = (head.filled[:, above] == head.used).all() and head.is_distinct(above)
    return above if is_full and _spans_table(head, above) and _is_names(head, above) else None


def _is_preamble(head: Head, row: int) -> bool:
    """Whether a row is one of many lines of prose or settings, as wide as the table by chance."""
    below = slice(row + 1, row + 1 + int(np.argmax(np.append(head.data[row + 1 :], True))))
    prose = ~head.blank & (head.grid.widths != head.fields)
    is_loose = head.separator == " " or re.match(r"[#%*!] ", head.grid.row(row)[0])
    # In a table of two columns, a few rows such as "control, 1.5" are data.
    is_setting = head.filled[:, row].sum() == 2 and head.filled[0, row]
    has_settings = is_setting and head.settings[below].sum() > 2 * (head.used.sum() == 2)
    return bool(has_settings or (is_loose and prose[below].sum() > 3))


def _is_under_names(head: Head, row: int, is_worded_above: bool) -> bool:
    if is_worded_above:
        return _is_units(head, row, row - 1)
    # One unit again and again makes names even of numbers, such as channels or years.
    is_repeated = not head.is_distinct(row) and _spans_table(head, row - 1)
    return is_repeated and not head.data[: row - 1].any() and _is_units(head, row, row - 1)


def units_under(head: Head, header: int) -> list[int]:
    """Up to two rows of units, and any more that plainly describe the columns."""
    units: list[int] = []
    for row in range(header + 1, head.sample[0]):
        if head.blank[row] or head.is_rule(row):
            continue
        worded = (head.grid.kinds[head.numeric, row] >= Kind.DASH).sum() > 2 * head.numbers[row]
        titled = head.words[row] > 1 and not head.numbers[row] and head.is_distinct(row)
        is_units = len(units) < 2 and worded and (titled or _is_units(head, row, header))
        is_data = _is_numbered(head, row) or (
            head.word[head.labels, row].all() and head.has_known_label(row)
        )
        if is_data or not (is_units or _describes(head, row, header)):
            break
        units.append(row)
    return units


def _describes(head: Head, row: int, header: int) -> bool:
    """A row such as "Ticker,AAPL,AAPL", the name of pandas' index, or the columns' numbers."""
    cells = head.grid.row(row)
    if head.labels.any() and cells == [str(place + 1) for place in range(max(3, head.reach))]:
        return True
    are_units = all(re.fullmatch(words.UNDER_A_NAME, cell) for cell in cells)
    if are_units and head.words[row] and head.numbers[row]:  # a ratio has the unit 1
        return True
    is_index = row == header + 1 and not head.filled[0, header] and not any(cells[1:])
    lacks_key = head.numeric[0] and head.dense[0] and not cells[0] and head.words[row]
    is_about = (head.described[row] or lacks_key) and head.used.sum() > 1
    return bool(is_index or (is_about and not head.numbers[row]))


def _spans_table(head: Head, row: int) -> bool:
    count, width = head.filled[:, row].sum(), head.grid.widths[row]
    if head.separator == " " and len(head.names(row)) > head.fields:
        return False
    if count == width == head.reach - 1:
        if head.comment[row] and width == 1:
            return False
        is_clear = width > 1 and head.separator != " "
        return is_clear or not head.dense[width] or head.unnamed_column(row) is not None
    is_title = count == 1 and head.filled[0, row] and head.used.sum() > 1
    # An index has no name, and neither have remarks beside the table.
    due = (head.numeric & head.dense)[1:]
    is_full = 2 * count > head.used.sum() or (due.any() and head.filled[1:][due, row].all())
    is_full = is_full or head.completes_merged_cells(row)
    is_short = width < head.reach and head.filled[width:, head.sample].mean() > 0.5
    return bool(is_full and not is_title and not is_short)


def _is_names(head: Head, row: int) -> bool:
    is_top = row == 0 or not head.data[row - 1]
    if head.is_rule(row) or re.search(words.DIRECTIVE, " ".join(head.grid.row(row)).strip()):
        return False
    if head.separator == " " and sum(name.endswith(":") for name in head.names(row)) == 1:
        return False  # such as "Trigger mode:"
    if head.words[row] > head.numbers[row]:
        return True
    if head.numbers[row]:
        # Classes such as <18, 18-64 and >64
        are_classes = head.words[row] and not (head.grid.kinds[:, row] == Kind.NUMBER).any()
        return is_top and (_is_scale(head, row) or bool(are_classes and not row))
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
    has_axis = (head.numeric[first] and head.word[first, row]) or head.described[row]
    steps = np.diff(names)
    is_ordered = (steps > 0).all() or (steps < 0).all()

    if _are_years(names) and np.mean([*map(_are_years, below.T)]) < 0.5:
        is_unlike = not (np.abs(below - 2000) < 500).any()
        return bool(is_unlike or head.words[row] or (is_ordered and len(names) > 2))
    if row and _continues(head, row - 1):
        return False
    is_whole = not head.grid.numbers.marks[columns, row].any() and not (names % 1).any()
    is_unlike = is_whole and len(names) > 1 and (below % 1 > 0).mean() > 0.5
    if is_whole and (steps == 1).all() and (names[0] == 0 or names[0] == 1 < len(steps)):
        is_named = re.search(f"{words.IDENTIFIER}|name$", head.grid.row(row)[first].lower())
        is_plain = is_unlike and (names[0] == 0 or len(names) > 3 or head.labels[first])
        return bool(has_corner or has_axis or is_named or is_plain or len(names) > 6)
    if has_axis and is_unlike and head.is_distinct(row):  # the numbers of sensors or stations
        return True
    if len(names) < 2 or not is_ordered:
        return False
    is_long = len(names) > 3
    low, high = np.fmin.reduce(below, axis=1), np.fmax.reduce(below, axis=1)
    beyond = np.maximum(low - names, names - high)
    if is_unlike and head.labels[first] and len(names) > 2 and (beyond > 0).all():
        return True
    steps_below = np.diff(below, axis=0)
    is_even = np.allclose(steps, steps[0], rtol=0.1, atol=0)
    if is_long and is_even and (beyond > 10 * (high - low)).all() and below.shape[1] > 1:
        return True
    if is_long and np.allclose(steps, steps[0]) and not np.allclose(steps_below, steps[0]):
        return bool(has_corner or has_axis or head.labels[first] or len(names) > 6)
    rises_below = (steps_below * steps[0] > 0).all(axis=0).mean() > 0.5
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
    is_about = head.described[higher : row + 1].all()
    if is_about and len(cells) > 2 and all(re.match(words.DATE, cell) for cell in cells[1:]):
        return True  # such as "Next release"
    is_further = row > higher + 1 and (is_about or head.numbers[higher + 1 : row].all())
    is_mixed = head.words[row] > head.numbers[row] > 0
    if is_further and head.is_distinct(higher) and (is_mixed or not head.is_distinct(row)):
        return True
    if head.comment[row] and not head.comment[higher] and row == higher + 1:
        return bool(head.grid.widths[higher] >= head.reach)
    if row > higher + 1 and head.data[higher + 1 : higher + 4].any():
        between = slice(higher + 1, row)
        is_unbroken = (head.grid.widths[between] == head.fields) & ~head.blank[between]
        is_among_data = is_unbroken.all() and head.data[between].mean() > 0.5
        is_like = _is_like_data(head, row) and not head.blank[row - 1]
        return bool(head.data[row - 1] or is_among_data or is_like)
    # Where files of one column are joined, the title comes again along with the name.
    is_joined = head.used.sum() == 1 and head.has_known_words(higher)
    is_like = _is_like_data(head, row) or (head.has_known_words(row) and not is_joined)
    return row == higher + 1 and is_like and head.is_distinct(higher)


def _is_like_data(head: Head, row: int) -> bool:
    """One word under every name, words such as ND, or a label like those below."""
    cells = head.grid.row(row)
    said = [cell for cell, numeric in zip(cells, head.numeric, strict=False) if numeric and cell]
    worded = [cell for cell in said if not re.match(words.GAP, cell)]
    if worded and all(re.search(words.NO_READING, cell) for cell in worded):
        return True
    is_repeated = len(set(said)) < len(said) and (len(set(said)) == 1 or head.numbers[row] > 0)
    return is_repeated or _is_numbered(head, row) or head.has_known_label(row)


def _is_numbered(head: Head, row: int) -> bool:
    """Whether a row opens as those below do, such as S1 above S2."""
    shape, usual = (re.sub(r"\d+", "0", head.grid.row(at)[0]) for at in (row, head.sample[0]))
    return shape == usual and "0" in shape


def _is_units(head: Head, row: int, above: int) -> bool:
    if head.numbers[row] > head.words[row] + 1:
        return False
    top = above - head.completes_merged_cells(above)
    named = head.filled[:, top : above + 1].any(axis=1)
    unnamed = np.flatnonzero((head.filled[:, row] & ~named)[1:]) + 1
    if len(unnamed) > 1 or head.numeric[unnamed].any():  # groups above names
        return False
    cells = [cell for cell in head.names(row)[: head.reach] if cell]
    units = [cell for cell in cells if re.fullmatch(words.UNDER_A_NAME, cell)]
    if not head.words[row]:  # a row of dashes may just as well be data
        return not head.filled[head.labels, row].any() or len(units) == len(cells)
    is_title = head.grid.widths[above] < head.reach - 1 or head.filled[:, above].sum() == 1 < len(
        cells
    )
    if is_title or (head.comment[above] and not head.comment[row]):
        return len(units) == len(cells) and max(map(len, units), default=0) > 1
    if head.described[row] and len(cells) > 2 and len({*cells[1:]}) == 1:  # "Period,euro,euro"
        return head.is_distinct(above)
    lacks_labels = head.labels.any() and not head.filled[head.labels, row].any()
    if lacks_labels and head.filled[head.used, above].all() and head.is_distinct(above):
        return True
    # Short names such as t and V look like units too.
    is_open = head.is_distinct(row) and all(len(unit) < 3 for unit in units)
    return 2 * len(units) >= len(cells) + is_open
