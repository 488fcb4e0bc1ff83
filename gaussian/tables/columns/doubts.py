"""What a column of numbers may leave open, and the choices that settle it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gaussian.tables import wording
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.cells.shapes import unit_key
from gaussian.tables.columns import codes
from gaussian.tables.columns.survey import Column

CHOICES = ("gap", "zero", "keep", "half", "limit", "decimal", "thousands", "skip")

Choices = dict[str, tuple[str, dict[str, Any]]]
"""For each key, its label and what it changes in the column's `Reading`."""


class Doubt(NamedTuple):
    text: str
    choices: Choices


def find(column: Column, decimal: str | None, is_given: bool) -> Iterator[Doubt]:
    """``decimal`` is the column's mark, if known, and ``is_given`` says that the user set it."""
    marks = _mixed_marks(column, decimal) or _open_mark(column, decimal, is_given)
    for doubt in (marks, _units(column), _limits(column), _words(column), _codes(column)):
        if doubt:
            yield Doubt(f"{column.name!r} {doubt.text}.", doubt.choices)


def _mixed_marks(column: Column, decimal: str | None) -> Doubt | None:
    foreign = Mark.POINT if decimal == "," else Mark.COMMA
    if not column.marks[foreign]:
        return None
    return Doubt(
        f"has {wording.cells(column.examples[foreign])}, but its decimal mark is {decimal!r}",
        {"decimal": ("Read both marks as decimal", {"thousands": Mark.NONE})},
    )


def _open_mark(column: Column, decimal: str | None, is_given: bool) -> Doubt | None:
    by_comma = decimal == "." or (decimal is None and column.marks[Mark.MAYBE_COMMA])
    mark, symbol = (Mark.MAYBE_COMMA, "comma") if by_comma else (Mark.MAYBE_POINT, "point")
    # Among 2.512 and 3.107, a lone 2,731 is as likely a slip as it is thousands.
    is_rare = 2 * column.marks[mark] < column.marks[Mark.POINT :].sum()
    is_slip = is_rare and column.largest < 50 and not is_given
    if not column.marks[mark] or (decimal and not is_slip):
        return None
    example = wording.cells(column.examples[mark])
    return Doubt(
        f"has {example}, where the {symbol} could mark decimals or thousands",
        {
            "decimal": (f"Decimal {symbol}", {"thousands": Mark.NONE}),
            "thousands": (f"Thousands {symbol}", {"thousands": mark}),
        },
    )


def _units(column: Column) -> Doubt | None:
    if len(column.units) > 1 and not column.kinds[Kind.MEASURE]:
        text = "mixes units, as in"
    elif column.units == {unit_key("%")} and 0 < column.largest_bare < 1:
        text = "mixes fractions with percentages such as"
    else:
        return None
    return Doubt(
        f"{text} {wording.cells(column.examples['units'])}",
        {"keep": ("Use the numbers as they stand", {})},
    )


def _limits(column: Column) -> Doubt | None:
    """A gap is not on offer: it would leave out just the extreme values, and bias the fit."""
    if not column.kinds[Kind.LIMIT]:
        return None
    choices: Choices = {"limit": ("Use the limit", {})}
    if not column.examples["upper limits"]:
        choices["half"] = ("Use half the limit", {"limit_factor": 0.5})
    count = wording.count(column.kinds[Kind.LIMIT], "cell")
    example = wording.cells(column.examples["limits"])
    return Doubt(f"has only a limit in {count}, such as {example}", choices)


def _words(column: Column) -> Doubt | None:
    dashes, text, measures = column.kinds[Kind.DASH : Kind.LIMIT]
    measures *= not column.has_one_unit
    if not dashes + text + measures:
        return None
    choices: Choices = {"gap": ("Treat as missing", {"measures_are_gaps": bool(measures)})}
    if not text + measures:
        choices["zero"] = ("Read a dash as 0", {"dash": 0.0})
    if not dashes + text and len(column.units) == 1:
        choices["keep"] = ("Use the number without what follows it", {})
    count = wording.count(dashes + text + measures, "cell")
    example = wording.cells(column.examples["words"])
    return Doubt(f"has text in {count} among its numbers: {example}", choices)


def _codes(column: Column) -> Doubt | None:
    others = column.numbers - column.codes.total()
    far = [
        code
        for code, count in sorted(column.codes.items())
        if codes.is_far(code, count, column.low, column.high, others)
    ]
    if not far:
        return None
    listed = " and ".join(f"{code:.10g}" for code in far)
    count = wording.count(sum(column.codes[code] for code in far), "row")
    return Doubt(
        f"has {listed} in {count}, which looks like a code for a missing value",
        {"gap": ("Treat as missing", {"gaps": tuple(far)}), "keep": ("Keep as a real value", {})},
    )
