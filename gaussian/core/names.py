"""The names of a model's variables."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from gaussian.core.errors import GaussianError
from gaussian.core.words import listing


class Names(tuple[str, ...]):
    """Distinct names, in the order of the variables."""

    __slots__ = ()

    @classmethod
    def of(cls, names: Iterable[str] | None, dim: int, prefix: str = "x") -> Self:
        """Checked names for ``dim`` variables: x1, x2, and so on when none are given."""
        if names is None:
            return cls([f"{prefix}{i}" for i in range(1, dim + 1)])
        checked = names if isinstance(names, cls) else cls(_distinct(names))
        if len(checked) != dim:
            raise GaussianError(f"There are {len(checked)} names for {dim} variables.")
        return checked

    def positions(self, wanted: Iterable[str]) -> list[int]:
        """Where each wanted name stands. One name may be given without a list."""
        chosen = _distinct(wanted)
        if unknown := [name for name in chosen if name not in self]:
            raise GaussianError(
                f"There is no variable named {unknown[0]!r}. Choose from {listing(self)}."
            )
        return [self.index(name) for name in chosen]

    def others(self, positions: Iterable[int]) -> list[int]:
        return sorted(set(range(len(self))).difference(positions))

    def at(self, positions: Iterable[int]) -> Self:
        return type(self)([self[i] for i in positions])


def _distinct(names: Iterable[str]) -> list[str]:
    one = isinstance(names, str) or not isinstance(names, Iterable)
    listed = [str(names)] if one else [str(name) for name in names]
    if len(set(listed)) < len(listed):
        repeated = Counter(listed).most_common(1)[0][0]
        raise GaussianError(f"The name {repeated!r} is given more than once. Use each name once.")
    if not all(map(str.strip, listed)):
        raise GaussianError("A variable's name is empty. Give each variable a name.")
    return listed
