import json
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gaussian import cli
from gaussian.examples import EXAMPLES

PENGUINS = EXAMPLES["penguins"].path
ROWS = pd.DataFrame(
    np.random.default_rng(0).normal(50, 9, (30, 2)).round(2), columns=["größe", "b"]
)


@pytest.fixture
def fit(capsys):
    def run(*arguments, status=0):
        assert cli.main(["fit", *map(str, arguments)]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in arguments and out else out, err

    return run


def test_a_fit_as_text_and_as_json(fit):
    text, _ = fit(PENGUINS)
    assert "body_mass_g" in text
    assert "three groups by 'species'" in text
    found, _ = fit(PENGUINS, "--json", "--columns", "body_mass_g,bill_depth_mm", "--by", "species")
    birds = pd.read_csv(PENGUINS, index_col="species")[["body_mass_g", "bill_depth_mm"]]
    assert_allclose(found["cov"], birds.dropna().cov(ddof=0))
    assert_allclose(found["groups"]["Gentoo"]["mean"], birds.loc["Gentoo"].mean())


def test_odd_rows_and_the_robust_fit(fit):
    found, _ = fit(EXAMPLES["shafts"].path, "--json", "--robust")
    (odd,) = found["outliers"]["flagged"]
    assert (found["n"], odd["line"], odd["label"], odd["column"]) == (199, 138, "S137", "length_mm")
    assert found["verdict"]["tests"]["kurtosis"]["pvalue"] < 1e-6


@pytest.mark.parametrize(
    "save",
    [
        lambda path: ROWS.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
        lambda path: ROWS.to_csv(path, index=False, sep="\t", encoding="utf-16"),
        lambda path: ROWS.to_csv(path),
        lambda path: path.write_text(f"Trial 4\n\n{ROWS.to_string(index=False)}\n", "utf-8"),
        lambda path: ROWS.to_excel(path, index=False, startrow=2),
        lambda path: ROWS.to_parquet(path),
    ],
)
def test_every_way_of_saving_gives_the_same_json(fit, tmp_path, save):
    ROWS.to_csv(tmp_path / "clean.csv", index=False)
    save(tmp_path / "saved.xlsx")
    assert fit(tmp_path / "saved.xlsx", "--json")[0] == fit(tmp_path / "clean.csv", "--json")[0]


def test_a_question_exits_with_2_and_names_the_flag_that_answers(fit, tmp_path):
    path = tmp_path / "coded.csv"
    ROWS.assign(**{"dew point": ROWS.b.shift().fillna(-999)}).to_csv(path, index=False)
    found, err = fit(path, "--json", status=2)
    assert found["columns"] == ["größe", "b"]
    (flag,) = {shlex.split(line)[0] for line in err.splitlines() if "=gap" in line}
    assert fit(path, "--json", flag)[0]["columns"] == ["größe", "b", "dew point"]
    assert fit(path, "--json", "--columns", "b")[0]["n"] == 30
    assert fit(path, "--columns", "dew point", status=2)[0] == ""


def test_overrides_reach_the_reader(fit, tmp_path):
    (path := tmp_path / "t").write_bytes("x;y\nł;b\n1,234;2\n2,345;5\n4,001;3\n".encode("cp1250"))
    flags = ["--encoding", "cp1250", "--separator", ";", "--header", 2, "--decimal", ","]
    found, _ = fit(path, "--json", "--columns", "ł", *flags)
    assert found["mean"] == pytest.approx([7.58 / 3])


def test_a_stream_gives_the_fit_in_memory_and_says_what_it_left_out(fit):
    arguments = EXAMPLES["weather"].path, "--json"
    whole, streamed = fit(*arguments)[0], fit(*arguments, "--stream")[0]
    assert_allclose(streamed["cov"], whole["cov"], rtol=1e-9)
    assert streamed["verdict"] is None
    assert "left out" in streamed["notes"][-1]
    groups = fit(PENGUINS, "--json", "--stream", "--by", "island")[0]["groups"]
    assert {name: each["n"] for name, each in groups.items()} == {
        "Biscoe": 167,
        "Dream": 124,
        "Torgersen": 51,
    }


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, [], "No such file"),
        (b"", [], "empty"),
        (b"%PDF-1.7\n", [], "PDF"),
        (b"a,b\n1.5,2\n2.5,1\n", ["--columns", "c"], "'c' is not in the table"),
        (b"a,b\n1.5,2\n2.5,1\n", ["--answer", "a"], "NAME=CHOICE"),
        (b"a,b\n1.5,2\n2.5,1\n", ["--by", "c"], "no column 'c'"),
        (b"a,b\n1.5,2\n2.5,1\n", ["--by", "c", "--stream"], "no column 'c'"),
        (b"a,b\n1.5,2\n2.5,1\n", ["--robust", "--stream"], "cannot be streamed"),
    ],
)
def test_a_refusal_names_its_cause(fit, tmp_path, content, flags, cause):
    if content is not None:
        (tmp_path / "t.csv").write_bytes(content)
    out, err = fit(tmp_path / "t.csv", *flags, status=1)
    assert not out
    assert cause in err


def test_a_stream_chooses_its_columns_from_the_whole_file(fit, tmp_path):
    values = np.random.default_rng(0).normal(50, 9, (120_000, 3)).round(6)
    values[:80_000, 1] = values[1000:, 2] = np.nan
    pd.DataFrame(values, columns=["a", "late", "early"]).to_csv(path := tmp_path / "t", index=False)
    whole, streamed = fit(path, "--json")[0], fit(path, "--json", "--stream")[0]
    assert streamed["columns"] == whole["columns"] == ["a", "late"]
    assert_allclose(streamed["cov"], whole["cov"], rtol=1e-7)


def test_the_column_to_group_by_is_not_fitted_unasked(fit, tmp_path):
    ROWS.assign(dose=[0.5, 1.5, 4.5] * 10).to_csv(tmp_path / "t", index=False)
    found, _ = fit(tmp_path / "t", "--json", "--by", "dose")
    assert found["columns"] == ["größe", "b"]
    assert_allclose(found["groups"]["1.5"]["mean"], ROWS[1::3].mean())


def test_help_waits_for_no_large_import():
    command = [sys.executable, "-c", "import sys, gaussian.cli; print(*sys.modules)"]
    assert not {"numpy", "streamlit"} & set(subprocess.check_output(command, text=True).split())


def test_row_numbers_are_not_fitted_while_the_only_measurement_is_in_question(fit, tmp_path):
    (path := tmp_path / "t.csv").write_text("id,mass\n1,5.1\n2,-999\n3,4.8\n4,5.3\n5,5.0\n")
    printed, asked = fit(path, status=2)
    assert (printed, "--answer=mass=gap" in asked) == ("", True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_stream_reserves_less_than_a_cap_on_its_data():
    script = (
        "import sys; from gaussian import cli; cli.main(sys.argv[1:]);"
        "print(open('/proc/self/status').read().partition('VmData:')[2].split()[0])"
    )
    command = [sys.executable, "-c", script, "fit", PENGUINS, "--stream"]
    kilobytes = subprocess.check_output(command, text=True, env={}).split()[-1]
    assert int(kilobytes) < 400_000
