"""Random walks through Explore, Condition and Inversion, and random links: none may raise."""

import random
from contextlib import suppress

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from gaussian import Gaussian, GaussianError, fit
from gaussian.share import View
from gaussian.ui import live
from gaussian.ui.state import START, Visitor
from tests.pages.widgets import APP, view

PAGES = ["explore", "condition", "inversion"]
MODELS = {
    "pair": START.model,
    "one variable": Gaussian(5, 2, ["x"]),
    "singular": Gaussian([0, 0], np.eye(2)).affine([[1, 0], [0, 1], [1, 1], [0, 0]]),
    "scales": Gaussian.from_correlation([3e-9, -2e9, 1e9], [1e-9, 1e9, 1e-3], 0.6),
    "fit": fit.mle(Gaussian([0, 0, 0], np.eye(3) + 1, ["a", "b", "c"]).sample(6, rng=0)),
    "forty": Gaussian(np.zeros(40), np.eye(40) + 1),
}
TYPED = ["0", "1", "-1", "2.5", "1e-9", "1e9", "1e100", "-1e100", "1e-300", "5e-324", "", "x"]
# AppTest cannot click these.
TABS = {
    "explore.single-tab": ["Formulas", "Python"],
    "explore.pair-tab": ["Formulas", "3-D surface", "Python"],
    "explore.many-tab": ["Edit in a table", "Paste a covariance", "Formulas", "Python"],
    "condition.view": ["Formula", "Before and after", "Probability of limits", "Python"],
    "inversion.view": ["Formula", "Before and after", "Reading by reading", "Python"],
    "inversion.dials": ["Prior", "Sensor A, b", "View"],
    "inversion.editing": [True, False],
}
MODES = {
    "explore.view": ["One variable", "Two variables", "All variables", 5],
    "explore.interval": ["Set limits", "Set probability", 5],
    "explore.histogram": [True, 5],
    "inversion.columns": [1, 2, 3],
}
KEYS = {
    "explore": "curves curve variable level size seed low/{} high/{} mean2/{} variance2/{} "
    "across up angle shown axes",
    "condition": "observed dropped predicted across level value/{} lower/{} upper/{} "
    "limit_kind/{} also_limited contours",
    "inversion": "weights/{} size offset std corr y blank count across up zoom chosen form "
    "variables",
}
JUNK = [-1e100, 1e100, 0, 1e-320, 0.5, 1, 3, 10**400, True, "", [], [0], [1e100], [[1]], {}]


def drag_everything(monkeypatch, rng):
    """Each figure is also drawn at a random stop of some of its controls."""
    figure = live.figure

    def dragged(draw, controls, *, key):
        figure(draw, controls, key=key)
        at = {control.key: control.value for control in controls}
        for control in rng.sample(list(controls), min(len(controls), 3)):
            with suppress(GaussianError):
                draw(at | {control.key: rng.choice(control.stops)})

    monkeypatch.setattr(live, "figure", dragged)


def step(app, rng):
    """Change one thing, and say what."""
    kinds = "button", "text_input", "select_slider", "toggle", "multiselect", "selectbox"
    kind = rng.choice([*kinds, "text_input", "button_group", "page", "tabs"])
    if kind == "page":
        app.switch_page(f"pages/{(page := rng.choice(PAGES))}.py")
        return page
    if kind == "tabs":
        opened = {key: rng.choice(tabs) for key, tabs in TABS.items()}
        view(app).controls.update(opened)
        return opened
    usable = [node for node in app.get(kind) if not node.disabled and node.key != "share"]
    if not usable:
        return None
    node = rng.choice(usable)
    match kind:
        case "button":
            return node.click().label
        case "text_input":
            value = rng.choice(TYPED)
        case "toggle":
            value = not node.value
        case "multiselect":
            value = rng.sample(node.options, min(len(node.options), rng.choice([0, 1, 2, 5])))
        case "select_slider":
            value = rng.choice([node.options[0], node.options[-1], rng.choice(node.options)])
        case _:  # these show labels, and take the values behind them
            known = [*range(31), "", 0.5, 0.99, *node.options]
            value = rng.choice([each for each in known if offers(node, each)] or [node.value])
    node.set_value(value)
    return node.key, value


def offers(node, value):
    with suppress(TypeError, ValueError, IndexError):
        return node.format_func(value) in node.options and type(value) is type(node.value)


def arrive(source, page):
    app = AppTest.from_file(APP, default_timeout=60)
    app.session_state["visitor"], app.session_state["navigated"] = Visitor(View(source)), True
    return app.switch_page(f"pages/{page}.py").run()


def walk(source, page, seed, steps, monkeypatch):
    rng, trail = random.Random(seed), []
    drag_everything(monkeypatch, rng)
    app = arrive(source, page)
    for _ in range(steps):
        trail.append(step(app, rng))
        assert not app.run().exception, (trail, app.exception[0].stack_trace)


def follow_links(source, page, seed, links, monkeypatch):
    rng = random.Random(seed)
    drag_everything(monkeypatch, rng)
    app, names = arrive(source, page), list(View(source).model.names)
    keys = [f"{page}.{key.format(name)}" for key in KEYS[page].split() for name in names[:3]]
    for _ in range(links):
        values = [*JUNK, names, names[1:], names[-1:], *names[:2]]
        controls = {key: rng.choice(values) for key in rng.sample(keys, len(keys) // 3)}
        controls |= {key: rng.choice(options) for key, options in TABS.items()}
        controls |= {key: rng.choice(options) for key, options in MODES.items()}
        app.session_state["visitor"].view = View(source, controls=controls)
        assert not app.run().exception, ([controls], app.exception[0].stack_trace)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", MODELS)
def test_no_order_of_changes_raises(name, page, monkeypatch):
    walk(MODELS[name], page, name + page, 8, monkeypatch)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", ["singular", "fit"])
def test_no_controls_from_a_link_raise(name, page, monkeypatch):
    follow_links(MODELS[name], page, name + page, 8, monkeypatch)
