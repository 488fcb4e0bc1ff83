"""Links, model files, and visitors who must not see each other."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gaussian import Gaussian, share
from gaussian.examples import EXAMPLES
from tests.browser import driver

FIXTURES = Path(__file__).parents[1] / "fixtures"
NAMES = [
    "![i](http://127.0.0.1:9/a.png) **b**",
    '<img src="http://127.0.0.1:9/b.png"> "q" \'',
    r"=1+1 $\frac{$ :red[x] :smile: www.a.test %{x}",
]


@pytest.fixture(scope="module")
def own_server(browser):
    with driver.Server() as running:
        yield running


def change_everything(me):
    """Move every slider, type awkward values beside two, and open the second tab."""
    sliders = me.page.locator('[class*="st-key-slider-"]')
    for index in range(sliders.count()):
        x, y = driver.centre(driver.thumb_of(sliders.nth(index)))
        me.drag((x, y), (x - 15 - 3 * index, y))
    for index, text in enumerate(["0.30000000000000004", "1.2345678901234567"]):
        sliders.nth(index).locator(".stTextInput input").fill(text)
        me.page.keyboard.press("Enter")
        me.settle()


def everything(me):
    """Not the axes, which hold still after a drag, nor the guide lines that run to their ends."""
    figures = me.page.locator(".live-figure").evaluate_all("all => all.map(f => f.dataset.key)")
    traces = [trace for key in figures for trace in me.traces(key) if trace["x"].size > 50]
    curves = [repr(trace[axis].tolist()) for trace in traces for axis in "xy"]
    assert curves
    text = me.text()
    for plot in me.page.locator(".live-plot").all_inner_texts():
        text = text.replace(plot.strip(), "")
    boxes = me.page.locator(".stTextInput input").evaluate_all("all => all.map(box => +box.value)")
    # A box rounds what is too long for it, but the address has every bit.
    return text, curves, [f"{box:.6g}" for box in boxes], me.page.url


def test_each_page_comes_back_from_its_address_on_a_restarted_server(visit, own_server):
    before = {}
    for path in "/", "/condition", "/inversion", "/fit":
        me = visit(path, server=own_server)
        start = everything(me)
        if path == "/fit":
            me.click("Compare the groups").click("Why this fit", "tab")
        change_everything(me)
        assert everything(me) != start
        before[me.page.url] = everything(me)
        me.page.close()
    for address, shown in before.items():
        own_server.restart()  # so that each deep link is also the first visit
        again = visit(address, server=own_server)
        assert everything(again) == shown
        again.page.close()


def test_back_and_reload_lose_nothing_and_drags_add_no_history(visit):
    me = visit("/condition")
    entries = me.page.evaluate("history.length")
    change_everything(me)
    assert me.page.evaluate("history.length") == entries
    shown = everything(me)
    me.click("Fit", "link").click("Inversion", "link")
    for _ in range(2):
        me.page.go_back()
        me.settle()
    assert everything(me) == shown
    me.page.reload()
    assert everything(me.settle()) == shown


def test_a_shared_fit_keeps_its_intervals_and_holds_no_row(visit):
    me = visit("/fit").upload(EXAMPLES["weather"].path).click("Make it the current model")
    headline = me.click("Condition", "link").headline()
    assert "v=" not in me.page.url
    link = me.share_link()
    assert "come from your upload" in me.page.get_by_role("dialog").inner_text()
    assert "Day " not in share.dumps(share.from_token(link.partition("?v=")[2]))
    assert visit(link).headline() == headline
    assert (
        me.click("QR code", "tab").page.get_by_alt_text("QR code").evaluate("i => i.naturalWidth")
    )
    assert visit(f"{link}&embed=true").headline() == headline

    file = me.click("Model file", "tab").download("Download the model file")
    other = visit("/condition").click("Share").click("Model file", "tab").upload(file)
    assert other.headline() == headline


def test_a_version_1_link_opens(visit):
    me = visit((FIXTURES / "version-1.link").read_text().strip())
    # Variances 4 and 1, ρ = 0.95, b = −1.5: the mean is −2.85, and the SD 2 √(1 − ρ²).
    assert "−2.85" in me.headline()
    assert "0.624" in me.headline()


def test_a_link_that_is_cut_short_says_so(visit):
    me = visit((FIXTURES / "version-1.link").read_text()[:-20])
    assert "cut short" in me.text()


def restart_under(me, server):
    server.stop()
    me.page.wait_for_selector('.stApp:not([data-test-connection-state="CONNECTED"])')
    server.start()
    me.settle().problems.clear()  # the browser logs each refused connection


def test_dragging_goes_on_after_a_restart(visit, own_server):
    me = visit("/condition", server=own_server)
    restart_under(me, own_server)
    with me.dragging(me.thumb("condition.rho"), me.along("condition.rho", 0.1)):
        assert "standard deviation 0.6 " in me.headline()  # √(1 − 0.8²)
    assert me.value("condition.rho") == -0.8


def test_a_restart_restores_the_view_and_owns_up_to_a_lost_upload(visit, own_server):
    me = visit("/condition", server=own_server).type("condition.rho", 0.95)
    me.click("Fit", "link").upload(EXAMPLES["shafts"].path)
    restart_under(me, own_server)
    me.page.get_by_text("Upload the file again").wait_for()
    assert "shafts.csv" not in me.text()
    assert "0.312" in me.click("Condition", "link").headline()


def test_two_visitors_with_nearly_the_same_table_each_get_their_own(visit, server, tmp_path):
    rows = pd.DataFrame({"confidential": np.random.default_rng(0).normal(size=120_000).round(3)})
    visitors = [visit("/fit"), visit("/fit")]
    means = []
    for me, cell in zip(visitors, [0.5, 3.5], strict=True):
        rows.iloc[77_777] = cell
        rows.to_csv(tmp_path / "same.csv", index=False)
        me.upload(tmp_path / "same.csv")
        means.append(rows.confidential.mean())
    for me, mean in zip(visitors, means, strict=True):
        file = me.click("Take it away", "tab").download("Parameters")
        assert pd.read_csv(file)["mean"][0] == pytest.approx(mean, abs=1e-12)
    assert "confidential" not in visit("/fit").text() + server.log()


@pytest.mark.parametrize("path", ["/", "/condition", "/inversion", "/fit"])
def test_names_from_a_link_stay_text_and_fetch_nothing(visit, path):
    model = Gaussian.from_correlation([0, 1, 2], [1, 2, 3], 0.6, NAMES)
    verdict = share.Judgement("not gaussian", " ".join(NAMES))
    view = share.View(model, NAMES[0], NAMES[1], verdict, {"fit.source": "simulated"})
    me = visit(f"{path}?v={share.to_token(view)}")
    for tab in [*me.page.get_by_role("tab").all(), me.page.get_by_role("button", name="Share")]:
        tab.click()
        me.settle()
        marked_up = 'img[src*=":9/"], a[href*=":9/"], a[href*="a.test"], .katex-error'
        assert me.page.locator(marked_up).count() == 0
        assert "😄" not in me.text()
    assert f"{NAMES[0]} ({NAMES[1]})" in me.text().replace("\u2060", "")
