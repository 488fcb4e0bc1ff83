"""The robust fit and the diagnostics beside their peers, and how their cost grows."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pingouin
from scipy import stats
from sklearn.covariance import EmpiricalCovariance, MinCovDet

from benchmarks.r_peer import has_r, run_r
from benchmarks.timing import best_time, duration, print_table
from gaussian import diagnostics, fit
from gaussian.core.arrays import Array
from gaussian.diagnostics import statistics

Row = list[object]


def table(n: int, dim: int, odd: float = 0.0, gaps: float = 0.0) -> Array:
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((n, dim))
    rows[: int(odd * n)] += 10
    rows = rows @ (np.eye(dim) + 0.3)
    rows[rng.random(rows.shape) < gaps] = np.nan
    return rows


def versus(work: str, peer: str, ours: float, theirs: float) -> Row:
    return [work, peer, duration(ours), duration(theirs), f"{theirs / ours:.3g}×"]


def robust_fits(n: int, dim: int) -> Iterator[Row]:
    rows, work = table(n, dim, odd=0.1), f"Robust fit, {n:,} × {dim}"
    model, ours = fit.robust(rows).model, best_time(partial(fit.robust, rows))

    def agree(mean: Array, cov: Array) -> None:
        """Each method keeps a few different rows, so they agree only to within sampling error."""
        np.testing.assert_allclose((mean - model.mean) / model.std, 0, atol=3 / n**0.5)
        std = np.sqrt(cov.diagonal())
        np.testing.assert_allclose(cov / np.outer(std, std), model.corr, atol=3 / n**0.5)
        np.testing.assert_allclose(std, model.std, rtol=0.1)

    peer = MinCovDet(random_state=0)
    theirs = best_time(partial(peer.fit, rows))
    agree(peer.location_, peer.covariance_)
    yield versus(work, "scikit-learn", ours, theirs)
    if has_r("robustbase"):
        theirs, answer = run_r("robustbase", rows, "covMcd(x)", "result$center, result$cov")
        agree(answer[:dim], answer[dim:].reshape(dim, dim))
        yield versus(work, "robustbase", ours, theirs)


def normality_tests(n: int, dim: int) -> Iterator[Row]:
    """Each peer computes its own tests alone, from the raw rows, and so do we here."""
    rows, size = table(n, dim), f"{n:,} × {dim}"
    tests = diagnostics.normality(rows)

    def timed(*chosen: Callable[[Array], object]) -> float:
        def work() -> object:
            white = fit.mle(rows).model.whiten(rows)
            return [test(white) for test in chosen]

        return best_time(work)

    if has_r("psych"):
        call, answer = "mardia(x, plot = FALSE)", "result$small.skew, result$b2p"
        theirs, (skewness, fourth) = run_r("psych", rows, call, answer)
        rescale, mean = n / (n - 1), dim * (dim + 2)  # psych divides the covariance by n − 1
        z = (fourth * rescale**2 - mean) / (8 * mean / n) ** 0.5
        np.testing.assert_allclose(skewness * rescale**3, tests.skewness.statistic, rtol=1e-8)
        np.testing.assert_allclose(z, tests.kurtosis.statistic, rtol=1e-8)
        ours = timed(statistics.skewness, statistics.kurtosis)
        yield versus(f"Mardia, {size}", "psych", ours, theirs)
    peer = partial(pingouin.multivariate_normality, rows)
    np.testing.assert_allclose(peer()[:2], tests.henze_zirkler[:2], rtol=1e-8)
    ours = timed(statistics.henze_zirkler)
    yield versus(f"Henze-Zirkler, {size}", "pingouin", ours, best_time(peer))


def distances(n: int, dim: int) -> Iterator[Row]:
    """The peers give the bare numbers, without flags, culprits or bands."""
    rows, size = table(n, dim), f"{n:,} × {dim}"
    fitted, peer, column = fit.mle(rows), EmpiricalCovariance().fit(rows), rows[:, 0].copy()

    def compared(
        work: str, name: str, ours: Callable[[], Array], theirs: Callable[[], Array]
    ) -> Row:
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-8)
        return versus(work, name, best_time(ours, 0.3), best_time(theirs, 0.3))

    def squares(found: diagnostics.Outliers) -> Array:
        return found.distance**2 * (n / (n - 1))

    yield compared(
        f"Classical outliers, {size}",
        "scikit-learn",
        lambda: squares(diagnostics.outliers(rows, robust=False)),
        lambda: EmpiricalCovariance().fit(rows).mahalanobis(rows),
    )
    yield compared(
        f"Scoring new rows, {size}",
        "scikit-learn",
        lambda: squares(diagnostics.score(fitted, rows)),
        lambda: peer.mahalanobis(rows),
    )
    yield compared(
        f"Q-Q plot, {n:,} values",
        "SciPy",
        lambda: diagnostics.qq(column).observed[-20:],
        lambda: stats.probplot(column, fit=False)[1][-20:],
    )


def growth(n: int, dim: int, gaps: float) -> Row:
    rows = table(n, dim, odd=0.01, gaps=gaps)
    tracemalloc.start()
    odd = diagnostics.outliers(rows)
    diagnostics.verdict(rows, outliers=odd)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(odd.flagged[: n // 100], np.arange(n // 100))
    works = [
        partial(fit.robust, rows),
        partial(diagnostics.outliers, rows),
        partial(diagnostics.verdict, rows, outliers=odd),
        partial(diagnostics.normality, rows),
        partial(diagnostics.score, fit.mle(rows[-5000:]), rows),
        partial(diagnostics.distance_qq, odd),
    ]
    times = (duration(best_time(work, budget=0.3)) for work in works)
    return [f"{n:,} × {dim}", f"{gaps:.0%}", *times, f"{peak / 1e6:,.1f} MB"]


def peers() -> Iterator[Row]:
    for size in (1000, 4), (10_000, 10), (3000, 25):
        yield from robust_fits(*size)
    for size in (150, 4), (5000, 10):
        yield from normality_tests(*size)
    for size in (150, 4), (1_000_000, 10):
        yield from distances(*size)


def main() -> None:
    print_table("Diagnostics", ["Work", "Peer", "Ours", "Theirs", "Faster by"], peers())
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
