"""Say how a file was read, and what was left out."""

from collections.abc import Mapping

from gaussian.tables.rows.body import Lines
from gaussian.tables.sources import separators
from gaussian.tables.table import Settings

_LEFT_OUT = {
    "above": ("line", " above the table"),
    "units": ("row", " of units"),
    "misfit": ("row", " with the wrong number of cells"),
    "below": ("line", " of another table below"),
    "total": ("row", " of totals or statistics"),
    "heading": ("repeated header row", ""),
    "comment": ("line", " of text between the rows"),
    "footer": ("footer line", ""),
    "blank": ("blank row", ""),
    "remark": ("remark", " past the last column"),
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cells(examples: Mapping[str, int]) -> str:
    """A few cells, and the line of the first."""
    shown = [repr(cell if len(cell) <= 30 else cell[:29] + "…") for cell in list(examples)[:3]]
    where = f"{'first on ' if len(shown) > 1 else ''}line {min(examples.values()):,}"
    return f"{', '.join(shown)} ({where})"


def how(format_name: str, settings: Settings) -> str:
    parts = [format_name]
    if settings.sheet is not None:
        parts = [f"sheet {settings.sheet!r}"]
    elif settings.separator is not None:
        name = separators.NAMES.get(settings.separator, repr(settings.separator))
        form = f"{name}-separated text" if settings.separator else "one column of text"
        parts = [f"{form} ({settings.encoding})"]
    if settings.header is not None:
        parts.append(f"names on line {settings.header}" if settings.header else "no header")
    if settings.decimal == ",":
        parts.append("decimal commas")
    return ", ".join(parts)


def left_out(fates: Mapping[str, Lines]) -> list[str]:
    return [
        f"{count(fates[fate].count, noun)}{rest} ({_lines(fates[fate])})"
        for fate, (noun, rest) in _LEFT_OUT.items()
        if fates[fate].count
    ]


def padded(short: Lines) -> list[str]:
    note = f"Cells missing from the end of {count(short.count, 'row')} count as gaps"
    return [f"{note} ({_lines(short)})."] if short.count else []


def _lines(lines: Lines) -> str:
    listed = ", ".join(map(str, lines.first))
    more = ", …" if lines.count > len(lines.first) else ""
    return f"line{'s' if lines.count > 1 else ''} {listed}{more}"
