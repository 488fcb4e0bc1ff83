"""Columns lined up with spaces, where a cell may be blank or hold spaces itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from statistics import median

Spans = tuple[tuple[int, int], ...]

_TOKEN = re.compile(r'"[^"]*"|\S+')
_NUMBER = re.compile(r"(?<!\S)[-+−]?[.,]?\d[\d.,]*(?:[eEdD][-+]?\d+)?%?(?!\S)")


def find(lines: list[str], heading: str) -> Spans:
    """Where each column starts and ends; nothing if cutting at every space will do, or must."""
    if not any("  " in line for line in [heading, *lines]) or not lines:
        return ()
    counts = [len(_NUMBER.findall(line)) for line in lines]
    usual = median(counts)
    rows = [
        line.expandtabs()
        for line, count in zip(lines, counts, strict=True)
        if count and (count >= usual or "  " in line.strip() or line[0] == " ")
    ]
    lengths = {len(_TOKEN.findall(row)) for row in rows}
    spaced_names = "  " in heading.strip() and len(_TOKEN.findall(heading)) not in lengths
    if not rows or (len(lengths) == 1 and not spaced_names):
        return ()
    occupied = bytearray(max(map(len, rows)))
    for token in (token for row in rows for token in _TOKEN.finditer(row)):
        occupied[token.start() : token.end()] = b"x" * len(token[0])
    spans: list[tuple[int, int]] = []
    for start, end in (run.span() for run in re.finditer(b"x+", occupied)):
        # One space between two words, as in "New York", parts no columns.
        if (
            spans
            and start == spans[-1][1] + 1
            and not any(_NUMBER.search(row[spans[-1][0] : end]) for row in rows)
        ):
            start = spans.pop()[0]
        spans.append((start, end))
    crowded = any(len(_NUMBER.findall(row[start:end])) > 1 for row in rows for start, end in spans)
    return () if crowded or len(spans) < 2 else tuple(spans)


def cut(lines: list[str], spans: Spans) -> Iterator[Sequence[str]]:
    middles = [(left[1] + right[0]) // 2 for left, right in pairwise(spans)]
    cells, gutters = itemgetter(*map(slice, [0, *middles], [*middles, None])), itemgetter(*middles)
    for line in map(str.expandtabs, lines):
        is_in_line = set(gutters(line.ljust(middles[-1] + 1))) == {" "} and _NUMBER.search(line)
        yield cells(line) if is_in_line and "  " in line else _by_nearness(line, spans)


def _by_nearness(line: str, spans: Spans) -> list[str]:
    """Each word goes to the column that it is nearest to. Prose stays in one cell."""
    tokens = list(_TOKEN.finditer(line))
    if not _NUMBER.search(line):
        for pattern in (_TOKEN, re.compile(r"\S+(?: \S+)*")):
            if len(names := pattern.findall(line.removeprefix("#"))) == len(spans):
                return names
    cells = [""] * len(spans)
    for token in tokens:
        overlaps = [min(end, token.end()) - max(start, token.start()) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1:
            return [line]
        column = overlaps.index(max(overlaps))
        cells[column] = f"{cells[column]} {token[0]}".lstrip()
    is_prose = "  " not in line and line[:1] != " " and not all(cells)
    return [line] if is_prose else cells
