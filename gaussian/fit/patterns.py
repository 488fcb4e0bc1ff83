"""Rows grouped by their pattern of gaps, and condensed to sufficient statistics.

A *weighted row* is ``[w, x - w * origin]``, with NaN for a gap; an ordinary row has w = 1. The
likelihood sees the rows of one pattern only through their cross-products, so the triangle of their
QR decomposition can stand in for any number of them. It is again a set of weighted rows, and the
squared weights still add up to the count.
"""

from dataclasses import dataclass

import numpy as np

from gaussian.core.arrays import Array, Ints, Mask

_CACHE_CELLS = 2**16
BATCH_CELLS = 2**20
# Cross-products square the condition number. Above this eigenvalue they keep eleven digits.
WELL_CONDITIONED = 1e-5


def with_weights(values: Array, origin: Array) -> Array:
    rows = np.ones((len(values), len(origin) + 1))
    np.subtract(values, origin, out=rows[:, 1:])
    return rows


def count(rows: Array) -> int:
    """How many ordinary rows these weighted rows stand for."""
    return round(float(rows[:, 0] @ rows[:, 0]))


def triangle(rows: Array) -> Array:
    """The upper triangle with the same cross-products as the rows, and no negative diagonal."""
    upper: Array = np.asarray(np.linalg.qr(rows, mode="r"))
    upper *= np.where(upper.diagonal() < 0, -1.0, 1.0)[:, None]
    return upper


def quick_triangle(values: Array, origin: Array) -> Array | None:
    """The triangle of ordinary rows from their cross-products; None if that would lose digits."""
    with np.errstate(all="ignore"):
        # Centring is most of one column's work, and near zero it saves only two digits.
        uncentred = len(origin) == 1 and abs(origin[0]) < 10 * values[:1000].std()
        products = _sums(values[:, 0]) if uncentred else _cross_products(values, origin)
        lengths = np.sqrt(products.diagonal())
        cosines = products / np.outer(lengths, lengths)
    if not np.isfinite(cosines).all() or np.linalg.eigvalsh(cosines)[0] < WELL_CONDITIONED:
        return None
    upper: Array = np.linalg.cholesky(cosines).T * lengths
    if uncentred:
        upper[0, 1] -= upper[0, 0] * origin[0]
    return upper


def _sums(column: Array) -> Array:
    total = np.einsum("i->", column)
    return np.array([[len(column), total], [total, column @ column]])


def _cross_products(values: Array, origin: Array) -> Array:
    """Those of [1, x − origin], summed in cache-sized blocks and given up at the first gap."""
    width = len(origin) + 1
    step = max(_CACHE_CELLS // len(origin), 1024)
    buffer, lower = np.ones((width, step)), np.zeros((width, width))
    for start in range(0, len(values), step):
        block = values[start : start + step].T
        shifted = buffer[:, : block.shape[1]]
        np.subtract(block, origin[:, None], out=shifted[1:])
        if width > 16:
            lower += shifted @ shifted.T
        else:  # BLAS is slow to multiply matrices this thin
            for i in range(1, width):
                lower[i, : i + 1] += shifted[: i + 1] @ shifted[i]
        if np.isnan(lower[-1].sum()):
            break
    lower[0, 0] = len(values)
    return np.tril(lower) + np.tril(lower, -1).T


def by_pattern(missing: Mask) -> tuple[Ints, Mask]:
    """An order with the fewest gaps first, and whether each row in it starts a new pattern."""
    # Packed flat and held byte by byte, since numpy is slow along short rows.
    padded = np.zeros((len(missing), -(-missing.shape[1] // 8) * 8), bool)
    padded[:, : missing.shape[1]] = missing
    keys = np.packbits(padded).reshape(-1, padded.shape[1] // 8).T.copy()
    gaps = np.bitwise_count(keys).sum(axis=0, dtype=np.uint16)
    order = np.lexsort((*keys, gaps))
    keys = np.take(keys, order, axis=1)
    first = np.ones(len(order), bool)
    first[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    return order, first


def condense(rows: Array) -> Array:
    """Equivalent weighted rows, of which no pattern has over twice as many as it has values."""
    missing = np.isnan(rows)
    order, first = by_pattern(missing)
    starts = np.flatnonzero(first)
    sizes = np.diff(starts, append=len(rows))
    observed = ~missing[order[starts]]
    widths = observed.sum(axis=1)
    crowded = sizes > 2 * widths
    kept = order[np.repeat(~crowded, sizes)]
    result = np.full((len(kept) + widths[crowded].sum(), rows.shape[1]), np.nan)
    np.take(rows, kept, axis=0, out=result[: len(kept)], mode="clip")
    at = len(kept)
    for start, size, columns in zip(
        starts[crowded], sizes[crowded], observed[crowded], strict=True
    ):
        group = np.take(rows, order[start : start + size], axis=0)
        upper = np.linalg.qr(group[:, columns], mode="r")
        result[at : at + len(upper), columns] = upper
        at += len(upper)
    return result


def seen_together(rows: Array) -> Ints:
    """For each pair of columns, how many ordinary rows have both."""
    together = np.zeros((rows.shape[1] - 1,) * 2)
    for block in np.array_split(rows, rows.size // BATCH_CELLS + 1):
        seen = ~np.isnan(block[:, 1:]) * block[:, :1]
        together += seen.T @ seen
    return np.rint(together).astype(np.intp)


@dataclass(frozen=True)
class Batch:
    """Rows with about as many gaps as each other, laid out for stacked linear algebra."""

    index: Ints  # where these rows stand in the table
    pattern: Ints  # of each row
    gaps: Ints  # per pattern, its missing columns, padded with observed ones
    is_gap: Mask  # False for that padding


def batches(rows: Array) -> list[Batch]:
    missing = np.isnan(rows)
    order, first = by_pattern(missing)
    widths = missing[order[first]].sum(axis=1)[np.cumsum(first) - 1]
    found, start = [], 0
    while start < len(rows):
        # Padding a few hundred rows costs less than another batch does.
        width = widths[min(start + 255, len(rows) - 1)]
        room = BATCH_CELLS // (rows.shape[1] * (width + 1)) + 1
        stop = min(start + room, np.searchsorted(widths, width, side="right"))
        index, new = order[start:stop], first[start:stop].copy()
        new[0] = True
        patterns = missing[index[new]]
        gaps = np.argsort(~patterns, axis=1, kind="stable")[:, : widths[stop - 1]].copy()
        found.append(Batch(index, np.cumsum(new) - 1, gaps, np.take_along_axis(patterns, gaps, 1)))
        start = stop
    return found
