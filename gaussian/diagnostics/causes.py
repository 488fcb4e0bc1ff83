"""Why a table is not Gaussian, in plain words, and what would help."""

from dataclasses import dataclass
from typing import Literal

from gaussian.core.words import listing, number, share
from gaussian.diagnostics.columns import Column
from gaussian.diagnostics.groups import Grouping

Kind = Literal[
    "groups",
    "second group",
    "odd rows",
    "skewed",
    "rounding",
    "ties",
    "repeated rows",
    "drift",
    "heavy tails",
    "light tails",
    "curved",
    "shape",
]

_UNDERSTATED = "The fit understates small chances, so trust the share seen in the data first."
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


@dataclass(frozen=True)
class Cause:
    kind: Kind
    text: str  # the finding, then the advice
    column: str | None
    finding: str  # a clause that can follow a colon
    try_log: bool = False  # whether the advice is to take the log of ``column``


def groups(grouping: Grouping) -> Cause:
    count = len(grouping.labels)
    return _cause(
        "groups",
        f"the rows fall into {_COUNTS.get(count, count)} groups by {grouping.name!r}",
        f"Fit each group by itself: {listing(grouping.labels, most=5)}.",
        grouping.name,
    )


def second_group(part: float, column: str) -> Cause:
    return _cause(
        "second group",
        f"{share(part)} of the rows form a second group, apart from the rest",
        f"It shows most in {column!r}. Find what tells the groups apart, and fit each by itself.",
        column,
    )


def other_pattern(part: float, column: str) -> Cause:
    """Many flagged rows with no empty stretch before them: a curve gives that too."""
    return _cause(
        "second group",
        f"{share(part)} of the rows stray from the pattern of the rest",
        f"So many are a second group or a bend, not odd rows. Look first at {column!r}.",
        column,
    )


def odd_rows(count: int, column: str) -> Cause:
    rows, them = (f"{count:,} odd rows lie", "them") if count > 1 else ("one odd row lies", "it")
    return _cause(
        "odd rows",
        f"{rows} far from the rest",
        f"Look first at {column!r}. Correct {them}, leave {them} out, or use the robust fit.",
        column,
    )


def skewed(column: Column, try_log: bool) -> Cause:
    side = "high" if column.skewness > 0 else "low"
    return _cause(
        "skewed",
        f"{column.name!r} is skewed, with a longer tail of {side} values",
        "Try its log." if try_log else f"The fit understates the chance of very {side} values.",
        column.name,
        try_log,
    )


def rounding(column: Column) -> Cause:
    return _cause(
        "rounding",
        f"{column.name!r} takes only {column.distinct} different values",
        "If it is a category or a setting, group the rows by it or leave it out. If it is a "
        f"measurement, steps of {number(column.step)} are too coarse a rounding.",
        column.name,
    )


def ties(column: Column) -> Cause:
    value, part = column.commonest
    return _cause(
        "ties",
        f"{share(part)} of the values of {column.name!r} are exactly {number(value, digits=6)}",
        "Check whether that is a natural bound, an instrument's limit, or a code for a gap.",
        column.name,
    )


def repeated_rows(part: float) -> Cause:
    return _cause(
        "repeated rows",
        f"{share(part)} of the rows repeat an earlier row",
        "If they are copies, remove them: they make every interval too narrow.",
    )


def drift(column: Column) -> Cause:
    return _cause(
        "drift",
        f"{column.name!r} drifts with the order of the rows",
        "If that is the order of time, the rows are not independent and the intervals are too "
        "narrow. Fit a stable stretch, or remove the trend first.",
        column.name,
    )


def heavy_tails() -> Cause:
    return _cause(
        "heavy tails",
        "rows far from the centre are too common",
        _UNDERSTATED,
    )


def light_tails() -> Cause:
    return _cause(
        "light tails",
        "the rows are spread too evenly, with short tails",
        "Look for groups side by side, or for limits that the values cannot pass.",
    )


def curved(name: str, along: str) -> Cause:
    return _cause(
        "curved",
        f"{name!r} follows a curve in {along!r}, not a straight line",
        "Predictions miss that bend. Try logs, or a narrower range.",
        name,
    )


def misshapen(column: Column) -> Cause:
    name, look = column.name, "Look at its histogram for groups side by side."
    if column.kurtosis > 4:
        return _cause("heavy tails", f"{name!r} has heavy tails", _UNDERSTATED, name)
    if column.kurtosis < 2.3:
        return _cause("light tails", f"{name!r} has a flat top or two peaks", look, name)
    return _cause("shape", f"{name!r} is not bell-shaped", look, name)


def shape() -> Cause:
    return _cause(
        "shape",
        "the rows are unevenly spread, with no one column to blame",
        "Look at the pairs of columns for clumps and bends.",
    )


def _cause(
    kind: Kind, finding: str, advice: str, column: str | None = None, try_log: bool = False
) -> Cause:
    return Cause(kind, f"{finding[0].upper()}{finding[1:]}. {advice}", column, finding, try_log)
