"""One question, put in the same way to a model or to a fit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from gaussian.core.lazy import lazy
from gaussian.core.normal import Gaussian
from gaussian.core.regions import Limits, Probability
from gaussian.fit.result import Fit


@dataclass(frozen=True, eq=False)
class Question:
    """What some variables are likely to be, given the ``observed`` values of others.

    >>> g = Gaussian([0, 0], [[1, 0.8], [0.8, 1]], names=["a", "b"])
    >>> [round(end, 2) for end in Question(g, {"a": 1}).interval("b")]
    [-0.38, 1.98]
    >>> [round(end, 2) for end in Question(Fit(g, n=20), {"a": 1}).interval("b")]
    [-0.59, 2.19]
    """

    source: Gaussian | Fit
    observed: Mapping[str, float]

    @property
    def model(self) -> Gaussian:
        return self.source.model if isinstance(self.source, Fit) else self.source

    @lazy
    def conditional(self) -> Gaussian:
        """Every variable that is not observed, with a fit's parameters taken as exact."""
        found = self.model.condition(self.observed)
        if isinstance(self.source, Fit) and found.rank < found.dim:
            self.source.predict(self.observed)  # refuses a certainty that comes from too few rows
        return found

    @property
    def extrapolates(self) -> bool:
        return isinstance(self.source, Fit) and self.source.extrapolates(self.observed)

    def about(self, names: Iterable[str]) -> "Question":
        """The same question, with all but these and the observed variables marginalized out."""
        source = self.source.marginal(dict.fromkeys([*names, *self.observed]))
        return self if source is self.source else replace(self, source=source)

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """A fit's is the prediction interval, from the rows that stand behind this variable."""
        if isinstance(self.source, Fit):
            own = self.source.marginal([name, *self.observed])
            return own.predict(self.observed).interval(name, level)
        return self.conditional.interval(name, level)

    def probability(self, limits: Limits, level: float = 0.95) -> Probability:
        """A fit's comes with confidence intervals at ``level``."""
        if isinstance(self.source, Fit):
            return self.source.probability(limits, level, self.observed)
        return self.conditional.probability(limits)
