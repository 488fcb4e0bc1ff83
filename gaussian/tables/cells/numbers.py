"""Read cells as numbers, in bulk. What 1,234 means is left open for its column to decide."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.core.arrays import Mask
from gaussian.tables import words
from gaussian.tables.cells import shapes
from gaussian.tables.cells.kinds import Kind, Mark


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
        self.values[index], self.kinds[index], self.marks[index], self.units[index] = other


PLAIN = re.compile(r"^$|^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?$")
_ACCOUNTING_ZERO = rf"^({words.CURRENCY})[\s\pZ]*[-–]$|^[-–][\s\pZ]*({words.CURRENCY})$"
_TO_SHAPE = bytes.maketrans(b"0123456789", b"1111111111")
_DIGITS_MATTER = r"[#^]|[eE]\D?111"  # as in #DIV/0!, 10^3, and 1e999, which overflows
_LONGEST_NUMBER = 64
_NAN_BITS = np.float64(np.nan).view(np.int64)


def matches(cells: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False))


def parse(cells: pa.Array) -> Numbers:
    """Read an Arrow array of text without nulls, or one of floats.

    >>> parse(pa.array(["1.5", "(2,5 €)", "1 234", "NA", "red"])).values.tolist()
    [1.5, -2.5, 1234.0, nan, nan]
    """
    if pa.types.is_floating(cells.type):
        return _stored(cells)
    # A failed cast is slow, so a few cells are tried first.
    tried = (cells[index].as_py() for index in range(0, len(cells), len(cells) // 16 + 1))
    if all(map(PLAIN.match, tried)):
        with suppress(pa.ArrowInvalid):
            return _plain(cells)
    cells = pc.ascii_trim_whitespace(cells)
    numbers = Numbers.blank(len(cells))
    shaped = _by_shape(cells)
    which, plain = shaped.indices.to_numpy(), matches(shaped.dictionary, PLAIN.pattern)
    # Labels and dates have few shapes, and one that is a word is so whatever its digits.
    worded = ~plain & ~matches(shaped.dictionary, _DIGITS_MATTER)
    worded[worded.copy()] = _unusual(shaped.dictionary.filter(worded)).kinds == Kind.WORD
    numbers.kinds[:] = (worded * np.uint8(Kind.WORD))[which]
    if plain.any():
        numbers.put(rows := plain[which], _plain(cells.filter(rows)))
    if not (plain | worded).all():
        distinct = cells.filter(rows := ~(plain | worded)[which]).dictionary_encode()
        numbers.put(rows, _unusual(distinct.dictionary).at(distinct.indices.to_numpy()))
    return numbers


def _by_shape(cells: pa.Array) -> pa.DictionaryArray:
    offsets, raw = as_bytes(cells)
    return _text(offsets, raw.translate(_TO_SHAPE)).dictionary_encode()


def _stored(cells: pa.Array) -> Numbers:
    """Floats, with a null for a blank."""
    values = np.frombuffer(cells.buffers()[1], np.float64, len(cells), 8 * cells.offset)
    is_filled: Mask | bool = True
    if cells.null_count:  # several times quicker than `to_numpy`
        bitmap = np.frombuffer(cells.buffers()[0], np.uint8)
        is_filled = np.unpackbits(bitmap, bitorder="little")[cells.offset :][: len(cells)].view(
            bool
        )
        bits = ~is_filled * _NAN_BITS
        values = np.bitwise_or(bits, values.view(np.int64), out=bits).view(np.float64)
    is_finite = np.isfinite(values)
    kinds = is_finite.view(np.uint8) * np.uint8(Kind.NUMBER - Kind.GAP)
    kinds += is_filled  # from BLANK to GAP
    if not is_finite.all() and (is_infinite := np.isinf(values)).any():
        kinds[is_infinite] = Kind.WORD
        values = np.where(is_infinite, np.nan, values)
    return Numbers(values, kinds, np.zeros_like(kinds), np.zeros(len(values), np.uint16))


def as_bytes(cells: pa.Array) -> tuple[NDArray[np.int32], bytes]:
    """Where each cell starts, and the text of all of them."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    return offsets - offsets[0], cells.buffers()[2][offsets[0] : offsets[-1]].to_pybytes()


def _text(offsets: NDArray[np.int32], raw: bytes, valid: Mask | None = None) -> pa.Array:
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffers = pa.py_buffer(offsets), pa.py_buffer(raw), bitmap
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def _plain(cells: pa.Array) -> Numbers:
    """Blanks, and digits with at most one mark. Arrow rounds correctly, and refuses all else."""
    if not len(cells):
        return Numbers.blank(0)
    offsets, raw = as_bytes(cells)
    filled = offsets[1:] > offsets[:-1]
    text = _text(offsets, _with_points(raw) if b"," in raw else raw, filled)
    numbers = _stored(text.cast(pa.float64()))
    if b"." in raw or b"," in raw:
        numbers.marks[:] = _marks(cells, offsets, raw, numbers.values)
    return numbers


def _with_points(raw: bytes) -> bytes:
    """Several times faster than `bytes.replace`."""
    characters = np.frombuffer(raw, np.uint8)
    is_comma = (characters == ord(",")).view(np.uint8)
    return bytes((characters + is_comma * (ord(".") - ord(","))).data)


def _marks(
    cells: pa.Array, offsets: NDArray[np.int32], raw: bytes, values: NDArray[np.float64]
) -> NDArray[np.uint8]:
    characters, marks = np.frombuffer(raw, np.uint8), np.zeros(len(cells), np.uint8)
    size = np.abs(values)
    is_fraction = np.floor(size) < size
    could_group = (size >= 1) & (size < 1000) & (offsets[1:] - offsets[:-1] > 4)
    if has_powers := b"e" in raw or b"E" in raw:
        could_group &= ~matches(cells, "[eE]")
    fourth_last = characters.take(offsets[1:] - 4, mode="clip")
    for symbol, mark, other in ((b".", Mark.POINT, b","), (b",", Mark.COMMA, b".")):
        if symbol in raw:
            # Searching is slow, and every fraction has the mark if nothing else could make one.
            marked = is_fraction & (not has_powers and other not in raw)
            if np.count_nonzero(characters == ord(symbol)) > np.count_nonzero(marked):
                rest = np.flatnonzero(~marked)
                marked[rest] = pc.find_substring(cells.take(rest), symbol).to_numpy() >= 0
            in_doubt = could_group & (fourth_last == ord(symbol))
            marks += marked * (mark + 2 * in_doubt.view(np.uint8))
    return marks


def _unusual(cells: pa.Array) -> Numbers:
    cells = pc.utf8_trim_whitespace(cells)
    if (full_width := matches(cells, "[０-９]")).any():
        cells = pc.if_else(full_width, pc.utf8_normalize(cells, "NFKC"), cells)
    if matches(cells, r"^[-–]\D+$|^\D+[-–]$").any():
        cells = pc.replace_substring_regex(cells, _ACCOUNTING_ZERO, r"\10\2")
    if matches(cells, r"10\^").any():
        cells = pc.replace_substring_regex(cells, r" ?[×x*·] ?10\^", "e")
    lengths = pc.binary_length(cells).to_numpy()
    numbers = Numbers.blank(len(cells))
    numbers.kinds[lengths > 0] = Kind.WORD
    if (likely := matches(cells, r"\d") & (lengths <= _LONGEST_NUMBER)).any():
        numbers.put(likely, _dressed(cells.filter(likely)))
    numbers.kinds[matches(cells, words.GAP)] = Kind.GAP
    numbers.kinds[matches(cells, f"^[{words.MINUS}]$")] = Kind.DASH
    return numbers


def _dressed(cells: pa.Array) -> Numbers:
    """Read each shape once, and strip the cells down to plain numbers by its template."""
    distinct = _by_shape(cells)
    templates, *facts = zip(*map(shapes.read, distinct.dictionary.to_pylist()), strict=True)
    kinds, marks, units, signs = np.array(facts)[:, distinct.indices.to_numpy()]
    numbers = Numbers.blank(len(cells))
    numbers.kinds[:] = Kind.WORD
    if not (found := kinds > Kind.WORD).any():
        return numbers
    offsets, raw = as_bytes(cells.filter(found))
    template = np.frombuffer(as_bytes(pa.array(templates).take(distinct.indices))[1], np.uint8)
    stripped = np.where(template == ord("1"), np.frombuffer(raw, np.uint8), template)
    ends = np.append(0, np.cumsum(template > 0)).astype(np.int32)
    numbers.put(found, _plain(_text(ends[offsets], stripped[template > 0].tobytes())))
    found &= numbers.kinds == Kind.NUMBER
    numbers.values[:] *= signs
    numbers.kinds[found], numbers.units[found] = kinds[found], units[found]
    numbers.marks[marks > 0] = marks[marks > 0]
    return numbers
