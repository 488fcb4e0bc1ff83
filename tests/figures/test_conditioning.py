"""The conditioning figures, against closed forms."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian
from gaussian.figures.condition import Frame, Grips, drawer, effects
from gaussian.figures.pairs import PairGrid
from gaussian.fit import Fit
from gaussian.fit.question import Question

FRAME = Frame("a", "b", (-4, 4), (-4, 4), density=1.5)
# a and b are independent once c is known.
FORK = Gaussian([0, 0, 0], [[1, 0.64, 0.8], [0.64, 1, 0.8], [0.8, 0.8, 1]], ["a", "b", "c"])


def pair(rho, mean=(0, 0), std=(1, 1)):
    return Gaussian.from_correlation(mean, std, rho, ["a", "b"])


def draw(source, **observed):
    frame = replace(FRAME, observed=len(observed))
    return drawer(frame, Grips("x", "mb", "ma"))(Question(source, observed))


def curve(picture, name):
    trace = next(trace for trace in picture.data if name in (trace.get("meta"), trace["name"]))
    return trace["x"], trace["y"]


def sentence(picture):
    return re.sub("<.*?>", "", picture.headline)


@given(
    rho=st.floats(-0.999, 0.999),
    z=st.floats(-5, 5),
    std_a=st.sampled_from([1e-9, 1, 1e9]),
    std_b=st.sampled_from([1e-9, 1, 1e9]),
)
def test_the_curves_are_the_closed_forms_at_any_scale(rho, z, std_a, std_b):
    picture = draw(pair(rho, (3 * std_a, -std_b), (std_a, std_b)), b=(z - 1) * std_b)
    conditional = stats.norm((3 + rho * z) * std_a, std_a * np.sqrt(1 - rho**2))
    for name, expected in [
        ("conditional", conditional),
        ("marginal", stats.norm(3 * std_a, std_a)),
        ("marginal behind", stats.norm(3 * std_a, std_a)),
    ]:
        heights, values = curve(picture, name)
        assert_allclose(heights, expected.pdf(values), rtol=1e-8)
    assert_allclose(curve(picture, "interval")[1], conditional.interval(0.95), atol=1e-9 * std_a)
    b, a = curve(picture, "conditional means")
    assert_allclose(a / std_a, 3 + rho * (b / std_b + 1), atol=1e-12 * (1 + 4 / std_b))


def test_the_headline_tells_a_standard_deviation_from_a_variance():
    assert sentence(draw(pair(0.95), b=1)) == (
        "Given b = 1, a has mean 0.95 and standard deviation 0.312 (before: 1). "
        "It lies between 0.338 and 1.562 with probability 95%."
    )


def test_the_densities_share_one_scale_on_any_screen():
    layout = draw(pair(0.5), b=1).layout
    for patch in {}, layout["narrow"]:
        left, right = (layout[name] | patch.get(name, {}) for name in ("xaxis", "xaxis3"))
        assert_allclose(*(np.ptp(axis["range"]) / np.ptp(axis["domain"]) for axis in (left, right)))


def test_the_slice_cuts_the_joint_given_the_other_values():
    picture = draw(FORK, b=2, c=1)
    assert_allclose(curve(picture, "conditional means")[1], 0.8)
    b, a = curve(picture, "joint 0.9")
    assert_allclose(np.hypot(a - 0.8, b - 0.8), 0.6 * np.sqrt(-2 * np.log(0.1)))


def test_a_drag_to_a_singular_model_keeps_every_trace_and_says_what_is_left():
    usual = draw(pair(0.5), b=2)
    certain, impossible = draw(pair(-1), b=2), draw(pair(0, std=(1, 0)), b=2)
    assert len(certain.data) == len(impossible.data) == len(usual.data)
    assert sentence(certain) == "Given b = 2, a is exactly −2: no uncertainty is left."
    assert_allclose(curve(certain, "conditional")[1], -2)
    assert "'b' must be 0, not 2" in sentence(impossible)
    assert len(curve(impossible, "conditional")[1]) == 0


def test_a_fit_shows_the_prediction_interval_and_says_when_it_extrapolates():
    n, fitted = 10, Fit(pair(0.8), n=10)
    reach = stats.t.ppf(0.975, n - 2) * np.sqrt(0.36 * n / (n - 2) * (1 + 1 / n + 1 / n))
    assert_allclose(curve(draw(fitted, b=1), "interval")[1], [0.8 - reach, 0.8 + reach])
    assert "extrapolation" not in draw(fitted, b=1).headline
    assert "extrapolation" in draw(fitted, b=3).headline
    assert "too few" in draw(Fit(pair(1), n=2), b=1).headline


@pytest.mark.parametrize(
    ("ends", "inside"),
    [((0, 1), (0, 1)), ((1, 0), (0, 1)), ((None, 1), (-np.inf, 1)), ((0, None), (0, np.inf))],
)
def test_the_shaded_area_is_the_probability_of_the_limits(ends, inside):
    keys = [f"key {end}" for end in ends if end is not None]
    picture = effects.limits(Question(pair(0.6), {"b": 1}), FRAME, ends, keys)
    (expected,) = np.diff(stats.norm(0.6, 0.8).cdf(inside))
    x, y = curve(picture, "inside")
    assert np.trapezoid(y, x) == pytest.approx(expected, abs=1e-3)
    assert f"probability {expected:.1%}" in sentence(picture)
    assert [(handle.x, handle.sets_x) for handle in picture.handles] == [
        (end, f"key {end}") for end in ends if end is not None
    ]


def test_the_contours_before_and_after():
    question, spans = Question(FORK, {"c": 1}), [(-4, 4)] * 2
    picture = effects.pair(question, ["a", "b"], spans)
    b, a = curve(picture, "after 0.5")
    assert_allclose(np.hypot(a - 0.8, b - 0.8), 0.6 * np.sqrt(2 * np.log(2)))
    for shown in picture, effects.pairs(question, PairGrid(["a", "b"], spans)):
        assert sentence(shown).endswith("is 0.64 before, and 0 after.")


def test_plotly_accepts_the_picture():
    picture = draw(FORK, b=1, c=0)
    layout = {name: part for name, part in picture.layout.items() if name != "narrow"}
    assert len(go.Figure(picture.data, layout).data) == len(picture.data)


def test_a_drawer_keeps_only_what_has_not_changed():
    shown = drawer(replace(FRAME, observed=2), Grips("x"))
    questions = [(FORK, 1, 0), (FORK, 2, 0), (FORK, 2, 1), (FORK.with_variance("a", 4), 2, 1)]
    for model, b, c in questions:
        again, fresh = shown(Question(model, {"b": b, "c": c})), draw(model, b=b, c=c)
        np.testing.assert_equal(again.data, fresh.data)
