"""The live chart, on a page of its own."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.browser import driver

STAGE = driver.ROOT / "tests/browser/stage.py"
PIXEL = 0.002  # curves in mid-drag are read back from hundredths of a pixel


@pytest.fixture(scope="module")
def stage(browser):
    with driver.Server(script=STAGE, base_path="class/gauss") as running:
        yield running


def assert_density(visitor, mean, variance):
    x, y = visitor.curve("density", "density")
    assert np.ptp(x) > 8 * variance**0.5
    expected = np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    assert_allclose(y, expected, atol=PIXEL)


def assert_circle(visitor, mean, variance):
    x, y = visitor.curve("joint 0.9", "plane")
    assert_allclose(
        np.hypot(x - mean[0], y - mean[1]), np.sqrt(-2 * np.log(0.1) * variance), atol=PIXEL
    )


@pytest.mark.parametrize("screen", [driver.LAPTOP, driver.PHONE], ids=["mouse", "touch"])
def test_two_figures_and_the_headline_follow_a_slider(visit, stage, screen):
    me = visit(server=stage, **screen)
    with me.dragging(me.thumb("stage.x"), me.along("stage.x", 0.75)):
        assert me.traces("plane")[0]["moving"]
        assert_density(me, 1.5, 1)
        assert_circle(me, (1.5, 0), 1)
        assert "is at 1.5," in me.headline()
    assert me.value("stage.x") == 1.5
    assert not any(trace["moving"] for trace in me.traces("plane"))
    assert_density(me, 1.5, 1)
    assert not me.scrolls_sideways()


@pytest.mark.parametrize("screen", [driver.LAPTOP, driver.PHONE], ids=["mouse", "touch"])
def test_a_handle_moves_two_ways_and_dims_what_a_blend_gets_wrong(visit, stage, screen):
    me = visit(server=stage, **screen)
    with me.dragging(me.handle("Mean"), me.point(-2, 1.25)):
        assert_circle(me, (-2, 1.25), 1)
        assert_density(me, -2, 1)
        assert not me.traces("plane")[-1]["moving"]
        assert me.figure().locator(".trace.live-stale").count() == 1
        assert me.figure().locator(".live-headline .live-stale").all_inner_texts() == ["0"]
    assert (me.value("stage.x"), me.value("stage.y")) == (-2, 1.25)
    assert me.figure().locator(".live-stale").count() == 0


def test_a_handle_takes_the_value_that_brings_it_nearest(visit, stage):
    me = visit(server=stage)
    with me.dragging(me.handle("Spread"), me.point(2**0.5, 1)):
        assert_density(me, 0, 2)
    assert me.value("stage.variance") == 2


def test_quick_drags_lose_nothing(visit, stage):
    me = visit(server=stage)
    moves = [
        (me.handle("Across"), me.point(2, -3.5)),
        (me.thumb("stage.y"), me.along("stage.y", 0.25)),
        (me.thumb("stage.variance"), me.along("stage.variance", 1)),
    ]
    for start, end in moves:
        me.press(start)
        me.move(end)
        me.release()
    me.settle()
    assert [me.value(f"stage.{name}") for name in ("x", "y", "variance")] == [2, -1.5, 4]
    assert_circle(me, (2, -1.5), 4)


def test_the_keyboard_moves_handles_and_sliders(visit, stage):
    me = visit(server=stage)
    for key in ["ArrowRight", "ArrowRight", "Shift+ArrowUp"]:
        me.knob("Mean").press(key)
    me.settle()
    assert (me.value("stage.x"), me.value("stage.y")) == (0.1, 0.5)

    me.slider("stage.x").get_by_role("slider").focus()
    me.page.keyboard.down("ArrowLeft")
    me.page.wait_for_timeout(600)
    for _ in range(11):
        me.page.keyboard.down("ArrowLeft")
    assert "is at -0.5," in me.headline()
    me.page.keyboard.up("ArrowLeft")
    assert me.settle().value("stage.x") == -0.5


def test_a_typed_value_off_the_step_and_the_range_survives(visit, stage):
    me = visit(server=stage).type("stage.x", "3.14159265")
    me.press(me.thumb("stage.x"))
    me.release()
    me.drag(me.thumb("stage.y"), me.along("stage.y", 0.75))
    assert me.value("stage.x") == 3.14159265
    assert_allclose(me.curve("square")[0], 3.14159265**2, rtol=1e-15)
    assert me.type("stage.variance", "-1").value("stage.variance") == 1
    assert "at least 1e-09" in me.page.get_by_test_id("stToast").inner_text()


def test_names_stay_text(visit, stage):
    me = visit(server=stage)
    name = '<img src="x" onerror="alert(1)"> & %{x}'
    assert me.headline().startswith(name)
    assert me.figure().locator(".xtitle").text_content() == name
    assert me.figure().locator("img").count() == 0


def test_hidden_views_are_drawn_when_opened_and_export_a_png(visit, stage):
    me = visit(server=stage)
    assert me.figure("heatmap").count() == me.page.get_by_text("Opened").count() == 0
    assert_allclose(me.click("Map", "tab").traces("heatmap")[0]["z"], np.eye(2))
    me.page.get_by_text("More").click()
    me.page.get_by_text("Opened").wait_for()
    with me.page.expect_download() as download:
        me.figure("heatmap").hover()
        me.figure("heatmap").locator(".modebar-btn").first.click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_drag_takes_up_a_change_that_lands_after_the_grab(visit, stage):
    me = visit(server=stage)
    with me.dragging(me.thumb("stage.y"), me.along("stage.y", 0.75)):
        me.page.get_by_role("button", name="Move").evaluate("button => button.click()")
        me.page.get_by_text("is at 1.234,").wait_for()
        me.page.wait_for_function(
            "!document.querySelector('[data-loading], .live-figure[aria-busy=true]')"
        )
        assert_circle(me, (1.234, 1.5), 1)


def test_plotly_is_fetched_once(visit, stage):
    me = visit(server=stage).open()
    fetched = me.page.evaluate("performance.getEntriesByType('resource').map((e) => e.toJSON())")
    assert [each["transferSize"] for each in fetched if "plotly.min.js" in each["name"]] == [0]
