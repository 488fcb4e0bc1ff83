"""Give each column a name of its own, and tell measurements from bookkeeping."""

import re

import numpy as np
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.columns.survey import Column


def distinct(written: list[str]) -> list[str]:
    """Unnamed columns get their position, and of repeated names the first keeps its own.

    >>> distinct(["", "x", "x", "x (2)"])
    ['1', 'x', 'x (3)', 'x (2)']
    """
    taken, seen, names = set(written), set(), []
    for position, name in enumerate(written, 1):
        if not name or name in seen:
            stem, copy = name or str(position), 1
            name = stem
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(name)
        seen.add(name)
        names.append(name)
    return names


def is_bookkeeping(column: Column, written: str | None, gaps: tuple[float, ...]) -> bool:
    """Whether a column counts, identifies, dates or flags rows, or never changes.

    ``written`` is its name in the header, if there is a header, and ``gaps`` are no values.
    """
    kept = [code for code in column.codes if code not in gaps]
    low, high = min([column.low, *kept]), max([column.high, *kept])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written or "")
    name = " ".join(re.findall(r"[^\W_]+°?|[#№]", spaced.lower()))
    is_index_or_remark = column.name == "1" or 2 * column.numbers < column.kinds.sum()
    if not low < high or (written == "" and is_index_or_remark):
        return True
    if (column.first % 1).any():  # ID is also an inner diameter
        return bool(re.search(r"\b(?:date|timestamp|rank)$|^year$", name))
    if written == "" or (low, high) == (0, 1) or re.search(words.IDENTIFIER, name):
        return True
    return _counts(column.first) or _dates(column.first, name, low, high)


def _counts(values: NDArray[np.float64]) -> bool:
    """Row numbers, which may start again, skip a few or be shuffled."""
    steps = np.diff(values)
    if len(steps) < 2:
        return False
    is_shuffled = (
        len(values) > 7 and values.min() in (0, 1) and (np.diff(np.sort(values)) == 1).all()
    )
    goes_on = (steps > 0) | (values[1:] <= 1)
    return bool(is_shuffled or ((steps == 1).mean() > 0.7 and goes_on.mean() > 0.9))


def _dates(values: NDArray[np.float64], name: str, low: float, high: float) -> bool:
    if low >= 19000101 and high <= 21001231:
        return bool((values % 100 <= 31).all() and (values // 100 % 100 <= 12).all())
    if re.search(r"\b(?:time|ts|unix|period)\b", name) and (
        low > 1e9 or 1900 <= low <= high <= 2100
    ):
        return True
    if re.search(words.YEAR, name):
        return 1000 <= low <= high <= 2200 or name in ("year", "yr", "model year")
    steps = np.diff(values)
    in_order = (steps >= 0).all() or (steps <= 0).all()
    return bool(low >= 1700 and high <= 2200 and in_order and np.abs(steps).max(initial=0) <= 10)
