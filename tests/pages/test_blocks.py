"""Tables and code keep a user's text as text."""

import pytest
from streamlit.testing.v1 import AppTest

from tests.pages.widgets import snippet, tables

TEXTS = ['<img src=x onerror="alert(1)">', "</code></td><script>&amp;", "a # 'b\\", "if (x)"]


def show(text):
    import pandas as pd

    from gaussian.ui import blocks

    blocks.table(pd.DataFrame({text: [text]}, [text]))
    blocks.python(f"name = {text!r}  # {text}", "print(1 < 2 & 3)")


@pytest.mark.parametrize("text", TEXTS)
def test_text_comes_back_as_it_went_in(text):
    app = AppTest.from_function(show, args=[text]).run()
    assert tables(app)[0].to_dict() == {text: {text: text}}
    assert snippet(app) == f"name = {text!r}  # {text}\nprint(1 < 2 & 3)"
