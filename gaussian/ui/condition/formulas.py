"""The partitioned μ and Σ, and the formulas that use their blocks, in the figure's colours."""

import html
from collections.abc import Sequence

import numpy as np
import streamlit as st

from gaussian.core.arrays import Array
from gaussian.core.words import number, short
from gaussian.figures.theme import CONDITIONAL, DATA, JOINT, MARGINAL, OBSERVED, Role
from gaussian.fit import Fit
from gaussian.ui import blocks, panels
from gaussian.ui.condition.scene import Scene
from gaussian.ui.panels import colored, tex_matrix, tex_number
from gaussian.ui.text import plain, tex

_MOST_IN_BLOCK = 3
_BLOCKS = {"a": ("kept", MARGINAL), "b": ("observed", OBSERVED), "c": ("marginalized out", DATA)}

_SYMBOLS = {
    "mean_a": r"\mu_a",
    "mean_b": r"\mu_b",
    "value": "x_b",
    "aa": r"\Sigma_{aa}",
    "ab": r"\Sigma_{ab}",
    "ba": r"\Sigma_{ba}",
    "bb": r"\Sigma_{bb}",
}
_COLORS = {"mean_a": MARGINAL, "aa": MARGINAL, "mean_b": OBSERVED, "value": OBSERVED}
_MEAN = colored(r"\mu_{a|b}", CONDITIONAL)
_COV = colored(r"\Sigma_{a|b}", CONDITIONAL)


def formula(scene: Scene) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.markdown("**Split the mean and the covariance into blocks**")
        blocks.scrolling(_partition(scene), "partition")
        st.markdown("**To marginalize, keep a block and forget the rest**")
        mean, cov = (colored(_SYMBOLS[name], MARGINAL) for name in ("mean_a", "aa"))
        alone = scene.question.model.marginal([scene.roles.predicted])
        panels.formula(
            rf"p(x_a) = \mathcal{{N}}({mean},\ {cov})",
            rf"p({tex(short(alone.names[0], 20))}) = {colored(panels.tex_normal(alone), MARGINAL)}",
        )
        st.caption("N takes a mean and a variance, not a standard deviation.")
    with right, panels.errors():
        _conditioning(scene)


def _conditioning(scene: Scene) -> None:
    model, observed = scene.question.model, scene.roles.observed
    singular = bool(observed) and model.marginal(observed).rank < len(observed)
    inverse = "^{+}" if singular else "^{-1}"
    st.markdown("**To condition, shift the mean and shrink the covariance**")
    panels.formula(
        rf"p(x_a \mid x_b) = \mathcal{{N}}({_MEAN},\ {_COV})", *_equations(_SYMBOLS, inverse)
    )
    st.caption(
        "The observed value appears only in the mean: it moves the conditional, and never "
        "changes its width."
        + " The observed block has no inverse, so ⁺ marks its pseudo-inverse."
        * singular
    )
    if observed:
        st.markdown(f"**With the numbers for {plain(short(scene.roles.predicted))}**")
        panels.formula(*_with_numbers(scene, inverse))
    if isinstance(scene.question.source, Fit):
        st.caption(
            "These formulas take the fitted μ and Σ as exact. The prediction interval is wider, "
            "as it allows for their error too."
        )


def _equations(terms: dict[str, str], inverse: str) -> list[str]:
    t = {name: colored(text, _COLORS.get(name, JOINT)) for name, text in terms.items()}
    gain = t.get("gain") or rf"{t['ab']}\, {colored(terms['bb'] + inverse, OBSERVED)}"
    return [
        rf"{_MEAN} = {t['mean_a']} + {gain} \left({t['value']} - {t['mean_b']}\right)",
        rf"{_COV} = {t['aa']} - {gain}\, {t['ba']}",
    ]


def _with_numbers(scene: Scene, inverse: str) -> list[str]:
    question = scene.question.about([scene.roles.predicted])
    mean, cov, std = question.model.mean, question.model.cov, question.model.std
    after = question.conditional
    terms = {
        "mean_a": tex_number(mean[0], std[0]),
        "aa": tex_number(cov[0, 0]),
        "ab": _factor(cov[:1, 1:]),
        "ba": _factor(cov[1:, :1]),
        "bb": _factor(cov[1:, 1:]),
        "value": tex_matrix(list(question.observed.values()), std[1:] / 10),
        "mean_b": tex_matrix(mean[1:], std[1:] / 10),
    }
    if terms["mean_b"].startswith("-"):
        terms["mean_b"] = f"({terms['mean_b']})"
    if len(question.observed) > _MOST_IN_BLOCK:  # the two factors would not fit on the page
        slopes = question.model.slopes(question.observed)
        row = tex_matrix(slopes, std[0] / np.where(std[1:], std[1:], 1))
        terms["gain"] = rf"\underbrace{{{row}}}_{{\Sigma_{{ab}} \Sigma_{{bb}}{inverse}}}"
    results = tex_number(after.mean[0], after.std[0] or std[0]), tex_number(after.cov[0, 0])
    lines = zip(("mean", "variance"), _equations(terms, inverse), results, strict=True)
    spread = colored(tex_number(after.std[0]), CONDITIONAL)
    return [
        *(
            rf"\text{{{word} }}\ {line} \allowbreak {{{{}} = {colored(end, CONDITIONAL)}}}"
            for word, line, end in lines
        ),
        rf"\text{{standard deviation }}\ \sqrt{{{_COV}}} = {spread}",
    ]


def _factor(block: Array) -> str:
    """A matrix has its own brackets. A number in a product needs them."""
    text = tex_matrix(block, np.where(block, block / 10, 1))
    return f"({text})" if block.size == 1 else text


def _partition(scene: Scene) -> str:
    """A table with a row for each variable: its mean, and its row of the covariance."""
    roles, model = scene.roles, scene.question.model
    members = {"a": roles.kept, "b": roles.observed, "c": roles.dropped}
    parts = {
        letter: _cut(model.names.positions(names)) for letter, names in members.items() if names
    }

    def name(i: int | None) -> str:
        return "…" if i is None else html.escape(short(model.names[i], 18))

    def entry(i: int | None, j: int | None) -> str:
        return "…" if i is None or j is None else number(model.cov[i, j])

    rows = []
    for letter, own in parts.items():
        word, role = _BLOCKS[letter]
        means = ["…" if i is None else number(model.mean[i], model.std[i]) for i in own]
        names = "<br>".join(map(name, own))
        cells = [
            f'<th style="color:{role.color}"><small>{word}</small>{names}</th>',
            _block(f"μ<sub>{letter}</sub>", [[mean] for mean in means], role),
            "<td></td>",
            *(
                _block(
                    f"Σ<sub>{letter}{other}</sub>",
                    [[entry(i, j) for j in theirs] for i in own],
                    DATA if "c" in letter + other else role if other == letter else JOINT,
                )
                for other, theirs in parts.items()
            ),
        ]
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"


def _cut(positions: list[int]) -> Sequence[int | None]:
    """None stands for the variables that do not fit."""
    return positions if len(positions) <= _MOST_IN_BLOCK else [*positions[:_MOST_IN_BLOCK], None]


def _block(symbol: str, rows: list[list[str]], role: Role) -> str:
    cells = "".join(f"<span>{cell}</span>" for row in rows for cell in row)
    return (
        f'<td style="background:{role.tint(0.14)}">'
        f'<small style="color:{role.color}">{symbol}</small>'
        f'<div style="grid-template-columns:repeat({len(rows[0])},auto)">{cells}</div></td>'
    )
