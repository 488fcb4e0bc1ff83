"""Go through an opened file, and keep what is known about it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import BinaryIO

import numpy as np

from gaussian.core.errors import GaussianError
from gaussian.tables import formats, layout, names, wording
from gaussian.tables.assembly import Outline, values_of
from gaussian.tables.body import Body
from gaussian.tables.grid import Grid
from gaussian.tables.numbers import Kind
from gaussian.tables.plan import CHOICES, Planner, Reading, file_decimal
from gaussian.tables.survey import Survey
from gaussian.tables.table import Settings

_DECIMALS = {None: None, ".": ".", "point": ".", ",": ",", "comma": ","}


class Scan:
    def __init__(self, file: BinaryIO, given: Settings, answers: Mapping[str, str]) -> None:
        if given.decimal not in _DECIMALS:
            raise GaussianError(f"The decimal mark is '.' or ',', not {given.decimal!r}.")
        if given.header is not None and not (
            isinstance(given.header, Integral) and given.header >= 0
        ):
            raise GaussianError(
                f"The header row is a line number, or 0 for none, not {given.header!r}."
            )
        self.source = formats.open_source(file, given)
        self.settings = replace(self.source.settings, decimal=_DECIMALS[given.decimal])
        self.answers = answers
        self.readings: list[Reading] = []
        self.is_settled = False
        """Whether the last pass used the readings that the whole file calls for."""
        self.has_measured = False
        """Whether the last pass took the marks in doubt as the whole file calls for."""
        self._started: Iterator[Grid] | None = None
        if self.source.names is None:
            grids = self.source.grids()
            first = next(grids)
            self._started = chain([first], grids)
            self.layout = layout.find(first, given.header, self.settings.separator)
            self.settings = replace(self.settings, header=self.layout.header)
        else:
            written = [name.strip() for name in self.source.names]
            self.layout = layout.Layout(written, 0, 1, np.ones(len(written), bool))
        self.names = names.distinct(self.layout.names)
        self.body = Body(self.layout, self.settings.separator)
        self.survey = Survey(len(self.names))
        self._check_answers()

    def _check_answers(self) -> None:
        for column, answer in self.answers.items():
            if column not in self.names:
                raise GaussianError(f"There is an answer for {column!r}, but no such column.")
            if not set(str(answer).split("+")) <= set(CHOICES):
                raise GaussianError(
                    f"{answer!r} is no answer for {column!r}: the answers are {', '.join(CHOICES)}."
                )

    def grids(self) -> Iterator[Grid]:
        """The data rows, from the top."""
        grids, self._started = self._started or self.source.grids(), None
        self.body = Body(self.layout, self.settings.separator)
        return grids if self.source.names else self.body.rows(grids)

    def survey_pass(self) -> Iterator[Grid]:
        """The data rows, with ``readings`` as best known so far; at the end, as they should be."""
        self.survey = Survey(len(self.names))
        for grid in self.grids():
            self.survey.count(grid)
            is_first = not self.readings
            self.readings = self.readings or self._plan()
            self.survey.measure(values_of(grid, self.readings, answered=False))
            if is_first:
                self.readings = self._plan()
            yield grid
        if not self.readings:
            raise GaussianError(layout.NO_NUMBERS)
        used, self.readings = self.readings, self._plan()
        self.has_measured = [r.thousands for r in used] == [r.thousands for r in self.readings]
        self.is_settled = used == self.readings

    def _plan(self) -> list[Reading]:
        readings = Planner(self.survey, self.settings, self.names, self.answers).readings()
        unused = self.survey.kinds[:, Kind.GAP :].sum(axis=1) == 0
        return [
            Reading("absent") if is_unused and not name else reading
            for reading, is_unused, name in zip(readings, unused, self.layout.names, strict=True)
        ]

    def outline(self) -> Outline:
        """All of the table but its rows."""
        questions = tuple(reading.question for reading in self.readings if reading.question)
        for question in questions:
            answer = self.answers.get(question.column)
            if answer and not any(key.startswith(f"{answer}+") for key in question.choices):
                raise GaussianError(
                    f"{question.text} The answer {answer!r} does not fit: "
                    f"choose from {', '.join(question.choices)}."
                )
        numeric = [c for c, reading in enumerate(self.readings) if reading.role == "numeric"]
        if not (questions or self.answers or self.survey.kinds[numeric, Kind.MEASURE :].any()):
            raise GaussianError(layout.NO_NUMBERS)
        settings = replace(self.settings, decimal=file_decimal(self.survey, self.settings) or ".")
        summary, notes = self._account(settings)
        suggested = [self.names[column] for column in numeric if self._is_measurement(column)]
        return Outline(
            self.names, suggested, questions, notes, summary, settings, self.source.sheets
        )

    def _is_measurement(self, column: int) -> bool:
        survey, gaps = self.survey, self.readings[column].gap_values
        kept = [code for code in survey.codes[column] if code not in gaps]
        low, high = min([survey.low[column], *kept]), max([survey.high[column], *kept])
        name = self.layout.names[column] if any(self.layout.names) else None
        return not names.is_bookkeeping(name, survey.first[column], low, high)

    def _account(self, settings: Settings) -> tuple[str, tuple[str, ...]]:
        fates = self.body.fates.copy()
        fates["above"].add(np.array(self.layout.above, int))
        fates["units"].add(np.array(self.layout.units, int))
        rows = wording.count(self.survey.kinds[0].sum(), "row")
        columns = wording.count(sum(r.role != "absent" for r in self.readings), "column")
        how, left_out = wording.how(self.source.format, settings), wording.left_out(fates)
        summary = f"{rows} and {columns}, read from {how}"
        summary += f"; left out {', '.join(left_out)}." if left_out else "."
        renamed = [
            f"A second {written!r} is named {name!r}."
            for written, name in zip(self.layout.names, self.names, strict=True)
            if written and written != name
        ]
        return summary, (
            f"Read from {how}.",
            *(f"Left out {what}." for what in left_out),
            *wording.kept(fates),
            *self.source.notes,
            *renamed,
            *(note for reading in self.readings for note in reading.notes),
        )
