"""The Condition page in Chromium: what is drawn, against closed forms."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy import stats

from gaussian import Gaussian, fit, share
from gaussian.examples import EXAMPLES
from gaussian.share import Judgement, View
from tests.browser import driver

VALUE, RHO = "condition.value/b", "condition.rho"
SCREENS = pytest.mark.parametrize("screen", [driver.LAPTOP, driver.PHONE], ids=["mouse", "touch"])


def link(source, verdict=None, **controls):
    controls = {f"condition.{key}": value for key, value in controls.items()}
    return f"/condition?v={share.to_token(View(source, verdict=verdict, controls=controls))}"


def assert_drawn(visitor, name, mean, std):
    """The moments of the drawn curve, and its height, which shows that it has unit area."""
    heights, values = visitor.curve(name)
    centre = np.average(values, weights=heights)
    spread = np.average((values - centre) ** 2, weights=heights) ** 0.5
    assert_allclose([centre, spread], [mean, std], atol=1e-3 * std)
    assert heights.max() == pytest.approx(stats.norm.pdf(0, scale=std), rel=1e-3)


def axes(visitor):
    return visitor.figure().evaluate(
        "root => ['xaxis2', 'xaxis3', 'yaxis'].map(name => root.firstChild.layout[name].range)"
    )


@SCREENS
def test_rho_sets_the_width_and_the_slice_moves_only_the_mean(visit, screen):
    me = visit("/condition", **screen)
    still, std = axes(me), np.sqrt(1 - 0.95**2)
    with me.dragging(me.thumb(RHO), me.along(RHO, 0.975)):
        assert_drawn(me, "conditional", 0.95, std)
        assert "standard deviation 0.312" in me.headline()
    assert me.value(RHO) == 0.95
    assert_drawn(me, "conditional", 0.95, std)

    with me.dragging(me.handle("Observed value"), me.point(-2, 0, panel="2")):
        assert_drawn(me, "conditional", -1.9, std)
        assert_drawn(me, "marginal behind", 0, 1)
        assert "b = −2, a has mean −1.9 and standard deviation 0.312" in me.headline()
    assert me.value(VALUE) == -2
    assert_drawn(me, "conditional", -1.9, std)
    assert axes(me) == still
    assert not me.scrolls_sideways()


def test_the_mean_and_a_variance_follow_the_hand_and_a_link_keeps_them(visit):
    me = visit("/condition")
    with me.dragging(me.handle("Mean"), me.point(-1, 1, panel="2")):
        assert_drawn(me, "marginal", 1, 1)
        assert_drawn(me, "conditional", 1 + 0.7 * 2, 0.51**0.5)
    with me.dragging(me.thumb("condition.variance_b"), me.along("condition.variance_b", 1)):
        assert_drawn(me, "conditional", 1 + 0.7 * 2 / 2, 0.51**0.5)
    assert_drawn(visit(me.page.url), "conditional", 1.7, 0.51**0.5)


def test_the_keyboard_moves_the_slice_and_the_snippet_agrees(visit):
    me = visit("/condition")
    me.knob("Observed value").press("Shift+ArrowRight")
    assert me.settle().value(VALUE) == 1.5
    me.slider(RHO).get_by_role("slider").press("End")
    expect(me.figure()).to_contain_text("a is exactly 1.5", timeout=30_000)
    printed = me.settle().type(RHO, 0.6).click("Python", "tab").run_snippet().splitlines()
    assert_allclose([float(line.split()[-1]) for line in printed], [0.9, 0.8, 2.467971])


def test_a_limit_is_dragged_and_its_figure_follows_the_slice_too(visit):
    me = visit(link(Gaussian([0, 0], [[1, 0.6], [0.6, 1]], ["a", "b"]), **{"lower/a": 0}))
    me.click("Probability of limits", "tab")
    key = "condition-limits"
    with me.dragging(me.handle("Lower limit", key), me.point(-1, 0.5, key)):
        assert f"at least −1 with probability {stats.norm.cdf(2):.1%}" in me.headline(key)
    with me.dragging(me.thumb(VALUE), me.along(VALUE, 0.5)):
        assert f"probability {stats.norm.cdf(1.25):.1%}" in me.headline(key)


def test_a_flipper_length_of_200_gives_the_body_mass_on_the_first_screen(visit):
    rows = pd.read_csv(EXAMPLES["penguins"].path).iloc[:, 2:6].dropna()
    me = visit(link(fit.mle(rows), Judgement("not gaussian", "Three species.")))
    me.type("condition.value/flipper_length_mm", 200)
    line = stats.linregress(rows.flipper_length_mm, rows.body_mass_g)
    std = rows.body_mass_g.std(ddof=0) * np.sqrt(1 - line.rvalue**2)
    assert_drawn(me, "conditional", line.intercept + 200 * line.slope, std)
    warning = me.page.get_by_text("Three species.").bounding_box()
    assert warning["y"] + warning["height"] < 768

    me.drag(me.handle("Observed value"), me.point(180, 4000, panel="2"))
    assert "= 180, body_mass_g" in me.headline()
    assert "n = 342" in me.page.locator(".st-key-bar").inner_text()


def test_hostile_names_stay_text_on_a_phone(visit):
    names = ["<img src=x> %{y}", r"$\oops$ **b**", "[c](http://127.0.0.1:9)" + "w" * 200]
    model = Gaussian.from_correlation([0, 0, 0], [1e-9, 1, 1e9], 0.5, names)
    me = visit(link(model, observed=names[1:]), **driver.PHONE)
    assert all(name[:20] in me.headline() for name in names)
    for tab in "Formula", "Before and after", "Probability of limits", "Python":
        me.click(tab, "tab")
        main = me.page.get_by_test_id("stMain")
        assert main.locator("img, a[href^=http], .katex-error").count() == 0
        assert not me.scrolls_sideways()
    assert me.run_snippet().startswith("mean")
