import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

from gaussian import Gaussian
from gaussian.figures import marks, theme
from gaussian.figures.explore import pair
from gaussian.figures.pairs import PairGrid

STD = np.array([1e-9, 1, 1e9])
CORR = np.array([[1, 0.5, -0.3], [0.5, 1, 0.2], [-0.3, 0.2, 1]])
MODEL = Gaussian.from_correlation(2 * STD, STD, CORR, ["a", "<b>", "c"])
GRID = PairGrid(MODEL.names, np.outer(STD, [-2, 6]))


def in_cell(trace, row, column):
    """The trace's points in this cell, in standard deviations from the mean."""
    x, y = trace["x"] - column, trace["y"] - (2 - row)
    inside = (x > 0) & (x < 1) & (y > 0) & (y < 1)
    return (np.array([x[inside], y[inside]]) - 0.5) * 8 / 0.92


@pytest.mark.parametrize(("row", "column"), [(1, 0), (2, 0), (2, 1)])
def test_each_cell_has_its_pair_s_contour_and_rows(row, column):
    u, v = in_cell(GRID.ellipses(MODEL, theme.JOINT, [0.9]), row, column)
    rho = CORR[row, column]
    assert len(u) > 20
    assert_allclose((u * u - 2 * rho * u * v + v * v) / (1 - rho**2), -2 * np.log(0.1))

    scores = np.array([[1, -2, 3], [np.nan] * 3, [9, 9, 9]])
    drawn = in_cell(GRID.points((2 + scores) * STD, theme.DATA), row, column)
    assert_allclose(drawn, scores[:1, [column, row]].T)


def test_the_backgrounds_cover_the_cells_with_one_stroke_a_row():
    frames = GRID.frames()
    x, above_floor = frames["x"], frames["y"] % 1 - 0.04
    assert np.isnan(x).sum() == 3
    assert np.nansum(above_floor[:-1] * np.diff(x)) == pytest.approx(-6 * 0.92**2)


def test_a_moved_pair_is_drawn_as_the_whole_model_would_be():
    whole = MODEL.with_variance("c", 2e18).with_mean("a", 3e-9).with_correlation("a", "c", 0.1)
    moved = GRID.ellipses(MODEL, theme.JOINT, moved=whole.marginal(["c", "a"]))
    assert_allclose(moved["y"], GRID.ellipses(whole, theme.JOINT)["y"])
    assert_allclose(moved["x"], GRID.ellipses(whole, theme.JOINT)["x"])


def test_plotly_accepts_every_builder_and_names_are_escaped():
    alone = MODEL.marginal(["<b>"])
    data = [
        GRID.frames(),
        GRID.points(MODEL.sample(2), theme.DATA, ["<i>", "%{x}"]),
        GRID.diagonal([alone.curve()] * 3, [1, 1, 1], theme.MARGINAL),
        marks.density(alone, theme.MARGINAL, name="<b>"),
        marks.histogram([0, 1, 2], [3, 4], theme.DATA),
        *marks.contours(MODEL.marginal(["a", "c"]), theme.JOINT),
    ]
    layout = GRID.layout()
    del layout["narrow"]
    figure = go.Figure(data, layout)
    assert figure.data[1].hovertext[:2] == ("&lt;i&gt;", "&#37;{x}")
    assert figure.data[3].name == "&lt;b&gt;"
    assert figure.layout.xaxis.ticktext[1].startswith("&lt;b&gt;")


def test_the_surface_is_the_density():
    (hill,) = pair.surface(Gaussian([0, 0], [[1, 0.99], [0.99, 1]])).data
    x, y, rest = hill["x"], hill["y"], 1 - 0.99**2
    assert_allclose(
        hill["z"], np.exp(-(x * x - 1.98 * x * y + y * y) / (2 * rest)) / (2 * np.pi * rest**0.5)
    )
