"""What `gaussian fit` does with its options."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import fields
from itertools import chain
from typing import Any

from tqdm import tqdm

from gaussian import GaussianError, tables
from gaussian.analysis import Choices, Report, first_columns, printing, streaming
from gaussian.analysis.first_fit import RowSample
from gaussian.tables import Question, Table
from gaussian.tables.limits import MAX_FILE_BYTES, MB

_SLOW_BYTES = 20 * MB  # a larger file shows its progress from the start


def run(options: Namespace) -> bool:
    """Print the fit. Returns whether a column that was wanted still waits for an answer."""
    size = options.file.stat().st_size if options.file.is_file() else 0
    streams = options.stream or size > MAX_FILE_BYTES
    job = _Job(options, size)
    try:
        text = job.streamed() if streams else job.in_memory()
    finally:
        job.explain()
    if text:
        print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    return bool(job.questions)


def tell(message: str) -> None:
    print(printing.printable(message), file=sys.stderr)


class _Job:
    def __init__(self, options: Namespace, size: int) -> None:
        self.options, self.size = options, size
        self.describe = printing.as_json if options.json else printing.as_text
        self.notes: list[str] = []
        self.questions: list[Question] = []

    def in_memory(self) -> str | None:
        delay = 0 if self.size > _SLOW_BYTES else 1
        look: dict[str, Any] = {"bar_format": "{l_bar}{bar}", "mininterval": 0, "miniters": 0.1}
        with tqdm(desc="Reading", total=3, leave=False, delay=delay, **look) as bar:

            def reach(stage: str, done: float) -> None:
                bar.set_description(stage, refresh=False)
                bar.update(done - bar.n)

            table = tables.read(self.options.file, **self._reading())
            if not (choices := self._choices(table)):
                return None
            reach("Fitting", 1)
            report = Report(table, choices, lambda share: reach("Fitting", 1 + share))
            _ = report.fit
            reach("Checking", 2)
            return self.describe(report)

    def streamed(self) -> str | None:
        chunks = self._chunks()
        head = next(chunks)
        chunks = chain([head], chunks)
        if self.options.columns:
            return self._described(chunks, self._choices(head))
        # Only the whole file tells which columns are well observed, so guess, and then check.
        sample = RowSample(head, self.options.by)
        chunks = sample.watching(chunks)
        try:
            text = self._described(chunks, guess := self._choices(head))
        except GaussianError:
            text = guess = None
        for _ in chunks:  # those that a wrong guess left unread
            pass
        choices = self._choices(head, sample)
        return text if choices == guess else self._described(self._chunks(), choices)

    def _described(self, chunks: Iterator[Table], choices: Choices | None) -> str | None:
        return self.describe(streaming.accumulate(chunks, choices)) if choices else None

    def explain(self) -> None:
        for note in self.notes:
            tell(note)
        for question in self.questions:
            tell(f"\n{question.text} It is not fitted until you add one of:")
            for key, label in question.choices.items():
                tell(f"  --answer={shlex.quote(f'{question.column}={key}')}   {label}")

    def _choices(self, table: Table, sample: RowSample | None = None) -> Choices | None:
        """None if every column that is wanted waits for an answer."""
        options, columns = self.options, _names(self.options.columns, table)
        self.notes = list(table.notes)
        self.questions = [q for q in table.questions if not columns or q.column in columns]
        if not columns:
            columns, note = sample.first_columns() if sample else first_columns(table, options.by)
            self.notes += [f"{note} Choose others with --columns."] if note else []
        waiting = {question.column for question in self.questions}
        columns = tuple(name for name in columns if name not in waiting)
        logs = tuple(name for name in _names(options.log, table) if name not in waiting)
        if waiting and not columns:
            return None
        return Choices(columns, logs, options.by, robust=options.robust)

    def _reading(self) -> dict[str, Any]:
        answers = self.options.answer
        if odd := [answer for answer in answers if "=" not in answer]:
            raise GaussianError(
                f"--answer takes a column and a choice, as NAME=CHOICE, not {odd[0]!r}."
            )
        settings = {each.name: getattr(self.options, each.name) for each in fields(tables.Settings)}
        return settings | {"answers": dict(answer.rsplit("=", 1) for answer in answers)}

    def _chunks(self) -> Iterator[Table]:
        if self.options.robust:
            raise GaussianError(
                "The robust fit needs all rows at once, so it cannot be streamed. Leave out "
                f"--robust, or fit at most {MAX_FILE_BYTES // MB} MB without --stream."
            )
        with tqdm(
            total=self.size, unit="B", unit_scale=True, delay=1, mininterval=0.5, leave=False
        ) as bar:
            yield from tables.stream(
                self.options.file, **self._reading(), progress=lambda done: bar.update(done - bar.n)
            )


def _names(words: list[str], table: Table) -> tuple[str, ...]:
    """A comma parts names, unless it belongs to one."""
    split = ([word] if word in table.columns else word.split(",") for word in words)
    return tuple(name.strip() for name in chain.from_iterable(split))
