"""The server's half of a drag: stops, reels, and what it accepts from the browser."""

import asyncio
import json
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from starlette.requests import Request

from gaussian import GaussianError
from gaussian.figures import Picture, marks, theme
from gaussian.ui import live
from gaussian.ui.live import component, reel, route

SCALES = st.floats(-12, 12).map(lambda power: 10**power)
X = live.control("page.x", 0.25, live.evenly(0, 1))


def parabola(at, points=11):
    t = np.linspace(0, 1, points)
    return Picture(
        [marks.line(t, 1e9 + at[X.key] * t**2, theme.JOINT)], {}, headline=str(at[X.key])
    )


def instalments(draw):
    start, figure = 0, reel.Figure(draw, {X.key: X})
    while start is not None:
        yield (packed := reel.sweep(figure, X, start))
        start = packed["next"]


@given(st.floats(-1e9, 1e9), SCALES, st.floats(-10, 10))
def test_stops_rise_have_distinct_labels_and_hold_the_value_exactly(centre, scale, offset):
    value = centre + offset * scale
    control = live.control("page.x", value, live.evenly(centre - scale, centre + scale))
    assert control.stops[control.index] == value
    assert (np.diff(control.stops) > 0).all()
    assert len(set(control.labels)) == len(control.stops) <= 201


@given(SCALES)
def test_stops_by_ratio_cover_their_range_at_any_scale(scale):
    stops = np.array(live.by_ratio(scale, 25 * scale))
    assert_allclose(stops[[0, -1]], [scale, 25 * scale], rtol=0.03)
    assert (stops[1:] / stops[:-1]).max() < 1.12


def test_each_stop_comes_once_with_its_own_curve_to_a_part_in_65000():
    seen = []
    for packed in instalments(parabola):
        (track,) = packed["tracks"]  # x does not move, so it is not sent
        low, unit = (np.frombuffer(b64decode(track[name]["float64"])) for name in ("low", "unit"))
        steps = np.frombuffer(b64decode(track["steps"]), "<u2").reshape(len(low), -1)
        values = np.array(X.stops)[packed["stops"]]
        drawn = low[:, None] - 1e9 + unit[:, None] * steps
        assert_allclose(drawn, np.outer(values, np.linspace(0, 1, 11) ** 2), atol=1 / 65000)
        assert packed["headlines"] == [str(value) for value in values]
        seen += packed["stops"]
    assert sorted(seen) == list(range(101))


def test_a_heavy_picture_comes_in_bounded_instalments_that_span_the_range(monkeypatch):
    monkeypatch.setattr(reel, "FIRST_SECONDS", 60)
    first = next(instalments(lambda at: parabola(at, points=10_000)))
    assert 2 * 10_000 * (len(first["stops"]) - 1) <= reel.NUMBERS
    assert first["stops"][:4] == [0, 100, 64, 32]


def test_a_slow_picture_stops_at_the_deadline(monkeypatch):
    monkeypatch.setattr(reel, "FIRST_SECONDS", -1)
    assert next(instalments(parabola))["next"] == 1


def test_stops_with_no_picture_are_left_out():
    def draw(at):
        if at[X.key] > 0.5:
            raise GaussianError("Impossible.")
        return parabola(at)

    assert sorted(stop for packed in instalments(draw) for stop in packed["stops"]) == [*range(51)]


def ask(ticket, **query):
    query = {"figure": "key", "controls": X.slug, "start": 0} | query
    scope = {"type": "http", "headers": [(b"x-ticket", ticket.encode())]}
    request = Request(scope | {"query_string": urlencode(query).encode()})
    # In a thread, since Playwright may be running an event loop in this one.
    with ThreadPoolExecutor() as pool:
        return json.loads(pool.submit(asyncio.run, route.answer(request)).result().body)


def new_visitor(monkeypatch, draw=parabola):
    monkeypatch.setattr("streamlit.session_state", session := {})
    return session, route.offer("key", reel.Figure(draw, {X.key: X}))


def test_a_ticket_gets_its_own_visitors_frames_until_they_leave(monkeypatch):
    session, mine = new_visitor(monkeypatch)
    _, theirs = new_visitor(monkeypatch, lambda at: Picture([], {}, headline="theirs"))
    assert ask(mine)["headlines"][:2] == ["0.0", "1.0"]
    assert set(ask(theirs)["headlines"]) == {"theirs"}
    assert ask("") is ask(mine[:-1]) is None
    session.clear()
    assert ask(mine) is None


@pytest.mark.parametrize(
    "query",
    [
        {"figure": "other"},
        {"controls": ""},
        {"controls": X.key},
        {"controls": f"{X.slug},other"},
        {"controls": ",".join([X.slug] * 3)},
        *({"start": start} for start in (-1, 0.5, "", "²", "9" * 5000)),
    ],
)
def test_a_query_that_makes_no_sense_gets_no_reel(monkeypatch, query):
    assert ask(new_visitor(monkeypatch)[1], **query) is None


@pytest.mark.parametrize(
    ("stop", "stored"), [(50, [0.5]), (101, []), (-1, []), (0.5, []), ("1", []), (True, [])]
)
def test_a_release_can_only_name_a_stop_and_counts_once(monkeypatch, stop, stored):
    values = []
    control = live.control(X.key, X.value, X.stops, values.append)
    session = {"live-key": {"release": {"id": 1, "stops": {X.key: stop, "other": 3}}}}
    monkeypatch.setattr("streamlit.session_state", session)
    for _ in range(2):
        component._on_release("key", [control])
    assert values == stored
