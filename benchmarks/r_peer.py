"""Run a peer written in R on our data, timed inside R so that start-up and loading do not count."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_SCRIPT = """
suppressMessages(library({library}))
x <- matrix(readBin("rows.bin", "double", {size}), ncol = {columns}, byrow = TRUE)
x[is.nan(x)] <- NA
colnames(x) <- paste0("x", seq_len(ncol(x)))
{setup}
times <- c()
# The first run loads code, so a quick one is repeated whatever the budget.
while (sum(times) <= {budget} || (length(times) == 1 && times < 5)) {{
  start <- Sys.time()
  result <- {{ {work} }}
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}}
writeBin(as.double(c(min(times), {answer})), "answer.bin")
"""


@cache
def has_r(library: str) -> bool:
    """Whether R and this library of it are installed."""
    command = ["Rscript", "-e", f"library({library})"]
    return (
        bool(shutil.which("Rscript"))
        and not subprocess.run(command, capture_output=True).returncode
    )


def run_r(
    library: str,
    rows: NDArray[np.float64],
    work: str,
    answer: str,
    budget: float = 1.0,
    setup: str = "",
) -> tuple[float, NDArray[np.float64]]:
    """The best time of the R expression ``work``, and the numbers in ``answer``, flattened.

    ``work`` finds the rows in the matrix ``x``, and ``answer`` finds its value in ``result``.
    """
    script = _SCRIPT.format(
        library=library,
        size=rows.size,
        columns=rows.shape[1],
        budget=budget,
        setup=setup,
        work=work,
        answer=answer,
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.asarray(rows, float).tofile(folder / "rows.bin")
        (folder / "peer.R").write_text(script, encoding="utf-8")
        subprocess.run(["Rscript", "peer.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(folder / "answer.bin")
    return float(numbers[0]), numbers[1:]
