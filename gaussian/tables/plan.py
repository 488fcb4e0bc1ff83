"""Decide how each column is read, and ask where the file leaves it open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from gaussian.tables import wording
from gaussian.tables.numbers import Kind, Mark, unit_key
from gaussian.tables.survey import MAX_EXAMPLES, Survey
from gaussian.tables.table import Question, Settings

CHOICES = ("gap", "zero", "keep", "half", "limit", "decimal", "thousands", "skip")
_SKIP = {"skip": "Leave the column out"}


@dataclass(frozen=True)
class Reading:
    """How one column's cells become values."""

    role: Literal["numeric", "label", "pending", "absent"] = "numeric"
    thousands: int = Mark.NONE
    """The mark in doubt that groups thousands in this column."""
    gap_kinds: tuple[int, ...] = ()
    gap_values: tuple[float, ...] = ()
    dash: float | None = None
    limit: float = 1.0
    question: Question | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class _Doubt:
    text: str
    choices: dict[str, tuple[str, dict[str, object]]]
    """For each key, its label and what it changes in the `Reading`."""


def file_decimal(survey: Survey, settings: Settings) -> str | None:
    """The decimal mark for columns that do not prove their own; None if that is open."""
    if settings.decimal:
        return settings.decimal
    marks = survey.marks[survey.kinds[:, Kind.MEASURE :].sum(axis=1) >= survey.kinds[:, Kind.WORD]]
    point, comma = marks[:, Mark.POINT], marks[:, Mark.COMMA]
    proved = {".": (point > comma).any(), ",": (comma > point).any()}
    found = [mark for mark, is_proved in proved.items() if is_proved]
    return found[0] if len(found) == 1 else None if not found else ""


class Planner:
    def __init__(
        self, survey: Survey, settings: Settings, names: list[str], answers: Mapping[str, str]
    ) -> None:
        self.survey, self.settings, self.names, self.answers = survey, settings, names, answers
        self.decimal = file_decimal(survey, settings)

    def readings(self) -> list[Reading]:
        return [self._reading(column) for column in range(len(self.names))]

    def _reading(self, column: int) -> Reading:
        name, kinds = self.names[column], self.survey.kinds[column]
        if self._is_text(column):
            some = kinds[Kind.NUMBER]
            return Reading(
                "label",
                notes=(f"{name!r} is read as text, though it has {wording.count(some, 'number')}.",)
                if some
                else (),
            )
        groups = Mark.MAYBE_POINT if self._decimal_of(column) == "," else Mark.MAYBE_COMMA
        has_mark = self.survey.marks[column, groups] and self._decimal_of(column)
        reading = Reading(
            thousands=groups if has_mark else Mark.NONE, notes=self._unit_note(column)
        )
        given = self.answers[name].split("+") if name in self.answers else []
        if "skip" in given:
            return Reading("label", notes=(f"{name!r} is left out, as answered.",))
        for step, doubt in enumerate(self._doubts(column)):
            if step >= len(given) or given[step] not in doubt.choices:
                # A later answer carries the earlier ones, so that a column has one answer.
                choices = {
                    "+".join([*given[:step], key]): label
                    for key, (label, _) in doubt.choices.items()
                }
                return replace(
                    reading, role="pending", question=Question(name, doubt.text, choices | _SKIP)
                )
            label, changes = doubt.choices[given[step]]
            reading = replace(
                reading, **changes, notes=(*reading.notes, f"{doubt.text} Answer: {label}.")
            )  # type: ignore[arg-type]
        return reading

    def _has_one_unit(self, column: int) -> bool:
        return len(self.survey.units[column]) == 1 and not self.survey.kinds[column, Kind.NUMBER]

    def _is_text(self, column: int) -> bool:
        kinds = self.survey.kinds[column]
        numbers, text = kinds[Kind.LIMIT :].sum(), kinds[Kind.WORD]
        distinct = len(self.survey.examples.get(("words", column), ()))
        if self._has_one_unit(column):
            return bool(text >= kinds[Kind.MEASURE :].sum())
        text += kinds[Kind.MEASURE]
        if not numbers:
            return bool(text or kinds[Kind.DASH])
        if distinct >= MAX_EXAMPLES:
            return bool(4 * text > numbers)
        # Readings among many cells of "not detected" are still readings.
        return bool(text > numbers and (distinct > 2 or not self.survey.marks[column, 1:].any()))

    def _unit_note(self, column: int) -> tuple[str, ...]:
        if len(self.survey.units[column]) != 1:
            return ()
        return (
            f"{self.names[column]!r} is read without the unit in cells such as {self._example('units', column)}.",
        )

    def _decimal_of(self, column: int) -> str | None:
        marks = self.survey.marks[column]
        if self.settings.decimal:
            return self.settings.decimal
        if marks[Mark.POINT] or marks[Mark.COMMA]:
            return "." if marks[Mark.POINT] >= marks[Mark.COMMA] else ","
        if self.decimal:
            return self.decimal
        # Where nothing hints at a decimal comma, 1.234 is plain.
        hinted = (
            self.decimal == "" and self.settings.separator != "," or self.settings.separator == ";"
        )
        return None if marks[Mark.MAYBE_COMMA] or hinted else "."

    def _example(self, topic: str, column: int, most: int = 3) -> str:
        cells = list(self.survey.examples[topic, column].items())
        listed = ", ".join(wording.quoted(cell) for cell, _ in cells[:most])
        return f"{listed} ({'first on ' if len(cells[:most]) > 1 else ''}line {cells[0][1]:,})"

    def _doubts(self, column: int) -> Iterator[_Doubt]:
        for find in (self._marks, self._units, self._limits, self._words, self._codes):
            if doubt := find(column):
                yield replace(doubt, text=f"{self.names[column]!r} {doubt.text}")

    def _marks(self, column: int) -> _Doubt | None:
        marks, decimal = self.survey.marks[column], self._decimal_of(column)
        foreign = Mark.POINT if decimal == "," else Mark.COMMA
        if marks[foreign]:
            return _Doubt(
                f"has {self._example(f'mark {foreign}', column)}, whose decimal mark is not the column's.",
                {"decimal": ("Read both marks as decimal", {"thousands": Mark.NONE})},
            )
        doubtful = (
            Mark.MAYBE_COMMA if marks[Mark.MAYBE_COMMA] and decimal != "," else Mark.MAYBE_POINT
        )
        grouping = doubtful == (Mark.MAYBE_POINT if decimal == "," else Mark.MAYBE_COMMA)
        # Among 2.512 and 3.107, a lone 2,731 is as likely a slip as it is thousands.
        slip = (
            grouping
            and not self.settings.decimal
            and marks[1:].sum() > 2 * marks[doubtful]
            and self.survey.largest[column] < 50
        )
        if not marks[doubtful] or (decimal and not slip):
            return None
        symbol = "comma" if doubtful == Mark.MAYBE_COMMA else "point"
        return _Doubt(
            f"has {self._example(f'mark {doubtful}', column)}, where the {symbol} could mark decimals or thousands.",
            {
                "decimal": (f"Decimal {symbol}", {"thousands": Mark.NONE}),
                "thousands": (f"Thousands {symbol}", {"thousands": doubtful}),
            },
        )

    def _units(self, column: int) -> _Doubt | None:
        units = self.survey.units[column]
        if self.survey.kinds[column, Kind.MEASURE]:
            return None
        if len(units) > 1:
            text = f"mixes units, as in {self._example('units', column)}."
        elif units == {unit_key("%")} and 0 < self.survey.largest_bare[column] < 1:
            text = f"mixes fractions with percentages such as {self._example('units', column)}."
        else:
            return None
        return _Doubt(text, {"keep": ("Use the numbers as they stand", {})})

    def _limits(self, column: int) -> _Doubt | None:
        if not (count := self.survey.kinds[column, Kind.LIMIT]):
            return None
        choices = {"limit": ("Use the limit", {"limit": 1.0})}
        if ("upper limits", column) not in self.survey.examples:
            choices["half"] = ("Use half the limit", {"limit": 0.5})
        return _Doubt(
            f"has {wording.count(count, 'cell')} with only a limit, such as {self._example('limits', column)}.",
            choices,
        )

    def _words(self, column: int) -> _Doubt | None:
        dashes, text, measures = self.survey.kinds[column, Kind.DASH : Kind.LIMIT]
        measures *= not self._has_one_unit(column)
        if not dashes + text + measures:
            return None
        choices: dict[str, tuple[str, dict[str, object]]] = {
            "gap": ("Treat as missing", {"gap_kinds": (Kind.MEASURE,) if measures else ()})
        }
        if not text + measures:
            choices["zero"] = ("Read a dash as 0", {"dash": 0.0})
        if not dashes + text and len(self.survey.units[column]) == 1:
            choices["keep"] = ("Use the number without its unit", {})
        cells = wording.count(dashes + text + measures, "cell")
        return _Doubt(
            f"has text in {cells} among its numbers: {self._example('words', column)}.", choices
        )

    def _codes(self, column: int) -> _Doubt | None:
        if not self.survey.codes[column] or not (codes := self.survey.far_codes(column)):
            return None
        listed = " and ".join(f"{code:.10g}" for code in sorted(codes))
        return _Doubt(
            f"has {listed} in {wording.count(sum(codes.values()), 'row')}, which looks like a code for a missing value.",
            {
                "gap": ("Treat as missing", {"gap_values": tuple(sorted(codes))}),
                "keep": ("Keep as a real value", {}),
            },
        )
