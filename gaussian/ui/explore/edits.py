"""Changes by hand that go beyond one number."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from gaussian import Gaussian, GaussianError, tables
from gaussian.core.arrays import Array
from gaussian.core.normal import Axes

MOST_VARIABLES = 30
_ARRAY = re.compile(r"\s*(?:\w+\.)?(?:array\()?\[([-+.,;eE\d\s\[\]]*)\]\)?\s*")


def with_correlations(model: Gaussian, values: Mapping[tuple[str, str], float]) -> Gaussian:
    """Several at once, since a block of pasted cells may be possible only as a whole."""
    corr = model.corr.copy()
    for (a, b), value in values.items():
        if a == b:
            raise GaussianError(f"The correlation of {a!r} with itself is always 1.")
        i, j = model.names.positions([a, b])
        corr[i, j] = corr[j, i] = value
    if len(values) > 1:
        with suppress(GaussianError):
            return Gaussian.from_correlation(model.mean, model.std, corr, model.names)
    for (a, b), value in values.items():  # the one that fails names its range
        model = model.with_correlation(a, b, value)
    return model


def with_axes(model: Gaussian, axes: Axes) -> Gaussian:
    roots = axes.std[:, None] * axes.directions
    return Gaussian(model.mean, roots.T @ roots, model.names)


def with_pair(model: Gaussian, pair: Gaussian) -> Gaussian:
    """The pair's variances and correlation put into a model that may have more variables."""
    for name, variance in zip(pair.names, pair.cov.diagonal(), strict=True):
        model = model.with_variance(name, variance)
    # A quarter turn would otherwise leave a correlation of 1e-17.
    return model.with_correlation(pair.names[0], pair.names[1], round(pair.corr[0, 1], 15))


def with_another_variable(model: Gaussian) -> Gaussian:
    """The new one is a standard normal, independent of the rest."""
    letters = [*"abcdefghijklmnopqrstuvwxyz", *(f"x{n}" for n in range(27, 28 + model.dim))]
    name = next(letter for letter in letters if letter not in model.names)
    cov = np.pad(model.cov, (0, 1))
    cov[-1, -1] = 1
    return Gaussian([*model.mean, 0], cov, [*model.names, name])


def pasted(model: Gaussian, text: str) -> Gaussian:
    """A covariance from a spreadsheet, or as numpy, R or MATLAB print it.

    A header row names the variables. Those that the model has already keep their means.
    """
    matrix, names = _read_matrix(text)
    names = names or (list(model.names) if len(matrix) == model.dim else None)
    shape = Gaussian(np.zeros(len(matrix)), matrix, names)
    means = dict(zip(model.names, model.mean, strict=True))
    return Gaussian([means.get(name, 0) for name in shape.names], matrix, shape.names)


def _read_matrix(text: str) -> tuple[Array, list[str] | None]:
    if code := _ARRAY.fullmatch(text):  # a table has a line for each row, but code need not
        rows = re.split(r"\]" if "]" in code[1] else r"[;\n]", code[1])
        text = "\n".join("\t".join(re.findall(r"[-+.eE\d]+", row)) for row in rows)
    table = tables.read(text.encode())
    if table.questions:
        raise GaussianError(f"{table.questions[0].text} Write plain numbers, such as 1234.5.")
    matrix = table.numeric.to_numpy()
    if len(matrix) != matrix.shape[1] or len(matrix) > MOST_VARIABLES:
        raise GaussianError(
            f"A covariance is square, with at most {MOST_VARIABLES} rows, but this has "
            f"{len(matrix)} rows and {matrix.shape[1]} columns of numbers."
        )
    named = table.settings.header and not table.numeric.columns[0].startswith("[,")
    return matrix, list(table.numeric.columns) if named else None
