"""The textbook tests of multivariate normality."""

from dataclasses import dataclass
from typing import Any, Self

from gaussian.core.errors import GaussianError
from gaussian.core.rows import as_rows, subsample
from gaussian.diagnostics import statistics
from gaussian.diagnostics.sample import Sample
from gaussian.diagnostics.statistics import Statistic

PAIRED_ROWS = 5000  # the most rows of which every pair is compared
_THIRD_MOMENT_WORK = 30_000_000_000  # rows × columns³


@dataclass(frozen=True)
class Normality:
    """Textbook p-values are too small in short, wide tables. ``verdict`` allows for that."""

    skewness: Statistic
    kurtosis: Statistic
    henze_zirkler: Statistic
    n: int
    dim: int
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, sample: Sample, spare_rows: int = 2) -> Self:
        white, notes = sample.white, sample.notes
        n, dim = white.shape
        if n < dim + spare_rows:
            raise GaussianError(
                f"{n} rows are too few to tell whether these columns are Gaussian. "
                f"Give at least {spare_rows} more rows than columns."
            )
        paired = white
        if n > PAIRED_ROWS:
            chosen = subsample(n, PAIRED_ROWS)
            paired = Sample(white[chosen], sample.names, sample.index[chosen]).white
            notes += (f"The Henze-Zirkler test uses a sample of {PAIRED_ROWS:,} rows.",)
        mardia = statistics.skewness(white), statistics.kurtosis(white)
        return cls(*mardia, statistics.henze_zirkler(paired), n, dim, notes)


def normality(rows: Any) -> Normality:
    """Mardia's skewness and kurtosis, and Henze-Zirkler, each with a statistic and a p-value.

    >>> normality([1, 2, 3, 4, 5, 6, 7, 8, 9, 100]).skewness.pvalue < 0.001
    True
    """
    values, names = as_rows(rows)
    limit = max(PAIRED_ROWS, _THIRD_MOMENT_WORK // len(names) ** 3)
    return Normality.of(Sample.of(values, names, limit))
