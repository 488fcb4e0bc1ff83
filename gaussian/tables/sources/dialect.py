"""How the lines of a text file are cut into cells."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaussian.tables import words
from gaussian.tables.sources import aligned

if TYPE_CHECKING:
    from _csv import Reader

UNIT_SEPARATOR = "\x1f"


def unwrap(text: str) -> str:
    return re.sub(r'(?m)^"|"$', "", text).replace('""', '"')


def unbracket(text: str) -> str:
    return re.sub(r"(?m)^ *(?:[\w.]*array|[\[(])[\[( ]*|[\])]{1,3}[,;]? *$", "", text)


def labelled_rows(numbers: int) -> re.Pattern[str]:
    """Lines of several words, and then so many numbers or gaps."""
    cell = rf"(?:[{words.MINUS}+($€£]*[.,]?\d[\d.,eE+-]*[%)]?|NA|NaN|[-–?.]+)"
    return re.compile(
        rf'(?m)^([^\W\d][^\s"]*(?: +(?!{cell} )[^\s"]+)+)((?: +{cell}){{{numbers}}})$'
    )


@dataclass(frozen=True)
class Dialect:
    separator: str
    """Empty for a single column."""
    quote: str = '"'
    spans: aligned.Spans = ()
    """Where the columns stand, if spaces alone do not tell them apart."""
    is_wrapped: bool = False
    """Each line is in quotes, as after a spreadsheet has opened the file as one column."""
    is_bracketed: bool = False
    """Each line is in brackets, as a program prints a matrix or a list of points."""
    after_label: int = 0
    """How many numbers follow a label whose own spaces part no cells, if there is such a label."""

    @property
    def delimiter(self) -> str:
        return UNIT_SEPARATOR if self.spans or not self.separator else self.separator

    def rows(self, lines: Iterable[str]) -> "Reader":
        return csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )

    def is_tidy(self, piece: bytes) -> bool:
        """Whether `tidy` has nothing to do, so that the piece need not be decoded."""
        is_shaped = self.is_wrapped or self.is_bracketed or self.separator == " "
        return not (is_shaped or (b"#" in piece and self.quote.encode() in piece))

    def tidy(self, piece: str) -> str:
        """The same lines, with nothing but the delimiter between cells."""
        if self.is_wrapped:
            piece = unwrap(piece)
        if self.is_bracketed:
            piece = unbracket(piece)
        if self.spans:
            rows = aligned.cut(piece[:-1].split("\n"), self.spans)
            piece = "\n".join(map(UNIT_SEPARATOR.join, rows)) + "\n"
        elif self.separator == " ":
            piece = "\n".join([line.strip(" ") for line in piece.replace("\t", " ").split("\n")])
            if self.after_label:
                piece = labelled_rows(self.after_label).sub(r'"\1"\2', piece)
            while "  " in piece and self.quote not in piece:
                piece = piece.replace("  ", " ")
        if "#" in piece and self.quote in piece:  # a quote in a comment opens nothing
            piece = re.sub(r"(?m)^# .*", lambda line: self._balanced(line[0]), piece)
        return piece

    def _balanced(self, line: str) -> str:
        return line.replace(self.quote, "") if line.count(self.quote) % 2 else line

    def is_padded(self, piece: bytes) -> bool:
        """Whether spaces follow a delimiter where they would change how a line is cut."""
        padding = "  " if self.delimiter == " " else f" {self.quote}"
        return self.quote.encode() in piece and b" " in piece and padding.encode() in piece

    def are_rows(self, lines: list[str], row: list[str]) -> bool:
        """Whether the lines of one quoted cell are rather rows between two stray quotes."""
        counts = {line.count(self.delimiter) for line in lines}
        return (
            len(counts) == 1
            and counts != {0}
            and all(re.search(r"\d", line) for line in lines)
            and min(counts) >= len(row) - 1
        )
