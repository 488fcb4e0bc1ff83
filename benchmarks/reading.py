"""Reading text against pandas.read_csv told every setting: time, peak memory and growth."""

import multiprocessing
import tempfile
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks import files
from benchmarks.timing import best_time, duration, print_table
from gaussian import tables

FORMS = {"plain": ",.", "semicolons, decimal commas": ";,"}


def write(path, rows, columns, form="plain", gaps=0.0):
    marks = bytes.maketrans(b",.", FORMS[form].encode())
    path.write_bytes(files.content(rows, columns, gaps=gaps).translate(marks))


def stream_through(path):
    return sum(len(chunk.numeric) for chunk in tables.stream(path))


def _added_memory(work, path):
    tables.read(b"a,b\n1,2\n3,5\n")
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.002):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        work(path)
    finally:
        done.set()
    return max(sizes) - sizes[0]


def peak_memory(work, path):
    """The resident memory that the work adds to a fresh process."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_added_memory, (work, path))


def against_pandas(path):
    for rows, columns, form, gaps in [
        (1_000_000, 10, "plain", 0.0),
        (1_000_000, 10, "semicolons, decimal commas", 0.0),
        (1_000_000, 10, "plain", 0.1),
        (10_000, 1_000, "plain", 0.0),
    ]:
        write(path, rows, columns, form, gaps)
        separator, decimal = FORMS[form]
        peer = partial(pd.read_csv, path, sep=separator, decimal=decimal, dtype=float)
        np.testing.assert_allclose(tables.read(path).numeric, peer(), rtol=1e-15)
        rounds = [(best_time(partial(tables.read, path)), best_time(peer)) for _ in range(3)]
        ours, theirs = np.min(rounds, axis=0)
        added = peak_memory(tables.read, path)
        yield [
            f"{rows:,} × {columns:,}, {form}" + (f", {gaps:.0%} gaps" if gaps else ""),
            duration(ours),
            duration(theirs),
            f"{ours / theirs:.2f}×",
            f"{added / files.MB:.0f} MB, {added / path.stat().st_size:.1f}× the file",
        ]


def growth(path):
    previous = None
    for rows in (10_000, 100_000, 1_000_000):
        write(path, rows, 10)
        whole = best_time(partial(tables.read, path), 2)
        yield [
            f"{rows:,}",
            duration(whole),
            f"{whole / previous:.1f}×" if previous else "",
            duration(best_time(partial(stream_through, path))),
            f"{peak_memory(stream_through, path) / files.MB:.0f} MB",
        ]
        previous = whole


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        print_table(
            "Reading a file (targets: at most 2× the time of pandas, and 3× the file in memory)",
            ["Table", "tables.read", "pandas.read_csv", "Time over pandas", "Peak memory added"],
            against_pandas(path),
        )
        print_table(
            "Ten times the rows, 10 columns (target: about ten times the time)",
            ["Rows", "tables.read", "Over the row above", "tables.stream", "Its peak memory added"],
            growth(path),
        )


if __name__ == "__main__":
    main()
