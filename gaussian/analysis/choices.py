"""What to fit: columns, logs, a group and rows to leave out."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaussian import Gaussian, GaussianError, fit
from gaussian.core.arrays import Array
from gaussian.core.names import Names
from gaussian.core.words import listing
from gaussian.tables import Settings, Table


@dataclass(frozen=True)
class Choices:
    """``logs`` are fitted as natural logarithms, and ``left_out`` holds lines of the file.

    With ``by``, each group is fitted as well. With ``only`` too, just that group is.
    """

    columns: tuple[str, ...]
    logs: tuple[str, ...] = ()
    by: str | None = None
    only: str | None = None
    left_out: tuple[int, ...] = ()
    robust: bool = False

    def variable(self, column: str) -> str:
        """A column's name in the model."""
        return f"ln({column})" if column in self.logs else column

    def to_model(self, column: str, values: Array | float) -> Array:
        """Values in the column's own units, as the model holds them."""
        values = np.asarray(values, float)
        if column not in self.logs:
            return values
        if (values <= 0).any():
            raise GaussianError(
                f"{column!r} is fitted by its log, which {np.nanmin(values):g} does not have. "
                "A log needs values above zero."
            )
        return np.log(values)

    def limits_to_model(
        self, column: str, lower: float | None, upper: float | None
    ) -> tuple[float | None, float | None]:
        if column in self.logs and lower is not None and lower <= 0:
            lower = None  # every value with a log is above it
        low, high = (
            end if end is None else float(self.to_model(column, end)) for end in (lower, upper)
        )
        return low, high

    def from_model(self, column: str, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(values) if column in self.logs else values

    def rows(self, table: Table, kept: NDArray[np.signedinteger] | None = None) -> pd.DataFrame:
        """The chosen columns of these rows, under the model's names and in its units."""
        if not self.columns:
            raise GaussianError("Choose at least one column to fit.")
        if len(self.columns) > fit.MAX_COLUMNS:
            raise GaussianError(f"Choose at most {fit.MAX_COLUMNS} columns.")
        if unused := [name for name in self.logs if name not in self.columns]:
            raise GaussianError(f"The log of {listing(unused)} is asked for, but not the column.")
        _require_numeric(table, self.columns)
        names = Names.of(map(self.variable, self.columns), len(self.columns))
        values, at = (
            table.numeric.to_numpy(),
            table.numeric.columns.get_indexer(pd.Index(self.columns)),
        )
        if kept is not None:
            values = values[np.ix_(kept, at)]
        elif self.logs or self.columns != tuple(table.numeric):  # or else a copy is not needed
            values = values.take(at, axis=1)
        for column in dict.fromkeys(self.logs):
            own = values[:, self.columns.index(column)]
            own[:] = self.to_model(column, own)
        return pd.DataFrame(values, columns=list(names), copy=False)


def logged_column(variable: str) -> str | None:
    """The column of which this variable is the log, if it is one.

    >>> logged_column(Choices(("mass",), logs=("mass",)).variable("mass")), logged_column("mass")
    ('mass', None)
    """
    found = re.fullmatch(r"ln\((.+)\)", variable, re.DOTALL)
    return found[1] if found else None


def simulated_table(model: Gaussian, n: int, seed: int = 0) -> Table:
    """Rows drawn from a model, so that the truth is known."""
    nothing = pd.DataFrame(index=range(n))
    return Table(
        numeric=pd.DataFrame(model.sample(n, seed), columns=list(model.names), copy=False),
        labels=nothing,
        pending=nothing,
        lines=np.arange(1, n + 1),
        columns=tuple(model.names),
        suggested=list(model.names),
        questions=(),
        notes=(),
        summary=f"{n:,} simulated rows.",
        settings=Settings(),
        sheets=(),
    )


def _require_numeric(table: Table, columns: tuple[str, ...]) -> None:
    doubts = {question.column: question.text for question in table.questions}
    for name in columns:
        if name in doubts:
            raise GaussianError(doubts[name])
        if name not in table.numeric:
            fault = "holds text" if name in table.labels else "is not in the table"
            numeric = listing(table.numeric.columns)
            raise GaussianError(f"The column {name!r} {fault}. The numeric ones are {numeric}.")
