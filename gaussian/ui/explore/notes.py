"""The formulas and the Python under each view."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from gaussian import Gaussian
from gaussian.core.words import share, short
from gaussian.figures.theme import JOINT, MARGINAL, OBSERVED, Role
from gaussian.ui import blocks, panels
from gaussian.ui.panels import colored, tex_matrix, tex_number
from gaussian.ui.text import plain, tex

_IMPORT = "from gaussian import Gaussian\n"


def single_formulas(curve: Gaussian, role: Role, low: float, high: float) -> None:
    mean, std = curve.mean[0], curve.std[0]
    density = colored(r"\mathcal{N}(x \mid \mu, \sigma^2)", role)
    panels.formula(
        density
        + r" = \frac{1}{\sqrt{2\pi\sigma^2}}"
        + r"\exp\left(-\frac{(x-\mu)^2}{2\sigma^2}\right)",
        _listed(
            rf"\mu = {tex_number(mean, std)}",
            rf"\sigma^2 = {tex_number(curve.cov[0, 0])}",
            rf"\sigma = {tex_number(std)}",
        ),
    )
    if std:
        inside = curve.probability({curve.names[0]: (low, high)}).inside
        z_low, z_high = curve.whiten([[low], [high]])[:, 0]
        panels.formula(
            colored(r"P(l \le x \le u)", OBSERVED)
            + r" = \Phi\left(\frac{u-\mu}{\sigma}\right) - \Phi\left(\frac{l-\mu}{\sigma}\right)"
            + rf" = \Phi({tex_number(z_high, 1)}) - \Phi({tex_number(z_low, 1)})"
            + f" = {tex(share(inside))}"
        )
    st.caption(
        "σ² is the variance and σ the standard deviation. Φ is the cumulative probability of "
        "the standard normal, and l and u are the limits."
    )


def formulas(model: Gaussian) -> None:
    panels.formula(
        colored(r"\mathcal{N}(x \mid \mu, \Sigma)", JOINT)
        + r" = \frac{\exp\left(-\frac12 (x-\mu)^\top \Sigma^{-1} (x-\mu)\right)}"
        + r"{\sqrt{(2\pi)^D\,|\Sigma|}}",
        _listed(
            rf"\mu = {tex_matrix(model.mean, model.std)}",
            rf"\Sigma = {colored(panels.tex_covariance(model), JOINT)}",
            *_inverse(model),
        ),
    )
    legend = f"D = {model.dim} is the number of variables, μ their means and Σ their covariance."
    if relations := "; ".join(map(str, model.dependencies())):
        legend += f" Σ is singular and has no inverse, because {plain(relations)}."
    st.caption(legend)


def pair_formulas(pair: Gaussian, with_axes: bool) -> None:
    left, right = st.columns([4, 3])
    with left:
        formulas(pair)
    lines = [
        r"\rho = \frac{\Sigma_{12}}{\sqrt{\Sigma_{11}\Sigma_{22}}} = "
        + tex_number(pair.corr[0, 1], 0.1),
        _listed(
            *(
                f"{colored(f'p({tex(short(name, 14))})', MARGINAL)} = "
                + panels.tex_normal(pair.marginal([name]))
                for name in pair.names
            )
        ),
    ]
    legend = "Each marginal is N(mean, variance), and each contour says how much lies inside it."
    if with_axes:
        lengths = enumerate(pair.principal_axes().std, start=1)
        lines.append(_listed(*(rf"\sqrt{{\lambda_{i}}} = {tex_number(s)}" for i, s in lengths)))
        legend += (
            " The principal axes are the eigenvectors of Σ, and √λ is the standard deviation "
            "along each."
        )
    with right:
        panels.formula(*lines)
        st.caption(legend)


def single_snippet(
    curve: Gaussian, low: float, high: float, level: float | None, sizes: Sequence[int], seed: int
) -> None:
    name = repr(curve.names[0])
    blocks.python(
        _IMPORT,
        panels.model_code(curve),
        f"low, high = g.interval({name}, {level!r})" if level else f"low, high = {low!r}, {high!r}",
        f"p = g.probability({{{name}: (low, high)}})",
        "print(low, high, p.inside, p.outside)",
        *(
            f"x = g.sample({size}, rng={seed})\nprint(((low <= x) & (x <= high)).sum())"
            for size in sizes
        ),
    )


def snippet(model: Gaussian, *more: str) -> None:
    blocks.python(
        _IMPORT,
        panels.model_code(model),
        'print("standard deviations", g.std)',
        'print("correlations", g.corr)',
        'print("precision", g.precision)'
        if model.rank == model.dim
        else "print(*g.dependencies())",
        *more,
    )


def pair_snippet(pair: Gaussian, samples: int) -> None:
    snippet(
        pair,
        'print("along the principal axes", g.principal_axes().std)',
        "contour = g.ellipse(0.9)  # holds 90% of the probability",
        f"samples = g.sample({samples}, rng=0)",
    )


def _inverse(model: Gaussian) -> list[str]:
    if model.rank < model.dim:
        return [r"|\Sigma| = 0"]
    scales = np.sqrt(model.precision.diagonal())
    # Thirty small variances multiply to less than a float can hold.
    if abs(model.log_det) < 700:
        determinant = rf"|\Sigma| = {tex_number(np.exp(model.log_det))}"
    else:
        determinant = rf"\ln|\Sigma| = {tex_number(model.log_det)}"
    return [
        rf"\Sigma^{{-1}} = {tex_matrix(model.precision, np.outer(scales, scales))}",
        determinant,
    ]


def _listed(*equations: str) -> str:
    """Side by side, with a line break only between two of them."""
    return r",\quad\allowbreak ".join(f"{{{equation}}}" for equation in equations)
