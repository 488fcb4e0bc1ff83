"""The Explore page, without a browser."""

import json
from base64 import b64decode

import numpy as np
import pytest
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

from gaussian import Gaussian, GaussianError, fit
from gaussian.share import Judgement, View
from gaussian.ui import live, state
from gaussian.ui.explore import VIEWS, edits, presets
from tests.pages.widgets import APP, open_page, snippet, type_into, view, widget

ONE, TWO, MANY = VIEWS
TABS = {ONE: "explore.single-tab", TWO: "explore.pair-tab", MANY: "explore.many-tab"}
COMMON_CAUSE = Gaussian([0, 0, 0], [[1, 0.81, 0.9], [0.81, 1, 0.9], [0.9, 0.9, 1]], ["a", "b", "c"])
MODELS = {
    "one variable": Gaussian(5, 2, ["x"]),
    "tiny and huge": Gaussian.from_correlation([3e-9, -2e9], [1e-9, 1e9], 0.6),
    "far from zero": Gaussian.from_correlation([1e9, 1e9], [1e-3, 2e-3], -0.3),
    "on a line": Gaussian([0, 0], [[1, -2], [-2, 4]]),
    "one constant": Gaussian([7, 0], [[0, 0], [0, 1]]),
    "all constant": Gaussian([0, 1e6], np.zeros((2, 2))),
    "a total": Gaussian([0, 0], np.eye(2)).affine([[1, 0], [0, 1], [1, 1]]),
    "odd names": Gaussian([0, 0, 0], np.eye(3), ["Curve 2", "$\\x{ ![](u) '\"", "=a/b#0\n"]),
    "forty": Gaussian(np.zeros(40), np.eye(40) + 1),
}


def showing(source, controls=None, **more):
    app = AppTest.from_file(APP, default_timeout=60)
    app.session_state["visitor"] = state.Visitor(View(source, controls=controls or {}, **more))
    app.run()
    assert not app.exception
    return app


def picture(app):
    return json.loads(app.get("bidi_component")[0].proto.json)["rest"]


def curve(app, name):
    trace = next(t for t in picture(app)["data"] if name in (t.get("meta"), t["name"]))
    return [np.frombuffer(b64decode(trace[axis]["float64"])) for axis in "xy"]


def slide(app, key, label):
    return widget(app, f"{key}:slider").set_value(label).run()


def test_it_opens_on_a_correlated_pair_whose_contours_hold_what_they_say():
    app = open_page()
    for level in (0.5, 0.9, 0.99):
        a, b = curve(app, f"contour {level}")
        assert_allclose((a * a - 1.4 * a * b + b * b) / 0.51, -2 * np.log(1 - level))
    texts = [trace["text"] for trace in picture(app)["data"] if "text" in trace]
    assert ["50%", "90%", "99%"] in texts
    assert ["1", "0.7", "0.7", "1", "1.96", "−1.37", "−1.37", "1.96", "0.51", "\xa0"] in texts


def test_a_slider_changes_one_number_and_a_typed_value_is_exact():
    app = slide(open_page(), "explore.variance/a", "4")
    assert_allclose(view(app).model.cov, [[4, 1.4], [1.4, 1]], rtol=1e-15)
    type_into(app, "explore.mean/b", "−1234.56789012345")
    slide(app, "explore.rho", "-0.5")
    assert view(app).model.mean.tolist() == [0, -1234.56789012345]
    assert_allclose(view(app).model.cov, [[4, -1], [-1, 1]], rtol=1e-15)


@pytest.mark.parametrize(
    ("key", "text", "reason"),
    [
        ("explore.rho", "1.5", "at most 1"),
        ("explore.variance/a", "-1", "at least 0"),
        ("explore.mean/a", "1,5", "not a number"),
        ("explore.mean/a", "nan", "needs a number"),
        ("explore.mean/a", "1e999", "at most"),
    ],
)
def test_a_bad_value_is_refused_and_the_box_shows_the_model_again(key, text, reason):
    app = open_page()
    before = widget(app, f"{key}:typed").value
    type_into(app, key, text)
    assert reason in app.toast[0].value
    assert view(app).model == state.START.model
    assert widget(app, f"{key}:typed").value == before


def test_ranges_hold_through_drags_and_follow_a_typed_value():
    def ranges():
        return picture(app)["layout"]["xaxis"]["range"], widget(
            app, "explore.mean/x1:slider"
        ).options

    app = showing(Gaussian([500, 0], [[100, 0], [0, 1]]))
    before = ranges()
    slide(app, "explore.mean/x1", "525")
    slide(app, "explore.variance/x1", "400").run()
    assert ranges() == before
    type_into(app, "explore.mean/x1", "9000")
    assert ranges()[0] == [8920, 9080]


def test_a_correlation_of_one_draws_a_line():
    app = slide(open_page(), "explore.rho", "-1")
    a, b = curve(app, "contour 0.9")
    assert_allclose(a, -b, atol=1e-12)
    assert_allclose(a.max(), 1.6448536269514722)  # a line holds 90% as one variable does
    assert "lies on a line" in picture(app)["headline"]


def test_the_interval_stays_while_the_curve_moves():
    app = showing(Gaussian(100, 25, ["x"]))
    assert "68.3%" in picture(app)["headline"]
    slide(app, "explore.mean/x", "105")
    assert "47.7%" in picture(app)["headline"]  # Φ(0) − Φ(−2)
    assert "47.7%" in picture(showing(view(app).model, view(app).controls))["headline"]


def test_the_interval_for_a_probability_is_that_of_the_chosen_curve():
    controls = {"explore.curve": 1, "explore.mean2/x": 1, "explore.variance2/x": 4}
    app = showing(Gaussian(0, 1, ["x"]), controls | {presets.INTERVAL: presets.BY_LEVEL})
    values, heights = curve(type_into(app, "explore.level", 99), "interval")
    assert_allclose([values.min(), values.max()], 1 + np.array([-2, 2]) * 2.5758293035489)
    assert_allclose(heights.max(), 1 / np.sqrt(8 * np.pi))
    assert view(app).model == Gaussian(0, 1, ["x"])


def test_the_histogram_has_an_area_of_one():
    x, y = curve(showing(Gaussian(1e-9, 4e-18), {"explore.histogram": True}), "samples")
    assert_allclose(np.trapezoid(y, x), 1)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("shown", VIEWS)
def test_every_view_shows_any_model_and_its_snippet_rebuilds_it(name, shown):
    model = MODELS[name]
    controls = {"explore.view": shown, "explore.histogram": True}
    app = showing(model, controls)
    assert not app.warning
    assert view(app).model is model
    if model.dim == 1 and shown == TWO:
        assert "needs two variables" in app.info[0].value
        return
    exec(snippet(showing(model, controls | {TABS[shown]: "Python"})), found := {})
    assert found["g"] == model.marginal(found["g"].names)
    showing(model, controls | {TABS[shown]: "Formulas" if shown == MANY else "3-D surface"})


@pytest.mark.parametrize(
    ("shown", "prompt"),
    [
        (shown, prompt.label)
        for shown, prompts in zip(
            VIEWS, (presets.FOR_ONE, presets.FOR_TWO, presets.FOR_MANY), strict=True
        )
        for prompt in prompts
    ],
)
def test_a_prompt_teaches_its_lesson_and_can_be_undone(shown, prompt):
    app = showing(COMMON_CAUSE, {"explore.view": shown})
    before = view(app)
    app.button(f"try:{prompt}").click().run()
    assert not app.exception
    assert any("lightbulb" in text.value for text in app.markdown)
    app.button("undo").click().run()
    assert view(app) is before
    assert not any("lightbulb" in text.value for text in app.markdown)


def test_the_correlation_slider_offers_only_what_the_others_allow():
    app = showing(COMMON_CAUSE)
    stops = [float(stop) for stop in widget(app, "explore.rho:slider").options]
    assert_allclose([stops[0], stops[-1]], [0.81 - 0.19, 1], atol=0.006)
    type_into(app, "explore.rho", 0)
    assert "between 0.62 and 1" in app.toast[0].value.replace("\\", "")
    assert view(app).model is COMMON_CAUSE


def test_variables_come_and_go_undoably():
    app = showing(Gaussian(5, 2, ["a"]), {"explore.view": MANY})
    next(button for button in app.button if button.label == "Add a variable").click().run()
    assert view(app).model == Gaussian([5, 0], np.diag([2, 1]), ["a", "b"])
    assert view(app.button("remove").click().run()).model == Gaussian(5, 2, ["a"])
    assert view(app.button("undo").click().run()).model.dim == 2


def test_editing_part_of_a_large_model_keeps_the_rest():
    app = type_into(showing(MODELS["forty"]), "explore.mean/x2", 3)
    assert view(app).model == Gaussian(3 * np.eye(40)[1], np.eye(40) + 1)


def test_a_fit_shows_its_verdict_and_its_edited_copy_stays_private():
    fitted = fit.mle(COMMON_CAUSE.sample(30, rng=1))
    app = showing(fitted, private=True, verdict=Judgement("no", "Not Gaussian"))
    assert any("Not Gaussian" in caption.value for caption in app.caption)
    edited = view(type_into(app, "explore.mean/x1", 1))
    assert (type(edited.source), edited.private, edited.verdict) == (Gaussian, True, None)


def test_a_constant_is_a_spike_and_has_no_correlation_to_set():
    app = showing(MODELS["one constant"])
    x, y = curve(app, "marginal x1")
    assert (x.tolist(), y[0], y[1] > 0) == ([7, 7], 0, True)
    assert widget(app, "explore.rho:slider").disabled


def test_the_axes_turn_only_as_far_as_the_other_correlations_allow(monkeypatch):
    drawings = []
    monkeypatch.setattr(live, "figure", lambda *given, key: drawings.append(given))
    showing(COMMON_CAUSE, {"explore.view": TWO})
    draw, controls = drawings[-1]
    at = {control.key: control.value for control in controls}
    assert "correlation is" in draw(at | {"explore.angle": 48}).headline
    with pytest.raises(GaussianError, match=r"between 0\.62 and 1"):
        draw(at | {"explore.angle": 90})


@pytest.mark.parametrize(
    "text",
    [
        "4 0.5\n0.5 2",
        "4,0.5\n0.5,2\n",
        "4\t0,5\r\n0,5\t2",
        "[[4, 0.5], [0.5, 2]]",
        "[[4.  0.5]\n [0.5 2. ]]",
        "np.array([[4. , 0.5],\n       [0.5, 2. ]])",
        "[4 0.5; 0.5 2]",
        "     [,1] [,2]\n[1,]  4.0  0.5\n[2,]  0.5  2.0",
        "\ta\tb\na\t4\t0.5\nb\t0.5\t2",
    ],
)
def test_a_covariance_is_read_however_it_was_printed(text):
    model = Gaussian([1, 2], np.eye(2), ["a", "b"])
    assert edits.pasted(model, text) == Gaussian([1, 2], [[4, 0.5], [0.5, 2]], ["a", "b"])


@pytest.mark.parametrize(
    ("text", "reason"),
    [("1 0 0\n0 1 0", "square"), ("1 2\n2 1", "within ±1"), ("1 0\n0.5 1", "symmetric")],
)
def test_a_bad_paste_says_why_and_keeps_the_model(text, reason):
    app = showing(COMMON_CAUSE, {TABS[MANY]: "Paste a covariance"})
    app.text_area[0].set_value(text)
    next(button for button in app.button if button.label == "Use this covariance").click().run()
    assert reason in app.warning[0].value
    assert view(app).model is COMMON_CAUSE


def test_correlations_that_are_possible_only_together_are_accepted_together():
    apart = {("a", "b"): 0, ("a", "c"): 0, ("b", "c"): 0}
    assert_allclose(edits.with_correlations(COMMON_CAUSE, apart).cov, np.eye(3))
    with pytest.raises(GaussianError, match=r"between 0\.62 and 1"):
        edits.with_correlations(COMMON_CAUSE, {("a", "b"): 0})
