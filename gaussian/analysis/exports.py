"""Results as tables, and tables as CSV that a spreadsheet cannot mistake for formulas."""

import codecs
import io
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from gaussian.analysis.odd import OddRows
from gaussian.analysis.questions import filled
from gaussian.analysis.report import Report
from gaussian.core.arrays import Array
from gaussian.fit import Fit
from gaussian.tables import Table

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"
_BLOCK_CELLS = 300_000
_ZIPPED_DECIMALS = 4
_ALL = slice(None)
ADDED_COLUMNS = 6

#: From some of a table's rows, and the decimals of their distances, to those rows of an export.
Export = Callable[[slice, int | None], pd.DataFrame]


def as_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that starts like a formula gets an apostrophe.

    >>> print(as_csv(pd.DataFrame({"=a": [-1.5], "b": ["@x"]})).decode("utf-8-sig"), end="")
    "'=a","b"
    -1.5,"'@x"
    """
    columns = [_defused(pa.array(cells, from_pandas=True)) for _, cells in frame.items()]
    names = _defused(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8 * header)
    csv.write_csv(pa.table(columns, names=names), file, csv.WriteOptions(include_header=header))
    return file.getvalue()


def as_zip(name: str, table: Table, export: Export) -> bytes:
    """The CSV of a large table's export, which never stands whole in memory.

    Its distances are rounded, since their last digits would be half of the archive.
    """
    archive = io.BytesIO()
    step = _BLOCK_CELLS // (len(table.columns) + ADDED_COLUMNS)
    with (
        ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as zipped,
        zipped.open(name, "w", force_zip64=True) as file,
    ):
        for start in range(0, len(table.lines), step):
            block = export(slice(start, start + step), _ZIPPED_DECIMALS)
            file.write(as_csv(block, header=start == 0))
    return archive.getvalue()


def annotated(report: Report, rows: slice = _ALL, decimals: int | None = None) -> pd.DataFrame:
    """Every row and column of the table, then distances, flags and the filled gaps."""
    own, in_play = _own(report.table, rows), _in_play(report, rows)
    added = _scores(report, report.odd, rows, decimals)
    added = added.rename(columns={"distance": "robust distance"})
    kept = report.kept[in_play]
    added.insert(1, "included", own.index.isin(kept))
    classical = _rounded(report.classical.distance[in_play], decimals)
    added.insert(2, "classical distance", pd.Series(classical, kept))
    if report.gappy:
        values, stds = filled(report, in_play)
        for column in report.gappy:
            added[f"{column} filled"] = own[column].fillna(values[column])
            added[f"{column} filled sd"] = stds[column]
    return _beside(own, added)


def scored(
    report: Report, odd: OddRows, rows: slice = _ALL, decimals: int | None = None
) -> pd.DataFrame:
    """A second table, then its distances and flags."""
    return _beside(_own(report.table, rows), _scores(report, odd, rows, decimals))


def _own(table: Table, rows: slice) -> pd.DataFrame:
    """Cut first, since putting the columns in order may copy them."""
    numeric, labels, pending = (f.iloc[rows] for f in (table.numeric, table.labels, table.pending))
    return replace(table, numeric=numeric, labels=labels, pending=pending).frame()


def _rounded(distance: Array, decimals: int | None) -> Array:
    return distance if decimals is None else distance.round(decimals)


def _in_play(report: Report, rows: slice) -> slice:
    """Where these of the table's rows stand among the rows in play."""
    return slice(*np.searchsorted(report.kept, rows.indices(len(report.table.lines))[:2]))


def _scores(report: Report, odd: OddRows, rows: slice, decimals: int | None) -> pd.DataFrame:
    """For each of these rows: its line, its distance and, if it has one, whether it is odd."""
    index, flagged = report.table.numeric.index[rows], report.kept[odd.flagged]
    in_play = _in_play(report, rows)
    distance = pd.Series(_rounded(odd.distance[in_play], decimals), report.kept[in_play])
    distance = distance.reindex(index)
    return pd.DataFrame(
        {
            "line": report.table.lines[rows],
            "distance": distance,
            "flagged": pd.arrays.BooleanArray(index.isin(flagged), distance.isna().to_numpy()),
            "odd column": pd.Series(report.columns_of(odd.culprits), flagged, dtype=str),
        },
        index=index,
    )


def _beside(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The table keeps its names, as when it is an earlier download: ours then get a number."""

    def unused(name: str) -> str:
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(each for each in names if each not in own)

    return pd.concat([own, added.rename(columns=unused)], axis=1)


def parameters(fitted: Fit, level: float = 0.95) -> pd.DataFrame:
    """A row for each variable, with every digit: estimates, intervals, then the covariance."""
    model, intervals, percent = fitted.model, fitted.intervals(level), f"{100 * level:g}%"
    estimates = {
        "variable": list(model.names),
        "n": fitted.n if fitted.observed is None else fitted.observed,
        "mean": model.mean,
        f"mean {percent} lower": intervals.mean[:, 0],
        f"mean {percent} upper": intervals.mean[:, 1],
        "sd (divisor n)": model.std,
        "sd (divisor n-1)": fitted.sample_std,
        f"sd {percent} lower": intervals.std[:, 0],
        f"sd {percent} upper": intervals.std[:, 1],
    }
    cov = {f"cov (divisor n) {name}": row for name, row in zip(model.names, model.cov, strict=True)}
    return pd.DataFrame(estimates | cov)


def simulated(report: Report, n: int, seed: int = 0) -> pd.DataFrame:
    """Rows drawn from the fit, in the table's own units."""
    choices, draws = report.choices, np.transpose(report.fit.model.sample(n, seed))
    return pd.DataFrame(
        {c: choices.from_model(c, values) for c, values in zip(choices.columns, draws, strict=True)}
    )


def _defused(cells: pa.Array) -> pa.Array:
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return pc.replace_substring_regex(cells, _FORMULA, r"'\1")
    return cells
