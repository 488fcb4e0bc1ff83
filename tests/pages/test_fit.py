"""The Fit page, without a browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from numpy.testing import assert_allclose

from gaussian import share
from gaussian.examples import EXAMPLES
from tests.pages.widgets import open_page, snippet, tables, view, widget

TABS = ["Overview", "Table", "Is it Gaussian?", "Odd rows", "Why this fit", "Take it away"]
VIEWS = [
    *({"fit.tab": tab} for tab in TABS),
    *(
        {"fit.tab": "Questions", "fit.question": q}
        for q in ["Limits", "Predict", "Fill the gaps", "Score a table"]
    ),
    *(
        {"fit.tab": "The Bayesian way", "fit.unknowns": mode, "fit.joint": True}
        for mode in ["The mean μ", "Both μ and σ", "Both, with no prior"]
    ),
]
ROWS = pd.DataFrame(
    np.random.default_rng(1).normal(50, 5, (40, 2)).round(2), columns=["secret", "b"]
)


def set_controls(app, controls):
    me = app.session_state["visitor"]
    me.view = replace(me.view, controls={**me.view.controls, **controls})
    assert not app.run().exception, controls
    return app


def upload(app, content, name="mine.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    assert not app.file_uploader[0].set_value((name, content, "text/csv")).run().exception
    return app


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def fitted(app):
    return view(press(app, "Make it the current model")).source


@pytest.mark.parametrize("source", [*EXAMPLES, "simulated"])
def test_every_view_of_every_example_opens(source):
    app = set_controls(open_page("fit"), {"fit.source": source})
    for controls in VIEWS:
        assert not set_controls(app, controls).error


@pytest.mark.parametrize(
    "content",
    [
        b"a,b\n1.5,2\n2.5,1\n",
        b"a,b\n1.5,2\n",
        b"a,b\n7,7\n7,7\n7,7\n",
        ROWS.assign(total=ROWS.secret + ROWS.b, same=3.5),
        ROWS.assign(b=ROWS.b * 1e-12 + 1e-3, secret=ROWS.secret * 1e30),
        ROWS.rename(columns={"secret": "![x](http://a.test/b) $\\bad$ <b>", "b": "Line"}),
    ],
    ids=["two rows", "one row", "constant", "singular", "wild units", "awkward names"],
)
def test_every_view_of_an_awkward_table_opens_or_says_why(content):
    app = upload(open_page("fit"), content)
    key = next(node.key for node in app.multiselect if node.label == "Columns").rpartition("#")[0]
    set_controls(app, {key: widget(app, key).options})
    for controls in VIEWS:
        set_controls(app, controls)


def test_what_is_not_a_table_leaves_the_last_one_in_place():
    app = upload(upload(open_page("fit"), ROWS), b"%PDF-1.7\n", "report.pdf")
    assert "PDF" in app.error[0].value
    assert_allclose(fitted(app).model.mean, ROWS.mean())


def test_more_rows_than_the_server_has_room_for_are_refused(monkeypatch):
    monkeypatch.setattr("gaussian.ui.fit.uploads._ROWS_PER_MB", 1)
    most = st.get_option("server.maxUploadSize")
    app = upload(open_page("fit"), ROWS.sample(most, replace=True, random_state=0))
    upload(app, ROWS.sample(most + 1, replace=True, random_state=0))
    assert f"{most + 1} rows, over the limit of {most}" in app.error[0].value
    assert fitted(app).n == most


def test_a_doubtful_column_waits_for_one_click():
    app = upload(open_page("fit"), ROWS.assign(c=ROWS.b.shift(2).fillna(-999)))
    assert fitted(app).model.names == ("secret", "b")
    next(button for button in app.button if ":gap:" in (button.key or "")).click().run()
    assert fitted(app).observed.tolist() == [40, 40, 38]


def test_an_override_reads_the_file_again_and_a_bad_one_loses_nothing():
    app = set_controls(upload(open_page("fit"), ROWS), {"fit.tab": "Table"})
    widget(app, "upload1.header").set_value("2").run()
    assert fitted(app).n == 39
    widget(app, "upload1.header").set_value("500").run()
    assert "stays as it was" in app.error[0].value


def test_a_paste_is_fitted():
    app = open_page("fit")
    app.text_area("fit-paste").set_value(ROWS.to_csv(sep="\t", index=False, decimal=","))
    assert_allclose(fitted(press(app, "Read this")).model.cov, ROWS.cov(ddof=0))


def test_leaving_out_a_row_can_be_undone():
    app = set_controls(open_page("fit"), {"fit.source": "shafts", "fit.tab": "Odd rows"})
    assert "look Gaussian" in press(app, "Leave out this row").success[0].value
    assert fitted(press(app, "Undo")).n == 200


def test_adopting_a_simulations_fit_changes_no_row():
    app = set_controls(open_page("fit"), {"fit.source": "simulated", "fit.rows": 20_000})
    assert_allclose(fitted(app).model.cov, [[1, 0.7], [0.7, 1]], atol=0.04)
    assert "Make it the current model" not in [button.label for button in app.run().button]


def test_nothing_of_an_upload_reaches_the_address():
    app = upload(open_page("fit"), ROWS, "secret.csv")
    next(node for node in app.multiselect if node.label == "Take the log of").select("secret").run()
    set_controls(app, {"fit.tab": "Table"})
    assert "secret" not in share.dumps(share.from_token(app.query_params["v"]))
    fitted(app)
    assert app.query_params == {"absent": "upload"}
    set_controls(app, {"fit.source": "simulated"})
    set_controls(app, {"fit.source": "penguins"})
    fitted(app)
    assert "secret" not in share.dumps(share.from_token(app.query_params["v"]))


def test_the_snippet_gives_the_pages_numbers(tmp_path, monkeypatch):
    name, odd = "it's.csv", "a\"'\\n"
    rows = ROWS.rename(columns={"secret": odd}).assign(lot=["x", "y"] * 20)
    rows.to_csv(tmp_path / name, index=False)
    chosen = {"logs": ["b"], "by": "lot", "only": "y", "left out": [3], "limit 1:b": 55}
    chosen |= {"limited": ["b"], f"value:{odd}": 52, "robust": True}
    controls = {f"upload1:None.{key}": value for key, value in chosen.items()}
    app = set_controls(upload(open_page("fit"), rows, name), controls | {"fit.tab": "Take it away"})
    monkeypatch.chdir(tmp_path)
    exec(snippet(app), ran := {})
    assert ran["report"].fit == fitted(app)
    kept = rows[3::2]
    assert_allclose(ran["report"].fit.model.mean, [kept[odd].mean(), np.log(kept.b).mean()])


def test_a_choice_that_leaves_no_fit_can_be_taken_back():
    app = set_controls(upload(open_page("fit"), ROWS[:2]), {"upload1:None.robust": True})
    assert "robust fit needs" in app.warning[0].value
    assert fitted(press(app, "Go back to the ordinary fit")).n == 2


def test_a_kept_group_is_not_offered_a_comparison_that_would_bring_the_others_back():
    app = press(open_page("fit"), "Compare the groups")
    assert list(tables(app)[0].index) == ["Adelie", "Chinstrap", "Gentoo"]
    set_controls(app, {"fit.penguins.only": "Gentoo"})
    assert "Compare the groups" not in [button.label for button in app.button]


def test_a_second_upload_is_shown_under_its_own_name():
    app = upload(open_page("fit"), ROWS, "first.csv")
    before = widget(app, "fit.source").key
    after = widget(upload(app, ROWS, "second.csv"), "fit.source")
    assert after.key != before  # the browser would keep the old text of the same widget
    assert after.options[0] == "Yours: second.csv"


@pytest.mark.parametrize("value", [1e100, 1e-100, -1, 0, "x", [[1], {}]])
def test_no_value_from_a_link_breaks_the_page(value):
    prefixes = "mu", "sigma", "prior", "Guess at σ", "Known σ", "limit 1", "value"
    prefixes += "Prior SD σ₀", "Rows behind μ₀ (κ₀)", "Rows behind σ (ν₀)"
    keys = [f"{prefix}:diameter_mm" for prefix in prefixes]
    keys += "columns", "logs", "by", "only", "left out", "seen", "drawn", "limited", "given"
    controls = {f"fit.shafts.{key}": value for key in keys}
    app = set_controls(open_page("fit"), controls | {"fit.source": "shafts", "fit.draws": value})
    for controls in VIEWS[4:8] + VIEWS[-3:-1]:
        set_controls(app, controls)


def test_condition_answers_a_logged_fit_in_the_columns_own_units():
    columns = ["flipper_length_mm", "body_mass_g"]
    chosen = {"fit.penguins.columns": columns, "fit.penguins.logs": columns}
    asked = {
        "fit.tab": "Questions",
        "fit.question": "Predict",
        f"fit.penguins.value:{columns[0]}": 200,
    }
    app = set_controls(open_page("fit"), chosen | asked)
    interval = tables(app)[0].iloc[0, 1]
    fitted(app)
    app.switch_page("pages/condition.py").run()
    widget(app, "condition.value/ln(flipper_length_mm):antilog").set_value("200").run()
    assert any(f"within {interval}**" in text.value for text in app.markdown)
