"""Read cells as numbers, in bulk. What 1,234 means is left open for its column to decide."""

import zlib
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.tables import words

Mask = NDArray[np.bool_]


class Kind:
    """What a cell holds, in rising likeness to a number."""

    BLANK, GAP, DASH, WORD, MEASURE, LIMIT, NUMBER = range(7)  # "", NA, -, red, 5 kg, <5, 5
    COUNT = 7


class Mark:
    """What a cell says about the decimal mark."""

    NONE, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(5)  # 12, 1.5, 1,5, 1.234, 1,234
    COUNT = 5


class Numbers(NamedTuple):
    """Arrays with an entry for each cell. A mark in doubt counts as decimal in ``values``."""

    values: NDArray[np.float64]
    kinds: NDArray[np.uint8]
    marks: NDArray[np.uint8]
    units: NDArray[np.uint16]

    @classmethod
    def blank(cls, shape: int | tuple[int, int]) -> "Numbers":
        kinds, marks = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
        return cls(np.full(shape, np.nan), kinds, marks, np.zeros(shape, np.uint16))

    def at(self, index: Any) -> "Numbers":
        return Numbers(*(array[index] for array in self))

    def put(self, index: Any, other: "Numbers") -> None:
        for mine, theirs in zip(self, other, strict=True):
            mine[index] = theirs


def unit_key(unit: str) -> int:
    """Two bytes for each cell are enough to tell whether a column mixes units."""
    return zlib.crc32(unit.encode()) % 65535 + 1 if unit else 0


_PLAIN = r"^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?$"
_SPACE = r"[\s\pZ]"
_MINUS = "-−–‒‐‑—﹣"
_GROUP = r"[\pZ'’]"
_DIGITS = (
    rf"\d{{1,3}}(?:{_GROUP}\d{{3}})+(?:[.,]\d*)?"
    r"|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?"  # with India's 12,34,567
    r"|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"
    r"|\d+[.,]?\d*|[.,]\d+"
)
_DRESSED = f"{_SPACE}*".join(
    [
        r"^'?(?P<limit>[<>]=?|[≤≥])?",
        rf"(?P<before>[{_MINUS}+(]?{_SPACE}*(?P<currency>{words.CURRENCY})?{_SPACE}*[{_MINUS}+(]?)",
        rf"(?P<digits>{_DIGITS})(?P<power>[eE][{_MINUS}+]?\d+|[dD][+-]\d\d)?",
        rf"(?P<after>[-−)]?{_SPACE}*(?:(?P<sign>[%‰]|{words.CURRENCY})|(?P<unit>{words.UNIT}))?\)?)$",
    ]
)
_ACCOUNTING_ZERO = rf"^({words.CURRENCY}){_SPACE}*[-–]$|^[-–]{_SPACE}*({words.CURRENCY})$"


def matches(cells: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False))


def parse(cells: pa.Array) -> Numbers:
    """Read an Arrow array of text without nulls, or one of floats.

    >>> parse(pa.array(["1.5", "(2,5 €)", "1 234", "NA", "red"])).values.tolist()
    [1.5, -2.5, 1234.0, nan, nan]
    """
    if pa.types.is_floating(cells.type):
        return _stored(cells.to_numpy(zero_copy_only=False))
    # A failed cast is slow, so a few cells are tried first.
    if matches(cells.take(np.arange(0, len(cells), len(cells) // 64 + 1)), _PLAIN).all():
        try:
            return _plain(cells)
        except pa.ArrowInvalid:
            pass
    cells = pc.ascii_trim_whitespace(cells)
    numbers = Numbers.blank(len(cells))
    plain = matches(cells, _PLAIN)
    numbers.put(plain, _plain(cells.filter(plain)))
    rest = ~plain & (pc.binary_length(cells).to_numpy() > 0)
    if rest.any():
        distinct = cells.filter(rest).dictionary_encode()
        numbers.put(rest, _unusual(distinct.dictionary).at(distinct.indices.to_numpy()))
    return numbers


def _stored(values: NDArray[np.float64]) -> Numbers:
    kinds = np.full(len(values), Kind.NUMBER, np.uint8)
    if not np.isfinite(values).all():
        kinds[np.isnan(values)] = Kind.GAP
        kinds[np.isinf(values)] = Kind.WORD
        values = np.where(np.isinf(values), np.nan, values)
    return Numbers(values, kinds, np.zeros_like(kinds), np.zeros(len(values), np.uint16))


def _plain(cells: pa.Array) -> Numbers:
    """Digits with at most one mark. Arrow's cast rounds correctly, and refuses anything else."""
    if not len(cells):
        return Numbers.blank(0)
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    raw = cells.buffers()[2][offsets[0] : offsets[-1]].to_pybytes()
    offsets = offsets - offsets[0]
    pointed = pa.py_buffer(raw.replace(b",", b"."))
    text = pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pointed)
    numbers = _stored(text.cast(pa.float64()).to_numpy())
    size = np.abs(numbers.values)
    could_group = (size >= 1) & (size < 1000)
    if b"e" in raw or b"E" in raw:
        could_group &= ~matches(text, "[eE]")
    for symbol, mark in ((".", Mark.POINT), (",", Mark.COMMA)):
        if symbol.encode() in raw:
            position = pc.find_substring(cells, symbol).to_numpy()
            in_doubt = could_group & (np.diff(offsets) - position == 4)
            numbers.marks[:] += (position >= 0) * (mark + 2 * in_doubt.view(np.uint8))
    return numbers


def _unusual(cells: pa.Array) -> Numbers:
    cells = pc.utf8_trim(pc.utf8_trim_whitespace(cells), "\u200b\u200e\u200f\ufeff")
    if (full_width := matches(cells, "[０-９]")).any():
        cells = pc.if_else(full_width, pc.utf8_normalize(cells, "NFKC"), cells)
    if matches(cells, '^="').any():  # how exporters keep Excel from reformatting a cell
        cells = pc.replace_substring_regex(cells, '^="(.*)"$', r"\1")
    if matches(cells, _ACCOUNTING_ZERO).any():
        cells = pc.replace_substring_regex(cells, _ACCOUNTING_ZERO, r"\10\2")
    numbers = Numbers.blank(len(cells))
    numbers.kinds[matches(cells, ".")] = Kind.WORD
    numbers.kinds[matches(cells, words.GAP)] = Kind.GAP
    numbers.kinds[matches(cells, f"^[{_MINUS}]$")] = Kind.DASH
    dressed = matches(cells, _DRESSED)
    dressed &= matches(cells, r"^[^()]*$|^[^(]*\([^()]*\)[^)]*$")
    if dressed.any():
        numbers.put(dressed, _dressed(cells.filter(dressed)))
    return numbers


def _dressed(cells: pa.Array) -> Numbers:
    """Numbers with thousands marks, brackets, a currency, a unit or a "less than"."""
    part = pc.extract_regex(cells, _DRESSED).field
    digits = part("digits")
    by_comma = matches(digits, r",.*[.,]") & ~matches(digits, r"\..*,")
    by_point = matches(digits, r"\..*[.,]") & ~by_comma
    digits = pc.if_else(by_comma, pc.replace_substring(digits, ",", ""), digits)
    digits = pc.if_else(by_point, pc.replace_substring(digits, ".", ""), digits)
    digits = pc.replace_substring_regex(digits, _GROUP, "")
    power = pc.replace_substring_regex(part("power"), f"[{_MINUS}]", "-")
    power = pc.replace_substring_regex(power, "[dD]", "e")
    values, kinds, marks, units = _plain(pc.binary_join_element_wise(digits, power, ""))

    negative = matches(part("before"), f"[{_MINUS}(]") | matches(part("after"), "^[-−]")
    marks[by_comma], marks[by_point] = Mark.POINT, Mark.COMMA
    kinds[matches(part("unit"), ".")] = Kind.MEASURE
    kinds[matches(part("limit"), ".")] = Kind.LIMIT
    written = pc.binary_join_element_wise(part("currency"), part("sign"), part("unit"), "")
    distinct = written.dictionary_encode()
    keys = np.array([unit_key(unit) for unit in distinct.dictionary.to_pylist()])
    units[:] = keys[distinct.indices.to_numpy()]
    return Numbers(np.where(negative, -values, values), kinds, marks, units)
