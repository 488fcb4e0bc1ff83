"""The robust fit and the diagnostics beside their peers, and how their cost grows."""

from functools import partial

import numpy as np
import pingouin
from scipy import stats
from sklearn.covariance import EmpiricalCovariance, MinCovDet

from benchmarks.r_peer import has_r, run_r
from benchmarks.timing import (
    BUDGET,
    HEADER,
    best_time,
    duration,
    flat,
    line,
    moments,
    print_table,
    size_of,
    working_memory,
)
from gaussian import diagnostics, fit
from gaussian.diagnostics import statistics


def table(n, dim, odd=0.0, gaps=0.0):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((n, dim))
    rows[: int(odd * n)] += 10
    rows = rows @ (np.eye(dim) + 0.3)
    rows[rng.random(rows.shape) < gaps] = np.nan
    return rows


def robust_fits(n, dim):
    """Each method keeps a few different rows, so they agree only to within sampling error: 3 / √n
    in standardised means and in correlations, and about a tenth in standard deviations."""
    rows = table(n, dim, odd=0.1)
    unit = fit.robust(rows).model.std

    def summary(answer):
        mean, cov = answer[:dim], answer[dim:].reshape(dim, dim)
        std = np.sqrt(cov.diagonal())
        return flat(
            flat(mean / unit, cov / np.outer(std, std)) * n**0.5 / 3, np.log(std) / np.log(1.1)
        )

    def ours():
        return moments(fit.robust(rows).model)

    def scikit_learn():
        found = MinCovDet(random_state=0).fit(rows)
        return flat(found.location_, found.covariance_)

    compared = partial(line, "Robust fit", size_of(rows), ours, summary=summary, rtol=0, atol=1)
    yield compared({"scikit-learn": scikit_learn})
    if has_r("robustbase"):
        answer = "result$center, result$cov"
        yield compared({"robustbase": run_r("robustbase", rows, "covMcd(x)", answer, BUDGET)})


def normality_tests(n, dim):
    """Each peer computes its own tests alone, from the raw rows, and so do we here."""
    rows = table(n, dim)

    def mardia():
        white = fit.mle(rows).model.whiten(rows)
        return statistics.skewness(white).statistic, statistics.kurtosis(white).statistic

    def henze_zirkler():
        return statistics.henze_zirkler(fit.mle(rows).model.whiten(rows))[:2]

    if has_r("psych"):
        call, answer = "mardia(x, plot = FALSE)", "result$small.skew, result$b2p"
        seconds, (skewness, fourth) = run_r("psych", rows, call, answer)
        rescale, mean = n / (n - 1), dim * (dim + 2)  # psych divides the covariance by n − 1
        z = (fourth * rescale**2 - mean) / (8 * mean / n) ** 0.5
        yield line(
            "Mardia", size_of(rows), mardia, {"psych": (seconds, [skewness * rescale**3, z])}
        )
    peers = {"pingouin": lambda: pingouin.multivariate_normality(rows)[:2]}
    yield line("Henze-Zirkler", size_of(rows), henze_zirkler, peers)


def distances(n, dim):
    """The peers give the bare numbers, without flags, culprits or bands."""
    rows = table(n, dim)
    fitted, peer, column = fit.mle(rows), EmpiricalCovariance().fit(rows), rows[:, 0].copy()

    def squares(find):
        return lambda: find(rows).distance ** 2 * (n / (n - 1))

    ours = squares(partial(diagnostics.outliers, robust=False))
    peers = {"scikit-learn": lambda: EmpiricalCovariance().fit(rows).mahalanobis(rows)}
    yield line("Classical outliers", size_of(rows), ours, peers)
    ours = squares(partial(diagnostics.score, fitted))
    peers = {"scikit-learn": partial(peer.mahalanobis, rows)}
    yield line("Scoring new rows", size_of(rows), ours, peers)
    peers = {"SciPy": lambda: stats.probplot(column, fit=False)[1][-20:]}
    yield line("Q-Q plot", f"{n:,} × 1", lambda: diagnostics.qq(column).observed[-20:], peers)


def growth(n, dim, gaps):
    rows = table(n, dim, odd=0.01, gaps=gaps)
    odd = diagnostics.outliers(rows)
    np.testing.assert_array_equal(odd.flagged[: n // 100], np.arange(n // 100))
    works = [
        partial(fit.robust, rows),
        partial(diagnostics.outliers, rows),
        partial(diagnostics.verdict, rows, outliers=odd),
        partial(diagnostics.normality, rows),
        partial(diagnostics.score, fit.mle(rows[-5000:]), rows),
        partial(diagnostics.distance_qq, odd),
    ]
    times = (duration(best_time(work, BUDGET)) for work in works)
    peak = working_memory(partial(diagnostics.verdict, rows))
    return [size_of(rows), f"{gaps:.0%}", *times, f"{peak / 1e6:,.1f} MB"]


def comparisons():
    for size in (1000, 4), (10_000, 10), (3000, 25):
        yield from robust_fits(*size)
    for size in (150, 4), (5000, 10):
        yield from normality_tests(*size)
    for size in (150, 4), (1_000_000, 10):
        yield from distances(*size)


def main():
    print_table("Diagnostics", HEADER, comparisons())
    sizes = [(344, 4, 0), (10_000, 10, 0), (100_000, 10, 0), (1_000_000, 10, 0)]
    sizes_wide = [(10_000, 100, 0), (10_000, 200, 0), (100_000, 10, 0.1), (10_000, 40, 0.2)]
    calls = ["robust", "outliers", "verdict", "normality", "score", "distance_qq"]
    print_table(
        "Growth",
        ["Table", "Gaps", *calls, "Peak memory of outliers and verdict"],
        (growth(*size) for size in [*sizes, *sizes_wide]),
    )


if __name__ == "__main__":
    main()
