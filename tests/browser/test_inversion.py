"""The Bayesian inversion page in Chromium: what is drawn, against closed forms."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy import stats

from gaussian import share
from tests.browser import driver

PRIOR = np.array([[1, 0.7], [0.7, 1]])
PIXEL = 0.002  # curves in mid-drag are read back from hundredths of a pixel
SCREENS = pytest.mark.parametrize("screen", [driver.LAPTOP, driver.PHONE], ids=["mouse", "touch"])


def assert_posterior(me, matrix, y, std, mean=(0, 0), prior=PRIOR):
    matrix, before = np.array(matrix, ndmin=2), np.linalg.inv(prior)
    cov = np.linalg.inv(before + matrix.T @ matrix / std**2)
    centre = cov @ (matrix.T @ np.ravel(y) / std**2 + before @ mean)
    away = np.column_stack(me.curve("posterior 0.9")) - centre
    distances = np.sum(away @ np.linalg.inv(cov) * away, axis=1) ** 0.5
    assert len(distances) > 50
    assert_allclose(distances, stats.chi.ppf(0.9, 2), atol=PIXEL / np.sqrt(cov.diagonal().min()))


def assert_band(me, y, std):
    edges = me.curve("likelihood 0.9")[0]
    assert_allclose([edges.min(), edges.max()], stats.norm.interval(0.9, y, std), atol=PIXEL)


@SCREENS
def test_the_observation_moves_the_posterior_and_the_band(visit, screen):
    me = visit("/inversion", **screen)
    assert_posterior(me, [1, 0], 1.5, 0.5)
    with me.dragging(me.handle("Observation"), me.point(-3.5, 0.4, panel="2")):
        assert_posterior(me, [1, 0], -3.5, 0.5)
        assert_band(me, -3.5, 0.5)
        assert "very surprising" in me.headline()
    assert me.value("inversion.reading1") == -3.5
    me.drag(me.handle("Likelihood"), me.point(2, 0))
    assert me.value("inversion.reading1") == 2
    assert_posterior(me, [1, 0], 2, 0.5)
    assert not me.scrolls_sideways()


def test_the_prior_is_dragged_while_the_sensor_and_the_axes_hold_still(visit):
    me = visit("/inversion")
    corner = me.point(3, 3)
    with me.dragging(me.handle("Prior mean"), me.point(-1, 2)):
        assert_posterior(me, [1, 0], 1.5, 0.5, mean=(-1, 2))
        x, density = me.curve("evidence")
        assert_allclose(density, stats.norm.pdf(x, -1, 1.25**0.5), atol=PIXEL)
    assert_posterior(me, [1, 0], 1.5, 0.5, mean=(-1, 2))
    assert me.point(3, 3) == pytest.approx(corner)
    me.open(me.page.url)
    assert_posterior(me, [1, 0], 1.5, 0.5, mean=(-1, 2))


def test_the_noise_slider_and_the_keyboard(visit):
    me = visit("/inversion")
    with me.dragging(me.thumb("inversion.noise1"), me.along("inversion.noise1", 0.8)):
        moving = me.curve("posterior 0.9")
    std = me.value("inversion.noise1")
    assert std > 1
    assert_posterior(me, [1, 0], 1.5, std)
    assert_allclose(moving, me.curve("posterior 0.9"), atol=PIXEL)
    for _ in range(3):
        me.knob("Observation").press("ArrowLeft")
    box = me.slider("inversion.reading1").get_by_role("textbox")
    expect(box).to_have_value("1.2", timeout=30_000)  # the keys are sent after a pause
    assert_band(me.settle(), 1.2, std)


def test_a_line_takes_in_its_points_one_at_a_time(visit):
    me = visit("/inversion").click("A line through points")
    for lowest in me.figure(), me.slider("inversion.spread/slope"):
        box = lowest.bounding_box()
        assert box["y"] + box["height"] < driver.LAPTOP["viewport"]["height"]
    line = {"std": 0.5, "prior": np.eye(2)}
    with me.dragging(me.thumb("inversion.used"), me.along("inversion.used", 2 / 8)):
        assert_posterior(me, [[1, 0.9], [1, -0.7]], [1.6, -0.4], **line)
    with me.dragging(me.handle("Point y2"), me.point(-0.7, 2, panel="2")):
        assert_posterior(me, [[1, 0.9], [1, -0.7]], [1.6, 2], **line)
    assert_posterior(me, [[1, 0.9], [1, -0.7]], [1.6, 2], **line)


def test_the_posterior_becomes_the_prior_and_takes_a_new_reading(visit):
    me = visit("/inversion").click("Make the posterior the current model")
    assert len(me.curve("posterior 0.9")[0]) == 0
    with me.dragging(me.handle("Observation"), me.point(2, 0.5, panel="2")):
        assert_posterior(me, [[1, 0], [1, 0]], [1.5, 2], 0.5)
    assert_posterior(me, [[1, 0], [1, 0]], [1.5, 2], 0.5)


def test_each_further_reading_narrows_the_posterior(visit):
    me = visit("/inversion").click("Take another reading").click("Take another reading")
    y = share.from_token(parse_qs(urlsplit(me.page.url).query)["v"][0]).controls["inversion.y"]
    assert_posterior(me, [[1, 0]] * 3, y, 0.5)


def test_tables_edit_the_sensor_and_the_snippet_runs(visit):
    me = visit("/inversion")
    me.page.get_by_text("in tables").click()
    me.settle().click("Precision L", "radio")
    me.type_in_cell(0, 0, 2, "2")
    me.type_in_cell(1, 0, 1, "1.6e1")
    assert_posterior(me, [1, 2], 1.5, 0.25)
    mean = PRIOR @ [1, 2] * 1.5 / (7.8 + 1 / 16)
    assert f"posterior mean {mean}" in me.click("Python", "tab").run_snippet()
    me.type_in_cell(2, 0, 2, "")
    assert me.headline().startswith("No reading is used")
