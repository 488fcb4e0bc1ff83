"""Workbooks and Parquet, and what is refused."""

import datetime
import decimal
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gaussian import tables
from gaussian.core.errors import GaussianError
from gaussian.tables import limits


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for item in content:
            if isinstance(content, dict):
                sheet[item] = content[item]
            else:
                sheet.append(item)
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def ods(rows, repeat=1):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value="{}" table:number-columns-repeated="{}"/>'
    body = ""
    for row in rows:
        cells = ((text if isinstance(cell, str) else number).format(cell, repeat) for cell in row)
        body += f'<table:table-row table:number-rows-repeated="{repeat**2}">'
        body += f"{''.join(cells)}</table:table-row>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="S">{body}</table:table>',
        }
    )


def parquet(columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_is_read_by_the_same_rules_as_text():
    day = datetime.date(2024, 1, 5)
    rows = [[], [None, "Trial"], [None, "day", "x", 2020], [None, day, 0.1 + 0.2, "#DIV/0!"]]
    rows += [[None, day, "2.5", 7], [None, day, 1e-30, 9], [None, "Mean", 1, 8]]
    table = tables.read(xlsx(Data=rows))
    expected = pd.DataFrame({"x": [0.3, 2.5, 1e-30], "2020": [np.nan, 7, 9]})
    pd.testing.assert_frame_equal(table.numeric, expected, rtol=1e-15, atol=0)
    assert table.labels["day"].tolist() == ["2024-01-05"] * 3
    assert table.lines.tolist() == [4, 5, 6]
    assert table.settings == tables.Settings(header=3, decimal=".", sheet="Data")


def test_a_stored_number_is_never_in_doubt():
    table = tables.read(xlsx(S=[["a", "b"], [1.234, "2,5"], [2.345, "1,125"]]))
    assert table.numeric.to_dict("list") == {"a": [1.234, 2.345], "b": [2.5, 1.125]}


def test_the_first_sheet_with_numbers_is_read_unless_another_is_chosen():
    book = xlsx(Cover=[["Read me"]], A=[["x"], [1], [5]], B=[["y"], [2], [7]], Empty=[])
    assert tables.read(book).sheets == ("Cover", "A", "B", "Empty")
    assert tables.read(book).numeric.to_dict("list") == {"x": [1, 5]}
    assert tables.read(book, sheet="B").numeric.to_dict("list") == {"y": [2, 7]}
    for sheet, message in [("C", "choose from Cover, A, B"), ("Empty", "is empty")]:
        with pytest.raises(GaussianError, match=message):
            tables.read(book, sheet=sheet)


def test_a_cover_or_a_list_of_contents_gives_way_to_a_table():
    cover, contents = [["Version", 2], ["Year", 2024]], [[n + 1, "Prices"] for n in range(9)]
    book = xlsx(Cover=cover, Contents=contents, Data=[["x", "y"], [1.5, 2], [3, 4]])
    assert tables.read(book).settings.sheet == "Data"


def test_ods():
    table = tables.read(ods([["x", "y"], [1.5, 2], [3, 4]]))
    assert table.numeric.to_dict("list") == {"x": [1.5, 3], "y": [2, 4]}


def test_the_format_comes_from_the_content(tmp_path):
    (tmp_path / "book.csv").write_bytes(xlsx(S=[["x"], [1], [5]]))
    (tmp_path / "text.xls").write_text("x\n1\n5\n")
    for path in tmp_path.iterdir():
        assert tables.read(path).numeric["x"].tolist() == [1, 5]


def test_parquet():
    columns = {
        "x": [1.234, None, 3.0],
        "n": pa.array([7, None, 2], pa.int8()),
        "price": [decimal.Decimal("0.10"), decimal.Decimal("0.70"), None],
        "as text": ["2,5", "3", None],
        "coded": [5.1, -999, 4.9],
        "site": pa.array(["a", None, "b"]).dictionary_encode(),
        "day": [datetime.date(2024, 1, 5)] * 3,
        "ok": [True, False, True],
        "nested": [[1], [2], [3]],
    }
    table = tables.read(parquet(columns))
    nan = np.nan
    expected = {
        "x": [1.234, nan, 3],
        "n": [7, nan, 2],
        "price": [0.1, 0.7, nan],
        "as text": [2.5, 3, nan],
    }
    pd.testing.assert_frame_equal(table.numeric, pd.DataFrame(expected), check_exact=True)
    assert list(table.labels) == ["site", "day", "ok"]
    assert table.pending["coded"].tolist() == ["5.1", "-999", "4.9"]
    assert any("'nested'" in note for note in table.notes)


BOOK = xlsx(S=[["x"], [1], [5]])
REFUSED = {
    "empty": (b"", "is empty"),
    "only blank lines": (b"\xef\xbb\xbf\n \n", "is empty"),
    "PDF": (b"%PDF-1.7\n1 0 obj\n", "a PDF"),
    "image": (b"\x89PNG\r\n\x1a\n" + bytes(50), "an image"),
    "gzip": (gzip.compress(b"x\n1\n"), "compressed"),
    "zip": (archive({"table.csv": "x\n1\n"}), "an archive"),
    "HTML named .xls": (b"<html><table><tr><td>1</td></tr></table>", "web page"),
    "JSON": (b'[\n{"x": 1},\n{"x": 2}]', "JSON"),
    "noise": (np.random.default_rng(0).bytes(5000), "not a table"),
    "prose": (b"Dear all,\nthe table follows.\n", "No column of numbers"),
    "only names": (b"x,y\n", "No column of numbers"),
    "only text": (b"a,b\nred,fox\nblue,jay\n", "No column of numbers"),
    "workbook cut short": (BOOK[:-300], "damaged"),
    "workbook without parts": (archive({"xl/workbook.xml": "<"}), "damaged"),
    "protected workbook": (
        b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "password",
    ),
    "Parquet cut short": (parquet({"x": [1.0]})[:-20], "damaged"),
    "open quote": (b's,x\na,1\n"b,2\nc,3\n', "Line 3 opens a quote"),
    "two stray quotes": (b's,x\na,1\n"b,2\nc,3\n"d,4\ne,5\n', "Line 3 opens a quote"),
    "commas for everything": (b"x,y\n1,5,2,25\n3,5,4,75\n", "both separator and decimal mark"),
    "commas for everything, ragged": (b"x,y\n1,5,2\n3,5,4,75\n3,4\n7,1,2,5\n8,2,3\n", "cells"),
    "one number or two": (b"1,5\n2,7\n", "one number or two"),
    "MATLAB's common factor": (
        b"A =\n\n   1.0e+03 *\n\n  0.81  0.09\n  1.12  0.54\n",
        "multiples of",
    ),
    "thousands or two numbers": (b"2,100.50\n1,340.25\n1,875.00\n", "one number or two"),
    "a logger's decimal commas": (b"Date,Value\n1/2/20,21,5\n1/3/20,22,0\n", "decimal mark"),
    "too many columns": (b"1," * 2000 + b"1\n", "2,001 columns"),
    "endless line": (b"1," * 2**21, "line is over the limit"),
    "two cells far apart": (xlsx(S={"A1": 1, "XFD1048576": 2}), "used range"),
    "two cells less far apart": (xlsx(S={"A1": 1, "CV900000": 2}), "used range"),
    "a cell repeated without end": (ods([[1]], repeat=1000), "too large"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_is_not_a_table_is_refused_with_its_cause(kind):
    raw, cause = REFUSED[kind]
    with pytest.raises(GaussianError, match=cause):
        tables.read(raw)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"encoding": "klingon"}, "not known"),
        ({"encoding": "hex"}, "not known"),
        ({"encoding": "ascii"}, "set the encoding"),
        ({"separator": "::"}, "separator cannot be"),
        ({"separator": ";"}, "No column of numbers"),
        ({"header": 9}, "Line 9 holds no names"),
        ({"header": -1}, "line number"),
        ({"decimal": ";"}, "decimal mark"),
        ({"sheet": "A"}, "Only a workbook"),
    ],
)
def test_bad_settings_are_refused(setting, cause):
    with pytest.raises(GaussianError, match=cause):
        tables.read("é,y\n1.5,2.5\n".encode(), **setting)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GaussianError, match="absent"):
        tables.read(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("limit", "raw", "cause"),
    [
        ("MAX_FILE_BYTES", b"x\n" + b"1\n" * 1000, "The file has"),
        ("MAX_UNPACKED_BYTES", BOOK, "unpacks"),
        ("MAX_UNPACKED_BYTES", parquet({"x": np.zeros(1000)}), "unpacks"),
        ("MAX_UNPACKED_BYTES", parquet({"x": np.zeros(20), "s": ["long " * 40] * 20}), "unpacks"),
        ("MAX_CELLS_PER_50_MB", b"a,b,c,d\n" + b"1,,,\n" * 300, "cells"),
    ],
    ids=["file", "workbook", "Parquet numbers", "Parquet text", "cells"],
)
def test_limits(monkeypatch, limit, raw, cause):
    assert len(tables.read(raw).numeric)
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(GaussianError, match=cause):
        tables.read(raw)
