"""Columns lined up with spaces, where a cell may be blank or hold spaces itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from statistics import median

Spans = tuple[tuple[int, int], ...]

_TOKEN = re.compile(r'"[^"]*"|\S+')
_PHRASE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r"[^\W\d]{4,}|[A-Z]{3}")
_NUMBER = re.compile(r"(?<!\S)[-+−]?[.,]?\d[\d.,]*(?:[eEdD][-+]?\d+)?%?(?!\S)")


def find(lines: list[str], heading: str) -> Spans:
    """Where each column starts and ends; nothing if cutting at every space will do, or must."""
    if not any("  " in line for line in [heading, *lines]) or not lines:
        return ()
    rows = _rows(lines)
    lengths = {len(_TOKEN.findall(row)) for row in rows}
    names = len(_TOKEN.findall(heading.lstrip("#%")))
    if not rows or (len(lengths) == 1 and (names in lengths or "  " not in heading)):
        return ()
    occupied = bytearray(max(map(len, rows)))
    for token in (token for row in rows for token in _TOKEN.finditer(row)):
        occupied[token.start() : token.end()] = b"x" * len(token[0])
    spans: list[tuple[int, int]] = []
    for start, end in (run.span() for run in re.finditer(b"x+", occupied)):
        # One space between two words, as in "New York", parts no columns.
        if (
            spans
            and len(lengths) > 1
            and start == spans[-1][1] + 1
            and not any(_NUMBER.search(row[spans[-1][0] : end]) for row in rows)
        ):
            start = spans.pop()[0]
        spans.append((start, end))
    cells = (row[start:end] for row in rows for start, end in spans)
    crowded = any(len(_NUMBER.findall(cell)) > 1 and not _WORD.search(cell) for cell in cells)
    return () if crowded or len(spans) < 2 else tuple(spans)


def _rows(lines: list[str]) -> list[str]:
    """The lines with the usual count of numbers, and those with gaps, but no prose."""
    counts = [len(_NUMBER.findall(line)) for line in lines]
    usual = median(counts)
    full = [line for line, count in zip(lines, counts, strict=True) if count >= max(1, usual)]
    most_words = 1 + max((len(_WORD.findall(line)) for line in full), default=0)
    gappy = [
        line
        for line, count in zip(lines, counts, strict=True)
        if 0 < count < usual
        and ("  " in line.strip() or line[0] == " ")
        and len(_WORD.findall(line)) <= most_words
    ]
    return [line.expandtabs() for line in full + gappy]


def cut(lines: list[str], spans: Spans) -> Iterator[Sequence[str]]:
    middles = [(left[1] + right[0]) // 2 for left, right in pairwise(spans)]
    cells, gutters = itemgetter(*map(slice, [0, *middles], [*middles, None])), itemgetter(*middles)
    for line in map(str.expandtabs, lines):
        is_in_line = set(gutters(line.ljust(middles[-1] + 1))) == {" "} and _NUMBER.search(line)
        yield cells(line) if is_in_line and "  " in line else _by_nearness(line, spans)


def _by_nearness(line: str, spans: Spans) -> list[str]:
    """Each word goes to the column that it is nearest to. Prose stays in one cell."""
    if _NUMBER.search(line):
        cells = _placed(line, spans, _TOKEN)
    else:
        line = re.sub(r"^\w+:(?= )", lambda opening: " " * len(opening[0]), line)  # "Data:  y  x"
        for pattern in (_TOKEN, _PHRASE):
            if len(names := pattern.findall(line.lstrip("#%"))) == len(spans):
                return names
        ends = [end for _, end in spans]
        if {token.end() for token in _TOKEN.finditer(line)} >= {*ends[1:]}:  # flush right, as in R
            return [line[start:end] for start, end in pairwise([0, *ends[:-1], len(line)])]
        cells = _placed(line, spans, _PHRASE) or _placed(line, spans, _TOKEN)
    is_prose = "  " not in line and line[:1] != " " and not all(cells)
    return cells if cells and not is_prose else [line]


def _placed(line: str, spans: Spans, pattern: re.Pattern[str]) -> list[str]:
    """Nothing, if a token lies across two columns."""
    cells = [""] * len(spans)
    for token in pattern.finditer(line):
        overlaps = [min(end, token.end()) - max(start, token.start()) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1:
            return []
        column = overlaps.index(max(overlaps))
        cells[column] = f"{cells[column]} {token[0]}".lstrip()
    return cells
