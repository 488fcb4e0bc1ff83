"""Go through an opened file, and keep what is known about it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

import numpy as np

from gaussian.core.errors import GaussianError
from gaussian.tables import wording
from gaussian.tables.assembly import Outline, marked_values
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.columns import names, plain, plan
from gaussian.tables.columns.doubts import CHOICES
from gaussian.tables.columns.survey import Survey
from gaussian.tables.rows import layout
from gaussian.tables.rows.body import Body
from gaussian.tables.rows.head import NO_NUMBERS
from gaussian.tables.sources import formats
from gaussian.tables.table import Question, Settings

_DECIMALS = {None: None, ".": ".", "point": ".", ",": ",", "comma": ","}


class Scan:
    def __init__(self, file: BinaryIO, given: Settings, answers: Mapping[str, str]) -> None:
        _check_settings(given)
        self._source = formats.open_source(file, given)
        self._settings = replace(self._source.settings, decimal=_DECIMALS[given.decimal])
        self.rows = self._source.rows
        grids = self._source.grids(None)
        first = next(grids)
        if written := self._source.names:
            self._layout = layout.Layout([name.strip() for name in written], np.ones(0, bool))
        else:
            self._layout = layout.find(first, given.header, self._settings.separator)
            self._settings = replace(self._settings, header=self._layout.header)
        self._plain = plain.expect(first, self._layout, self._settings) if self.rows else None
        self._started = None if self._plain else chain([first], grids)
        self._names = names.distinct(self._layout.names)
        self.width = len(self._names)
        _check_answers(answers, self._names)
        self._answers = answers
        self.readings: list[plan.Reading] = []
        self.is_settled = False
        """Whether the last survey went by the readings that the whole file calls for."""
        self.has_measured = False
        """Whether it did so at least for the marks in doubt, so that ``readings`` are final."""

    def grids(self) -> Iterator[Grid]:
        """The data rows, from the top."""
        grids, self._started = self._started or self._source.grids(self._plain), None
        knows_mark = bool(self._plain and self._plain.decimal)
        self._body = Body(self._layout, self._settings.separator, knows_mark)
        return grids if self._source.names else self._body.data(grids)

    def survey(self) -> Iterator[Grid]:
        """The data rows, with ``readings`` as best known so far; at the end, as they should be."""
        survey = Survey(self._names)
        self._columns = survey.columns
        for grid in self.grids():
            survey.count(grid)
            survey.measure(marked_values(grid, self.readings or self._decide()))
            self.readings = self.readings or self._decide()
            yield grid
        if not self.readings:
            raise GaussianError(NO_NUMBERS)
        if self._plain and not plain.held(self._plain, self._columns, self._settings):
            self._plain, self.readings = None, []
            return
        used, self.readings = self.readings, self._decide()
        self.has_measured = [r.thousands for r in used] == [r.thousands for r in self.readings]
        self.is_settled = used == self.readings

    def _decide(self) -> list[plan.Reading]:
        readings = plan.decide(self._columns, self._settings, self._answers)
        return [
            reading if written or column.kinds[Kind.GAP :].any() else plan.Reading("absent")
            for reading, column, written in zip(
                readings, self._columns, self._layout.names, strict=True
            )
        ]

    def outline(self) -> Outline:
        """All of the table but its rows."""
        questions = tuple(reading.question for reading in self.readings if reading.question)
        for question in questions:
            _check_fit(self._answers.get(question.column), question)
        has_header = any(self._layout.names)
        numeric = [
            (column, written if has_header else None, reading.gaps)
            for reading, column, written in zip(
                self.readings, self._columns, self._layout.names, strict=True
            )
            if reading.role == "numeric" and column.numbers
        ]
        if not (numeric or questions or self._answers):
            raise GaussianError(NO_NUMBERS)
        suggested = [facts[0].name for facts in numeric if not names.is_bookkeeping(*facts)]
        found = "," if plan.proved_marks(self._columns) == {","} else "."
        settings = replace(
            self._settings,
            encoding=self._source.encoding(),
            decimal=self._settings.decimal or found,
        )
        summary, notes = self._account(settings)
        sheets = self._source.sheets
        return Outline(self._names, suggested, questions, notes, summary, settings, sheets)

    def _account(self, settings: Settings) -> tuple[str, tuple[str, ...]]:
        rows = wording.count(self._columns[0].kinds.sum(), "row")
        columns = wording.count(sum(r.role != "absent" for r in self.readings), "column")
        how = wording.how(self._source.format, settings)
        left_out = wording.left_out(self._body.fates)
        assumed = wording.padded(self._body.fates["short"])
        if (unnamed := self._layout.unnamed) is not None:
            assumed.append(f"The header is one name short, so column {unnamed + 1} goes without.")
        if rival := self._layout.rival:
            assumed.append(f"Line {rival} could also hold the names: if so, set the header row.")
        summary = f"{rows} and {columns}, read from {how}"
        summary += f"; left out {', '.join(left_out)}." if left_out else "."
        renamed = [
            f"Another column called {written!r} is named {name!r}."
            for written, name in zip(self._layout.names, self._names, strict=True)
            if written and written != name
        ]
        return " ".join([summary, *assumed]), (
            f"Read from {how}.",
            *(f"Left out {what}." for what in left_out),
            *assumed,
            *self._source.notes,
            *renamed,
            *(note for reading in self.readings for note in reading.notes),
        )


def _check_settings(given: Settings) -> None:
    if given.decimal not in _DECIMALS:
        raise GaussianError(f"The decimal mark is '.' or ',', not {given.decimal!r}.")
    header = 0 if given.header is None else given.header
    if not isinstance(header, int | np.integer) or header < 0:
        raise GaussianError(f"The header row is a line number, or 0 for none, not {header!r}.")


def _check_answers(answers: Mapping[str, str], columns: list[str]) -> None:
    for column, answer in answers.items():
        if column not in columns:
            raise GaussianError(f"There is an answer for {column!r}, but no such column.")
        if not set(str(answer).split("+")) <= set(CHOICES):
            raise GaussianError(
                f"{answer!r} is no answer for {column!r}: the answers are {', '.join(CHOICES)}."
            )


def _check_fit(answer: str | None, question: Question) -> None:
    if answer and not any(key.startswith(f"{answer}+") for key in question.choices):
        raise GaussianError(
            f"{question.text} The answer {answer!r} does not fit: "
            f"choose from {', '.join(question.choices)}."
        )
