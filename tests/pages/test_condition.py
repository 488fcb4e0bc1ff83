"""The Condition page, without a browser."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from streamlit.testing.v1 import AppTest

from gaussian import Gaussian, fit, share
from gaussian.examples import EXAMPLES
from gaussian.share import Judgement, View
from gaussian.ui.state import Visitor
from tests.pages.widgets import APP, open_page, snippet, tables, type_into, view, widget

TABS = ["Formula", "Before and after", "Probability of limits", "Python"]
PENGUINS = pd.read_csv(EXAMPLES["penguins"].path).iloc[:, 2:6].dropna()
FLIPPER, MASS = "flipper_length_mm", "body_mass_g"
TOTAL = Gaussian([1, 2, 3], [[1, 0, 1], [0, 1, 1], [1, 1, 2]], ["a", "b", "total"])
HOSTILE = ['<img src=x onerror="alert(1)">', "$\\frac{1}$ **b** [c](http://x) a/b#1", "'\"\n" * 90]


def chain(dim, rho=0.8):
    """A Markov chain: given its neighbours, a variable is independent of the rest."""
    return Gaussian(np.zeros(dim), rho ** np.abs(np.subtract.outer(range(dim), range(dim))))


def page(source, verdict=None, values=(), **controls):
    controls |= {f"value/{name}": value for name, value in dict(values).items()}
    controls = {f"condition.{key}": value for key, value in controls.items()}
    app = AppTest.from_file(APP, default_timeout=60)
    app.session_state["visitor"] = Visitor(View(source, verdict=verdict, controls=controls))
    app.run().switch_page("pages/condition.py").run()
    assert not app.exception
    return app


def figures(app):
    return [json.loads(node.proto.json)["rest"] for node in app.get("bidi_component")]


def headline(app, index=0):
    return re.sub("<.*?>", "", figures(app)[index]["headline"])


def said(nodes):
    return " ".join(node.value for node in nodes).replace("\\", "").replace("\u2060", "")


def printed(app, capsys):
    exec(snippet(app), {})
    return capsys.readouterr().out


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text)]


def test_the_sliders_edit_the_current_model():
    app = open_page("condition")
    for key, value in {"rho": -0.6, "variance_a": 4, "variance_b": 9, "value/b": 3}.items():
        type_into(app, f"condition.{key}", value)
    assert_allclose(view(app).model.cov, [[4, -3.6], [-3.6, 9]])
    assert "Given b = 3, a has mean −1.2 and standard deviation 1.6 (before: 2)" in headline(app)


def test_an_edit_leaves_the_question_as_it_was():
    app = page(Gaussian([0, 0, 0], [[1, 0.2, 0], [0.2, 1, 0.7], [0, 0.7, 1]]))
    type_into(type_into(app, "condition.rho", 0), "condition.variance_b", 100)
    assert headline(app).startswith("Given x3 = 1, x2 has mean 0 and")


def test_an_impossible_correlation_is_refused_with_its_range():
    app = type_into(page(chain(3), observed=["x3"]), "condition.rho", 0)
    assert view(app).model == chain(3)
    assert "between 0.28 and 1" in said(app.toast)  # 0.64 ± 0.36


def test_the_penguins_give_the_textbook_prediction_interval(capsys):
    app = page(fit.mle(PENGUINS), Judgement("not gaussian", "Three species."), view="Python")
    type_into(app, f"condition.value/{FLIPPER}", 200)
    x, y, n = PENGUINS[FLIPPER], PENGUINS[MASS], len(PENGUINS)
    line = stats.linregress(x, y)
    mean, squares = line.intercept + 200 * line.slope, n * y.var(ddof=0) * (1 - line.rvalue**2)
    leverage = 1 / n + (200 - x.mean()) ** 2 / (n * x.var(ddof=0))
    low, high = stats.t.interval(0.95, n - 2, mean, np.sqrt(squares / (n - 2) * (1 + leverage)))
    assert f"{MASS} has mean {mean:.0f}" in headline(app)
    assert f"prediction interval for a new row is {low:.0f} to {high:.0f}" in headline(app)
    assert_allclose(numbers(printed(app, capsys)), [mean, np.sqrt(squares / n), low, high])
    assert "Three species." in said(app.warning)


@pytest.mark.parametrize("tab", TABS[1:3])
def test_a_fits_cautions_stand_beside_its_answers(tab):
    verdict = Judgement("not gaussian", "Three species.")
    app = page(fit.mle(PENGUINS), verdict, {FLIPPER: 300}, view=tab)
    assert "extrapolation" in headline(app)
    beside = said(app.tabs[TABS.index(tab)].warning)
    assert "Three species." in beside
    assert "extrapolation" in beside


def test_with_gaps_each_response_has_the_interval_of_its_own_rows(capsys):
    rows = PENGUINS.head(40).copy()
    rows.iloc[::2, 0] = np.nan
    fitted, given = fit.mle(rows), {FLIPPER: 190}
    settings = {"values": given, "observed": [FLIPPER], "predicted": "bill_length_mm"}
    table = tables(page(fitted, view="Before and after", **settings))[0]
    expected = {
        name: fitted.marginal([name, FLIPPER]).predict(given).interval(name)
        for name in (MASS, "bill_length_mm")
    }
    for name, ends in expected.items():
        cell = table.loc[name, "95% prediction interval"]
        assert_allclose(numbers(cell), ends, rtol=3e-4)
    shown = numbers(printed(page(fitted, view="Python", **settings), capsys))
    assert_allclose(shown[2:], expected["bill_length_mm"])


def test_a_fit_changes_only_on_a_click():
    app = page(fit.mle(PENGUINS))
    before = headline(app).partition("(before")[0]
    assert list(figures(app)[0]["controls"]) == [f"condition.value/{FLIPPER}"]
    app.button("condition-copy").click().run()
    assert view(app).name.startswith("Edited copy")
    assert "condition.rho" in figures(app)[0]["controls"]
    assert headline(app).startswith(before)


def test_the_table_gives_each_role_before_and_after():
    app = page(chain(4), values={"x2": 1}, observed=["x2"], dropped=["x3"], view=TABS[1])
    assert tables(app)[0].reset_index().iloc[:, :7].to_numpy().tolist() == [
        ["x1", "kept", "0", "1", "0.8", "0.6", "64.0%"],
        ["x4", "kept", "0", "1", "0.64", "0.768", "41.0%"],
        ["x2", "observed", "0", "1", "1", "0", ""],
        ["x3", "marginalized out", "0", "1", "", "", ""],
    ]


def test_limits_on_several_variables_count_at_once():
    limits = {"lower/x1": 0.8, "upper/x3": 0.8, "also_limited": ["x3"]}
    app = page(chain(3), values={"x2": 1}, observed=["x2"], view=TABS[2], **limits)
    assert "x1 is at least 0.8 with probability 50%" in headline(app, 1)
    assert tables(app)[0].loc["After observing"].tolist() == ["25%", "75%"]
    widget(app, "condition.limit_kind/x1").set_value("At most").run()
    assert "x1 is at most 1.5 with" in headline(app, 1)
    assert "condition.lower/x1" not in view(app).controls


def test_a_link_cannot_ask_for_limits_on_200_variables():
    names = list(chain(200).names)
    limits = {f"upper/{name}": 0 for name in names}
    independent = Gaussian(np.zeros(200), np.eye(200))
    app = page(independent, observed=[], also_limited=names, view=TABS[2], **limits)
    assert tables(app)[0].loc["After observing", "Inside"] == "977 ppm"  # 2⁻¹⁰


def test_the_limits_of_a_variable_that_was_predicted_before_no_longer_count():
    app = page(chain(3), observed=["x2"], view=TABS[2])
    before = tables(app)[0]
    widget(app, "condition.predicted").set_value("x3").run()
    assert "x3 is between" in headline(app, 1)
    assert tables(app)[0].equals(before)  # the chain is symmetric about x2


def test_a_fits_probability_comes_with_its_confidence_interval():
    fitted = fit.mle(PENGUINS)
    app = page(fitted, values={FLIPPER: 200}, view=TABS[2], **{f"upper/{MASS}": 4500})
    found = fitted.probability({MASS: (None, 4500)}, given={FLIPPER: 200})
    shown = numbers(tables(app)[0].loc["After observing", "Inside"])
    assert_allclose(shown, 100 * np.array([found.inside, 0.95, *found.inside_interval]), atol=0.05)


@pytest.mark.parametrize("observed", [1, 199])
def test_200_variables_need_few_widgets(observed, capsys, tmp_path, monkeypatch):
    model = chain(200)
    names = list(model.names[1 : observed + 1])
    app = page(model, values={"x2": 2}, observed=names, view="Python")
    assert "x1 has mean 1.6 and standard deviation 0.6" in headline(app)
    assert len(app.text_input) == 4
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gaussian-model.json").write_text(share.dumps(view(app)))
    assert_allclose(numbers(printed(app, capsys))[:2], [1.6, 0.6])


@pytest.mark.parametrize(
    ("model", "controls", "reason"),
    [
        (Gaussian(0, 1), {}, "one variable"),
        (chain(2), {"observed": ["x1", "x2"]}, "Every variable is observed"),
        (chain(2), {"dropped": ["x1"]}, "No variable is kept"),
    ],
)
def test_it_says_why_nothing_is_left_to_predict(model, controls, reason):
    app = page(model, **controls)
    assert reason in said(app.info)
    assert not figures(app)
    assert "0.312" in headline(app.button("try:Strong correlation").click().run())


CASES = {
    "nothing observed": (chain(3), {"observed": []}, "mean 0 and standard deviation 1."),
    "rho is 1": (chain(2, 1), {}, "x1 is exactly 1:"),
    "a sum": (TOTAL, {"observed": ["a", "b"], "values": {"a": 2, "b": 5}}, "total is exactly 7:"),
    "constants": (Gaussian([3, 0], np.zeros((2, 2))), {}, "x1 is exactly 3:"),
    "a constant observed": (Gaussian([0, 7], np.diag([1, 0])), {}, "Given x2 = 7, x1 has mean 0"),
    "copies observed": (
        chain(3, 1),
        {"observed": ["x2", "x3"], "values": {"x2": 2, "x3": 2}},
        "exactly 2:",
    ),
    "impossible": (chain(3, 1), {"observed": ["x2", "x3"], "values": {"x3": 5}}, "impossible"),
    "scales": (
        Gaussian.from_correlation([0, 1e12], [1e-9, 1e9], 0.6),
        {},
        "mean 6e−10 and standard deviation 8e−10",
    ),
    "far out": (chain(2), {"values": {"x2": 1e100}}, "mean 8e99"),
    "hostile names": (chain(3).renamed(HOSTILE), {}, "&lt;img src=x"),
    "too few rows": (
        fit.mle(PENGUINS.head(3)),
        {"observed": [FLIPPER, MASS]},
        "too few",
    ),
    "a damaged link": (
        chain(3),
        {"observed": 5, "predicted": [], "level": "x", "dropped": [{}], "values": {"x2": "1"}},
        "Given x2 = 1, x1 has mean 0.8",
    ),
}


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("case", CASES)
def test_awkward_models_work_or_say_why(case, tab, capsys):
    source, controls, expected = CASES[case]
    app = page(source, view=tab, **controls)
    assert expected in headline(app)
    if expected in ("impossible", "too few"):
        assert expected in said(app.warning)
    else:
        assert not app.warning
        assert tab != "Python" or printed(app, capsys).startswith("mean")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("A rare value", "Given b = −2.5, a has mean −1.75 and standard deviation 0.714"),
        ("Swap the roles", "Given a = 1, b has mean 0.7"),
        ("Strong correlation", "standard deviation 0.312"),
        ("No correlation", "mean 0 and standard deviation 1 "),
        ("A common cause", "sunburns has mean 34.8 and standard deviation 4.8"),
    ],
)
def test_a_prompt_makes_its_point_and_can_be_undone(prompt, expected):
    app = open_page("condition")
    before = headline(app)
    assert expected in headline(app.button(f"try:{prompt}").click().run())
    assert headline(app.button("undo").click().run()) == before
