"""Which columns to fit until the user chooses."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from gaussian import fit
from gaussian.tables import Table

_MOST_COLUMNS = 10
_ROWS_PER_COLUMN = 3
_MOST_CELLS = 1_000_000
_THINNING = 7  # loggers leave gaps in every second, third, fourth, fifth… row, seldom in seventh


def first_columns(table: Table, besides: str | None = None) -> tuple[tuple[str, ...], str | None]:
    """The columns of a first fit, and a note if they are not all that look like measurements."""
    sample = RowSample(table, besides)
    sample.add(table)
    return sample.first_columns()


class RowSample:
    """Evenly spaced rows, which are the same however the table is cut into chunks."""

    def __init__(self, table: Table, besides: str | None = None) -> None:
        # Row numbers are a last resort, and none while a measurement waits for an answer.
        likely = table.suggested or ([] if table.questions else list(table.numeric.columns))
        self.candidates = [name for name in likely if name != besides]
        self.parts, self.stride, self.passed = [np.empty((0, len(self.candidates)))], 1, 0

    def add(self, chunk: Table) -> None:
        passed = self.passed + len(chunk.lines)
        while passed * len(self.candidates) > _MOST_CELLS * self.stride:
            self.parts, self.stride = [np.vstack(self.parts)[::_THINNING]], self.stride * _THINNING
        new = chunk.numeric.iloc[-self.passed % self.stride :: self.stride][self.candidates]
        self.parts.append(new.to_numpy(copy=True))  # a view would hold the whole chunk
        self.passed = passed

    def watching(self, chunks: Iterable[Table]) -> Iterator[Table]:
        for chunk in chunks:
            self.add(chunk)
            yield chunk

    def first_columns(self) -> tuple[tuple[str, ...], str | None]:
        if not self.candidates:
            return (), None
        most = min(_MOST_COLUMNS, self.passed // _ROWS_PER_COLUMN)
        rows = pd.DataFrame(np.vstack(self.parts), columns=self.candidates, copy=False)
        chosen = tuple(fit.well_observed(rows, most))
        if len(chosen) == len(self.candidates):
            return chosen, None
        note = f"This first fit takes {len(chosen)} of the {len(self.candidates):,} likely columns"
        if len(chosen) < most:
            return chosen, f"{note}, as the others have too many gaps."
        if most < _MOST_COLUMNS:
            return chosen, f"{note}, as {self.passed} rows are too few for more."
        return chosen, f"{note}."
