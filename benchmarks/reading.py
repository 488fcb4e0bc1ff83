"""Reading text against pandas.read_csv told every setting: time, peak memory and growth."""

import multiprocessing
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import best_time, duration, print_table
from gaussian import tables

FORMS = {"plain": (",", "."), "semicolons, decimal commas": (";", ",")}


def write(path: Path, rows: int, columns: int, form: str, gaps: float = 0.0) -> Path:
    rng = np.random.default_rng(0)
    values = rng.normal(50, 10, (columns, rows)).round(5)
    cells = [pa.array(column, mask=rng.random(rows) < gaps) for column in values]
    pyarrow.csv.write_csv(pa.table(cells, [f"x{index}" for index in range(columns)]), path)
    marks = bytes.maketrans(b",.", "".join(FORMS[form]).encode())
    path.write_bytes(path.read_bytes().translate(marks))
    return path


def with_pandas(path: Path, form: str) -> pd.DataFrame:
    separator, decimal = FORMS[form]
    return pd.read_csv(path, sep=separator, decimal=decimal, encoding="utf-8", dtype=float)


def stream_through(path: Path) -> int:
    return sum(len(chunk.numeric) for chunk in tables.stream(path))


def _added_memory(work: Callable[[Path], object], path: Path) -> int:
    tables.read(b"a,b\n1,2\n3,5\n")
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.002):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        work(path)
    finally:
        done.set()
    return max(sizes) - sizes[0]


def peak_memory(work: Callable[[Path], object], path: Path) -> str:
    """Resident memory added in a fresh process, and its ratio to the size of the file."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        added = pool.apply(_added_memory, (work, path))
    return f"{added / 2**20:.0f} MB, {added / path.stat().st_size:.1f}×"


def against_pandas(path: Path) -> Iterator[list[str]]:
    for rows, columns, form, gaps in [
        (1_000_000, 10, "plain", 0.0),
        (1_000_000, 10, "semicolons, decimal commas", 0.0),
        (1_000_000, 10, "plain", 0.1),
        (10_000, 1_000, "plain", 0.0),
    ]:
        write(path, rows, columns, form, gaps)
        np.testing.assert_allclose(tables.read(path).numeric, with_pandas(path, form), rtol=1e-15)
        ours = best_time(lambda: tables.read(path), 4)
        theirs = best_time(lambda form=form: with_pandas(path, form), 4)
        name = f"{rows:,} × {columns:,}, {form}" + (f", {gaps:.0%} gaps" if gaps else "")
        ratio = f"{ours / theirs:.2f}×"
        yield [name, duration(ours), duration(theirs), ratio, peak_memory(tables.read, path)]


def growth(path: Path) -> Iterator[list[str]]:
    previous = None
    for rows in (100, 1_000, 10_000, 100_000, 1_000_000):
        write(path, rows, 10, "plain")
        whole, streamed = (
            best_time(lambda: tables.read(path)),
            best_time(lambda: stream_through(path)),
        )
        factor = f"{whole / previous:.1f}×" if previous else ""
        memory = peak_memory(stream_through, path).split(",")[0]
        yield [f"{rows:,}", duration(whole), factor, duration(streamed), memory]
        previous = whole


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        print_table(
            "Reading a file (targets: at most 2× the time of pandas, and 3× the file in memory)",
            ["Table", "tables.read", "pandas.read_csv", "Time over pandas", "Peak memory"],
            against_pandas(path),
        )
        print_table(
            "Ten times the rows, 10 columns",
            ["Rows", "tables.read", "Over the row above", "tables.stream", "Its peak memory"],
            growth(path),
        )


if __name__ == "__main__":
    main()
