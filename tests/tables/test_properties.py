"""Random tables in random forms come back as they were written."""

import contextlib
import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gaussian import tables
from gaussian.core.errors import GaussianError

NAMES = [
    "mass",
    "Größe",
    "T (°C)",
    "flow, total",
    "a;b",
    "x_1",
    "Net sales",
    "pH",
    'gap "A"',
    "CO2",
]
LABELS = ["north", "São Paulo", "Smith, J.", "plot 7", "A-12", "2024-01-05", "12:30", "a|b"]


@st.composite
def saved_tables(draw):
    def pick(*options):
        return draw(st.sampled_from(options))

    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, width = draw(st.integers(4, 40)), draw(st.integers(2, 6))
    separator, decimal = pick(",", ";", "\t", "|", " "), pick(".", ",")
    group = pick("", "", "\u00a0", "'", "," if decimal == "." else ".")
    gap = pick("NA", "NaN", "null", "?", "#N/A", *[""] * (separator != " "))
    names = [str(name) for name in rng.choice(NAMES, width, replace=False)]

    values = rng.normal(rng.normal(size=width), 1, (rows, width)) * 10.0 ** rng.integers(
        0, 6, width
    )
    values[np.isin(np.abs(values).round(), [1, 9, 10, 99, 100, 999, 1000])] *= 0.4  # like a code
    values[2:][rng.random((rows - 2, width)) < pick(0, 0.15)] = np.nan
    values[np.isnan(values).all(axis=1), 0] = 0.5
    digits = [pick(1, 2, 4), *rng.integers(0, 5, width - 1)]  # the first column proves the mark
    written = [[f"{x:,.{d}f}" for x, d in zip(row, digits, strict=True)] for row in values]
    expected = [[float(cell.replace(",", "")) for cell in row] for row in written]

    marks = str.maketrans({",": group, ".": decimal, "-": pick("-", "–")})
    suffix = pick("", "", "%", "€")
    body = [[gap if c == "nan" else c.translate(marks) + suffix for c in row] for row in written]
    head = [names, *pick([], [], [[f"[{unit}]" for unit in rng.choice(["m", "kg"], width)]])]
    if pick(True, False):
        head = [[first, *row] for first, row in zip(["site", "[-]"], head, strict=False)]
        body = [[str(rng.choice(LABELS)), *row] for row in body]
    has_header = pick(True, True, False)

    ending = pick("\n", "\r\n", "\r")
    file = io.StringIO(newline="")
    file.write(
        pick("", "", "Results\n\n", "# run 12, spring\n# by the lab\n").replace("\n", ending)
    )
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    trailing = pick("", separator)
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="")
    for row in head * has_header + body:
        writer.writerow(row)
        file.write(trailing + ending)
    file.write(pick("", "", "\n", "\nSource: the lab, 2024\n", "END\n").replace("\n", ending))
    raw = file.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    return raw, names if has_header else None, expected


@settings(max_examples=300)
@given(saved_tables())
def test_a_random_table_in_a_random_form_reads_back(saved):
    raw, names, expected = saved
    table = tables.read(raw)
    if table.questions:  # a chance -200 or 888 far from the rest is fairly asked about
        assert all("keep" in question.choices for question in table.questions)
        table = tables.read(raw, answers={question.column: "keep" for question in table.questions})
    np.testing.assert_array_equal(table.numeric, expected)
    assert names is None or list(table.numeric) == names


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*',,;\t  "#\n\n\n-.|\0', "1", "2.5", "2020", "x", "NA", "Total", "<1", "5 kg"]
        ),
        max_size=40,
    )
)
def test_any_text_gives_a_table_or_a_plain_error(parts):
    with contextlib.suppress(GaussianError):
        table = tables.read("".join(parts).encode())
        assert table.frame().shape == (len(table.lines), len(table.columns))
