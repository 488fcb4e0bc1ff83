"""What goes around a figure: prompts, formulas, code and messages."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike
from streamlit.delta_generator import DeltaGenerator

from gaussian import Gaussian, GaussianError
from gaussian.core.words import number
from gaussian.figures.theme import Role
from gaussian.ui import state
from gaussian.ui.text import plain

_MOST_ROWS = 6
_FOLLOWED = "panels:followed"


@contextmanager
def errors() -> Iterator[None]:
    """Show a ``GaussianError`` as plain text, and go on after the block."""
    try:
        yield
    except GaussianError as error:
        st.warning(plain(error), icon=":material/info:")


@contextmanager
def refusals() -> Iterator[None]:
    """As ``errors``, for a callback, which has no place on the page."""
    try:
        yield
    except GaussianError as error:
        st.toast(plain(error), icon=":material/block:", duration="long")


def stage() -> Sequence[DeltaGenerator]:
    """A column for the controls and one for the figure, which comes first on a phone."""
    return st.container(key="stage").columns([1, 3], gap="medium")


@dataclass(frozen=True)
class Prompt:
    """A button, the ``state.apply`` or ``state.adopt`` behind it, and what to look for."""

    label: str
    action: Callable[[], object]
    lesson: str = ""


def try_this(prompts: Sequence[Prompt], title: str = "Try this", **layout: Any) -> None:
    """A lesson stays in view until the next step that can be undone."""

    def follow(prompt: Prompt) -> None:
        with refusals():
            prompt.action()
            st.session_state[_FOLLOWED] = prompt.label, state.visitor().past[-1:]

    followed = st.session_state.get(_FOLLOWED)
    layout |= {"horizontal": True, "vertical_alignment": "center", "gap": "xsmall"}
    with st.container(key=f"prompts-{title}", **layout):
        st.caption(title, width="content")
        for prompt in prompts:
            key = f"try:{prompt.label}"
            st.button(prompt.label, key, on_click=follow, args=[prompt], size="small")
        for prompt in prompts:
            if prompt.lesson and followed == (prompt.label, state.visitor().past[-1:]):
                st.markdown(f":primary[:material/lightbulb:] {prompt.lesson}", width="content")


def formula(*lines: str) -> None:
    """LaTeX, a line each: in symbols, then with the current numbers. A long line wraps."""
    st.markdown("\n\n".join(rf"$\displaystyle {line}$" for line in lines))


def colored(latex: str, role: Role) -> str:
    return rf"\textcolor{{{role.color}}}{{{latex}}}"


def tex_number(value: float, scale: float | None = None) -> str:
    r"""
    >>> print(tex_number(-2.5e-9))
    -2.5{\times}10^{-9}
    """
    text = number(value, scale).replace("−", "-").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)", r"{\\times}10^{\1}", text)


def tex_matrix(values: ArrayLike, scale: ArrayLike | None = None) -> str:
    """A matrix, or a vector as a column, cut short if large. ``scale`` is as for ``number``."""
    grid = np.array(values, float, ndmin=1)
    scales = np.broadcast_to(np.array(scale, object), grid.shape).reshape(len(grid), -1)
    grid = grid.reshape(len(grid), -1)
    rows = [
        [*map(tex_number, row[:_MOST_ROWS], units), *[r"\cdots"] * (len(row) > _MOST_ROWS)]
        for row, units in zip(grid[:_MOST_ROWS], scales, strict=False)
    ]
    rows += [[r"\vdots"] * min(grid.shape[1], _MOST_ROWS)] * (len(grid) > _MOST_ROWS)
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return body if grid.size == 1 else rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def tex_covariance(model: Gaussian) -> str:
    r"""
    >>> print(tex_covariance(Gaussian(np.zeros(5), 4 * np.eye(5))))
    4\,I
    """
    variance = model.cov[0, 0]
    if model.dim > 2 and np.array_equal(model.cov, variance * np.eye(model.dim)):
        return rf"{tex_number(variance)}\,I"
    return tex_matrix(model.cov, np.outer(model.std, model.std))


def tex_normal(model: Gaussian) -> str:
    return rf"\mathcal N\left({tex_matrix(model.mean, model.std)},\ {tex_covariance(model)}\right)"


def model_code(model: Gaussian, variable: str = "g") -> str:
    """A statement that rebuilds the model to the last bit, after ``from gaussian import Gaussian``.

    >>> print(model_code(Gaussian(1, 4, names=["x"])))
    g = Gaussian(
        mean=[1.0],
        cov=[[4.0]],
        names=['x'],
    )
    """
    maker = "Gaussian" if "cov" in model.definition else "Gaussian.from_factor"
    arguments = {"mean": model.mean, **model.definition}
    lines = [
        f"    {name}={array_code(values, len(name) + 5)}," for name, values in arguments.items()
    ]
    return "\n".join([f"{variable} = {maker}(", *lines, f"    names={list(model.names)!r},", ")"])


def array_code(values: ArrayLike, indent: int = 0) -> str:
    """A list with every digit. A matrix has a line per row, when it starts at column ``indent``."""
    return repr(np.asarray(values, float).tolist()).replace(
        "], [", "],\n" + " " * (indent + 1) + "["
    )
