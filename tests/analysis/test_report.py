"""Reports and their questions, against pandas, SciPy and closed forms."""

import csv
import io
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gaussian import Gaussian, GaussianError, analysis, tables
from gaussian.analysis import Choices, Report, exports, learning, readable
from gaussian.analysis.drawing import Distances, Histogram, Scene
from gaussian.examples import EXAMPLES
from gaussian.fit import NormalInverseWishart

FLIPPER, MASS = "flipper_length_mm", "body_mass_g"
BIRDS = pd.read_csv(EXAMPLES["penguins"].path).dropna(subset=MASS)


def report_of(source, **choices):
    table = tables.read(EXAMPLES[source].path if isinstance(source, str) else source)
    return Report(table, Choices(**{"columns": analysis.first_columns(table)[0]} | choices))


def as_bytes(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def textbook_interval(x, y, at):
    line, n = stats.linregress(x, y), len(x)
    spread = np.sqrt(((y - line.intercept - line.slope * x) ** 2).sum() / (n - 2))
    scale = spread * np.sqrt(1 + 1 / n + (at - x.mean()) ** 2 / ((x - x.mean()) ** 2).sum())
    centre = line.intercept + line.slope * at
    return centre, *stats.t(n - 2, centre, scale).interval(0.95)


def test_the_penguins_are_three_species_and_not_a_hundred_outliers():
    report = report_of("penguins")
    assert report.choices.columns == ("bill_length_mm", "bill_depth_mm", FLIPPER, MASS)
    assert_allclose(report.fit.model.cov, BIRDS[list(report.choices.columns)].cov(ddof=0))
    assert (report.verdict.grade, report.verdict.group) == ("not gaussian", "species")
    assert len(report.odd.flagged) < 5


def test_the_downloaded_parameters_are_the_textbooks():
    found = exports.parameters(report_of("penguins").fit, 0.9).set_index("variable").loc[MASS]
    mass, df = BIRDS[MASS], len(BIRDS) - 1
    means = stats.t(df, mass.mean(), stats.sem(mass)).interval(0.9)
    stds = mass.std() * np.sqrt(df / stats.chi2(df).ppf([0.95, 0.05]))
    expected = [342, mass.mean(), *means, mass.std(ddof=0), mass.std(), *stds]
    assert_allclose(found.iloc[:8], expected)


def test_an_unlabelled_second_group_is_not_flagged_row_by_row():
    values = np.random.default_rng(0).normal(size=(2, 200)) + 12 * (np.arange(200) % 3 == 0)
    report = report_of(as_bytes(a=values[0], b=values[1]))
    assert not len(report.odd.flagged)
    assert "second group" in report.odd.notes[0]


def test_groups_are_compared_and_kept():
    compared = report_of("penguins", columns=(MASS,), by="sex").by_group
    expected = BIRDS.groupby(BIRDS.sex.fillna("(no label)"))[MASS].mean().to_dict()
    assert {k: r.fit.model.mean[0] for k, r in compared.items()} == pytest.approx(expected)
    kept = report_of("penguins", columns=(MASS,), by="year", only="2008")
    assert kept.fit.model.mean[0] == pytest.approx(BIRDS[BIRDS.year == 2008][MASS].mean())


def test_an_odd_row_is_named_and_can_be_left_out():
    report = report_of("shafts")
    listed = readable.flagged(report, report.odd)
    assert listed[["Line", "Label", "Odd column"]].to_numpy().tolist() == [
        ["138", "S137", "length_mm"]
    ]
    without = report_of("shafts", left_out=(138,))
    rows = pd.read_csv(EXAMPLES["shafts"].path, index_col=0).drop("S137")
    assert_allclose(without.fit.model.mean, rows.mean())
    assert without.verdict.grade == "gaussian"


def test_predictions_are_regressions_and_stay_in_the_columns_units():
    found = analysis.predict(report_of("penguins"), {FLIPPER: 200})
    assert_allclose(found.table.loc[MASS], textbook_interval(BIRDS[FLIPPER], BIRDS[MASS], 200))
    assert not found.extrapolates
    logged = analysis.predict(report_of("penguins", logs=(FLIPPER, MASS)), {FLIPPER: 260})
    expected = textbook_interval(np.log(BIRDS[FLIPPER]), np.log(BIRDS[MASS]), np.log(260))
    assert_allclose(logged.table.loc[MASS], np.exp(expected))
    assert logged.beyond_range == [FLIPPER]


def test_limits_stay_in_the_columns_units():
    found = analysis.probability(report_of("penguins", logs=(MASS,)), {MASS: (0, 6000)})
    law = stats.lognorm(*stats.lognorm.fit(BIRDS[MASS], floc=0))
    assert found.expected.outside == pytest.approx(law.sf(6000), rel=1e-9)
    assert (found.rows, found.rows_outside) == (342, (BIRDS[MASS] > 6000).sum())


def test_two_limited_columns_are_told_together_and_apart():
    limits = {FLIPPER: (180, None), MASS: (3000, 6000)}
    found, rows = analysis.probability(report_of("penguins"), limits), BIRDS[list(limits)]
    law = stats.multivariate_normal(rows.mean(), rows.cov(ddof=0), seed=0)
    inside = law.cdf([np.inf, 6000], lower_limit=[180, 3000])
    assert found.expected.inside == pytest.approx(inside, abs=1e-4)
    alone = stats.norm(*stats.norm.fit(rows[FLIPPER])).cdf(180)
    assert found.by_column[FLIPPER] == pytest.approx(alone)
    assert found.rows_outside == ((rows[FLIPPER] < 180) | ~rows[MASS].between(3000, 6000)).sum()


def test_a_gap_in_a_logged_column_is_filled_in_its_own_units():
    x, y = np.arange(1.5, 9), np.array([3, 4, 9, 11, 30, 41, 90, np.nan])
    table = exports.annotated(report_of(as_bytes(x=x, y=y), columns=("x", "y"), logs=("y",)))
    line = stats.linregress(x[:-1], np.log(y[:-1]))
    spread = np.std(np.log(y[:-1]) - line.slope * x[:-1])
    law = stats.lognorm(spread, scale=np.exp(line.intercept + line.slope * x[-1]))
    assert table["y filled"].tolist()[:-1] == y[:-1].tolist()
    assert table["y filled"].iloc[-1] == pytest.approx(law.median(), rel=1e-6)
    assert table["y filled sd"].tolist() == pytest.approx([0] * 7 + [law.std()], rel=1e-5)


def test_a_second_table_is_matched_by_name():
    second = tables.read(
        as_bytes(mass_g=[296.1, 296.2], length_mm=[120.01, 120.02], diameter_mm=[20.005, 20.2])
    )
    scored, odd = analysis.score(report_of("shafts"), second)
    assert (scored.lines(odd.flagged), odd.culprits) == ([3], ["diameter_mm"])


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"columns": ()}, "at least one column"),
        ({"columns": ("g",)}, "'g' holds text"),
        ({"columns": ("z",)}, "'z' is not in the table"),
        ({"columns": ("a", "a")}, "more than once"),
        ({"logs": ("a",)}, "'a'.*above zero"),
        ({"by": "g", "only": "w"}, "no group 'w'"),
    ],
)
def test_impossible_choices_are_named(choices, message):
    with pytest.raises(GaussianError, match=message):
        _ = report_of(as_bytes(a=[0, 1.5, 2, 7], g=list("xyxy")), **choices).fit


def test_a_first_fit_of_a_wide_table_is_narrow_and_says_so():
    values = np.random.default_rng(0).normal(size=(20, 12))
    columns, note = analysis.first_columns(
        tables.read(as_bytes(**dict(zip("abcdefghijklmnopqrst", values, strict=True))))
    )
    assert len(columns) == 4
    assert "4 of the 20" in note


def test_formulas_stay_text_in_a_download():
    labels = ["=1+1", "+SUM(A1)", "-2+3x", "@cmd", "plain", "a=b"]
    source = as_bytes(**{"=HYPERLINK(1)": [-1.5, 2, 3.1, 4, 6, 8.5], "who": labels})
    report = report_of(source)
    header, *rows = csv.reader(
        io.StringIO(exports.as_csv(exports.annotated(report)).decode("utf-8-sig"))
    )
    assert header[0] == "'=HYPERLINK(1)"
    assert [row[1] for row in rows] == [f"'{text}" for text in labels[:4]] + labels[4:]
    assert rows[0][0] == "-1.5"
    assert b'"\'=HYPERLINK(1)",' in exports.as_csv(exports.parameters(report.fit))


def test_a_download_keeps_every_row_and_name_and_can_itself_be_fitted():
    first = exports.as_csv(exports.annotated(report_of("weather", left_out=(3,))))
    rows, found = pd.read_csv(EXAMPLES["weather"].path), pd.read_csv(io.BytesIO(first))
    pd.testing.assert_frame_equal(found[rows.columns], rows)
    assert found.line[found.flagged.isna()].tolist() == found.line[~found.included].tolist() == [3]
    assert found["humidity_pct filled"][1] == rows.humidity_pct[1]
    again = exports.annotated(report_of(first, columns=("temperature_c",)))
    assert again.columns.is_unique
    assert again["included (2)"].all()


def test_a_zipped_download_is_the_same_table(monkeypatch):
    monkeypatch.setattr(exports, "_BLOCK_CELLS", 100)
    report = report_of("penguins", by="island", only="Dream", left_out=(40,), logs=(MASS,))
    zipped = exports.as_zip("t.csv", report.table, partial(exports.annotated, report))
    distances = {"robust distance": 4, "classical distance": 4}
    whole = exports.as_csv(exports.annotated(report).round(distances))
    assert zipfile.ZipFile(io.BytesIO(zipped)).read("t.csv") == whole


def test_rows_that_cannot_be_judged_can_still_be_downloaded():
    report = report_of(as_bytes(a=[7.5] * 9), columns=("a",))
    assert exports.annotated(report).flagged.isna().all()
    assert "constant" in report.odd.notes[0]


def test_a_row_that_breaks_a_robust_fits_relation_keeps_its_gap():
    a, b, other = np.random.default_rng(0).integers(100, 900, (3, 60)) / 4
    total, hidden = a + b, a[7]
    total[5], other[5], a[7] = 5000, np.nan, np.nan
    source = as_bytes(a=a, b=b, other=other, total=total)
    table = exports.annotated(report_of(source, columns=("a", "b", "other", "total"), robust=True))
    assert np.isnan(table["other filled"][5])
    assert table["a filled"][7] == pytest.approx(hidden)


def test_a_long_table_is_thinned_but_keeps_its_outlier():
    table = analysis.simulated_table(Gaussian([0, 0], [[1, 0.9], [0.9, 1]]), 100_000)
    table.numeric.iloc[54_321] = 2.5, -2.5
    scene = Scene.of(Report(table, Choices(("x1", "x2"))), ["x1", "x2"])
    assert len(scene.values) < 4000
    assert scene.values[scene.flagged].tolist() == [[2.5, -2.5]]


def test_a_long_table_is_drawn_with_its_furthest_rows():
    table = analysis.simulated_table(Gaussian([0, 0], np.eye(2)), 50_000)
    report = Report(table, Choices(("x1", "x2")))
    assert set(np.sort(report.odd.distance)[-100:]) <= set(Distances.of(report).robust)


def test_a_histogram_of_rounded_values_has_no_beat():
    bars = Histogram.of(np.tile(np.arange(20) / 10, 30))
    assert_allclose(bars.density, 0.5)


def test_the_posterior_follows_the_rows():
    values = np.array([9.0, 11, 10.5, 12, 8])
    known = learning.stages(values, [0, 2, 5], learning.KnownSpread(Gaussian(0, 4), 2))
    assert [stage.posterior.mean[0] for stage in known] == pytest.approx([0, 20 / 3, 50.5 / 6])
    assert known[-1].predictive.cov[0, 0] == pytest.approx(4 + 4 / 6)
    first, last = learning.stages(values, [1, 5], NormalInverseWishart.improper(["x"]))
    assert first.posterior is None
    assert_allclose(
        last.posterior.interval("x"), stats.t(4, 10.1, stats.sem(values)).interval(0.95)
    )
