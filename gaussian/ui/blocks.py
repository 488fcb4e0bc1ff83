"""Tables and code as plain HTML.

Streamlit's table parses every cell as Markdown, and its code block first loads a highlighter for
300 languages. Either takes the browser longer than the rest of the page.
"""

import keyword
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from gaussian.figures.theme import CONDITIONAL, DATA, JOINT, MARGINAL, Role

_MOST_CELLS = 1200
_LONGEST_UNBROKEN = 28  # characters
_STYLE = f"<style>{Path(__file__).with_name('blocks.css').read_text(encoding='utf-8')}</style>"
_TOKENS = {
    r"#.*": DATA,
    r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\"""": CONDITIONAL,
    rf"\b(?:{'|'.join(keyword.kwlist)})\b": MARGINAL,
    r"\b\w+(?=\()": JOINT,
}
_TOKEN = re.compile("|".join(f"({pattern})" for pattern in _TOKENS) + "|[&<>]")
# The clipboard's own API is closed to a page that is served over plain HTTP.
_COPY = """<script>
if (!window.copiesCode) addEventListener("click", (window.copiesCode = ({ target }) => {
  if (!target.matches(".code-block button")) return;
  getSelection().selectAllChildren(target.nextElementSibling);
  target.textContent = document.execCommand("copy") ? "Copied" : "Copy";
  setTimeout(() => (target.textContent = "Copy"), 1500);
}));
</script>"""


def table(cells: pd.DataFrame, roles: Mapping[str, Role] | None = None) -> None:
    """A table of text, with columns in the colours of their ``roles``.

    A large one goes in a grid that draws only what is in view.
    """
    if cells.size > _MOST_CELLS:
        st.dataframe(cells)
        return
    tints = [(roles or {}).get(name) for name in cells.columns]
    head = "".join(f"<th>{escape(str(name))}</th>" for name in [cells.index.name or "", *cells])
    body = "".join(
        f"<tr>{_cell(str(label), tag='th')}{''.join(map(_cell, row, tints))}</tr>"
        for label, row in zip(cells.index, cells.to_numpy().tolist(), strict=True)
    )
    scrolling(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>", "text-table")


def scrolling(markup: str, kind: str) -> None:
    """HTML of this class, which scrolls by itself where it is wider than the screen."""
    st.html(f'{_STYLE}<div class="scrolling {kind}" tabindex="0">{markup}</div>')


def python(*lines: str) -> None:
    """Code that reproduces a result. Write a user's text into it with ``!r``."""
    _code(_TOKEN.sub(_tinted, "\n".join(lines)), "")


def copyable(text: str) -> None:
    """One long line, such as a link."""
    _code(escape(text), "wrapped")


def _cell(text: str, role: Role | None = None, tag: str = "td") -> str:
    look = f' style="color:{role.color}"' if role else ""
    wraps = ' class="long"' * (len(text) > _LONGEST_UNBROKEN)
    return f"<{tag}{look}{wraps}>{escape(text)}</{tag}>"


def _code(markup: str, kind: str) -> None:
    st.html(
        f'{_STYLE}<div class="code-block {kind}">'
        "<button>Copy</button>"
        f'<pre class="scrolling" tabindex="0"><code>{markup}</code></pre></div>{_COPY}',
        unsafe_allow_javascript=True,
    )


def _tinted(token: re.Match[str]) -> str:
    if token.lastindex is None:
        return escape(token[0])
    role = list(_TOKENS.values())[token.lastindex - 1]
    return f'<span style="color:{role.color}">{escape(token[0])}</span>'
