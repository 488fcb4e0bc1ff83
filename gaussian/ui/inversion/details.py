"""What explains the figure: the graph, the formulas, the numbers and the code."""

from collections.abc import Sequence
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd
import streamlit as st

from gaussian import Gaussian
from gaussian.core.relations import Dependency
from gaussian.core.words import number, short
from gaussian.figures import inversion
from gaussian.figures.inversion import Scene
from gaussian.figures.theme import EVIDENCE, LIKELIHOOD, OBSERVED, POSTERIOR, PRIOR
from gaussian.ui import blocks, live, panels
from gaussian.ui.inversion.experiment import Experiment
from gaussian.ui.panels import array_code, colored, tex_covariance, tex_matrix, tex_normal
from gaussian.ui.text import plain

_GRAPH = Template(Path(__file__).with_name("graph.html").read_text(encoding="utf-8")).substitute(
    prior=PRIOR.color, observed=OBSERVED.color, shaded=OBSERVED.tint(0.2)
)
_SYMBOLS = r"""
| Symbol | Meaning |
| --- | --- |
| $x$ | What is unknown: {variables} |
| $\mu,\ \Sigma$ | Its mean and covariance beforehand: the current model |
| $y$ | The readings: $Ax + b$, plus noise |
| $A$ | The weight of each variable (column) in each reading (row) |
| $b$ | The offset of each reading{namesake} |
| $L$ | The precision of the noise. Its covariance is $L^{{-1}}$ |
| $\sigma$ | The noise's standard deviation. One reading has $L = 1/\sigma^2$ |
| $\mu_*,\ \Sigma_*$ | The mean and covariance of $x$ after measuring |
| $\mathcal N(m, C)$ | The Gaussian with mean $m$ and variance or covariance $C$ |
| $I$ | The identity matrix |
"""


def graph(scene: Scene, reading: str) -> None:
    """x → y, and what one reading measures."""
    row = scene.evidence.names.index(reading)
    weights = zip(scene.prior.names, scene.sensor.matrix[row].tolist(), strict=True)
    terms = {name: weight for name, weight in weights if weight}
    offset, std = float(scene.sensor.noise.mean[row]), scene.sensor.noise.std[row]
    rule = str(Dependency(reading, terms, offset)) if terms else f"{reading} = {number(offset)}"
    listed = _listed(scene.prior.names, 3)
    unknown = f"**x = {f'({listed})' if scene.prior.dim > 1 else listed}** and "
    if len("".join(scene.prior.names[:3]) + rule) > 32:  # the line has no room for both
        unknown = ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_GRAPH, width="content")
        with st.container(key="stale-rule", width="content"):
            st.markdown(f"Here {unknown}**{plain(short(rule, 44))}{' + noise' * bool(std)}**")


def formulas(scene: Scene) -> None:
    sensor = scene.taken if scene.used else scene.sensor
    prior, noise, evidence = scene.prior, sensor.noise, sensor.evidence(scene.prior)
    left, right = st.columns([5, 4], gap="medium")
    with left:
        offset = f" + {tex_matrix(noise.mean, noise.std)}" if noise.mean.any() else ""
        signal = rf"{tex_matrix(sensor.matrix)}\,x{offset}"
        panels.formula(
            colored(r"\textbf{Prior}\quad p(x)", PRIOR)
            + rf" = \mathcal N(\mu,\ \Sigma) = {tex_normal(prior)}",
            colored(r"\textbf{Likelihood}\quad p(y \mid x)", LIKELIHOOD)
            + r" = \mathcal N(Ax + b,\ L^{-1})"
            + rf" = \mathcal N\left({signal},\ {tex_covariance(noise)}\right)",
            colored(r"\textbf{Evidence}\quad p(y)", EVIDENCE)
            + rf" = \mathcal N(A\mu + b,\ L^{{-1}} + A \Sigma A^\top) = {tex_normal(evidence)}",
        )
        _posterior_formula(scene, evidence, invertible=all(g.rank == g.dim for g in (prior, noise)))
    namesake = ". It is not the variable named b" * ("b" in prior.names)
    right.markdown(_SYMBOLS.format(variables=_listed(prior.names, 6), namesake=namesake))


def _listed(names: Sequence[str], most: int) -> str:
    return ", ".join([*(plain(short(name)) for name in names[:most]), *["…"] * (len(names) > most)])


def _posterior_formula(scene: Scene, evidence: Gaussian, invertible: bool) -> None:
    given, result = "y", ""
    if scene.posterior:
        values = [scene.readings[name] for name in scene.used]
        given = "y = " + colored(tex_matrix(values, evidence.std), OBSERVED)
        result = " = " + colored(tex_normal(scene.posterior), POSTERIOR)
    title = colored(rf"\textbf{{Posterior}}\quad p\left(x \mid {given}\right)", POSTERIOR)
    rules = [
        r"\Sigma_* = (\Sigma^{-1} + A^\top L A)^{-1}",
        r"\mu_* = \Sigma_* \big(A^\top L\,(y - b) + \Sigma^{-1} \mu\big)",
    ]
    if not invertible:
        rules = [
            r"\Sigma_* = \Sigma - K A \Sigma",
            r"\mu_* = \mu + K (y - A\mu - b)",
            r"K = \Sigma A^\top (L^{-1} + A \Sigma A^\top)^{+}",
        ]
    panels.formula(rf"{title} = \mathcal N(\mu_*,\ \Sigma_*){result}", *rules)
    st.caption(
        r"Precisions add. $\Sigma_*$ does not depend on $y$: a reading moves the posterior, "
        "but its value never changes the width."
        if invertible
        else "The prior or the noise has no spread in some direction, so its precision is "
        "infinite. This form, with the gain $K$ and the pseudo-inverse $^+$, needs neither."
    )


def numbers(scene: Scene) -> None:
    """Every variable before and after, and every reading beside what was expected."""
    columns = _columns(scene.prior, "before")
    if scene.posterior:
        columns |= _columns(scene.posterior, "after")
    st.caption("SD is the standard deviation. Before is the prior, and after is the posterior.")
    blocks.table(pd.DataFrame(columns, list(scene.prior.names)))
    names = scene.evidence.names
    observed = {
        name: number(value, digits=12) + " (not used)" * (name not in scene.used)
        for name, value in scene.readings.items()
    }
    columns = _columns(scene.evidence, "expected")
    columns["Observed"] = [observed.get(name, "none yet") for name in names]
    st.caption("What was expected of each reading is the evidence.")
    blocks.table(pd.DataFrame(columns, list(names)))


def steps(scene: Scene, variables: list[str]) -> None:
    beliefs = [scene.prior]
    if scene.readings:
        beliefs += scene.sensor.only(list(scene.readings)).posteriors(scene.prior, scene.readings)
    live.chart(inversion.steps(beliefs, variables), key="inversion-steps")


def code(experiment: Experiment) -> None:
    scene = experiment.scene
    rows = experiment.names.positions(scene.used or experiment.names)
    corr = experiment.corr[np.ix_(rows, rows)]
    inverted = [
        f"y = {array_code(experiment.y[rows])}",
        "posterior = sensor.posterior(prior, y)",
        'print("posterior mean", posterior.mean, "std", posterior.std)',
        'print("chance of an observation as far out", sensor.surprise(prior, y))',
    ]
    blocks.python(
        "from gaussian import Gaussian, LinearGaussian\n",
        panels.model_code(scene.prior, "prior"),
        "noise = Gaussian.from_correlation(",
        f"    mean={array_code(experiment.offset[rows])},  # the offset b",
        f"    std={array_code(experiment.std[rows])},",
        f"    corr={array_code(corr, 9) if np.count_nonzero(corr) > len(rows) else 0},",
        ")",
        f"A = {array_code(experiment.matrix[rows], 4)}",
        "sensor = LinearGaussian(A, noise)\n",
        "evidence = sensor.evidence(prior)",
        'print("evidence mean", evidence.mean, "std", evidence.std)',
        *inverted * bool(scene.used),
    )


def _columns(model: Gaussian, when: str) -> dict[str, list[str]]:
    return {
        f"Mean {when}": [number(m, s, 5) for m, s in zip(model.mean, model.std, strict=True)],
        f"SD {when}": [number(std, digits=5) for std in model.std],
    }
