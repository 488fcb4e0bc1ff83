"""Results as tables, and tables as CSV that a spreadsheet cannot mistake for formulas."""

import codecs
import io
from itertools import chain, count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from gaussian.analysis.odd import OddRows
from gaussian.analysis.questions import filled
from gaussian.analysis.report import Report
from gaussian.fit import Fit
from gaussian.tables import Table

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"


def as_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that starts like a formula gets an apostrophe.

    >>> print(as_csv(pd.DataFrame({"=a": [-1.5], "b": ["@x"]})).decode("utf-8-sig"), end="")
    "'=a","b"
    -1.5,"'@x"
    """
    columns = [_defused(pa.array(cells, from_pandas=True)) for _, cells in frame.items()]
    names = _defused(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(columns, names=names), file)
    return file.getvalue()


def annotated(report: Report) -> pd.DataFrame:
    """Every row and column of the table, then distances, flags and the filled gaps."""
    added = _scores(report, report.odd).rename(columns={"distance": "robust distance"})
    added.insert(2, "classical distance", pd.Series(report.classical.distance, report.kept))
    if gappy := report.columns_of(report.rows.columns[report.rows.isna().any()]):
        values, stds = filled(report)
        for column in gappy:
            added[f"{column} filled"] = report.table.numeric[column].fillna(values[column])
            added[f"{column} filled sd"] = stds[column]
    return _beside(report.table, added)


def scored(report: Report, odd: OddRows) -> pd.DataFrame:
    """A second table, then its distances and flags."""
    return _beside(report.table, _scores(report, odd).drop(columns="included"))


def _beside(table: Table, added: pd.DataFrame) -> pd.DataFrame:
    """The table keeps its names, as when it is an earlier download: ours then get a number."""

    def unused(name: str) -> str:
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(each for each in names if each not in table.columns)

    return pd.concat([table.frame(), added.rename(columns=unused)], axis=1)


def _scores(report: Report, odd: OddRows) -> pd.DataFrame:
    """For each row of the table: its line, its distance and, if it has one, whether it is odd."""
    index, flagged = report.table.numeric.index, report.kept[odd.flagged]
    distance = pd.Series(odd.distance, report.kept).reindex(index)
    return pd.DataFrame(
        {
            "line": report.table.lines,
            "included": index.isin(report.kept),
            "distance": distance,
            "flagged": pd.arrays.BooleanArray(index.isin(flagged), distance.isna().to_numpy()),
            "odd column": pd.Series(report.columns_of(odd.culprits), flagged, dtype=str),
        },
        index=index,
    )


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
