"""Explore in a real browser: what is drawn, in mid-drag and at rest, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr

from gaussian import Gaussian, share
from tests.browser import driver

RADIUS = np.sqrt(-2 * np.log(0.1))  # of the contour that holds 90%


def assert_contour(visitor, mean, cov):
    points = np.transpose(visitor.curve("contour 0.9")) - mean
    assert len(points) > 90
    distances = np.linalg.norm(np.linalg.solve(np.linalg.cholesky(cov), points.T), axis=0)
    assert_allclose(distances, RADIUS, atol=0.005)


def link(model):
    return f"/?v={share.to_token(share.View(model))}"


def test_the_precision_comes_back_after_a_singular_model(visit):
    me = visit().click("Collapse to a line")
    assert "none" in me.figure().locator(".textpoint").all_text_contents()
    assert "−1.37" in me.click("Correlated").figure().locator(".textpoint").all_text_contents()


def test_the_copy_button_copies_the_snippet(visit):
    me = visit(permissions=["clipboard-read"]).click("Python", "tab").click("Copy")
    copied = me.page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == me.page.locator(".code-block code").text_content()


def test_contours_samples_and_matrices_follow_the_correlation(visit):
    me = visit()
    with me.dragging(me.thumb("explore.rho"), me.along("explore.rho", 0.1)):
        assert_contour(me, [0, 0], [[1, -0.8], [-0.8, 1]])
        assert np.corrcoef(me.curve("samples"))[0, 1] == pytest.approx(-0.8, abs=0.07)
        matrices = next(trace for trace in me.traces() if trace["meta"] == "matrices")
        assert matrices["text"][4:9] == ["2.78", "2.22", "2.22", "2.78", "0.36"]
        assert "correlation is −0.8" in me.headline()
    assert me.value("explore.rho") == -0.8
    assert_contour(me, [0, 0], [[1, -0.8], [-0.8, 1]])
    assert "2.77777778" in me.click("Python", "tab").run_snippet()


def test_handles_turn_and_stretch_the_axes(visit):
    me = visit()  # the axes have variances 1.7 and 0.3, at 45°
    with me.dragging(me.handle("Turn the axes"), me.point(0, -3)):
        assert_contour(me, [0, 0], np.diag([0.3, 1.7]))
        assert me.slider("explore.variance/b").locator("[data-text='1.7']").count() == 1
    assert [me.value(f"explore.{key}") for key in ("variance/a", "variance/b", "rho")] == [
        0.3,
        1.7,
        0,
    ]
    with me.dragging(me.handle("Short axis"), me.point(-2 * RADIUS, 0)):
        assert_contour(me, [0, 0], np.diag([4, 1.7]))
    assert me.value("explore.variance/a") == 4


def test_a_finger_and_the_keyboard_move_the_mean_at_any_scale(visit):
    std = np.array([1e-9, 1e9])
    model = Gaussian.from_correlation(5 * std, std, 0.5, ["a", "b"])
    me = visit(link(model), **driver.PHONE, color_scheme="dark")
    with me.dragging(me.handle("Mean"), me.point(6e-9, 3e9)):
        assert_contour(me, [6e-9, 3e9], model.cov)
        x, y = me.curve("marginal a")
        assert x[y.argmax()] == pytest.approx(6e-9, rel=1e-3, abs=0)
    me.knob("Mean").press("Shift+ArrowUp")
    me.page.wait_for_timeout(300)
    assert (me.settle().value("explore.mean/a"), me.value("explore.mean/b")) == (6e-9, 3.5e9)
    assert not me.scrolls_sideways()


def test_one_variable_s_curves_and_interval(visit):
    me = visit().click("One variable", "radio")
    with me.dragging(me.handle("Width of a"), me.point(0.5, np.exp(-0.5) / np.sqrt(np.pi / 2))):
        x, y = me.curve("a")
        assert_allclose(y, np.exp(-2 * x * x) / np.sqrt(np.pi / 2), atol=0.001)
        x, y = me.curve("a cumulative")
        assert_allclose(y, ndtr(2 * x), atol=0.001)
        assert "95.4%" in me.headline()
    with me.dragging(me.handle("Upper limit"), me.point(0, 0)):
        assert "47.7%" in me.headline()
    printed = me.click("Python", "tab").run_snippet().split()
    assert_allclose(np.array(printed, float), [-1, 0, 0.5 - ndtr(-2), 0.5 + ndtr(-2)])


def test_the_table_edits_the_model_and_refuses_an_impossible_correlation(visit):
    me = visit().click("All variables", "radio").click("Correlations limit each other")
    me.click("Edit in a table", "tab").type_in_cell(1, 0, 2, "-0.5")
    assert "between 0.62 and 1" in me.page.get_by_test_id("stToast").inner_text()
    assert me.value("explore.rho") == 0.81
    me.type_in_cell(1, 0, 2, "0.7")
    me.type_in_cell(0, 0, 2, "2e-5")
    me.type_in_cell(0, 0, 0, "<b>gap</b>")
    assert (me.value("explore.rho"), me.value("explore.variance/<b>gap</b>")) == (0.7, 4e-10)
    assert me.headline().startswith("<b>gap</b> has mean 0")
    assert "2.e-05" in me.click("Python", "tab").run_snippet()


@pytest.mark.parametrize(
    ("path", "prompt"),
    [("/", "Collapse to a line"), ("/condition", "A rare value"), ("/inversion", "A poor sensor")],
)
def test_a_phone_shows_a_prompt_and_what_it_does_on_one_screen(visit, path, prompt):
    me = visit(path, **driver.PHONE).click(prompt)
    button = me.page.get_by_role("button", name=prompt).bounding_box()
    assert 0 < button["y"] < me.figure().bounding_box()["y"] < 844 - 280
    assert not me.scrolls_sideways()


@pytest.mark.parametrize("view", ["One variable", "Two variables", "All variables"])
def test_the_first_screen_holds_the_controls_and_the_figure(visit, view):
    me = visit().click("Chain of 30").click(view, "radio")
    box = me.page.locator(".st-key-stage").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert me.page.locator(".katex-error").count() == 0
