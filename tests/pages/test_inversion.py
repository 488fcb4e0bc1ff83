"""The Bayesian inversion page, without a browser."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

from gaussian import Gaussian, GaussianError, fit, share
from gaussian.share import Judgement, View
from gaussian.ui.inversion import board, examples, stored, tables
from gaussian.ui.inversion.experiment import Experiment
from gaussian.ui.state import START, Visitor
from tests.pages.widgets import APP, snippet, type_into, view, widget

PAIR = START.model
TABS = ["Formula", "Before and after", "Reading by reading", "Python"]
TOTAL = Gaussian([1, 2, 3], [[1, 0, 1], [0, 1, 1], [1, 1, 2]], ["a", "b", "total"])
HOSTILE = [
    '<img src=x onerror="alert(1)">',
    "$\\frac{1}$ **b** | a/b#1",
    "'\"\n" * 90,
    "_index",
    "y",
]
TIED = Experiment.of(PAIR, [[1, 0], [1, 1], [0, 2]], [1, 2, 0.5], [1, 2, 3]).but(
    corr=np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]), offset=np.array([0.1, 0, -1])
)


def chain(dim):
    return Gaussian(np.zeros(dim), 0.8 ** np.abs(np.subtract.outer(range(dim), range(dim))))


def page(source=PAIR, experiment=None, controls=(), **about):
    controls = {f"inversion.{key}": value for key, value in dict(controls).items()}
    if experiment:
        made = stored.as_controls(experiment).items()
        controls = {k: np.array(v).tolist() for k, v in made if v is not None} | controls
    return arrive(View(source, controls=controls, **about))


def arrive(at):
    app = AppTest.from_file(APP, default_timeout=60)
    app.session_state["visitor"], app.session_state["navigated"] = Visitor(at), True
    app.switch_page("pages/inversion.py").run()
    assert not app.exception
    return app


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def figures(app):
    return [json.loads(node.proto.json)["rest"] for node in app.get("bidi_component")]


def headline(app):
    return re.sub("<.*?>", "", figures(app)[0]["headline"]).replace("\xa0", " ")


def run_snippet(app):
    names = {}
    exec(snippet(app), names)
    return names


def textbook(prior, matrix, offset, cov, y):
    """The posterior's mean and covariance, in the precision form."""
    precision, before = np.linalg.inv(cov), np.linalg.inv(prior.cov)
    after = np.linalg.inv(before + matrix.T @ precision @ matrix)
    return after @ (matrix.T @ precision @ (y - offset) + before @ prior.mean), after


def assert_model(model, mean, cov):
    assert_allclose(model.mean, mean, atol=1e-12)
    assert_allclose(model.cov, cov, atol=1e-12)


def test_it_opens_on_a_reading_of_one_variable_that_moves_both():
    app = page()
    assert "a from 0 ± 1 to 1.2 ± 0.447 and b from 0 ± 1 to 0.84 ± 0.78" in headline(app)
    formulas = " ".join(node.value for node in app.markdown)
    assert r"\mathcal N\left(0,\ 1.25\right)" in formulas
    assert r"0.2 & 0.14 \\ 0.14 & 0.608" in formulas


def test_the_example_stays_put_when_the_prior_changes():
    app = type_into(type_into(page(), "inversion.mean/a", 1), "inversion.spread/a", 0.5)
    assert "y = 1.5 moves a from 1 ± 0.5 to 1.25 ± 0.354" in headline(app)
    assert_model(view(app).model, [1, 0], [[0.25, 0.35], [0.35, 1]])


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_example_suits_any_scale(unit):
    app = page(Gaussian(1000 * unit, unit**2), controls={"view": "Python"})
    posterior = run_snippet(app)["posterior"]
    assert_allclose([posterior.mean / unit, posterior.std / unit], [[1001.2], [0.2**0.5]])


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "model",
    [TOTAL, Gaussian([5, 0], np.zeros((2, 2))), Gaussian(1e9, 1e-18), chain(5).renamed(HOSTILE)],
    ids=["singular", "constant", "narrower than a float", "hostile"],
)
def test_awkward_priors_get_an_answer(model, tab):
    app = page(model, controls={"view": tab, "editing": True})
    assert headline(app).startswith("Observing")
    assert not app.warning
    assert "<img" not in repr([(f["data"], f["layout"], f["headline"]) for f in figures(app)])
    if tab == "Python":
        assert run_snippet(app)["prior"] == model


@pytest.mark.parametrize(
    ("preset", "result"),
    [
        ("One noisy reading", "to 22.4 ± 0.894"),
        ("Two sensors fused", "to 12.433 ± 0.708"),  # the precisions 1/4, 1/1.96 and 1/0.81 add
        ("Only a sum", "to 5.65 ± 0.875"),  # a gain of 2.25/3.41
        ("A line through", "Observing 8 readings"),
    ],
)
def test_a_preset_brings_its_prior_and_can_be_undone(preset, result):
    app = press(page(), preset)
    assert result in headline(app)
    assert view(press(app, "Undo")).model == PAIR


def test_prompts_make_their_point_on_the_current_model():
    app = page()
    expected = ["to 1.05 ± 0.714", "to 0.15 ± 0.949", "very surprising", "to 0.95 ± 0.707"]
    for prompt, result in zip(examples.PROMPTS, expected, strict=True):
        assert result in headline(press(app, prompt.label))
    assert "to 1 ± 0.302" in headline(type_into(app, "inversion.used", 10))
    assert view(app).model == PAIR


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_snippet_gives_the_posterior_of_the_readings_used(count):
    app = page(experiment=TIED.but(count=count), controls={"view": "Python"})
    cov, used = TIED.corr * np.outer(TIED.std, TIED.std), slice(count)
    parts = TIED.matrix[used], TIED.offset[used], cov[used, used], TIED.y[used]
    assert_model(run_snippet(app)["posterior"], *textbook(PAIR, *parts))


def test_an_adopted_observation_counts_once():
    app = press(page(), "Make the posterior")
    assert_model(view(app).model, [1.2, 0.84], [[0.2, 0.14], [0.14, 0.608]])
    assert headline(app).startswith("No reading is used")
    assert app.button("inversion.adopt").disabled
    assert "to 1.333 ± 0.333" in headline(type_into(app, "inversion.reading1", 1.5))
    assert "from 0 ± 1 to 1.2" in headline(press(app, "Undo"))


def test_adopting_keeps_only_readings_whose_noise_is_independent_of_those_used():
    later = TIED.but(count=1).updated()
    assert later.scene.readings == {"y3": 3}
    cov, rows = np.diag([1, 0.25]), [0, 2]
    at_once = textbook(PAIR, TIED.matrix[rows], TIED.offset[rows], cov, TIED.y[rows])
    assert_model(later.but(count=3).scene.posterior, *at_once)


def test_a_fit_keeps_its_privacy_and_its_warning():
    fitted = fit.mle(PAIR.sample(40, rng=0))
    app = page(fitted, private=True, verdict=Judgement("not gaussian", "Skewed."))
    for _ in range(2):
        assert "Skewed" in app.warning[0].value
        assert view(app).private
        assert "v" not in app.query_params
        type_into(app, "inversion.reading1", 1)
        press(app, "Make the posterior")


def test_beyond_30_variables_the_posterior_keeps_them_all():
    model = chain(40)
    app = press(page(model, controls={"variables": ["x35", "x2"]}), "Make the posterior")
    assert_model(view(app).model, *textbook(model, np.eye(40)[[34]], 0, [[0.25]], np.array([1.5])))


def test_30_readings_of_30_variables():
    rng, model = np.random.default_rng(0), chain(30)
    large = Experiment.of(model, rng.normal(size=(30, 30)), 2, rng.normal(size=30))
    app = page(model, large, {"view": "Python", "editing": True, "form": tables.PRECISION})
    expected = textbook(model, large.matrix, 0, 4 * np.eye(30), large.y)
    assert_model(run_snippet(app)["posterior"], *expected)


def test_any_one_or_two_variables_can_be_drawn():
    app = page(chain(4))
    widget(app, "inversion.across").select("x3").run()
    assert "moves x3 from 0 ± 1 to 0.768 ± 0.82 and x1 from" in headline(app)
    widget(app, "inversion.up").select("").run()
    assert "0.768 ± 0.82 (mean" in headline(app)
    assert "likelihood" in [trace["name"] for trace in figures(app)[0]["data"]]


def test_a_release_and_a_change_of_view_may_arrive_together():
    app = page(chain(4))
    widget(app, "inversion.reading1:slider").set_value("2")
    widget(app, "inversion.up").select("x4").run()
    assert "y = 2 moves x1 from 0 ± 1 to 1.6 ± 0.447 and x4" in headline(app)


@pytest.mark.parametrize(("mean", "variance"), [(1e300, 1), (0, 1e300), (0, 1e-320), (1e-300, 0)])
def test_a_prior_at_the_edge_of_floats_gets_a_picture_or_a_message(mean, variance):
    app = page(Gaussian([mean, 0], np.diag([variance, 1])))
    assert app.warning or headline(app)
    press(app, "A surprising reading")


def test_zooming_frames_the_posterior():
    sharp = Experiment.of(Gaussian(0, 1e12), matrix=1, std=1, y=500)
    low, high = figures(page(sharp.model, sharp, {"zoom": True}))[0]["layout"]["xaxis"]["range"]
    assert 490 < low < 497 < 503 < high < 510


def test_a_sensor_follows_its_variables_and_no_others():
    summed = Experiment.of(PAIR, [1, 2], 1, 7)
    reordered = page(TOTAL.marginal(["total", "b", "a"]), summed, {"view": "Python"})
    assert run_snippet(reordered)["A"] == [[0, 2, 1]]
    assert "y = 1.5 " in headline(page(PAIR.renamed(["a", "c"]), summed))


def test_new_readings_have_no_value_until_they_are_taken():
    app = page(controls={"editing": True})
    app.selectbox("inversion.size#1").select(3).run()
    assert "Observing y1 = 1.5 " in headline(app)
    for count in 2, 3, 4:
        assert f"Observing {count} readings" in headline(press(app, "Take another"))
        assert f"± {(1 + 4 * count) ** -0.5:.3g} and b" in headline(app)
    assert view(app).controls["inversion.y"][0] == 1.5


def test_another_reading_is_the_next_that_waits():
    later = TIED.but(count=1).with_one_more()
    assert (later.scene.used, later.y.tolist()) == (["y1", "y2"], [1, 2, 3])


def test_variables_that_are_neither_read_nor_drawn_change_nothing_in_the_picture():
    matrix = np.eye(6)[[1, 4]]
    small = Experiment.of(chain(6), matrix, 0.5, [1, 2]).about(["x1"])
    assert small.variables == ("x1", "x2", "x5")
    mean, cov = textbook(chain(6), matrix, 0, np.eye(2) / 4, np.array([1, 2]))
    assert_model(small.scene.posterior, mean[[0, 1, 4]], cov[np.ix_([0, 1, 4], [0, 1, 4])])


def test_every_form_shows_the_same_noise():
    app = page(experiment=TIED, controls={"editing": True})
    before, cov = headline(app), TIED.corr * np.outer(TIED.std, TIED.std)
    forms = {tables.PRECISION: np.linalg.inv(cov), tables.COVARIANCE: cov}
    for form, expected in (forms | {tables.STD: TIED.std[:, None]}).items():
        widget(app, "inversion.form").set_value(form).run()
        shown = [[float(f"{cell:.6g}") for cell in row] for row in expected]
        assert_allclose(app.dataframe[1].value.astype(float), shown, atol=1e-14)
        assert headline(app) == before


def test_noise_is_entered_in_any_form_but_must_be_possible():
    two = Experiment.of(PAIR, np.eye(2), 1, [0, 0])
    edited = tables.edit_precision(two, {(0, 0): 4, (0, 1): 1})
    assert_allclose(edited.scene.sensor.noise.cov, np.array([[1, -1], [-1, 4]]) / 3)
    edited = tables.edit_covariance(two, {(1, 1): 9, (1, 0): 1.5})
    assert_allclose([*edited.std, edited.corr[0, 1]], [1, 3, 0.5])
    with pytest.raises(GaussianError, match="within ±1"):
        tables.edit_covariance(two, {(0, 1): 2})
    with pytest.raises(GaussianError, match="not symmetric"):
        tables.edit_covariance(two, {(0, 1): 0.1, (1, 0): 0.2})


def test_zero_noise_has_no_precision_and_negative_noise_is_refused():
    app = page(controls={"editing": True, "form": tables.PRECISION})
    type_into(type_into(app, "inversion.noise1", 0), "inversion.noise1", -1)
    assert "at least 0" in app.toast[0].value
    assert "infinite" in app.warning[0].value
    assert "to 1.5 ± 0 " in headline(app)


def test_a_link_gives_the_same_posterior_to_the_last_bit():
    app = page(experiment=TIED, controls={"view": "Python"})
    type_into(type_into(app, "inversion.noise1", 1 / 3), "inversion.mean/b", 0.1 + 0.2)
    again = arrive(share.from_token(share.to_token(view(app))))
    assert snippet(again) == snippet(app)
    assert repr(1 / 3) in snippet(again)


@pytest.mark.parametrize(
    "junk", ["text", -7, 1e99, [], [-1, 1e99, 1e-320], [[2] * 3] * 3, {"a": 1}]
)
def test_junk_from_a_link_never_breaks_the_page(junk):
    app = page(experiment=TIED, controls={"editing": True})
    good = view(app)
    for key in [*good.controls, "inversion.blank", *board.VIEW]:
        app.session_state["visitor"].view = View(PAIR, controls={**good.controls, key: junk})
        assert not app.run().exception, key
        assert headline(app) or app.warning
