"""`gaussian fit`, beside a pandas script that only reads and fits, and on a file of 2 GB."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import files
from benchmarks.timing import duration, print_table
from gaussian import fit

GAUSSIAN = Path(sys.executable).with_name("gaussian")
HUGE, CAP = 2 * 10**9, 500 * 10**6
PEER = """
import json, sys, pandas
table = pandas.read_csv(sys.argv[1])
print(json.dumps({"mean": table.mean().tolist(), "cov": table.cov(ddof=0).values.tolist()}))
"""
# A child's peak starts from its parent's size, so a small process stands between us.
METER = """
import resource, subprocess, sys
cap, *command = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_DATA, (int(cap), int(cap)))
subprocess.run(command, check=True)
print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*command, cap=resource.RLIM_INFINITY):
    """Seconds, peak bytes, and the mean and covariance that the command prints."""
    started = time.perf_counter()
    metered = [sys.executable, "-c", METER, str(cap), *command]
    done = subprocess.run(metered, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    assert not done.returncode, done.stderr[-2000:]
    printed, peak = done.stdout.rstrip().rsplit("\n", 1)
    answer = json.loads(printed)
    return seconds, int(peak), np.append(answer["mean"], answer["cov"])


def write(path, rows, **shape):
    with path.open("wb") as file:
        files.write(file, rows, 10, **shape)


def in_memory(path):
    for rows in 100, 10**5, 10**6:
        write(path, rows)
        commands = [
            (GAUSSIAN, "fit", path, "--json"),
            (GAUSSIAN, "fit", path, "--json", "--stream"),
            (sys.executable, "-c", PEER, path),
        ]
        runs = [min((run(*each) for _ in range(3)), key=lambda r: r[0]) for each in commands]
        for _, _, answer in runs[:2]:
            np.testing.assert_allclose(answer, runs[2][2], rtol=1e-9)
        cells = [f"{duration(seconds)}, {peak / 1e6:.0f} MB" for seconds, peak, _ in runs]
        yield f"{rows:,} × 10", *cells, ", ".join(f"{runs[2][0] / r[0]:.2f}" for r in runs[:2])


def streamed(path):
    for gaps in 0, 0.1:
        rows = files.rows_in(1.01 * HUGE, 10, gaps=gaps)
        write(path, rows, gaps=gaps)
        seconds, peak, answer = run(GAUSSIAN, "fit", path, "--json", cap=CAP)
        assert peak < CAP  # a container's cap counts resident memory, libraries and all
        model = fit.mle(pd.concat(map(pd.DataFrame, files.blocks(rows, 10, gaps=gaps)))).model
        difference = np.abs(answer / np.append(model.mean, model.cov) - 1).max()
        size = f"{path.stat().st_size / 1e9:.2f} GB, {rows:,} × 10"
        yield size, f"{gaps:.0%}", duration(seconds), f"{peak / 1e6:.0f} MB", f"{difference:.0e}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        header = ["Table", "Fit, verdict and odd rows", "--stream", "pandas, the fit alone"]
        print_table("The command", [*header, "Times faster"], in_memory(path))
        header = ["File", "Gaps", "Time", "Peak memory", "Relative difference from in memory"]
        print_table(f"Streaming, capped at {CAP // 10**6} MB", header, streamed(path))


if __name__ == "__main__":
    main()
