"""Find what stands between the cells of a text file."""

import re
from statistics import mode

import clevercsv
import numpy as np
import pyarrow as pa

from gaussian.core.errors import GaussianError
from gaussian.tables import aligned, words
from gaussian.tables.dialect import Dialect
from gaussian.tables.numbers import Kind, parse
from gaussian.tables.table import Settings

NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space", "": "none"}
_METADATA = r"#|[^\W\d][^,;\t|]*(?:: | = )[^,;\t|]*$"
_TOP_LINES = 1_000
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 6_000


def detect(start: str, settings: Settings) -> Dialect:
    """The dialect of a file that begins with ``start``."""
    skipped = max(0, (settings.header or 0) - 1)
    top = start.split("\n", skipped + _TOP_LINES)[skipped:-1]
    lines = _sample(top)
    quote = "'" if _uses_single_quotes(lines) else '"'
    if settings.separator is not None:
        separator = _checked(settings.separator)
    elif declared := re.match(r'(?i)"?sep=(.)\W*?\n', start):
        separator = _checked(declared[1])
    else:
        separator = _choose(_candidates(lines, top, quote, settings.decimal), lines)
    if separator == " " and lines:
        rows = [line for line in top if re.search(r"\d", line) and not line.startswith("#")]
        return Dialect(" ", quote, aligned.find(rows or lines, _heading(top)))
    return Dialect(separator, quote)


def _checked(separator: str) -> str:
    named = {name: symbol for symbol, name in NAMES.items()} | {"\\t": "\t"}
    symbol = named.get(separator.lower(), separator)
    if len(symbol) > 1 or not symbol.isascii() or symbol.isalnum() or symbol in [*"'\"\r\n\0"]:
        raise GaussianError(
            f"The separator cannot be {separator!r}: give one punctuation mark, "
            f"or one of {', '.join(NAMES.values())}."
        )
    return symbol


def _sample(top: list[str]) -> list[str]:
    """Lines with digits, from all over the top, so that titles and metadata count for little."""
    lines = [
        line[:_SAMPLE_CHARACTERS]
        for line in top
        if re.search(r"\d", line) and not re.match(words.COMMENT, line) and line.count('"') % 2 == 0
    ]
    lines = [line for line in lines if not re.match(_METADATA, line)] or lines
    step = max(len(lines) // _SAMPLE_LINES, sum(map(len, lines)) // _SAMPLE_CHARACTERS) + 1
    return lines[::-1][:: min(step, len(lines) // 5 + 1)][::-1]


def _uses_single_quotes(lines: list[str]) -> bool:
    quoted = [re.search(r"(?:^|[,;\t| ])'[^']*'(?:$|[,;\t| ])", line) for line in lines]
    return 2 * sum(map(bool, quoted)) > len(lines) and not any('"' in line for line in lines)


def _heading(top: list[str]) -> str:
    """The last line of the upper half that has letters but no number: likely the names."""
    number = re.compile(
        r"""(?:^|[,;|\s"'])[^\w\s(\[]{0,2}\d[\d.]*(?:[eE][-+]?\d+)?%?(?:$|[,;|\s"'])"""
    )
    upper = (line[:_SAMPLE_CHARACTERS] for line in reversed(top[: (len(top) + 1) // 2]))
    return next(
        (
            line
            for line in upper
            if re.search(r"[^\W\d]", line)
            and not number.search(line)
            and not re.fullmatch(r"(?i)[\W]*(?:(?:na|nan|null|n/a)\W*)+", line)
        ),
        "",
    )


def _candidates(lines: list[str], top: list[str], quote: str, decimal: str | None) -> list[str]:
    """The separators that leave the most digits in whole numbers: not the comma of 1,5;2,5."""
    present = [s for s in NAMES if 3 * sum(s in line.strip(" ") for line in lines) > len(lines)]
    if len(present) < 2:
        return [""]
    rows = {
        s: [next(Dialect(s, quote).rows([Dialect(s).tidy(line)]), []) for line in lines]
        for s in present
    }
    digits = _digits_in_numbers(rows)
    best = max([s for s in present if s not in ("", " ")], key=digits.__getitem__, default="")
    heading = _heading(top)
    if " " in present and digits[" "] > digits[best]:
        # Spaces also stand in labels such as "Plot 12", so they count last.
        is_rival = (
            best and digits[best] and (best != "," or "," in heading or not _is_even(rows[" "]))
        )
        tabs_align = (
            best == "\t"
            and digits[" "] > 2 * digits[best]
            and _is_even(rows[" "])
            and heading.count("\t") + 1 != mode(map(len, rows[best]))
        )
        best = best if is_rival and not tabs_align else " "
    elif " " in present and not best and digits[" "] == digits[""]:
        best = " "
    if (
        best in (",", " ")
        and digits[""] >= 0.9 * digits[best]
        and _is_one_column(rows[best], best, heading, decimal)
    ):
        return [""]
    if not digits[best] or best in ("", " "):
        return [best]
    return [s for s in present if s not in ("", " ") and digits[s] == digits[best]]


def _digits_in_numbers(rows: dict[str, list[list[str]]]) -> dict[str, int]:
    cells = [(s, cell) for s, cut in rows.items() for row in cut for cell in row]
    kinds = parse(pa.array([cell for _, cell in cells], pa.string())).kinds
    digits = dict.fromkeys(rows, 0)
    for index in np.flatnonzero(kinds > Kind.WORD):
        separator, cell = cells[index]
        digits[separator] += sum(map(str.isdigit, cell))
    return digits


def _is_even(rows: list[list[str]]) -> bool:
    lengths = [len(row) for row in rows]
    return lengths.count(mode(lengths)) >= 0.8 * len(rows)


def _is_one_column(
    rows: list[list[str]], separator: str, heading: str, decimal: str | None
) -> bool:
    """Each line reads both as one number, such as 1,5 or 1 234, and as several."""
    lengths = {len(row) for row in rows}
    if heading:
        names = next(Dialect(separator).rows([Dialect(separator).tidy(heading)]))
        return len(names) not in lengths or (len(names) == 1)
    padded = any(re.match(r"0\d", cell) for row in rows for cell in row[1:])
    if len(lengths) > 1 or padded or (separator == "," and decimal in (",", "comma")):
        return True
    if separator == "," and lengths == {2} and not any("." in row[1] for row in rows):
        raise GaussianError(
            f"A line such as {','.join(rows[0])} could be one number or two: "
            "set the separator to none or to comma."
        )
    return False


def _choose(candidates: list[str], lines: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    found = clevercsv.Detector().detect("\n".join(lines), delimiters=candidates)
    if found is None or found.delimiter not in candidates:
        options = " or ".join(NAMES[candidate] for candidate in candidates)
        raise GaussianError(f"The cells could be separated by {options}: set the separator.")
    return str(found.delimiter)
