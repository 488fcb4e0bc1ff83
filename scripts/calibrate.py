"""Simulate the critical scores that the verdict uses: ``python -m scripts.calibrate``.

The law of a whitened Gaussian table depends on its shape alone, so one grid serves every table.
"""

import numpy as np

from gaussian.diagnostics import calibration, statistics


def critical_scores(n: int, dim: int) -> list[float]:
    rng = np.random.default_rng([n, dim])
    tests = [statistics.skewness, statistics.kurtosis]
    if dim <= calibration.HENZE_ZIRKLER_COLUMNS:
        tests.append(statistics.henze_zirkler)
    scores = np.ones((int(np.clip(2e9 / (n * n + 20 * n * dim), 2000, 20_000)), 3))
    for table in scores:
        rows = rng.standard_normal((n, dim))
        rows -= rows.mean(axis=0)
        white = rows @ np.linalg.inv(np.linalg.cholesky(rows.T @ rows / n)).T
        table[: len(tests)] = [test(white).score for test in tests]
    skewness, kurtosis, henze_zirkler = scores.T
    return [
        np.quantile(skewness, 1 - calibration.LEVEL),
        np.quantile(-kurtosis, 1 - calibration.LEVEL / 2),
        np.quantile(kurtosis, 1 - calibration.LEVEL / 2),
        np.quantile(henze_zirkler, 1 - calibration.LEVEL),
    ]


def main() -> None:
    grid = [
        [dim, dim + spare, *critical_scores(dim + spare, dim)]
        for dim in calibration.COLUMNS
        for spare in calibration.SPARE_ROWS
    ]
    columns = " ".join(["columns", "rows", *calibration.Critical._fields])
    header = f"Written by scripts/calibrate.py. An unused score is 1.\n{columns}"
    np.savetxt(calibration.TABLE, grid, fmt="%.4g", header=header)


if __name__ == "__main__":
    main()
