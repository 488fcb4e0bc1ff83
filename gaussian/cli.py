"""`gaussian` starts the app, and `gaussian fit FILE` fits a table without a browser."""

import argparse
import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gaussian import GaussianError, tables
from gaussian.analysis import Choices, Report, first_columns, printing, streaming
from gaussian.tables import Question, Table

REFUSED, UNANSWERED = 1, 2


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return _fit(options) if options.command else _serve(options)
    except GaussianError as error:
        _tell(f"gaussian: {error}")
        return REFUSED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gaussian", description="With no command, start Gaussian Workbench on 127.0.0.1."
    )
    parser.add_argument(
        "--version", action="version", version=f"gaussian {version('gaussian-workbench')}"
    )
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    fit = parser.add_subparsers(dest="command").add_parser(
        "fit",
        help="fit a table and print the result",
        description="Fit a Gaussian to a table, judge it, and list its odd rows.",
        epilog="Exit status: 0 for a fit, 1 for a refusal, 2 where a column needs --answer.",
    )
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "NAME"}
    fit.add_argument("file", type=Path, metavar="FILE", help="text, xlsx, xls, ods or Parquet")
    fit.add_argument("--json", action="store_true", help="print JSON, with every digit")
    fit.add_argument("--columns", **several, help="what to fit, parted by commas or spaces")
    fit.add_argument("--log", **several, help="fit the natural logs of these columns")
    fit.add_argument("--by", metavar="NAME", help="also fit each group of this column")
    fit.add_argument("--robust", action="store_true", help="a fit that odd rows cannot pull")
    fit.add_argument(
        "--stream",
        action="store_true",
        help="only the fit, in bounded memory (always, over 200 MB)",
    )
    reading = fit.add_argument_group("reading", "Each is found from the file unless it is given.")
    reading.add_argument("--encoding", help="such as utf-8 or cp1250")
    reading.add_argument("--separator", help="one character, or tab or space")
    reading.add_argument("--header", type=int, metavar="LINE", help="of the names; 0 for none")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    reading.add_argument("--sheet", help="a workbook's sheet, by name")
    reading.add_argument(
        "--answer", action="append", default=[], metavar="NAME=CHOICE", help="settle a question"
    )
    return parser


def _serve(options: argparse.Namespace) -> int:
    # `python -m streamlit` would put the working folder on the import path.
    from streamlit.web import cli

    package = Path(__file__).parent
    folder = package / "_app" if (package / "_app").is_dir() else package.parent
    flags = [f"--server.maxUploadSize={tables.MAX_FILE_BYTES // 10**6}"]
    flags += [f"--server.port={options.port}"] * (options.port is not None)
    flags += ["--server.headless=true"] * options.no_browser
    cli.main(["run", str(folder / "app.py"), "--server.address=127.0.0.1", *flags], "streamlit")
    return 0


def _fit(options: argparse.Namespace) -> int:
    streams = options.stream or (
        options.file.is_file() and options.file.stat().st_size > tables.MAX_FILE_BYTES
    )
    chunks = _chunks(options) if streams else iter([tables.read(options.file, **_reading(options))])
    table = next(chunks)
    _tell("\n".join(table.notes))
    named = _names(options.columns, table)
    asked = [q for q in table.questions if not named or q.column in named]
    columns, note = (named, None) if named else first_columns(table)
    if note:
        _tell(f"{note} Choose others with --columns.")
    pending = {question.column for question in asked}
    columns = tuple(name for name in columns if name not in pending)
    logs = tuple(name for name in _names(options.log, table) if name not in pending)
    choices = Choices(columns, logs, options.by, robust=options.robust)
    try:
        if columns or not asked:
            _print(chain([table], chunks) if streams else table, choices, options.json)
    finally:
        for question in asked:
            _ask(question)
    return UNANSWERED if asked else 0


def _print(source: Table | Iterator[Table], choices: Choices, as_json: bool) -> None:
    describe = printing.as_json if as_json else printing.as_text
    if isinstance(source, Table):
        with tqdm(total=1, bar_format="Fitting {l_bar}{bar}", delay=1, leave=False) as bar:
            text = describe(Report(source, choices, lambda done: bar.update(done - bar.n)))
    else:
        text = describe(streaming.accumulate(source, choices))
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    if odd := [answer for answer in options.answer if "=" not in answer]:
        raise GaussianError(
            f"--answer takes a column and a choice, as NAME=CHOICE, not {odd[0]!r}."
        )
    settings = {field.name: getattr(options, field.name) for field in fields(tables.Settings)}
    return settings | {"answers": dict(answer.rsplit("=", 1) for answer in options.answer)}


def _chunks(options: argparse.Namespace) -> Iterator[Table]:
    size = options.file.stat().st_size if options.file.is_file() else None
    with tqdm(total=size, unit="B", unit_scale=True, delay=1, leave=False) as bar:
        yield from tables.stream(
            options.file, **_reading(options), progress=lambda done: bar.update(done - bar.n)
        )


def _names(words: list[str], table: Table) -> tuple[str, ...]:
    """A comma parts names, unless it belongs to one."""
    split = ([word] if word in table.columns else word.split(",") for word in words)
    return tuple(name.strip() for name in chain.from_iterable(split))


def _ask(question: Question) -> None:
    _tell(f"\n{question.text} It is not fitted until you add one of:")
    for key, label in question.choices.items():
        _tell(f"  --answer={shlex.quote(f'{question.column}={key}')}   {label}")


def _tell(message: str) -> None:
    tqdm.write(printing.printable(message), file=sys.stderr)
