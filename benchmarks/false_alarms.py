"""How often clean tables fail the diagnostics, and how often a planted cluster is found."""

import numpy as np

from benchmarks.timing import print_table
from gaussian import diagnostics
from tests.diagnostics.simulated import false_alarms, finds_cluster, tables

CLEAN = [  # tables, rows, columns, share of gaps
    (2000, 10, 1, 0),
    (2000, 10, 4, 0),
    (2000, 21, 10, 0),
    (2000, 30, 3, 0),
    (1000, 50, 15, 0),
    (1000, 100, 30, 0),
    (1000, 200, 4, 0),
    (500, 1000, 10, 0),
    (400, 1000, 30, 0),
    (1000, 30, 3, 0.2),
    (500, 200, 6, 0.2),
]
CLUSTERED = [(10, 2), (20, 5), (30, 10), (50, 15), (100, 30), (300, 30), (1000, 30)]
SPREADS = (0.1, 1)


def clean_row(count: int, n: int, dim: int, gaps: float) -> list[object]:
    rates = np.mean([false_alarms(rows) for rows in tables(count, n, dim, gaps)], axis=0)
    return [f"{n} × {dim}", f"{gaps:.0%}", count, *(f"{rate:.1%}" for rate in rates)]


def clustered_row(n: int, dim: int) -> list[object]:
    def rate(spread: float) -> str:
        flags = (diagnostics.outliers(rows).flagged for rows in tables(100, n, dim, cluster=spread))
        return f"{np.mean([finds_cluster(flagged, n) for flagged in flags]):.0%}"

    return [f"{n} × {dim}", *map(rate, SPREADS)]


def main() -> None:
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
