"""Find what stands between the cells of a text file."""

import re
from itertools import filterfalse
from statistics import mode

import numpy as np
import pyarrow as pa

from gaussian.core.errors import GaussianError
from gaussian.tables import words
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.cells.numbers import parse
from gaussian.tables.sources import aligned
from gaussian.tables.sources.dialect import Dialect, unbracket, unwrap
from gaussian.tables.table import Settings

NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space", "": "none"}
_TOP_LINES = 1_000
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 6_000
_DIGIT, _COMMENT = re.compile(r"\d"), re.compile(words.COMMENT)
_METADATA = re.compile(r"#|[^\W\d][^,;\t|]*(?:: | = )[^,;\t|]*$")
_NUMBER_OR_GAP = re.compile(
    r"""(?:^|[,;|\s"'])(?:[^\w\s(\[]{0,2}\d[\d.]*(?:[eE][-+]?\d+)?[%€]?|NA|NaN|nan)(?:$|[,;|\s"'])"""
)


def detect(start: str, settings: Settings) -> Dialect:
    """The dialect of a file that begins with ``start``."""
    top = _top(start, max(0, (settings.header or 0) - 1))
    if is_wrapped := _is_wrapped(top):
        top = unwrap("\n".join(top)).split("\n")
    if is_bracketed := _is_bracketed(top):
        top = unbracket("\n".join(top)).split("\n")
    if scale := re.search(r"(?m)^ *(1\.0e[-+]\d+) \*$", "\n".join(top)):
        raise GaussianError(
            f"The numbers are shown as multiples of {scale[1]}, with digits cut off: "
            "save them in full, as with writematrix."
        )
    has_title = len(top) > 3 and top[0][:1].isalpha() and not top[1].strip()
    with_digits = list(filterfalse(_COMMENT.match, filter(_DIGIT.search, top[has_title:])))
    rows = [line for line in with_digits if not _METADATA.match(line)] or with_digits
    sample = _sample(rows)
    heading = top[0] if settings.header and top else _likely_heading(top)
    quote = "'" if _uses_single_quotes(sample) else '"'
    if settings.separator is not None:
        separator = _checked(settings.separator)
    elif declared := re.match(r'(?i)"?sep=(.)\W*?\n', start):
        separator = _checked(declared[1])
    elif is_bracketed:
        separator = next((mark for mark in ";," if mark in "".join(sample)), " ")
    else:
        is_prose = " " in heading.lstrip("# ") and (
            heading[0] == "#" or (has_title and heading == top[0])
        )
        trial = _Trial(sample, heading.lstrip("#% "), quote, is_prose)
        separator = _choose(trial.candidates(settings.decimal), sample)
    spans = aligned.find(rows, heading) if separator == " " else ()
    after_label = _numbers_after_label(rows) if separator == " " and not spans else 0
    return Dialect(separator, quote, spans, is_wrapped, is_bracketed, after_label)


def _numbers_after_label(rows: list[str]) -> int:
    """Nothing, unless rows differ in length only by the words that open them."""
    tokens = [row.split() for row in rows]
    counts = [sum(bool(_NUMBER_OR_GAP.fullmatch(token)) for token in row) for row in tokens]
    usual = mode(counts or [0])
    lengths = {len(row) for row, count in zip(tokens, counts, strict=True) if count == usual}
    opens_with_word = sum(row[0][0].isalpha() for row in tokens) > 0.8 * len(rows)
    return usual if opens_with_word and len(lengths) > 1 else 0


def _is_bracketed(top: list[str]) -> bool:
    rows = list(filter(_DIGIT.search, top))
    bracketed = r" *(?:[\w.]*array)?[\[(][\[( ]*+[^\[\]()]*+[\])]+[,;]? *"
    is_negative = r" *\((?:[^,;]|,\S)*\) *"  # as accountants write it
    return len(rows) > 1 and all(
        re.fullmatch(bracketed, row) and not re.fullmatch(is_negative, row) for row in rows
    )


def _checked(separator: str) -> str:
    named = {name: symbol for symbol, name in NAMES.items()} | {"\\t": "\t"}
    symbol = named.get(separator.lower(), separator)
    if len(symbol) > 1 or not symbol.isascii() or symbol.isalnum() or symbol in [*"'\"\r\n\0"]:
        raise GaussianError(
            f"The separator cannot be {separator!r}: give one punctuation mark, "
            f"or one of {', '.join(NAMES.values())}."
        )
    return symbol


def _top(start: str, skipped: int) -> list[str]:
    """The first lines, with those of a quoted cell joined."""
    lines = start.split("\n", min(skipped, len(start)) + _TOP_LINES)[skipped:-1]
    text = "\n".join(lines).replace("\0", "")
    if any(line.count('"') % 2 for line in lines):
        quoted = r'(?<![^,;|\s])"(?:[^"]|""){0,2000}+"(?![^,;|\s])'
        text = re.sub(quoted, lambda cell: cell[0].replace("\n", " "), text)
    return [line[:100_000] for line in text.split("\n")]


def _is_wrapped(top: list[str]) -> bool:
    lines = list(filter(None, top))
    return (
        len(lines) > 1
        and all(re.fullmatch(r'"(?:[^"]|"")*+"', line) for line in lines)
        and bool(
            re.search("[,;\t]", lines[0])
            and re.search(r"[^\W\d]", lines[0])
            and not re.search(r", ", lines[0])
        )
    )


def _sample(lines: list[str]) -> list[str]:
    """Lines from all over the top, so that titles and metadata count for little."""
    step = max(len(lines) // _SAMPLE_LINES, sum(map(len, lines)) // _SAMPLE_CHARACTERS) + 1
    return lines[:: min(step, len(lines) // 7 + 1)]


def _uses_single_quotes(lines: list[str]) -> bool:
    quoted = [re.search(r"(?:^|[,;\t| ])'[^']*'(?:$|[,;\t| ])", line) for line in lines]
    return 2 * sum(map(bool, quoted)) > len(lines) and not any('"' in line for line in lines)


def _likely_heading(top: list[str]) -> str:
    """The last line of the upper half that has letters but no number."""
    upper = reversed(top[: (len(top) + 1) // 2])
    worded = (line for line in upper if not _NUMBER_OR_GAP.search(line))
    return next((line for line in worded if re.search(r"[^\W\d]", line)), "")


class _Trial:
    """Some lines cut by each separator in turn, to rule out those that would cut numbers apart."""

    def __init__(self, lines: list[str], heading: str, quote: str, is_prose: bool) -> None:
        self.lines, self.heading, self.quote, self.is_prose = lines, heading, quote, is_prose
        stripped = [line.strip(" ") for line in lines]
        present = [s for s in NAMES if 3 * sum(s in line for line in stripped) > len(lines)]
        self.rows = {s: [self._cut(line, s) for line in lines] for s in present}
        cells = [(s, cell) for s, rows in self.rows.items() for row in rows for cell in row]
        kinds = parse(pa.array([cell for _, cell in cells], pa.string())).kinds
        self.digits = dict.fromkeys(NAMES, 0)
        """How many digits each separator leaves in cells that are numbers."""
        for index in np.flatnonzero(kinds > Kind.WORD):
            separator, cell = cells[index]
            self.digits[separator] += sum(map(str.isdigit, cell))

    def _cut(self, line: str, separator: str) -> list[str]:
        dialect = Dialect(separator, self.quote)
        return next(dialect.rows([dialect.tidy(line)]), [])

    def _evenness(self, separator: str) -> int:
        lengths = [len(row) for row in self.rows[separator]]
        return lengths.count(mode(lengths))

    def _fits_heading(self, separator: str) -> bool:
        names = self._cut(self.heading, separator)
        return len(names) > 1 and len(names) == mode(map(len, self.rows[separator]))

    def candidates(self, decimal: str | None) -> list[str]:
        marks = [separator for separator in self.rows if separator not in ("", " ")]
        best = max(marks, key=self.digits.__getitem__, default="")
        if (" " in self.rows and self._is_spaced(best)) or (best == "\t" and self._tabs_align()):
            best = " "
        if self.digits[""] and not self.digits[best]:
            return [""]
        as_one = best in (",", " ") and 0 < 0.9 * self.digits[best] <= self.digits[""]
        if as_one and self._is_one_column(best, decimal):
            return [""]
        if best == "," and not self._fits_heading(","):
            _check_commas(self.lines)
        if best not in marks or not self.digits[best]:
            return [best]
        tied = [separator for separator in marks if self.digits[separator] == self.digits[best]]
        return [separator for separator in tied if self._fits_heading(separator)] or tied

    def _is_spaced(self, rival: str) -> bool:
        """Spaces also stand in labels such as "Plot 12", so they need more to speak for them."""
        if not rival or not self.digits[rival]:
            return self.digits[" "] >= max(1, self.digits[""])
        if self.digits[" "] <= self.digits[rival]:
            return False
        if self._fits_heading(rival) != self._fits_heading(" "):
            return self._fits_heading(" ")
        is_weak = rival == "," or (rival == "\t" and self.digits[" "] > 2 * self.digits[rival])
        return is_weak and self._evenness(" ") >= self._evenness(rival) - 1

    def _tabs_align(self) -> bool:
        """Whether rows differ only in how many tabs were typed between their cells."""
        rows = self.rows["\t"]
        lengths = {len("\t".join(row).strip().split("\t")) for row in rows}
        filled = {sum(map(bool, row)) for row in rows} | {
            len(" ".join(row).split()) for row in rows
        }
        names = len(self.heading.split())
        return len(lengths) > 1 and len({*map(len, rows)}) > 1 and len(filled | {names} - {0}) == 1

    def _is_one_column(self, separator: str, decimal: str | None) -> bool:
        """Each line reads both as one number, such as 1,5 or 1 234, and as several."""
        rows = self.rows[separator]
        lengths = {len(row) for row in rows}
        has_leading_zeros = any(re.match(r"0\d", cell) for row in rows for cell in row[1:])
        if self.heading and (not self.is_prose or self._fits_heading(separator)):
            names = len(self._cut(self.heading, separator))
            is_phrase = separator == " " or ", " in self.heading
            return names == 1 or (is_phrase and (has_leading_zeros or lengths != {names}))
        if (
            len(lengths) > 1
            or has_leading_zeros
            or (separator == "," and decimal in (",", "comma"))
        ):
            return True
        if separator == "," and lengths == {2} and _could_be_one(rows):
            raise GaussianError(
                f"A line such as {','.join(rows[0])} could be one number or two: "
                "set the separator to none or to comma."
            )
        return False


def _check_commas(lines: list[str]) -> None:
    """Refuse lines such as "1,5, 2,5", where only the spaces tell which commas part the cells."""
    rows = [re.split(r",\s+", line.strip(" ,")) for line in lines if '"' not in line]
    width = mode(map(len, rows or [[]]))
    even = [row for row in rows if len(row) == width > 1]
    cut = [cell for row in even for cell in row if "," in cell]
    if cut and 2 * len(even) > len(lines) and (parse(pa.array(cut)).kinds > Kind.WORD).all():
        raise GaussianError(
            f"In {cut[0]!r} the comma could be part of one number, or stand between two: "
            "save the table with semicolons, or set the separator to comma."
        )


def _could_be_one(pairs: list[list[str]]) -> bool:
    """Whether the comma between two cells could as well mark decimals, or thousands."""
    heads, tails = zip(*pairs, strict=True)
    if all(re.fullmatch(r"\W{0,2}\d{1,3},\d{3}\.\d+\W?", ",".join(pair)) for pair in pairs):
        return list(heads) != sorted(set(heads), key=lambda head: head.zfill(3))
    # Decimals are written either all to the same length, or without zeros at the end.
    is_padded = len({*map(len, tails)}) == 1
    is_trimmed = not any(re.search(r"\d0$", tail) for tail in tails)
    return (is_padded or is_trimmed) and "." not in "".join(heads + tails)


def _choose(candidates: list[str], lines: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    import clevercsv  # slow to import, and needed only for a tie

    found = clevercsv.Detector().detect(
        "\n".join(lines)[: 2 * _SAMPLE_CHARACTERS], delimiters=candidates
    )
    if found is None or found.delimiter not in candidates:
        options = " or ".join(NAMES[candidate] for candidate in candidates)
        raise GaussianError(f"The cells could be separated by {options}: set the separator.")
    return str(found.delimiter)
