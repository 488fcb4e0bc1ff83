"""`gaussian` starts the app, and `gaussian fit FILE` fits a table without a browser.

Each command imports what it needs, so that `--help` waits for none of it.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gaussian import GaussianError

REFUSED, UNANSWERED = 1, 2
# A cap on memory may count what is only reserved: 80 MB for each core's BLAS threads, and 1 GB for
# Arrow's own allocator. Both libraries read these settings as they load.
_LEAN = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    return _fit(options) if options.command else _serve(options)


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

    from gaussian.tables.limits import MAX_FILE_BYTES, MB

    package = Path(__file__).parent
    folder = package / "_app" if (package / "_app").is_dir() else package.parent
    flags = [f"--server.maxUploadSize={MAX_FILE_BYTES // MB}"]
    flags += [f"--server.port={options.port}"] * (options.port is not None)
    flags += ["--server.headless=true"] * options.no_browser
    cli.main(["run", str(folder / "app.py"), "--server.address=127.0.0.1", *flags], "streamlit")
    return 0


def _fit(options: argparse.Namespace) -> int:
    for name, value in _LEAN.items():
        os.environ.setdefault(name, value)
    gc.disable()  # imports leave little garbage, and looking for it takes a fifth of their time
    from gaussian.analysis import command

    gc.freeze()
    gc.enable()
    try:
        return UNANSWERED if command.run(options) else 0
    except GaussianError as error:
        command.tell(f"gaussian: {error}")
        return REFUSED
    except MemoryError:
        command.tell("gaussian: The memory ran out. --stream, or fewer --columns, needs less.")
        return REFUSED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
