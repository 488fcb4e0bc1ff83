"""How often intervals hold the truth, clean tables fail, and a planted cluster is found."""

import numpy as np

from benchmarks.timing import print_table
from gaussian import diagnostics
from tests.diagnostics.simulated import false_alarms, finds_cluster, tables
from tests.fit.simulated import coverages

COVERED = [  # tables, rows, columns, share of gaps
    (3000, 10, 3, 0),
    (2000, 40, 12, 0),
    (1000, 1000, 30, 0),
    (600, 30, 4, 0.2),
    (400, 30, 6, 0.2),
    (200, 30, 8, 0.2),
    (150, 80, 12, 0.2),
    (20, 100, 30, 0.2),
    (40, 1000, 30, 0.2),
]
CLEAN = [
    (1500, 12, 1, 0),
    (1500, 11, 4, 0),
    (1000, 32, 3, 0),
    (1000, 45, 16, 0),
    (600, 110, 30, 0),
    (600, 240, 5, 0),
    (300, 1000, 28, 0),
    (500, 30, 4, 0.2),
    (300, 180, 7, 0.2),
]
CLUSTERED = [(10, 2), (20, 4), (40, 12), (90, 30), (250, 25), (1000, 28)]
SPREADS = (0.1, 1)


def covered_row(count: int, n: int, dim: int, gaps: float) -> list[object]:
    rates = coverages(n, dim, gaps, count, seed=1)
    return [f"{n} × {dim}", f"{gaps:.0%}", count, *(f"{rate:.1%}" for rate in rates)]


def clean_row(count: int, n: int, dim: int, gaps: float) -> list[object]:
    rates = np.mean([false_alarms(rows) for rows in tables(count, n, dim, gaps)], axis=0)
    return [f"{n} × {dim}", f"{gaps:.0%}", count, *(f"{rate:.1%}" for rate in rates)]


def clustered_row(n: int, dim: int) -> list[object]:
    def rate(spread: float) -> str:
        flags = (diagnostics.outliers(rows).flagged for rows in tables(100, n, dim, cluster=spread))
        return f"{np.mean([finds_cluster(flagged, n) for flagged in flags]):.0%}"

    return [f"{n} × {dim}", *map(rate, SPREADS)]


def main() -> None:
    parameters = ["Mean", "Standard deviation", "Correlation"]
    print_table(
        "95% intervals that hold the truth",
        ["Table", "Gaps", "Tables", *parameters, "From half the columns", "From all the others"],
        (covered_row(*case) for case in COVERED),
    )
    print_table(
        "Clean tables that fail",
        ["Table", "Gaps", "Tables", "Classical flag", "Robust flag", "Verdict"],
        (clean_row(*case) for case in CLEAN),
    )
    print_table(
        "A tenth of the rows, 8 standard deviations away, is found",
        ["Table", *(f"Cluster's spread {spread}" for spread in SPREADS)],
        (clustered_row(*shape) for shape in CLUSTERED),
    )


if __name__ == "__main__":
    main()
