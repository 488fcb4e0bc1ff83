"""Gather the text columns of a table, a grid at a time."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gaussian.tables import words
from gaussian.tables.cells.grid import Grid
from gaussian.tables.cells.numbers import as_bytes

_GAPS = pa.array(words.GAP_LABELS)


class Labels:
    """Holds bare characters and lengths, as a wide table would need too many small arrays."""

    def __init__(self, columns: list[int]) -> None:
        self._places = {column: place for place, column in enumerate(columns)}
        self._characters = [bytearray() for _ in columns]
        self._lengths: list[NDArray[np.integer]] = []

    def add(self, grid: Grid) -> None:
        if not self._places:
            return
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(list(map(grid.text, self._places))))
        is_gap = pc.is_in(cells, _GAPS)
        offsets, raw = as_bytes(pc.if_else(is_gap, "", cells) if is_gap.true_count else cells)
        lengths, ends = np.diff(offsets).reshape(-1, len(grid)), offsets[:: len(grid)].tolist()
        self._lengths.append(lengths.astype(np.min_scalar_type(lengths.max())))
        for place, characters in enumerate(self._characters):
            characters += raw[ends[place] : ends[place + 1]]

    def column(self, column: int) -> pd.api.extensions.ExtensionArray:
        place = self._places[column]
        lengths = np.concatenate([part[place] for part in self._lengths])
        offsets = np.cumulative_sum(lengths, dtype=np.int64, include_initial=True)
        buffers = offsets, self._characters[place], np.packbits(lengths > 0, bitorder="little")
        cells = pa.LargeStringArray.from_buffers(len(lengths), *map(pa.py_buffer, buffers))
        return pd.array(cells, dtype="str")
