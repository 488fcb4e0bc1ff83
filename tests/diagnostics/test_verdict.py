import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.datasets import load_iris

from gaussian import GaussianError, diagnostics, fit
from gaussian.diagnostics.columns import Column


def table(n=400, seed=1):
    a, b, c = np.random.default_rng(seed).standard_normal((3, n))
    return pd.DataFrame({"a": a, "b": a + b, "c": c})


def every(step, rows):
    return rows.index % step == 7


FAULTS = {
    "skewed": lambda t: np.exp(t.c),
    "odd rows": lambda t: t.c + 30 * every(150, t),
    "second group": lambda t: t.c + 7 * (t.index % 3 == 0),
    "rounding": lambda t: (t.c / 1.6).round(),
    "ties": lambda t: t.c.clip(lower=-0.5),
    "drift": lambda t: t.c + np.linspace(0, 3, len(t)),
    "curved": lambda t: t.c + t.a**2,
}


@pytest.mark.parametrize("n", [400, 30_000])
@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("kind", FAULTS)
def test_the_cause_and_its_column_come_first(kind, n, gaps):
    rows = table(n).assign(c=FAULTS[kind])
    found = diagnostics.verdict(rows.mask(np.random.default_rng(2).random(rows.shape) < gaps))
    assert found.grade == ("close" if kind == "drift" else "not gaussian")
    assert (found.causes[0].kind, found.causes[0].column) == (kind, "c")
    assert found.causes[0].finding in found.headline


def test_causes_that_belong_to_no_column():
    rng = np.random.default_rng(0)
    heavy = table(2000) / np.sqrt(rng.chisquare(5, (2000, 1)))
    assert diagnostics.verdict(heavy).causes[0].kind == "heavy tails"
    assert diagnostics.verdict(rng.random((400, 3))).causes[0].kind == "light tails"
    copied = np.tile(rng.standard_normal((100, 10)), (3, 1))
    assert "repeated rows" in [cause.kind for cause in diagnostics.verdict(copied).causes]


def test_a_log_is_suggested_only_if_every_value_is_positive():
    rows = table(50_000).assign(c=FAULTS["skewed"])
    assert diagnostics.verdict(rows).causes[0].try_log
    rows.loc[49_999, "c"] = 0
    cause = diagnostics.verdict(rows).causes[0]
    assert (cause.kind, cause.try_log, "log" in cause.text) == ("skewed", False, False)


def test_one_skewed_column_among_many_is_found():
    rows = np.random.default_rng(0).standard_normal((500, 100))
    rows[:, 41] = np.exp(rows[:, 41] / 2)
    assert diagnostics.verdict(rows).causes[0].column == "x42"


def test_a_slight_departure_in_a_long_table_is_close():
    found = diagnostics.verdict(table(200_000).assign(c=lambda t: np.exp(t.c / 12)))
    assert (found.grade, found.causes[0].kind) == ("close", "skewed")
    assert "sample of 5,000 rows" in found.notes[0]


def test_one_wild_row_in_a_long_table_is_not_missed():
    rows = table(200_000)
    rows.loc[123_456, "b"] = 1e4
    assert diagnostics.verdict(rows).headline == "Not Gaussian: one odd row lies far from the rest."


def test_sorting_is_not_drift():
    assert diagnostics.verdict(table().sort_values("a")).grade == "gaussian"
    lone = np.sort(table().c)
    assert diagnostics.verdict(np.append(lone[150:], lone[:150])).grade == "gaussian"


def kinds(found):
    return [(cause.kind, cause.column) for cause in found.causes]


def test_a_strong_trend_comes_before_the_skew_that_it_makes():
    growth = np.exp(np.linspace(0, 3, 400) + table().c / 10)
    assert kinds(diagnostics.verdict(growth)) == [("drift", "c"), ("skewed", "c")]


def test_the_levels_of_a_setting_are_not_an_instruments_limit():
    rows = table().assign(c=np.random.default_rng(0).permutation(2.0 ** (np.arange(400) % 7)))
    assert kinds(diagnostics.verdict(rows))[0] == ("rounding", "c")


def test_a_lone_column_is_blamed_for_its_shape():
    half = stats.gamma.ppf(np.linspace(0.005, 0.995, 500), 2)
    rows = np.random.default_rng(0).permutation(np.append(-half, half))
    assert diagnostics.verdict(rows).causes[0].finding == "'x1' is not bell-shaped"


@pytest.mark.parametrize("dim", [1, 5, 40])
@pytest.mark.parametrize("spread", [0, 0.55])
def test_one_flat_or_two_peaked_column_among_many_is_found(dim, spread):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((500, dim))
    rows[:, 0] = spread * rows[:, 0] + (rng.choice([-1, 1], 500) if spread else rng.random(500))
    found = diagnostics.verdict(rows)
    assert (found.grade, found.causes[0].column) == ("not gaussian", "x1")


@pytest.mark.parametrize("step", [0.05, 0.3])
def test_fine_rounding_is_no_misfit(step):
    assert Column("c", (table(5000).c.to_numpy() / step).round()).misfit_pvalue > 0.05


def test_the_misfit_is_anderson_and_darlings():
    values = table(50).c.to_numpy()
    known = {"loc": values.mean(), "scale": values.std()}
    test = stats.goodness_of_fit(stats.norm, values, known_params=known, n_mc_samples=1, rng=0)
    assert Column("c", values).misfit == pytest.approx(
        test.statistic * (1 + 0.75 / 50 + 2.25 / 2500)
    )


def test_a_passing_verdict_owns_up_to_a_flagged_row():
    rows = np.random.default_rng(0).standard_normal((150, 10))
    rows[0] = 2
    assert diagnostics.verdict(rows).headline == "The rows look Gaussian apart from one odd row."


@pytest.mark.parametrize(("shift", "group"), [(2.5, None), (8, "side")])
def test_groups_do_not_hide_another_cause(shift, group):
    side = np.arange(400) % 2
    rows = table().assign(b=lambda t: t.b + shift * side, c=FAULTS["skewed"])
    found, both = diagnostics.verdict(rows, {"side": side}), [("groups", "side"), ("skewed", "c")]
    assert (found.group, kinds(found)) == (group, both if group else both[::-1])


def test_the_irises_are_three_species():
    iris, rng = load_iris(as_frame=True), np.random.default_rng(0)
    species = pd.Series(iris.target_names[iris.target]).mask(rng.random(150) < 0.1)
    labels = {
        "id": [f"plant {i}" for i in range(150)],
        "site": rng.choice(["north", "south"], 150),
        "setosa": iris.target == 0,
        "species": species,
        "empty": [None] * 150,
    }
    for groups in labels, pd.DataFrame(labels), species.rename("species"):
        found = diagnostics.verdict(iris.data, groups)
        assert found.headline == "Not Gaussian: the rows fall into three groups by 'species'."
        assert (found.group, len(found.causes)) == ("species", 1)


def test_groups_that_differ_only_in_spread_are_named():
    rows, machine = table(), np.arange(400) % 2
    assert diagnostics.verdict(rows.mul(1 + 3 * machine, axis=0), machine).group == "group"


def test_labels_that_do_not_explain_the_departure_are_not_named():
    side = np.arange(400) % 2
    rows = table().assign(a=lambda t: t.a + side / 2, c=FAULTS["skewed"])
    found = diagnostics.verdict(rows, {"side": side})
    assert (found.group, found.causes[0].kind) == (None, "skewed")


def test_dependent_columns_do_not_change_the_verdict():
    found = diagnostics.verdict(table().assign(total=lambda t: t.a + t.c, one=1))
    assert (found.grade, found.tests.dim) == ("gaussian", 3)
    assert "'total' and 'one'" in found.notes[0]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (table(6), "6 rows are too few"),
        (np.ones((30, 2)), "constant"),
        (table().assign(c=np.nan), "'c'"),
    ],
)
def test_no_verdict_comes_with_its_reason(rows, reason):
    found = diagnostics.verdict(rows)
    assert (found.grade, found.tests) == ("unknown", None)
    assert reason in found.notes[0]


def test_labels_and_outliers_must_belong_to_the_rows():
    with pytest.raises(GaussianError, match="each of the 400 rows"):
        diagnostics.verdict(table(), ["a", "b"])
    with pytest.raises(GaussianError, match="not those of"):
        diagnostics.verdict(table(), outliers=diagnostics.outliers(table(50)))


CELLS = st.sampled_from([0, 1, 2, np.nan, 1e30, -1e-30]) | st.floats(-100, 100, width=16)


@settings(max_examples=200)
@pytest.mark.filterwarnings("error")
@given(arrays(float, st.tuples(st.integers(0, 40), st.integers(1, 4)), elements=CELLS))
def test_any_table_gets_an_answer_or_a_reason(rows):
    found = diagnostics.verdict(rows, np.arange(len(rows)) % 2)
    assert bool(found.causes) == (found.grade in ("close", "not gaussian"))
    try:
        odd = diagnostics.outliers(rows)
        assert len(odd.culprits) == len(odd.flagged)
        assert np.isfinite(odd.distance[odd.observed > 0]).all()
        assert fit.robust(rows).n <= len(rows)
    except GaussianError as reason:
        assert str(reason).endswith(".")
