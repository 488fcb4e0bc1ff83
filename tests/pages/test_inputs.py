"""Widgets as views of the state."""

from streamlit.testing.v1 import AppTest


def page():
    from gaussian.ui import inputs, live, state

    state.apply({"p.x": 0.75, "p.n": 7, "p.one": "b", "p.part": "c", "p.some": ["c"], "p.on": True})
    inputs.slider("x", "p.x", 0.0, live.evenly(0, 1, count=10))
    inputs.number("n", "p.n", 0)
    inputs.select("one", "p.one", ["a", "b", "c"])
    inputs.segments("part", "p.part", ["a", "b", "c"])
    inputs.multiselect("some", "p.some", ["a", "b", "c"])
    inputs.toggle("on", "p.on")


def test_a_browser_that_missed_a_widgets_first_run_still_shows_its_value():
    app = AppTest.from_function(page, default_timeout=60).run().run()
    slider = app.select_slider[0].proto
    assert slider.options[int(slider.default[0])] == "0.75"
    assert [box.proto.default for box in app.text_input] == ["0.75", "7"]
    assert app.selectbox[0].proto.default == 1
    assert app.get("button_group")[0].proto.default == app.multiselect[0].proto.default == [2]
    assert app.toggle[0].proto.default
