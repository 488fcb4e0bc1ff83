"""Questions to a fit, asked and answered by column name and in the table's own units."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaussian import diagnostics
from gaussian.analysis.choices import Choices
from gaussian.analysis.odd import ALPHA, OddRows
from gaussian.analysis.report import Positions, Report
from gaussian.core.arrays import Array
from gaussian.core.names import Names
from gaussian.core.regions import Limits, as_bounds
from gaussian.core.rows import as_observed
from gaussian.fit import Fit, FittedProbability
from gaussian.fit.question import Question
from gaussian.tables import Table

_IMPOSSIBLE = 1e-50  # a chance that only a broken relation is under


@dataclass(frozen=True, eq=False)
class Prediction:
    """``table`` has a row for each other column: its median, and its prediction interval."""

    table: pd.DataFrame
    beyond_range: list[str]  # given columns whose value no row reaches
    extrapolates: bool  # also where each value is common, but not their combination


@dataclass(frozen=True)
class Conformance:
    """The fit's probabilities, beside what the rows that have every limited column show."""

    expected: FittedProbability
    rows: int
    rows_outside: int
    by_column: dict[str, float]  # the probability outside each column's own limits


def predict(report: Report, given: Mapping[str, float], level: float = 0.95) -> Prediction:
    """The other columns in a new row that has these values."""
    choices, columns = report.choices, Names(report.choices.columns)
    as_observed(given, columns)
    known = {choices.variable(c): float(choices.to_model(c, v)) for c, v in given.items()}
    question, rows = Question(report.fit, known), {}
    for column in (name for name in columns if name not in given):
        variable = choices.variable(column)
        low, high = question.interval(variable, level)
        rows[column] = choices.from_model(column, np.array([(low + high) / 2, low, high]))
    beyond = [
        column
        for column, (variable, value) in zip(given, known.items(), strict=True)
        if not report.rows[variable].min() <= value <= report.rows[variable].max()
    ]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["median", "lower", "upper"])
    return Prediction(table, beyond, bool(beyond) or question.extrapolates)


def probability(report: Report, limits: Limits, level: float = 0.95) -> Conformance:
    """How often a row falls outside ``{column: (lower, upper)}``."""
    choices, columns = report.choices, Names(report.choices.columns)
    lower, upper = (bound[columns.positions(limits)] for bound in as_bounds(limits, columns))
    in_model: dict[str, tuple[float | None, float | None]] = {}
    by_column = {}
    measured, outside = (
        np.ones(len(report.table.lines), bool),
        np.zeros(len(report.table.lines), bool),
    )
    for column, low, high in zip(limits, lower, upper, strict=True):
        own = {choices.variable(column): choices.limits_to_model(column, low, high)}
        in_model |= own
        by_column[column] = report.fit.model.probability(own).outside
        values = report.table.numeric[column].to_numpy()
        measured &= ~np.isnan(values)
        outside |= (values < low) | (values > high)
    seen = outside[report.kept][measured[report.kept]]
    return Conformance(
        report.fit.probability(in_model, level), len(seen), int(seen.sum()), by_column
    )


def filled(
    report: Report, rows: Positions | slice = slice(None)
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows in play with each gap's median, and each cell's standard deviation."""
    choices = report.choices
    values = report.table.numeric.iloc[report.kept[rows]][list(choices.columns)]
    means, stds = _imputed(report.fit, report.rows.iloc[rows])
    medians, spreads = {}, {}
    for column, mean, std in zip(choices.columns, means.T, stds.T, strict=True):
        medians[column], spreads[column] = choices.from_model(column, mean), std
        if column in choices.logs:  # the standard deviation of a lognormal
            spreads[column] = np.exp(mean + std**2 / 2) * np.sqrt(np.expm1(std**2))
    return values.fillna(pd.DataFrame(medians, values.index)), pd.DataFrame(spreads, values.index)


def _imputed(fitted: Fit, rows: pd.DataFrame) -> tuple[Array, Array]:
    """A robust fit may hold an exact relation that an odd row breaks. That row keeps its gaps."""
    if fitted.method != "robust" or fitted.model.rank == fitted.model.dim or rows.empty:
        return fitted.impute(rows)
    possible = np.ones(len(rows), bool)
    possible[diagnostics.score(fitted, rows, _IMPOSSIBLE).flagged] = False
    means, stds = np.full((2, *rows.shape), np.nan)
    means[possible], stds[possible] = fitted.impute(rows[possible])
    return means, stds


def score(report: Report, other: Table) -> tuple[Report, OddRows]:
    """Another table's rows, matched by column name and measured from this report's fit."""
    choices = Choices(report.choices.columns, report.choices.logs)
    scored = Report(other, choices)
    return scored, OddRows.of(diagnostics.score(report.fit, scored.rows, ALPHA))
