import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaussian import GaussianError, fit
from gaussian.fit import patterns
from tests.fit.tables import assert_same_model, correlated, with_gaps


@given(
    st.integers(0, 1000),
    st.lists(st.integers(0, 120), max_size=6),
    st.sampled_from([0, 0.15]),
    st.sampled_from([0, 1e9]),
)
def test_any_split_gives_the_same_fit(seed, cuts, share, offset):
    rows = with_gaps(correlated(120, 3, seed), share, seed) + offset
    whole = fit.mle(rows)
    merged = sum(fit.Moments.of(part) for part in np.split(rows, sorted(cuts))).fit()
    assert_same_model(merged.model, whole.model.mean, whole.model.cov, 1e-8)
    assert (merged.n, merged.complete, merged.notes) == (whole.n, whole.complete, whole.notes)
    assert merged.log_likelihood == pytest.approx(whole.log_likelihood)


def test_a_column_may_be_constant_or_absent_in_a_chunk_and_relations_survive():
    rows = correlated(90, 4)
    rows[30:60, 0] = 5
    rows[:, 2], rows[:, 3] = rows[:, 0] + rows[:, 1], 0.1
    rows[:30, [1, 3]] = np.nan
    merged = sum(fit.Moments.of(part) for part in np.split(rows, 3)).fit()
    rows[:, 1] = rows[:, 2] - rows[:, 0]
    assert_same_model(
        merged.model.marginal(["x1", "x2"]), rows[:, :2].mean(0), np.cov(rows[:, :2].T, bias=True)
    )
    assert list(map(str, merged.model.dependencies())) == ["x3 = x1 + x2", "x4 is constant"]


def test_columns_are_matched_by_name():
    table = pd.DataFrame(correlated(20, 2), columns=["a", "b"])
    merged = fit.Moments.of(table[:8]) + fit.Moments.of(table[8:][["b", "a"]])
    assert_same_model(merged.fit().model, table.mean().to_numpy(), table.cov(ddof=0).to_numpy())
    with pytest.raises(GaussianError, match="the same columns"):
        merged + fit.Moments.of(table[["a"]])


def test_size_does_not_grow_with_the_rows():
    parts = [fit.Moments.of(with_gaps(correlated(5000, 4, seed), 0.2, seed)) for seed in range(20)]
    stored = pickle.dumps(sum(parts))
    assert len(stored) < 5000
    assert pickle.loads(stored).fit() == sum(parts).fit()


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    rows = with_gaps(correlated(900, 6), 0.25)
    whole = fit.mle(rows)
    values, std = whole.impute(rows)
    monkeypatch.setattr(patterns, "BATCH_CELLS", 300)
    pieces = fit.mle(rows)
    assert_same_model(pieces.model, whole.model.mean, whole.model.cov, 1e-8)
    assert (pieces.cov_n == whole.cov_n).all()
    assert np.array(whole.impute(rows)) == pytest.approx(np.array([values, std]))


@pytest.mark.parametrize("offset", [0, 9, 300, 1e9])
def test_one_long_column_keeps_its_digits_at_any_offset(offset):
    column = correlated(50_000, 1)[:, 0] + offset
    mean = math.fsum(column) / len(column)
    variance = math.fsum((column - mean) ** 2) / len(column)
    halves = fit.Moments.of(column[:20_000]) + fit.Moments.of(column[20_000:])
    for fitted in fit.mle(column), halves.fit():
        assert_same_model(fitted.model, [mean], np.array([[variance]]), 1e-12)
