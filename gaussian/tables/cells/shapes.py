"""Numbers with thousands marks, brackets, a currency, a unit or a "less than".

A cell's shape is its text with every digit turned into 1. A column has few shapes, however long.
"""

import re
import zlib
from typing import NamedTuple

from gaussian.tables import words
from gaussian.tables.cells.kinds import Kind, Mark

_DIGITS = (
    r"1{1,3}(?:[\s'’]111)+(?:[.,]1*)?"
    r"|1{1,3}(?:,111?)*,111(?:\.1*)?"  # with India's 12,34,567
    r"|1{1,3}(?:\.111)+(?:,1*)?"
    r"|1+[.,]?1*|[.,]1+"
)
_SIGN = rf"[{words.MINUS}+(]?"
_NUMBER = re.compile(
    r"[\s\u200b\u200e\u200f\ufeff]*+".join(
        [
            "^",
            r"""(?:'|=")?(?P<limit>[<>]=?|[≤≥])?""",  # ' and =" keep Excel from reformatting a cell
            rf"(?P<before>{_SIGN}\s*+(?P<currency>{words.CURRENCY})?\s*+{_SIGN})",
            rf"(?P<digits>{_DIGITS})(?P<power>[eE][{words.MINUS}+]?1+|[dD][+-]11)?",
            r"(?P<after>[-−)]?)",
            rf"(?:(?P<sign>[%‰]|{words.CURRENCY})|(?P<unit>{words.UNIT}))?[)\"]?",
            rf"(?P<mark>{words.MARK})?",
            "$",
        ]
    )
)


class Shape(NamedTuple):
    template: bytes
    """A byte for each of the cell's: 1 takes its digit, NUL drops it, and any other replaces it."""
    kind: int = Kind.WORD
    mark: int = Mark.NONE
    """Set where thousands marks prove the decimal mark."""
    unit: int = 0
    sign: int = 1


def unit_key(unit: str) -> int:
    """Two bytes for each cell are enough to tell whether a column mixes units."""
    return zlib.crc32(unit.encode()) % 65535 + 1 if unit else 0


def read(shape: str) -> Shape:
    """
    >>> read("($1,111.1)").template.replace(b"\\0", b"_")
    b'__1_111.1_'
    """
    found = _NUMBER.match(shape)
    if not found or shape.count("(") != shape.count(")"):
        return Shape(b"")
    digits = found["digits"]
    marks = re.sub(r"[^.,]", "", digits)
    is_dollars = found["currency"] in ("$", "US$", "£") and re.fullmatch("1{1,3},111", digits)
    thousands = marks[0] if len(marks) > 1 or is_dollars else ""
    unit = found["unit"] or (found["mark"] and "*")
    start, end = found.start("digits"), max(found.end("digits"), found.end("power"))
    plain = {"d": "e", "D": "e", thousands: ""} | dict.fromkeys(words.MINUS, "-")
    template = b""
    for position, character in enumerate(shape):
        is_kept = start <= position < end and not (character.isspace() or character in "'’")
        kept = plain.get(character, character) if is_kept else ""
        template += kept.encode().ljust(len(character.encode()), b"\0")
    is_negative = re.search(f"[{words.MINUS}(]", found["before"] + found["after"])
    return Shape(
        template,
        Kind.LIMIT if found["limit"] else Kind.MEASURE if unit else Kind.NUMBER,
        {",": Mark.POINT, ".": Mark.COMMA, "": Mark.NONE}[thousands],
        unit_key(found["currency"] or found["sign"] or unit or ""),
        -1 if is_negative else 1,
    )
