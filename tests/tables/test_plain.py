"""Parsing a long text's numbers straight from its bytes changes nothing but the time."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaussian import tables
from gaussian.core.errors import GaussianError
from gaussian.tables.sources import pieces, text

FORMS = ["{:.6f}", "{:.3f}", "{:.1f}", "{:.0f}", "{!r}", "{:.4e}", "{:g}", "{:+.2f}", " {:.2f}"]
ODD_CELLS = [
    *["", " ", "NA", "nan", "inf", "-", "?", "lost", "<0.5", "5 kg", "12%", "(3)", "0x1F", "1_0"],
    *["-999", "9999", "1e30", "1e999", "-0", "1.234", "1,234", "2.5", "2,5", "1.234.567", "1 234"],
]


@st.composite
def long_texts(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))

    def pick(*options):
        return options[rng.integers(len(options))]

    count, width = rng.integers(150, 400), rng.integers(1, 5)
    separator, decimal = pick(",.", ",.", ";,", ";.", "\t.", "\t,", " .", "|.")
    values = rng.uniform(pick(1.1, -5), 9, (count, width)) * 10.0 ** rng.integers(0, 3, width)
    forms = pick([pick(*FORMS)] * width, [pick(*FORMS) for _ in range(width)])

    def written(row):
        return [f.format(x).replace(".", decimal) for f, x in zip(forms, row.tolist(), strict=True)]

    rows, gap = list(map(written, values)), pick("", "NA", "NaN", "?")
    for row, column in np.argwhere(rng.random(values.shape) < pick(0, 0, 0.1)):
        rows[row][column] = gap
    for _ in range(pick(0, 0, 1, 3)):
        odd, column, start = pick(*ODD_CELLS), rng.integers(width), rng.integers(count)
        for row in rows[start : start + pick(1, 1, 1, count)]:
            row[column] = f'"{odd}"' if separator in odd else odd
    names = pick([f"x{i}" for i in range(width)], [f"{2020 + i}" for i in range(width)])
    closing = pick([], [], [written(values.sum(axis=0))])
    if pick(True, False):
        label, place = pick("r{}", '"plot {}"', "Zürich", "2024-01-{:02}"), pick(0, width)
        for index, row in enumerate(rows):
            row.insert(place, label.format(index % 28))
        names.insert(place, "site")
        for row in closing:
            row.insert(place, pick("Total", "Mean", ""))
    for _ in range(pick(0, 0, 1, 3)):
        extra = pick([], ["# paused"], names, rows[0][:-1], rows[0] * 2, [""] * len(names))
        rows.insert(rng.integers(count), extra)
    rows = [*pick([], [["Results"], []]), *pick([names], [names], []), *rows, *closing]
    lines = [separator.join(row) for row in rows] + pick([], [""], ["", "Source: the lab"])
    options = pick({}, {}, {}, {"decimal": "."}, {"decimal": ","})
    return pick("\n", "\r\n", "\r").join(lines).encode(pick("utf-8", "cp1252")), options


def outcomes(raw, options):
    """All that is read, before and after each question gets its first answer."""
    try:
        first = tables.read(raw, **options)
        answers = {question.column: next(iter(question.choices)) for question in first.questions}
        both = [first, tables.read(raw, **options, answers=answers)] if answers else [first]
    except GaussianError as error:
        return str(error)
    return [
        {
            name: part.to_csv() if isinstance(part, pd.DataFrame) else repr(part)
            for name, part in (vars(table) | {"lines": table.lines.tolist()}).items()
        }
        for table in both
    ]


@settings(max_examples=100)
@given(long_texts())
def test_plain_columns_read_as_their_text_would(saved):
    cut = text._regular
    with mock.patch.object(pieces, "SIZE", 700):
        quick = outcomes(*saved)
        with mock.patch.object(text, "_regular", lambda piece, how, _: cut(piece, how, None)):
            assert quick == outcomes(*saved)


@pytest.mark.parametrize(
    "row",
    [
        "{0}.5,-1.25e-3\n",
        "{0},5;;3\r\n",
        "{0};7\n",
        "1.125,2.250\n",
        '"r {0}",NA,2.5\n"s",1.5,2.5\n',
    ],
)
def test_the_numbers_of_an_ordinary_text_are_not_cut_into_text(row, monkeypatch):
    monkeypatch.setattr(pieces, "SIZE", 4096)
    monkeypatch.setattr(text, "_columns", cut := mock.Mock(wraps=text._columns))
    table = tables.read("".join(map(row.format, range(3000))).encode())
    assert len(table.lines) == 3000 * row.count("\n")
    _, *later = (call.args[2].columns for call in cut.call_args_list)
    assert len(later) > 3
    assert all(later)
