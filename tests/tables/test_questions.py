import numpy as np
import pytest

from gaussian import tables
from gaussian.core.errors import GaussianError

nan = np.nan


def read(cells, separator="\t", **answers):
    rows = [
        f"r{index}{separator}{cell}{separator}{index * 7 % 5}" for index, cell in enumerate(cells)
    ]
    return tables.read("\n".join([separator.join("sxy"), *rows]).encode(), answers=answers)


DOUBTS = {
    "comma": (
        ["1,234", "2,500", "12"],
        {"decimal": [1.234, 2.5, 12], "thousands": [1234, 2500, 12]},
    ),
    "both marks": (["1.5", "2,5", "3.5"], {"decimal": [1.5, 2.5, 3.5]}),
    "a slip": (
        ["2.5", "2,731", "3.1"],
        {"decimal": [2.5, 2.731, 3.1], "thousands": [2.5, 2731, 3.1]},
    ),
    "code": (["5.1", "-999", "4.8"], {"gap": [5.1, nan, 4.8], "keep": [5.1, -999, 4.8]}),
    "code as the majority": (
        ["-99.99", "-99.99", "315", "-99.99"],
        {"gap": [nan, nan, 315, nan], "keep": [-99.99, -99.99, 315, -99.99]},
    ),
    "high code": (["12", "9999", "15"], {"gap": [12, nan, 15], "keep": [12, 9999, 15]}),
    "overload": (["1.2", "9.9E+37", "1.5"], {"gap": [1.2, nan, 1.5], "keep": [1.2, 9.9e37, 1.5]}),
    "lower limit": (
        ["0.5", "<0.01", "< 0.2"],
        {"limit": [0.5, 0.01, 0.2], "half": [0.5, 0.005, 0.1]},
    ),
    "upper limit": (["50", ">200", "70"], {"limit": [50, 200, 70]}),
    "word": (["1.5", "broken", "2"], {"gap": [1.5, nan, 2]}),
    "word on top": (["broken", "1.5", "2"], {"gap": [nan, 1.5, 2]}),
    "word at the end": (["1.5", "2", "broken"], {"gap": [1.5, 2, nan]}),
    "mostly words": (["ND", "ND", "0.4", "ND"], {"gap": [nan, nan, 0.4, nan]}),
    "typo": (["1.5", "2..5", "2"], {"gap": [1.5, nan, 2]}),
    "infinity": (["1.5", "inf", "2"], {"gap": [1.5, nan, 2]}),
    "dash": (["4", "-", "2"], {"gap": [4, nan, 2], "zero": [4, 0, 2]}),
    "one unit": (["4", "3 kg", "2"], {"gap": [4, nan, 2], "keep": [4, 3, 2]}),
    "flags": (["4.9 p", "3*", "2[1]", "5"], {"gap": [nan, nan, nan, 5], "keep": [4.9, 3, 2, 5]}),
    "no reading on top": (["n.d.", "1.5", "2"], {"gap": [nan, 1.5, 2]}),
    "points among hundreds": (
        ["1.234", "987", "12.500"],
        {"decimal": [1.234, 987, 12.5], "thousands": [1234, 987, 12500]},
    ),
    "two currencies": (["$4", "€3", "$2"], {"keep": [4, 3, 2]}),
    "fractions and percent": (["0.4", "30%", "0.2"], {"keep": [0.4, 30, 0.2]}),
}


@pytest.mark.parametrize("kind", DOUBTS)
def test_a_doubt_is_asked_and_each_answer_is_applied(kind):
    cells, outcomes = DOUBTS[kind]
    table = read(cells)
    (question,) = table.questions
    assert (question.column, set(question.choices)) == ("x", {*outcomes, "skip"})
    assert list(table.numeric) == ["y"]
    assert table.pending["x"].tolist() == table.frame()["x"].tolist() == cells
    for choice, expected in outcomes.items():
        np.testing.assert_array_equal(read(cells, x=choice).numeric["x"], expected)
    skipped = read(cells, x="skip")
    assert (skipped.questions, skipped.labels["x"].tolist()) == ((), cells)


def test_points_between_semicolons_could_be_thousands():
    assert read(["1.234", "2.500"], ";", x="thousands").numeric["x"].tolist() == [1234, 2500]


def test_a_second_doubt_follows_the_first_answer():
    cells = ["0.5", "<0.2", "-999", "0.7"]
    (question,) = read(cells, x="half").questions
    assert list(question.choices) == ["half+gap", "half+keep", "skip"]
    np.testing.assert_array_equal(read(cells, x="half+gap").numeric["x"], [0.5, 0.1, nan, 0.7])


def test_a_code_is_seen_through_thousands_marks():
    table = read(["1,250.5", "-9,999", "1,310"], x="gap")
    np.testing.assert_array_equal(table.numeric["x"], [1250.5, nan, 1310])


@pytest.mark.parametrize("position", range(8))
def test_a_row_of_words_is_asked_about_wherever_it_stands(position):
    for words, separator in (("ND,ND", ","), ("broken", "")):
        rows = [f"s{i},{i}.5" + f",{i * i}" * len(separator) for i in range(7)]
        rows.insert(position, f"s9,{words}")
        table = tables.read("\n".join(["site,a" + ",b" * len(separator), *rows]).encode())
        assert len(table.numeric) == 8
        assert table.questions[0].column == "a"


@pytest.mark.parametrize("text", ["s,v\nnorth,n.d.\nsouth,0.5\nwest,0.7\n", "v\ninf\n0.5\n0.7\n"])
def test_a_word_under_the_only_name_is_no_name(text):
    assert [question.column for question in tables.read(text.encode()).questions] == ["v"]


@pytest.mark.parametrize(
    "cells", [["T", "3", "4"], ["5", "7", "4", "NA", "lost", *"314159265358979"]], ids=["T", "lost"]
)
def test_a_word_among_the_first_rows_is_neither_a_name_nor_a_unit(cells):
    keys = range(1, 4) if cells[0] == "T" else "abcdefghijklmnopqrst"
    rows = [f"{key};{cell}" for key, cell in zip(keys, cells, strict=True)]
    table = tables.read("\n".join(["site;rain", *rows]).encode())
    assert table.pending["rain"].fillna("NA").tolist() == cells


def test_the_question_names_the_cell_and_its_line():
    assert "'broken' (line 3)" in read(["1.5", "broken", "2"]).questions[0].text


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"x": "half"}, "choose from gap, keep, skip"),
        ({"x": "drop"}, "no answer"),
        ({"z": "gap"}, "no such column"),
    ],
)
def test_unknown_answers_are_refused(answers, message):
    with pytest.raises(GaussianError, match=message):
        read(["5.1", "-999", "4.8"], **answers)
