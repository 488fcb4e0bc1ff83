"""The pictures of an inversion, against closed forms."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, LinearGaussian
from gaussian.figures import inversion
from gaussian.figures.inversion import Grips, Scene
from tests.core.models import models

PAIR = Gaussian([0, 0], [[1, 0.7], [0.7, 1]], ["a", "b"])
Z90, R90 = stats.norm.ppf(0.95), stats.chi2.ppf(0.9, 2)


def scene_of(prior, matrix, std, y):
    noise = Gaussian(np.zeros(len(y)), np.diag(np.square(np.full(len(y), std))))
    readings = dict(zip(LinearGaussian(matrix, noise).noise.names, y, strict=True))
    return Scene(prior, LinearGaussian(matrix, noise), readings, list(readings))


def draw(scene, variables=None, framed=None):
    variables, readings = variables or scene.prior.names[:2], scene.evidence.names
    frame = inversion.frame(framed or scene, variables, readings[:2], zoom=False)
    grips = Grips({name: name for name in variables}, {name: name for name in readings})
    return inversion.drawer(frame, grips)(scene)


def curve(picture, name):
    trace = next(t for t in picture.data if name in (t.get("meta"), t["name"]))
    return np.column_stack([trace["x"], trace["y"]])


def words(picture):
    return re.sub("<.*?>", "", picture.headline).replace("\xa0", " ")


def assert_contour(points, mean, cov):
    away = points - mean
    assert len(points) > 50
    assert_allclose(np.sum(away @ np.linalg.inv(cov) * away, axis=1), R90)


def test_one_variable_has_four_right_curves():
    picture = draw(scene_of(Gaussian(20, 4), [[2]], 2, [46]))
    expected = {
        "prior": (20, 2),
        "likelihood": (23, 1),
        "posterior": (22.4, 0.8**0.5),
        "evidence": (40, 20**0.5),
    }
    for name, (mean, std) in expected.items():
        x, y = curve(picture, name).T
        assert np.ptp(x) > 8 * std
        assert_allclose(y, stats.norm.pdf(x, mean, std))
    assert "from 20 ± 2 to 22.4 ± 0.894" in words(picture)


def test_a_sum_is_a_band_that_crosses_the_panel():
    picture = draw(scene_of(PAIR, [[1, 1]], 0.5, [2]))
    corners = curve(picture, "likelihood 0.9")
    assert_allclose(np.abs(corners.sum(axis=1) - 2), 0.5 * Z90)
    assert np.abs(corners).max(axis=1).min() > picture.layout["xaxis"]["range"][1]
    cov = np.linalg.inv(np.linalg.inv(PAIR.cov) + 4 * np.ones((2, 2)))
    assert_contour(curve(picture, "posterior 0.9"), cov @ [8, 8], cov)


def test_two_readings_fix_x_and_leave_a_trace_of_the_first():
    picture = draw(scene_of(PAIR, np.eye(2), 0.5, [1, 2]))
    assert_contour(curve(picture, "likelihood 0.9"), [1, 2], np.eye(2) / 4)
    assert_contour(curve(picture, "evidence 0.9"), 0, PAIR.cov + np.eye(2) / 4)
    earlier = curve(picture, "one reading earlier")
    assert_contour(earlier, [0.8, 0.56], [[0.2, 0.14], [0.14, 0.608]])


def test_a_variable_that_is_not_drawn_widens_the_likelihood():
    x, y = curve(draw(scene_of(PAIR, [[1, 0]], 0.5, [1.4]), ["b"]), "likelihood").T
    assert_allclose(y, stats.norm.pdf(x, 2, (0.25 + 0.51) ** 0.5 / 0.7))


def test_a_line_is_drawn_through_its_points():
    design, y = np.array([[1, -1], [1, 0.5], [1, 2]]), np.array([0, 1, 3])
    picture = draw(scene_of(Gaussian([0, 0], np.eye(2), ["intercept", "slope"]), design, 0.5, y))
    cov = np.linalg.inv(np.eye(2) + 4 * design.T @ design)
    t, edge = curve(picture, "line band").T
    rows = np.column_stack([np.ones_like(t), t])
    middle, spread = rows @ cov @ (4 * design.T @ y), np.sum(rows @ cov * rows, axis=1) ** 0.5
    assert_allclose(np.abs(edge - middle), Z90 * spread)
    points = [(h.x, h.y) for h in picture.handles if h.label.startswith("Point")]
    assert points == [(-1, 0), (0.5, 1), (2, 3)]


@pytest.mark.parametrize(("z", "remarked"), [(2.5, False), (2.6, True), (1e6, True)])
def test_only_a_rare_reading_is_called_surprising(z, remarked):
    picture = draw(scene_of(Gaussian(0, 9), [[1]], 4, [5 * z]))
    assert ("very surprising" in words(picture)) == remarked
    assert picture.layout["xaxis2"]["range"][1] > 5 * z


def test_exact_readings_that_disagree_have_no_posterior():
    picture = draw(scene_of(PAIR, [[1, 0], [1, 0]], 0, [1, 2]))
    assert "no posterior" in words(picture)
    assert "y2 = y1" in words(picture)
    assert len(curve(picture, "posterior 0.9")) == 0


def test_steps_narrow_as_one_over_the_root():
    scene = scene_of(Gaussian(0, 1), np.ones((3, 1)), 1, [0, 0, 0])
    beliefs = [scene.prior, *scene.sensor.posteriors(scene.prior, scene.readings)]
    count, edge = curve(inversion.steps(beliefs, ["x1"]), "interval").T
    assert_allclose(np.abs(edge), Z90 / np.sqrt(1 + count))


@given(models(), st.integers(1, 5), st.sampled_from([0, 1e-6, 0.5, 1e6]), st.integers(1, 2))
def test_any_scene_fits_its_frame_and_keeps_its_traces_while_dragged(case, size, noise, drawn):
    prior, rng = case[0], np.random.default_rng(size)
    matrix = rng.normal(size=(size, prior.dim)) / np.where(prior.std, prior.std, 1)
    y = matrix @ prior.sample(1, rng)[0] + noise * rng.normal(size=size)
    scene = scene_of(prior, matrix, noise, y)
    rest = draw(scene, prior.names[:drawn])
    assert scene.posterior
    low, high = rest.layout["xaxis"]["range"]
    assert low < scene.posterior.mean[0] < high
    for count in range(size):
        moved = draw(scene.using(scene.used[:count]), prior.names[:drawn], framed=scene)
        assert (len(moved.data), len(moved.handles)) == (len(rest.data), len(rest.handles))
