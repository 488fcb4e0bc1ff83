"""One column at a time: why the fit wins, and how a belief about its mean follows the rows."""

import numpy as np
import pandas as pd
import streamlit as st

from gaussian import Gaussian
from gaussian.analysis import Report, learning, readable
from gaussian.analysis.drawing import Column
from gaussian.core.words import rounded
from gaussian.figures.learning import Learning
from gaussian.figures.likelihood import Surface
from gaussian.figures.theme import OBSERVED, POSTERIOR
from gaussian.fit import NormalInverseWishart
from gaussian.ui import blocks, inputs, live, panels, state
from gaussian.ui.fit.choosing import step
from gaussian.ui.fit.memory import remembered
from gaussian.ui.fit.sources import Data

_POSITIVE = 1 / state.LARGEST, state.LARGEST
_PRIOR_ROWS = 0.01, 1e9
_KNOWN, _UNKNOWN, _NO_PRIOR = "The mean μ", "Both μ and σ", "Both, with no prior"


def likelihood(data: Data, report: Report) -> None:
    first, second, third = st.columns(3, gap="medium")
    with first:
        column = _column(data, report)
    mean, std, name = column.mean, column.std, column.name
    means, stds = live.evenly(mean - 2 * std, mean + 2 * std), live.evenly(std / 3, 2.6 * std)
    with second:
        mu = inputs.slider(
            "Mean μ", data.key(f"mu:{name}"), means[3 * len(means) // 4], means, role=OBSERVED
        )
    with third:
        label, key = "Standard deviation σ", data.key(f"sigma:{name}")
        sigma = inputs.slider(
            label, key, stds[len(stds) // 2], stds, role=OBSERVED, limits=_POSITIVE
        )
    surface = Surface(column, (means[0], means[-1]), (stds[0], stds[-1]))
    live.figure(
        lambda at: surface.picture(at[mu.key], at[sigma.key], mu.key, sigma.key),
        [mu, sigma],
        key="fit-likelihood",
    )
    step("Go to the peak", {mu.key: mean, sigma.key: std})
    panels.formula(
        r"\ln p(x_1, \dots, x_n \mid \mu, \sigma) = -\frac n2 \ln 2\pi - \frac n2 \ln \sigma^2 "
        r"- \sum_i \frac{(x_i - \mu)^2}{2\sigma^2}"
    )


def bayes(data: Data, report: Report) -> None:
    first, second, third = st.columns(3, gap="medium")
    with first:
        column = _column(data, report)
    with second:
        mode = inputs.select("What is unknown", "fit.unknowns", [_KNOWN, _UNKNOWN, _NO_PRIOR])
    with third:
        n = len(column.values)
        stops = [0, *np.unique(np.geomspace(1, n, 90).round()).tolist()]
        seen = inputs.slider(
            "Rows seen so far", data.key("seen"), min(5, n), stops, role=POSTERIOR, limits=(0, n)
        )
    picture = st.container()
    known = data.truth if data.truth and column.name in data.truth.names else None
    truth = known and known.marginal([column.name])
    prior = _prior(data, column, mode, truth)
    grouped = report.verdict.group is not None  # tables are often sorted by group
    shuffled = inputs.toggle("The rows arrive in random order", data.key("shuffled"), grouped)
    with picture:
        counts = sorted({0, *map(int, seen.stops)})
        figure = remembered(
            "learning",
            (column, counts, prior, shuffled),
            lambda: Learning(
                learning.stages(column.values, counts, prior, shuffled), column, truth
            ),
        )
        live.figure(lambda at: figure.picture(int(at[seen.key]), seen.key), [seen], key="fit-bayes")
    panels.formula(*_FORMULAS[mode])
    if report.fit.model.dim > 1:
        inputs.expander("All columns at once, with no prior", "fit.joint", lambda: _joint(report))


def _column(data: Data, report: Report) -> Column:
    name = inputs.select("Column", data.key("plotted"), report.fit.model.names)
    return remembered("column", (report, name), lambda: Column.of(report, name))


def _prior(data: Data, column: Column, mode: str, truth: Gaussian | None) -> learning.Prior:
    names, std = [column.name], rounded(column.std, column.std)
    if mode == _NO_PRIOR:
        st.caption("The prior 1/σ² has no units, and gives the classical intervals.")
        return NormalInverseWishart.improper(names)

    def positive(label: str, default: float, limits: tuple[float, float] = _POSITIVE) -> float:
        key = data.key(f"{label}:{column.name}")
        return inputs.number(label, key, default, *limits, width=160)

    about = "The prior starts as a poor guess, so that you can watch the rows correct it."
    with st.container(horizontal=True):
        guess = rounded(column.mean + column.std, column.std)
        mean = inputs.number(
            "Prior mean μ₀", data.key(f"prior:{column.name}"), guess, width=160, help=about
        )
        spread = positive("Prior SD σ₀" if mode == _KNOWN else "Guess at σ", std)
        if mode == _KNOWN:
            known = positive("Known σ", float(truth.std[0]) if truth else std)
            return learning.KnownSpread(Gaussian(mean, spread**2, names), known)
        kappa = positive("Rows behind μ₀ (κ₀)", 1, _PRIOR_ROWS)
        df = positive("Rows behind σ (ν₀)", 4, _PRIOR_ROWS)
    st.caption("The prior is Normal-inverse-Wishart, with the scale Ψ₀ = ν₀σ².")
    return NormalInverseWishart(mean, kappa, df * spread**2, df, names)


def _joint(report: Report) -> None:
    def update() -> tuple[pd.DataFrame, int]:
        complete = report.rows.dropna()
        prior = NormalInverseWishart.improper(report.fit.model.names)
        return readable.credible(prior.update(complete)), len(complete)

    table, count = remembered("joint", report, update)
    blocks.table(table)
    st.caption(f"The Normal-inverse-Wishart posterior after the {count:,} rows with no gap.")


_UPDATE = (
    r"\kappa_n = \kappa_0 + n \qquad \nu_n = \nu_0 + n \qquad "
    r"\mu_n = \frac{\kappa_0 \mu_0 + n \bar x}{\kappa_n}",
    r"\Psi_n = \Psi_0 + \sum_i (x_i - \bar x)^2 + \frac{\kappa_0 n}{\kappa_n} (\bar x - \mu_0)^2"
    r"\qquad \mu \sim t_{\nu_n}\!\left(\mu_n, \frac{\Psi_n}{\kappa_n \nu_n}\right)",
)
_FORMULAS = {
    _KNOWN: [
        r"\frac1{\sigma_n^2} = \frac1{\sigma_0^2} + \frac n{\sigma^2} \qquad "
        r"\mu_n = \sigma_n^2 \left(\frac{\mu_0}{\sigma_0^2} + \frac{n \bar x}{\sigma^2}\right)"
    ],
    _UNKNOWN: _UPDATE,
    _NO_PRIOR: [
        r"\mu \sim t_{n-1}\!\left(\bar x, \frac{s^2}n\right)",
        r"s^2 = \frac{\sum_i (x_i - \bar x)^2}{n - 1}",
    ],
}
