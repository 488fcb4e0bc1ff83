"""Tell which columns of a long text can be parsed straight from its bytes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaussian.tables.cells.grid import Grid, Plain
from gaussian.tables.cells.kinds import Kind
from gaussian.tables.cells.numbers import PLAIN, matches
from gaussian.tables.columns import plan
from gaussian.tables.columns.survey import Column, Survey
from gaussian.tables.rows.layout import Layout
from gaussian.tables.table import Settings

_SAMPLE_CELLS = 10_000


def expect(first: Grid, layout: Layout, settings: Settings) -> Plain | None:
    """A guess from the first rows. A wrong one costs only time, as `held` finds it out."""
    width, start = len(layout.names), int(np.searchsorted(first.lines, layout.start))
    rows = first.take(slice(start, start + _SAMPLE_CELLS // width)).with_width(width)
    if not rows:
        return None
    survey = Survey(layout.names)
    survey.count(rows)
    decimal = plan.sole_mark(survey.columns, settings)
    cells = pa.concat_arrays(list(map(rows.text, range(width))))
    is_gap = rows.kinds.ravel() == Kind.GAP
    gap = cells[is_gap.argmax()].as_py() if is_gap.any() else ""
    is_bare = matches(pc.ascii_trim_whitespace(cells), PLAIN.pattern) | is_gap
    columns = np.flatnonzero(layout.numeric & (is_bare.reshape(width, -1).mean(axis=1) > 0.9))
    return None if decimal is None else Plain(frozenset(columns.tolist()), decimal, gap)


def held(plain: Plain, columns: list[Column], settings: Settings) -> bool:
    """Whether the marks that went unseen could have made no difference to the whole file."""
    are_numeric = not any(plan.is_text(columns[index]) for index in plain.columns)
    return not plain.decimal or (are_numeric and plan.sole_mark(columns, settings) == plain.decimal)
