"""Results as tables of text, with the digits that matter. The page and the command show these."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gaussian import Gaussian, GaussianError
from gaussian.analysis.groups import as_text
from gaussian.analysis.odd import OddRows
from gaussian.analysis.questions import filled
from gaussian.analysis.report import Positions, Report
from gaussian.core.arrays import Array
from gaussian.core.words import number, share
from gaussian.diagnostics import Normality
from gaussian.fit import Fit, NormalInverseWishart

MOST_LISTED = 200
_MOST_POLISHED = 30


def span(ends: ArrayLike) -> str:
    """An interval, to three digits of its width.

    >>> span([99.987654, 100.012345])
    '99.9877 to 100.0123'
    """
    low, high = np.asarray(ends, float).tolist()
    return f"{number(low, high - low)} to {number(high, high - low)}"


def shares(ends: tuple[float, float]) -> str:
    """An interval of probabilities, in one unit where that reads well.

    >>> shares((2.9e-4, 2.06e-3)), shares((0.05, 0.1))
    ('290 ppm to 2060 ppm', '5% to 10%')
    """
    low, high = ends
    upper = f"{number(1e6 * high)} ppm" if low < 1e-3 <= high < 0.01 else share(high)
    return f"{share(low)} to {upper}"


def antilog(ends: tuple[float, float]) -> str:
    """A symmetric interval of logs, as the median and the interval of the values themselves.

    >>> antilog((0, 2))
    'about 2.72, within 1 to 7.39'
    """
    low, middle, high = np.exp(np.minimum([ends[0], sum(ends) / 2, ends[1]], 700))
    return f"about {number(middle, high - low)}, within {span([low, high])}"


def estimates(fitted: Fit, level: float = 0.95) -> pd.DataFrame:
    model, intervals, percent = fitted.model, fitted.intervals(level), f"{100 * level:g}%"
    widths = np.ptp(intervals.mean, axis=1)
    columns = {
        "Mean": list(map(number, model.mean, widths)),
        f"{percent} interval of the mean": list(map(span, intervals.mean)),
        "SD": [number(std, digits=5) for std in model.std],
        f"{percent} interval of the SD": list(map(span, intervals.std)),
        "SD with n − 1": [number(std, digits=5) for std in fitted.sample_std],
    }
    if model.dim == 1:  # or else the covariance has it
        columns["Variance"] = [number(model.cov[0, 0], digits=5)]
    if fitted.observed is not None:
        columns["Values"] = [f"{count:,}" for count in fitted.observed]
    return pd.DataFrame(columns, index=list(model.names))


def facts(fitted: Fit) -> str:
    method = "Robust fit" if fitted.method == "robust" else "Maximum-likelihood fit"
    peak = fitted.log_likelihood
    tail = "" if peak is None else f", with log-likelihood {number(peak, scale=1)}"
    return f"{method} of {fitted.n:,} rows{tail}."


def matrix(values: Array, names: Sequence[str], scale: float | None = None) -> pd.DataFrame:
    """A large matrix is written in Python's own way, which is far quicker."""
    write = (
        "{:.4g}".format if len(names) > _MOST_POLISHED else partial(number, scale=scale, digits=4)
    )
    cells = [list(map(write, row)) for row in values.tolist()]
    return pd.DataFrame(cells, index=list(names), columns=list(names))


def extent(report: Report, column: str) -> str:
    """From the least to the greatest value of the rows in play."""
    values = report.table.numeric[column].to_numpy()[report.kept]
    return span([np.nanmin(values), np.nanmax(values)])


def moments(model: Gaussian) -> list[str]:
    """Each variable as "mean ± SD"."""
    return [f"{number(m, s)} ± {number(s)}" for m, s in zip(model.mean, model.std, strict=True)]


def comparison(report: Report) -> pd.DataFrame:
    """A row for each group: its n, each mean ± SD, and its own verdict."""
    rows = {}
    for label, group in report.by_group.items():
        try:
            model, judged = group.fit.model, group.verdict.headline
            rows[label] = [f"{group.fit.n:,}", *moments(model), judged]
        except GaussianError as reason:
            rows[label] = ["", *[""] * len(report.choices.columns), str(reason)]
    columns = ["Rows", *(f"{name} (mean ± SD)" for name in report.rows), "Verdict"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def credible(posterior: NormalInverseWishart) -> pd.DataFrame:
    means, new_row = posterior.mean_distribution(), posterior.predictive()
    columns = {
        "Mean, 95% credible": [span(means.interval(name)) for name in posterior.names],
        "SD, 95% credible": list(map(span, posterior.std_intervals())),
        "The next row, 95%": [span(new_row.interval(name)) for name in posterior.names],
    }
    return pd.DataFrame(columns, index=list(posterior.names))


def tests(found: Normality) -> pd.DataFrame:
    named = {
        "Mardia's skewness": found.skewness,
        "Mardia's kurtosis": found.kurtosis,
        "Henze-Zirkler": found.henze_zirkler,
    }
    rows = {name: [number(t.statistic, digits=4), number(t.pvalue)] for name, t in named.items()}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["Statistic", "Textbook p-value"])


def flagged(report: Report, odd: OddRows) -> pd.DataFrame:
    """The furthest of the flagged rows, by line and label, with what makes each one odd."""
    rows, columns = odd.flagged[:MOST_LISTED], report.columns_of(odd.culprits[:MOST_LISTED])
    places = zip(report.kept[rows], columns, strict=True)
    listed = {
        "Distance": list(map(number, odd.distance[rows])),
        "Odd column": columns,
        "Its value": [as_text(report.table.numeric[column].iloc[row]) for row, column in places],
    }
    return _by_row(report, rows, listed)


def predictions(table: pd.DataFrame, level: float) -> pd.DataFrame:
    rows = [[number(at, high - low), span([low, high])] for at, low, high in table.to_numpy()]
    return pd.DataFrame(rows, table.index, ["Best guess", f"{level:.0%} prediction interval"])


def gaps(report: Report) -> pd.DataFrame:
    """The first gaps, each with the value that fills it and that value's standard deviation."""
    empty = report.rows.isna().to_numpy()
    rows = np.flatnonzero(empty.any(axis=1))[:MOST_LISTED]
    values, stds = (frame.to_numpy() for frame in filled(report, rows))
    at, columns = (places[:MOST_LISTED] for places in np.nonzero(empty[rows]))
    listed = {
        "Column": [report.choices.columns[column] for column in columns],
        "Filled with": list(map(number, values[at, columns], stds[at, columns])),
        "SD": list(map(number, stds[at, columns])),
    }
    return _by_row(report, rows[at], listed)


def _by_row(report: Report, rows: Positions, columns: dict[str, list[str]]) -> pd.DataFrame:
    label = {"Label": report.labels(rows)} if report.label_column else {}
    return pd.DataFrame({"Line": list(map(str, report.lines(rows))), **label, **columns})
