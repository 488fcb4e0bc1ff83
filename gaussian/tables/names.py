"""Give each column a name of its own, and tell measurements from bookkeeping."""

import re

import numpy as np
from numpy.typing import NDArray

from gaussian.tables import words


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


def is_bookkeeping(name: str | None, first: NDArray[np.float64], low: float, high: float) -> bool:
    """Whether a column counts, identifies, dates or flags rows, or never changes.

    ``name`` is None without a header, ``first`` are its first values, and the rest is its range.
    """
    if not low < high:
        return True
    values = first[~np.isnan(first)]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name or "")
    plain = " ".join(re.findall(r"[^\W_]+°?|[#№]", spaced.lower()))
    if (values % 1).any() or not len(values):
        return bool(re.search(r"\b(?:id|date|timestamp|rank)$|^year$", plain))
    steps = np.diff(values)
    in_order = (steps >= 0).all() or (steps <= 0).all()
    is_year = (
        low >= 1500 and high <= 2200 and (in_order or (low >= 1950 and high <= 2030 and not name))
    )
    is_date = (
        low >= 19000101
        and high <= 21001231
        and (values % 100 <= 31).all()
        and (values // 100 % 100 <= 12).all()
    )
    is_rank = (
        len(values) > 7
        and low in (0, 1)
        and np.array_equal(np.sort(values), low + np.arange(len(values)))
    )
    counts = (
        len(steps) > 1
        and (steps == 1).mean() > 0.6
        and ((steps == 1) | (values[1:] <= 1)).mean() > 0.9
    )
    return bool(
        name == ""
        or (low, high) == (0, 1)
        or counts
        or is_rank
        or is_year
        or is_date
        or re.search(words.IDENTIFIER, plain)
        or (
            re.search(words.YEAR, plain)
            and (
                1000 <= low <= high <= 2200
                or plain.endswith(("year", "yr"))
                and "per" not in plain
                and high < 100
                and low > 50
            )
        )
    )
