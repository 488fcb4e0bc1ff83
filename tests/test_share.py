"""Links and model files: exact, lasting, and safe to open."""

import base64
import bz2
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaussian import Gaussian, GaussianError, fit, share
from gaussian.examples import EXAMPLES
from tests.core.models import models

FIXTURES = Path(__file__).with_name("fixtures")
ROWS = {"a": [1, 2, 3, 4, 5, 6, 7, 8], "größe": [2, 1, 4, 3, 7, 5, np.nan, 9]}
VIEW = share.View(fit.mle(ROWS), "Trial", "fitted", share.Judgement("close", "Near."), {"k": [1.5]})
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=6,
)


def token_of(text, version=1):
    return f"{version}.{base64.urlsafe_b64encode(bz2.compress(text.encode())).decode()}"


@given(models(smallest=2))
def test_a_model_comes_back_to_the_last_bit(case):
    model = case[0]
    for again in (
        share.loads(share.dumps(model)),
        share.from_token(share.to_token(share.View(model))).model,
    ):
        assert again == model
        assert again.factor.tobytes() == model.factor.tobytes()


def test_a_fit_keeps_its_intervals_and_a_view_its_controls():
    again = share.from_token(share.to_token(VIEW))
    assert again.source == VIEW.source
    assert again.source.predict({"a": 3}) == VIEW.source.predict({"a": 3})
    assert (again.name, again.verdict, again.controls) == (
        "Trial",
        ("close", "Near."),
        {"k": [1.5]},
    )
    for other in fit.robust([1, 2, 3, 4, 5, 99]), fit.mle([[7, 1], [7, 2]]), fit.mle([3, 3]):
        assert share.loads(share.dumps(other)) == other


def test_thirty_variables_fit_in_a_link_and_sixty_are_sent_as_a_file():
    rows = np.random.default_rng(0).normal(size=(200, 60))
    gappy = np.where(np.random.default_rng(1).random((200, 30)) < 0.05, np.nan, rows[:, :30])
    assert len(share.to_token(share.View(fit.mle(gappy)))) < 8000
    with pytest.raises(GaussianError, match="model file"):
        share.to_token(share.View(fit.mle(rows)))


def test_a_version_1_file_opens():
    view = share.load_view((FIXTURES / "version-1.json").read_bytes())
    assert view.model.names == ("temperature_c", "humidity_pct", "pressure_hpa")
    assert (view.source.n, view.source.observed.tolist()) == (150, [150, 110, 141])
    temperatures = np.genfromtxt(EXAMPLES["weather"].path, delimiter=",", skip_header=1)[:, 1]
    assert view.model.mean[0] == pytest.approx(temperatures.mean())
    assert view.model.std[0] == pytest.approx(temperatures.std())
    assert view.verdict.grade == "gaussian"


def test_every_cut_of_a_link_is_refused():
    token = share.to_token(VIEW)
    for end in range(len(token)):
        with pytest.raises(GaussianError, match="cut short"):
            share.from_token(token[:end])


@given(st.data())
def test_a_damaged_link_never_gives_another_model(data):
    token = share.to_token(VIEW)
    at = data.draw(st.integers(0, len(token) - 1))
    damaged = (
        token[:at] + data.draw(st.text(max_size=2) | st.sampled_from("Aa0-_")) + token[at + 1 :]
    )
    with suppress(GaussianError):
        assert share.dumps(share.from_token(damaged)) == share.dumps(VIEW)


@settings(max_examples=400)
@given(st.sampled_from([VIEW, Gaussian([0, 1], np.eye(2)), fit.mle([[7, 1], [7, 2]])]), st.data())
def test_any_change_to_a_file_ends_in_a_usable_model_or_a_refusal(source, data):
    document = parent = json.loads(share.dumps(source))
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
        if not (
            isinstance(parent[key], list | dict) and parent[key] and data.draw(st.integers(0, 4))
        ):
            break
        parent = parent[key]
    parent[key] = data.draw(JSON)
    for read, text in (
        (share.load_view, json.dumps(document)),
        (share.from_token, token_of(json.dumps(document))),
    ):
        with suppress(GaussianError):
            view = read(text)
            assert np.isfinite(view.model.corr).all()
            assert share.load_view(share.dumps(view)).source == view.source


@given(st.binary() | st.text())
def test_noise_is_refused(noise):
    with pytest.raises(GaussianError):
        share.loads(noise)
    with pytest.raises(GaussianError):
        share.from_token(str(noise))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (share.from_token, token_of("{}", version=2), "newer version"),
        (share.loads, '{"format": "gaussian-workbench", "version": 2}', "newer version"),
        (share.from_token, "1." + "A" * 8000, "too long"),
        (share.from_token, token_of(" " * 3_000_000), "unpacks to more"),
        (share.loads, " " * 6_000_000, "at most 5 MB"),
        (share.loads, "[" * 100_000, "damaged"),
        (share.loads, share.dumps(VIEW)[:-9], "cut short"),
        (share.loads, '{"mean": [0]}', "not a Gaussian Workbench"),
    ],
    ids=range(8),
)
def test_a_refusal_says_why(read, text, message):
    with pytest.raises(GaussianError, match=message):
        read(text)
