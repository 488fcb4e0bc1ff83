"""Decide how each column is read, and ask where the file leaves it open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gaussian.tables import wording
from gaussian.tables.cells.kinds import Kind, Mark
from gaussian.tables.columns import doubts
from gaussian.tables.columns.survey import MAX_EXAMPLES, Column
from gaussian.tables.table import Question, Settings


@dataclass(frozen=True)
class Reading:
    """How one column's cells become values. Readings are equal if they give the same values."""

    role: Literal["numeric", "label", "pending", "absent"] = "numeric"
    thousands: int = Mark.NONE
    """The mark in doubt that groups thousands in this column."""
    gaps: tuple[float, ...] = ()
    measures_are_gaps: bool = False
    dash: float | None = None
    limit_factor: float = 1.0
    question: Question | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)


def decide(columns: list[Column], settings: Settings, answers: Mapping[str, str]) -> list[Reading]:
    proved = proved_marks(columns)
    return [_reading(column, proved, settings, answers.get(column.name)) for column in columns]


def proved_marks(columns: list[Column]) -> set[str]:
    """The decimal marks that columns of numbers prove by themselves."""
    return {mark for column in columns if not is_text(column) and (mark := _own_mark(column))}


def sole_mark(columns: list[Column], settings: Settings) -> str | None:
    """The decimal mark of all columns, if more numbers with that mark could change no reading.

    It is empty where no number has a mark.
    """
    proved, numeric = proved_marks(columns), [column for column in columns if not is_text(column)]
    marks = sum((column.marks for column in numeric), np.zeros(Mark.COUNT, int))
    seen = "." if marks[Mark.POINT] or marks[Mark.MAYBE_POINT] else ""
    seen += "," if marks[Mark.COMMA] or marks[Mark.MAYBE_COMMA] else ""
    is_sole = not seen or all(_decimal(column, proved, settings) == seen for column in numeric)
    return seen if is_sole else None


def _own_mark(column: Column) -> str | None:
    points, commas = column.marks[Mark.POINT], column.marks[Mark.COMMA]
    return "," if commas > points else "." if points else None


def _decimal(column: Column, proved: set[str], settings: Settings) -> str | None:
    if mark := settings.decimal or _own_mark(column):
        return mark
    if len(proved) == 1:
        return next(iter(proved))
    # Where nothing hints at a decimal comma, 1.234 is plain.
    is_hinted = settings.separator == ";" or (proved and settings.separator != ",")
    is_hinted = is_hinted or _looks_grouped(column)
    return None if column.marks[Mark.MAYBE_COMMA] or is_hinted else "."


def _looks_grouped(column: Column) -> bool:
    """Whether whole numbers such as 987 stand among ones such as 1.234."""
    has_whole = column.numbers > column.marks[Mark.MAYBE_POINT]
    return bool(has_whole and 100 <= column.largest < 999 and column.largest % 1 == 0)


def is_text(column: Column) -> bool:
    text, numbers = column.kinds[Kind.WORD], column.numbers
    if numbers == column.kinds[Kind.LIMIT]:  # "<25" beside "25-29" or ">25" is a class
        are_classes = column.examples["upper limits"] and column.examples["lower limits"]
        return bool(text or column.kinds[Kind.DASH] or are_classes)
    if column.has_one_unit:
        return bool(text >= numbers)
    if len(column.units) > 1:
        text, numbers = text + column.kinds[Kind.MEASURE], numbers - column.kinds[Kind.MEASURE]
    distinct = len(column.examples["words"])
    if distinct >= MAX_EXAMPLES:
        return bool(4 * text > numbers)
    # Readings among many cells of "not detected" are still readings.
    return bool(text > numbers and (distinct > 2 or not column.marks[Mark.POINT :].any()))


def _reading(column: Column, proved: set[str], settings: Settings, answer: str | None) -> Reading:
    given = answer.split("+") if answer else []
    if "skip" in given:
        return Reading("label", notes=(f"{column.name!r} is left out, as answered.",))
    if is_text(column):
        count = wording.count(column.kinds[Kind.NUMBER], "number")
        note = f"{column.name!r} is read as text, though it has {count}."
        return Reading("label", notes=(note,) if column.kinds[Kind.NUMBER] else ())
    decimal = _decimal(column, proved, settings)
    grouping = Mark.MAYBE_POINT if decimal == "," else Mark.MAYBE_COMMA
    reading = Reading(thousands=grouping if decimal and column.marks[grouping] else Mark.NONE)
    if len(column.units) == 1:
        example = wording.cells(column.examples["units"])
        reading = replace(reading, notes=(f"{column.name!r} loses the unit or sign of {example}.",))
    open_doubts = doubts.find(column, decimal, settings.decimal is not None)
    return _answered(column.name, reading, open_doubts, given)


def _answered(
    name: str, reading: Reading, found: Iterable[doubts.Doubt], given: list[str]
) -> Reading:
    for step, (text, choices) in enumerate(found):
        if step >= len(given) or given[step] not in choices:
            # A later choice carries the earlier ones, so that a column has a single answer.
            labels = {"+".join([*given[:step], key]): label for key, (label, _) in choices.items()}
            question = Question(name, text, labels | {"skip": "Leave the column out"})
            return replace(reading, role="pending", question=question)
        label, changes = choices[given[step]]
        reading = replace(reading, **changes, notes=(*reading.notes, f"{text} Answer: {label}."))
    return reading
