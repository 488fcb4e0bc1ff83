"""One judgement of whether a table is Gaussian."""

from dataclasses import dataclass
from typing import Any, Literal

from gaussian.core.errors import GaussianError
from gaussian.core.rows import as_rows
from gaussian.diagnostics import causes
from gaussian.diagnostics.causes import Cause
from gaussian.diagnostics.departure import SPARE_ROWS, Departure
from gaussian.diagnostics.groups import as_candidates, best_groupings
from gaussian.diagnostics.inquiry import Inquiry
from gaussian.diagnostics.odd_rows import Outliers
from gaussian.diagnostics.odd_rows import outliers as find_outliers
from gaussian.diagnostics.sample import Sample
from gaussian.diagnostics.textbook import PAIRED_ROWS, Normality

Grade = Literal["gaussian", "close", "not gaussian", "unknown"]

_FEW_ROWS = 30


@dataclass(frozen=True)
class Verdict:
    """``close`` means that the departure is real, but too small for a short table to show."""

    grade: Grade
    headline: str
    causes: tuple[Cause, ...] = ()
    group: str | None = None  # the label column that explains the departure
    tests: Normality | None = None
    notes: tuple[str, ...] = ()


def verdict(rows: Any, groups: Any = None, outliers: Outliers | None = None) -> Verdict:
    """Whether the rows are Gaussian and, if not, why. Under 5% of Gaussian tables fail.

    ``groups`` is a label for each row, or a mapping or DataFrame of label columns to try.
    ``outliers`` saves work if you have that result for the same rows.

    >>> verdict([1.5**power for power in range(-15, 15)]).causes[0].text
    "'x1' is skewed, with a longer tail of high values. Try its log."
    """
    values, names = as_rows(rows)
    candidates = as_candidates(groups, len(values))
    if outliers and len(outliers.distance) != len(values):
        raise GaussianError(f"The outliers given are not those of these {len(values)} rows.")
    try:
        sample = Sample.of(values, names, PAIRED_ROWS)
        tests = Normality.of(sample, SPARE_ROWS)
        odd = outliers or find_outliers(rows)
    except GaussianError as reason:
        return Verdict("unknown", "These rows cannot be judged.", notes=(str(reason),))
    inquiry = Inquiry(values, names, sample, Departure.of(tests), odd)
    if not inquiry.departs:
        return Verdict("gaussian", _reassurance(tests.n, odd), (), None, tests, tests.notes)
    groupings = best_groupings(candidates, sample)
    if grouping := next((each for each in groupings if each.explains(inquiry.departure)), None):
        found = [causes.groups(grouping), *inquiry.causes_within(grouping)]
    else:
        found = inquiry.causes() + [causes.groups(each) for each in groupings[:1] if each.is_wide]
    wide = inquiry.departs_widely or bool(grouping and grouping.is_wide)
    grade: Grade = "not gaussian" if wide else "close"
    headline = f"{'Not Gaussian:' if wide else 'Close to Gaussian, but'} {found[0].finding}."
    group = grouping.name if grouping else None
    return Verdict(grade, headline, tuple(found), group, tests, tests.notes)


def _reassurance(n: int, odd: Outliers) -> str:
    count = len(odd.flagged)
    apart = {0: "", 1: " apart from one odd row"}.get(count, f" apart from {count:,} odd rows")
    caveat = f", though {n} rows can show only a gross departure" * (n < _FEW_ROWS)
    return f"The rows look Gaussian{apart}{caveat}."
