"""Label columns that explain why a table is not one Gaussian."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaussian.core.arrays import Array, Ints
from gaussian.core.errors import GaussianError
from gaussian.core.lazy import lazy
from gaussian.diagnostics.departure import Departure, departure_of
from gaussian.diagnostics.sample import Sample

_MAX_GROUPS = 50
_NO_LABEL = {"", "nan", "<NA>", "NaT"}


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    labels: list[str]  # the largest group first
    gain: float  # in twice the log-likelihood, less Schwarz's penalty
    explained: float  # the share of variance between the groups, along the best direction
    within: Sample  # each row's deviation from its group, in units of that group's spread
    codes: Ints  # the group of each of those rows

    @lazy
    def departure(self) -> Departure:
        """What is left within the groups."""
        return departure_of(self.within)

    @property
    def is_wide(self) -> bool:
        return self.explained >= 0.5

    def explains(self, pooled: Departure) -> bool:
        """Whether the groups lie clearly apart, or remove half of the departure."""
        if self.explained >= 0.75:
            return True
        departs = self.is_wide or pooled.evidence > 1
        return departs and self.departure.evidence < max(pooled.evidence / 2, 1)

    def centred(self, column: Array) -> Array:
        """A column of the table, less each row's group mean and without its gaps."""
        values = column[self.within.index]
        values, codes = values[~np.isnan(values)], self.codes[~np.isnan(values)]
        centred: Array = values - np.bincount(codes, values)[codes] / np.bincount(codes)[codes]
        varies = centred.std() > 1e-9 * values.std()
        return centred if varies else np.zeros(len(centred))


def as_candidates(groups: Any, n: int) -> dict[str, Any]:
    """Label columns by name, each with ``n`` labels."""
    if groups is None:
        return {}
    if isinstance(groups, Mapping) or hasattr(groups, "columns"):
        candidates = {str(name): labels for name, labels in groups.items()}
    else:
        candidates = {str(getattr(groups, "name", None) or "group"): groups}
    for name, labels in candidates.items():
        if isinstance(labels, str) or not hasattr(labels, "__len__") or len(labels) != n:
            raise GaussianError(f"The labels {name!r} need one entry for each of the {n} rows.")
    return candidates


def best_groupings(candidates: dict[str, Any], sample: Sample) -> list[Grouping]:
    """The few label columns that improve the fit most, the best first."""
    groupings = [
        found
        for name, labels in candidates.items()
        if name not in sample.names
        and (found := _grouping(name, _texts(labels, sample.index), sample))
        and found.gain > 0
    ]
    return sorted(groupings, key=lambda each: -each.gain)[:3]


def _texts(labels: Any, index: Ints) -> list[str]:
    """The labels of these rows, with an empty one where there is none."""
    chosen = labels.iloc[index].tolist() if hasattr(labels, "iloc") else [labels[i] for i in index]
    texts = ("" if label is None else str(label).strip() for label in chosen)
    return ["" if text in _NO_LABEL else text for text in texts]


def _grouping(name: str, texts: list[str], sample: Sample) -> Grouping | None:
    labels = [label for label, _ in Counter(filter(None, texts)).most_common()]
    labelled = np.flatnonzero(list(map(bool, texts)))
    n, dim, count = len(labelled), len(sample.names), len(labels)
    if not 2 <= count <= min(_MAX_GROUPS, n // 4, n - dim - 4) or 2 * n < len(texts):
        return None
    numbers = {label: number for number, label in enumerate(labels)}
    codes = np.array([numbers[text] for text in texts if text])
    white = Sample(sample.values[labelled], sample.names, labelled).white
    within, gain, explained = _within(white, codes)
    penalty = (count - 1) * (dim + 1) * float(np.log(n))
    deviations = Sample(within, sample.names.at(range(white.shape[1])), sample.index[labelled])
    return Grouping(name, labels, gain - penalty, explained, deviations, codes)


def _within(white: Array, codes: Ints) -> tuple[Array, float, float]:
    """Each group gets its own mean and its own overall spread, and all share one shape."""
    n, dim = white.shape
    members = codes == np.arange(codes.max() + 1)[:, None]
    sizes = members.sum(axis=1)
    deviations = white - (members @ white / sizes[:, None])[codes]
    variances, axes = np.linalg.eigh(deviations.T @ deviations / n)
    variances = np.maximum(variances, 1e-6)
    deviations = deviations @ (axes / np.sqrt(variances))
    # One ordinary row's worth of spread is added, so that a lone row has some.
    spreads = (members @ np.square(deviations).sum(axis=1) + dim) / (dim * sizes)
    gain = -n * np.log(variances).sum() - dim * sizes @ np.log(spreads)
    return deviations / np.sqrt(spreads)[codes, None], float(gain), float(1 - variances[0])
