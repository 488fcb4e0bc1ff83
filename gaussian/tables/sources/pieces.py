"""The text of a file, as pieces of UTF-8 that end with a line."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

import chardet
import numpy as np

from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.cells.grid import GRID_CELLS

SIZE = limits.MB
_GLANCE = 2**16
_STEP = 2**18
_FEWEST_CELLS = 300_000
_KEEP_ASCII = ["ascii", "utf-8", "utf-8-sig", "cp1252"]
_ENCODINGS = [*_KEEP_ASCII, "utf-16", "utf-16-le", "utf-16-be"]


class Pieces:
    """Can be gone through more than once. ``encoding`` stays None for as long as all is ASCII."""

    def __init__(self, file: BinaryIO, encoding: str | None) -> None:
        self._file, self.encoding = file, encoding

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        self._decoder = _decoder(self.encoding) if self.encoding else None
        rest, size, is_last = b"", SIZE, False
        while not is_last:
            raw = self._read(size)
            is_last = len(raw) < size
            raw = self._as_utf8(raw, is_last)
            # A carriage return at the very end may be half of a line end.
            end = raw.rfind(b"\n") + 1
            end = raw.rfind(b"\r", end, -1) + 1 or end
            if is_last:
                piece = (rest + raw).rstrip(b"\x1a\0")
                piece += b"\n" if piece and not piece.endswith(b"\n") else b""
            elif end:
                piece, rest = rest + raw[:end], raw[end:]
            else:
                piece, rest = b"", rest + raw
            limits.check_line(len(rest))
            if piece := piece.removeprefix(codecs.BOM_UTF8):
                yield piece
                size = _next_size(piece)

    def _read(self, size: int) -> bytes:
        """On to a line feed, if one is near, which spares the piece from being copied."""
        start = self._file.tell()
        self._file.seek(start + size)
        size += len(self._file.readline(_GLANCE))
        self._file.seek(start)
        return self._file.read(size)

    def _as_utf8(self, raw: bytes, is_last: bool) -> bytes:
        if not self._decoder:
            if _is_ascii(raw):
                return raw
            position = self._file.tell()
            self._file.seek(position - len(raw))
            self.encoding = _encoding(self._file)
            self._file.seek(position)
            self._decoder = _decoder(self.encoding)
        # Copying ASCII is a waste, unless a character is cut off or bytes mean something else.
        is_whole = self._decoder.getstate() == (b"", 0)
        if self.encoding in _KEEP_ASCII and is_whole and raw.isascii():
            return raw
        try:
            return self._decoder.decode(raw, is_last).encode()
        except UnicodeError:
            raise GaussianError(
                f"The file is not {self.encoding} text throughout: "
                "set the encoding, or save it as UTF-8."
            ) from None


def as_text(piece: bytes) -> str:
    """With a line feed at the end of each line."""
    text = piece.decode()
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def count_lines(piece: bytes) -> int:
    """Several times quicker than `bytes.count`, in steps that stay in the processor's cache."""
    characters, count = np.frombuffer(piece, np.uint8), int(piece.endswith((b"\n", b"\r")))
    has_returns = b"\r" in piece
    for start in range(0, len(piece), _STEP):
        step = characters[start : start + _STEP + 1]
        feeds = step == ord("\n")
        count += int(np.count_nonzero(feeds[:-1]))
        if has_returns:
            count += int(np.count_nonzero((step[:-1] == ord("\r")) > feeds[1:]))
    return count


def _is_ascii(raw: bytes) -> bool:
    return raw.isascii() and b"\0" not in raw


def _encoding(file: BinaryIO) -> str:
    # Encodings agree on ASCII, so what follows the first other byte is the part to judge.
    glances = iter(lambda: file.read(_GLANCE), b"")
    raw = next(glance for glance in glances if not _is_ascii(glance))
    raw += file.read(SIZE) + file.readline(SIZE)
    found = chardet.detect(
        raw + b"\n\n",
        max_bytes=len(raw) + 2,
        no_match_encoding=None,
        include_encodings=_ENCODINGS,
        compat_names=False,
        prefer_superset=False,
    )["encoding"]
    if found is None:
        raise GaussianError(
            "The file is not a table, or is text in an unusual encoding: "
            "save it as UTF-8 CSV, or set the encoding."
        )
    return found


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "\n".encode(encoding)  # refuses codecs that are not for text, too
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise GaussianError(
            f"The encoding {encoding!r} is not known: try utf-8, utf-16, cp1252 or cp1250."
        ) from None


def _next_size(raw: bytes) -> int:
    """Time goes by the columns of each piece and memory by its cells, so aim at both."""
    sample = raw[:50_000]
    characters, lines = np.frombuffer(sample, np.uint8), count_lines(sample) + 1
    cells = lines + max(np.count_nonzero(characters == mark) for mark in b",;\t|")
    wanted = np.clip(400 * cells / lines, _FEWEST_CELLS, GRID_CELLS) * len(sample) / cells
    return int(SIZE * min(4, wanted / limits.MB)) + 1
