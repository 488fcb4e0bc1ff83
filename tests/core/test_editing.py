"""Changing one parameter, and the share of variance explained."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gaussian import Gaussian, GaussianError

CORR = np.array([[1, 0.5, 0.6], [0.5, 1, 0.8], [0.6, 0.8, 1]])
MODEL = Gaussian.from_correlation([1, 2, 3], [1e-9, 2, 1e9], CORR, ["a", "b", "c"])


def test_an_edit_changes_one_parameter_and_no_other():
    moved = MODEL.with_mean("b", -7)
    assert (moved.mean.tolist(), moved.cov.tolist()) == ([1, -7, 3], MODEL.cov.tolist())

    wider = MODEL.with_variance("b", 7)
    assert wider.cov[1, 1] == 7
    assert_allclose(wider.std, [1e-9, 7**0.5, 1e9])
    assert_allclose(wider.corr, CORR)

    turned = MODEL.with_correlation("b", "a", 0.1)
    assert_allclose(turned.std, MODEL.std)
    assert_allclose(turned.corr, np.where(CORR == 0.5, 0.1, CORR))


def test_an_impossible_edit_says_what_is_possible():
    # 0.6 × 0.8 ± 0.8 × 0.6
    with pytest.raises(GaussianError, match=r"'a' and 'b' must lie between 0 and 0\.96"):
        MODEL.with_correlation("a", "b", 0.97)
    with pytest.raises(GaussianError, match="one of them is constant"):
        MODEL.with_variance("a", 0).with_correlation("a", "b", 0.5)
    with pytest.raises(GaussianError, match="'a' cannot be negative"):
        MODEL.with_variance("a", -1)


def test_the_variance_explained_is_r_squared():
    assert_allclose(MODEL.explained(["b"]), [0.25, 0.64])
    assert_allclose(MODEL.explained(["b", "c"]), (0.25 + 0.36 - 2 * 0.5 * 0.6 * 0.8) / (1 - 0.64))
    assert_allclose(MODEL.explained([]), 0, atol=1e-30)
    singular = Gaussian([0, 0, 5], [[1, -2, 0], [-2, 4, 0], [0, 0, 0]])
    assert_allclose(singular.explained(["x1"]), [1, 0])
