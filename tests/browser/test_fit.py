"""From a real upload to an answer."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gaussian.examples import EXAMPLES
from tests.browser import driver

FLIPPER, MASS = "flipper_length_mm", "body_mass_g"
BIRDS = pd.read_csv(EXAMPLES["penguins"].path).dropna(subset=MASS)


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def row(me, name, table=0):
    found = me.page.locator(".text-table").nth(table).locator("tbody tr", has_text=name)
    return numbers(found.inner_text())


def test_from_the_penguins_to_the_mass_of_a_bird(visit):
    me = visit("/fit").upload(EXAMPLES["penguins"].path)
    assert row(me, MASS)[0] == round(BIRDS[MASS].mean())
    assert row(me, MASS, table=1)[-1] == round(BIRDS[MASS].var(ddof=0))
    assert {"Adelie", "Chinstrap", "Gentoo", "Fit"} <= {each["name"] for each in me.traces("fit")}

    me.click("Make it the current model").click("Condition", "link")
    me.type(f"condition.value/{FLIPPER}", 200)
    line = stats.linregress(BIRDS[FLIPPER], BIRDS[MASS])
    mean, std = (
        line.intercept + 200 * line.slope,
        BIRDS[MASS].std(ddof=0) * (1 - line.rvalue**2) ** 0.5,
    )
    assert {round(mean), round(std)} <= set(numbers(me.headline()))
    assert "three groups by 'species'" in me.text()
    assert "n = 342" in me.click("Fit", "link").text()
    assert me.page.url.endswith("/fit?absent=upload")


def test_an_engineers_whole_job(visit, tmp_path):
    parts = pd.read_csv(EXAMPLES["shafts"].path)
    parts.loc[[3, 50, 90], "mass_g"] = -999
    saved = parts.to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "lot.csv").write_text(f"Lot 12, line B\n\n{saved}", encoding="cp1252")

    me = visit("/fit").upload(tmp_path / "lot.csv")
    me.page.locator('[class*="-gap-mass_g"] button').click()
    me.settle().click("See the odd rows")
    assert row(me, "S137")[0] == 140
    assert "look Gaussian" in me.click("Leave out this row").text()

    me.click("Questions", "tab").fill("Lower limit of diameter_mm", 19.97)
    me.fill("Upper limit of diameter_mm", 20.035)
    law = stats.norm(*stats.norm.fit(parts.diameter_mm.drop(136)))
    shown = me.page.get_by_test_id("stMetricValue").inner_text()
    assert shown == f"{1e6 * (law.cdf(19.97) + law.sf(20.035)):.3g} ppm"

    result = pd.read_csv(me.click("Take it away", "tab").download("Table with distances"))
    assert result.part[~result.included].tolist() == ["S137"]
    assert result.index[result["mass_g filled sd"] > 0].tolist() == [3, 50, 90]
    assert_allclose(result["mass_g filled"][[3, 50, 90]], 296.1, atol=1)


@pytest.mark.parametrize("screen", [driver.LAPTOP, driver.PHONE], ids=["mouse", "touch"])
def test_the_likelihood_follows_the_hand(visit, screen):
    me = visit("/fit", **screen).click("Why this fit", "tab")
    key, lengths = "fit.penguins.mu:bill_length_mm", BIRDS.bill_length_mm
    sigma = me.value("fit.penguins.sigma:bill_length_mm")
    with me.dragging(me.thumb(key), me.along(key, 0.25)):
        x, y = me.curve("Yours", "fit-likelihood")
        height = numbers(me.headline("fit-likelihood"))[0]
    law = stats.norm(me.value(key), sigma)
    assert_allclose(y, law.pdf(x), atol=1e-4)
    assert height == pytest.approx(law.logpdf(lengths).sum(), abs=0.051)
    assert not me.scrolls_sideways()


def test_the_posterior_narrows_as_rows_arrive(visit):
    me = visit("/fit").upload(EXAMPLES["shafts"].path).click("The Bayesian way", "tab")
    me.fill("Prior mean μ₀", 20).fill("Prior SD σ₀", 0.01).fill("Known σ", 0.008)
    key = "upload1:None.seen"
    with me.dragging(me.thumb(key), me.along(key, 0.5)):
        x, y = me.curve("Posterior", "fit-bayes")
    seen = pd.read_csv(EXAMPLES["shafts"].path).diameter_mm[: int(me.value(key))]
    precision = 0.01**-2 + len(seen) / 0.008**2
    law = stats.norm((20 / 0.01**2 + np.sum(seen) / 0.008**2) / precision, precision**-0.5)
    assert len(seen) > 10
    assert_allclose(y, law.pdf(x), atol=0.003 * y.max())


def test_a_paste_gives_way_to_its_fit(visit):
    me = visit("/fit", **driver.PHONE).click("Paste")
    box = me.page.locator("textarea")
    assert box.evaluate("box => box.getBoundingClientRect().right <= innerWidth")
    box.fill("gap\n1,5\n2,5\n6,5\n")
    box.blur()
    me.settle().click("Read this")
    box.wait_for(state="hidden")
    assert numbers(me.settle().headline("fit"))[0] == 3.5


def test_the_snippet_runs(visit):
    printed = visit("/fit").click("Take it away", "tab").run_snippet()
    assert numbers(printed)[0] == pytest.approx(BIRDS.bill_length_mm.mean())
