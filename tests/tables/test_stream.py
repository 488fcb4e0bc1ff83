"""Files of many pieces: what comes late counts as much as what comes first."""

import numpy as np
import pandas as pd
import pytest

from gaussian import tables
from gaussian.core.errors import GaussianError
from gaussian.tables import limits
from gaussian.tables.sources import pieces

COUNT = 1500
X = 1 + np.arange(COUNT) * 37 % 800 / 8


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "SIZE", 1024)


@pytest.fixture
def write(tmp_path):
    def write(changes=(), footer="", encoding="utf-8"):
        rows = [f"r{row}\t{x:.3f}\t{row * 7 % 50}" for row, x in enumerate(X)]
        for row, line in dict(changes).items():
            rows[row] = line
        (path := tmp_path / "long.tsv").write_text("\n".join(["s\tx\ty", *rows, footer]), encoding)
        return path

    return write


def streamed_as_read(path, **settings):
    whole, chunks = tables.read(path, **settings), list(tables.stream(path, **settings))
    assert len(chunks) > 3
    joined = pd.concat([chunk.frame() for chunk in chunks], ignore_index=True)
    pd.testing.assert_frame_equal(joined, whole.frame(), check_exact=True)
    np.testing.assert_array_equal(np.concatenate([chunk.lines for chunk in chunks]), whole.lines)
    for chunk in chunks:
        assert (chunk.questions, chunk.summary) == (whole.questions, whole.summary)
        assert chunk.suggested == whole.suggested
    return whole


def test_a_long_file_with_an_unlabelled_total_and_a_footer(write):
    table = streamed_as_read(write(footer=f"\t{X.sum()}\t{24.5 * COUNT}\n\nSource: lab\n"))
    np.testing.assert_array_equal(table.numeric["x"], X)
    np.testing.assert_array_equal(table.lines, np.arange(COUNT) + 2)


def test_a_footer_is_found_above_many_empty_rows(write):
    table = streamed_as_read(write(footer="Mean\t50.9\t24.5\n" + "\t\t\n" * 5000))
    np.testing.assert_array_equal(table.numeric["x"], X)


@pytest.mark.parametrize(
    ("cell", "answer", "value"),
    [("-999", "gap", np.nan), ("<0.5", "half", 0.25), ("lost", "gap", np.nan)],
)
def test_a_late_doubt_is_asked_from_the_first_chunk(write, cell, answer, value):
    path = write({1400: f"late\t{cell}\t3"})
    assert [question.column for question in streamed_as_read(path).questions] == ["x"]
    answered = streamed_as_read(path, answers={"x": answer})
    np.testing.assert_array_equal(answered.numeric["x"], [*X[:1400], value, *X[1401:]])


def test_late_evidence_settles_the_early_rows(write):
    table = streamed_as_read(write({1400: "late\t1.234.567\t3"}))
    np.testing.assert_array_equal(table.numeric["x"][:1400], X[:1400] * 1000)


def test_quoted_line_breaks_across_pieces(write):
    table = streamed_as_read(write({row: f'"a\n\nb"\t{x}\t3' for row, x in enumerate(X)}))
    np.testing.assert_array_equal(table.numeric["x"], X)
    np.testing.assert_array_equal(table.lines, 3 * np.arange(COUNT) + 2)


def test_a_late_accent_decides_the_encoding(write):
    table = streamed_as_read(write({1400: "Zürich\t2.5\t3"}, encoding="cp1252"))
    assert table.labels["s"][1400] == "Zürich"


def test_a_late_open_quote_stops_the_stream_before_any_chunk(write):
    with pytest.raises(GaussianError, match="Line 1,402"):
        next(tables.stream(write({1400: '"late\t2.5\t3'})))


def test_progress_rises_to_the_size_of_a_file_over_the_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    path, done = write(), []
    assert sum(len(chunk.numeric) for chunk in tables.stream(path, progress=done.append)) == COUNT
    assert done == sorted(done)
    assert done[0] < done[-1] == path.stat().st_size


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_pieces_cut_no_character_and_no_line_end(ending, encoding):
    sites = ["a" * 400 if row < 20 else "ü€" * (1 + row % 3) for row in range(COUNT)]
    lines = ["site;x", *(f"{site};{x}" for site, x in zip(sites, X, strict=True))]
    table = tables.read(ending.join(lines).encode(encoding))
    assert table.labels["site"].tolist() == sites
    np.testing.assert_array_equal(table.numeric["x"], X)
    np.testing.assert_array_equal(table.lines, np.arange(COUNT) + 2)
