"""Maximum likelihood with gaps: EM in square-root form, sped up by squared extrapolation.

The state is an upper triangle R, where RᵀR holds the second moments of [1, x]: the mean is its
first row and the covariance's factor the rest. A step whitens the filled rows by R and multiplies
it by their own triangle, so nearly collinear columns keep their digits.

Any d columns fit exactly through d rows, so with few complete rows the likelihood may have no peak.
A weak ridge prior then gives it one (Schafer, 1997).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import lapack

from gaussian.core.arrays import Array, Ints
from gaussian.core.factor import CUT, EPS, correlation, row_norms
from gaussian.core.names import Names
from gaussian.core.rows import blocks
from gaussian.fit import patterns
from gaussian.fit.exact import NoPeakError, RelationFinder
from gaussian.fit.information import equivalent_rows
from gaussian.fit.sweep import Sweep

Progress: TypeAlias = Callable[[float], object]

_DAMPING = 1e-8  # keeps one step from reaching a singular state; it moves no fixed point
_PRIOR_ROWS = 0.25  # in simulations, a whole row makes prediction intervals too wide


class Effort(NamedTuple):
    """When EM stops."""

    tolerance: float = 1e-9  # of a step, in the standard deviations of every direction
    steps: int = 3000
    work: float = 3e10  # in rough nanoseconds, counted and not timed, so that results repeat


FULL = Effort()
ROUGH = Effort(tolerance=1e-4, work=3e9)  # for the several fits that only serve to judge rows


@dataclass(frozen=True)
class Maximum:
    triangle: Array
    log_likelihood: float  # meaningless where the triangle is singular
    converged: bool
    mean_n: Ints
    cov_n: Ints
    steadied: bool = False  # by the prior


def maximise(
    rows: Array,
    resolution: Array,
    names: Names,
    together: Ints,
    progress: Progress | None,
    effort: Effort,
) -> Maximum:
    """The fit to weighted rows, about their origin. ``resolution`` is their rounding error."""
    observed = together.diagonal()
    mean, std = _column_moments(rows, observed)
    varying = np.flatnonzero(std > resolution)
    triangle = np.vstack([np.append(1, mean), np.zeros(len(mean) + 1)])
    mean_n, cov_n = observed.copy(), together.copy()
    if not varying.size:
        return Maximum(triangle, math.inf, True, mean_n, cov_n)

    table, std = np.take(rows, np.append(0, varying + 1), axis=1), std[varying]
    for part in blocks(*table.shape):
        table[part, 1:] = (table[part, 1:] - table[part, :1] * mean[varying]) / std
    em = _EM(table, np.maximum(resolution[varying] / std, CUT), names.at(varying), effort)
    try:
        converged = em.run(progress)
    except NoPeakError:
        if em.n <= 2 * len(varying):  # the prior would say more than the rows do
            raise
        converged = em.run_with_prior(progress)
    standard = em.with_dependents()
    triangle = np.pad(triangle[:1], ((0, len(standard) - 1), (0, 0)))
    triangle[:, varying + 1] += standard[:, 1:] * std
    if found := equivalent_rows(table, em.batches, em.sweep(em.state), standard[1:, 1:].T):
        pairs = np.ix_(varying, varying)
        mean_n[varying] = _cautious(found[0], mean_n[varying], em.n)
        cov_n[pairs] = _cautious(found[1], cov_n[pairs], em.n)
    jacobian = observed[varying] @ (np.log(std) + math.log(math.tau) / 2)
    log_likelihood = float(em.height + em.penalty(em.sweep(em.state)).trace() / 2 - jacobian)
    return Maximum(triangle, log_likelihood, converged, mean_n, cov_n, bool(em.prior.any()))


def _cautious(worth: Array, counted: Ints, n: int) -> Array:
    """What other columns win back rests on fitted slopes, which a short table fixes poorly."""
    rows: Array = np.rint(np.clip(counted, worth - (n - worth) * len(worth) / n, worth))
    return rows


def _column_moments(rows: Array, observed: Ints) -> tuple[Array, Array]:
    """The mean and standard deviation of each column's own values."""
    parts = [rows[part] for part in blocks(*rows.shape)]
    mean = sum(np.nansum(part[:, :1] * part[:, 1:], axis=0) for part in parts) / observed
    squares = sum(np.nansum((part[:, 1:] - part[:, :1] * mean) ** 2, axis=0) for part in parts)
    return mean, np.sqrt(squares / observed)


class _EM:
    """Runs on standardised rows. Columns that others fix exactly are left out of the state."""

    def __init__(self, table: Array, resolution: Array, names: Names, effort: Effort) -> None:
        self.table, self.n, self.effort = table, patterns.count(table), effort
        self.batches = patterns.batches(table)
        self.finder = RelationFinder(table, resolution, names)
        self.state: Array = np.eye(table.shape[1])
        self.free = np.ones(table.shape[1], bool)
        self.relations: Array = np.empty((0, table.shape[1]))
        self.prior = np.zeros(table.shape[1])  # added to each column's sum of squares
        self.height = -math.inf  # the log-likelihood, less the prior's penalty
        self.steps, self.work, self.reach, self.done = 0, 0.0, 4.0, 0.0

    def run(self, progress: Progress | None) -> bool:
        """Climb until the steps vanish, and say whether that came before the limit of work."""
        self._impose_relations_of_complete_rows()
        return self._climb(progress)

    def run_with_prior(self, progress: Progress | None) -> bool:
        """Go on with the prior. It has the variance that each column's best partner leaves to it,
        so it hardly weakens a strong correlation."""
        factor = self.state[1:, 1:]
        explained = np.square(correlation(factor.T @ factor) - np.eye(len(factor))).max(axis=0)
        self.prior[self.free] = np.append(0, _PRIOR_ROWS * np.maximum(1 - explained, 1e-4))
        margin = np.diag(np.sqrt(self.prior[self.free] / self.n))
        self.state = patterns.triangle(np.vstack([self.state, margin]))
        while True:
            converged = self._climb(progress)
            relation = self.finder.find_under_prior(self.sweep(self.state).precision)
            if relation is None:
                return converged
            self._impose(relation)

    def penalty(self, sweep: Sweep) -> Array:
        """The prior's sums of squares in whitened coordinates."""
        squares: Array = sweep.whitener * self.prior @ sweep.whitener.T
        return squares

    def _climb(self, progress: Progress | None) -> bool:
        tolerance, most_steps, most_work = self.effort
        while True:
            sweep = self.sweep(self.state)
            spent = max(self.steps / most_steps, self.work / most_work)
            if not self.prior.any():
                relation = self.finder.find(sweep.whitener, overdue=spent > 0.5)
                if relation is not None:
                    self._impose(relation)
                    continue
            move, self.height = self._step(self.state)
            size = np.abs(move - np.eye(len(move))).max()
            # Near a relation that is not quite exact, the rows themselves have fewer digits.
            converged = size < np.clip(10 * EPS * np.abs(sweep.whitener).max(), tolerance, 1e-3)
            closeness = 1 if converged else math.log(size) / math.log(tolerance)
            self.done = max(self.done, spent, closeness)
            if progress:
                progress(min(self.done, 1.0))
            if converged or spent >= 1:
                return bool(converged)
            self.state = self._leap(move)

    def sweep(self, state: Array) -> Sweep:
        whitener = np.zeros((len(state) - 1, len(self.free)))
        whitener[:, self.free] = lapack.dtrtri(state)[0].T[1:]
        return Sweep(whitener, self.relations, self.finder.resolution)

    def with_dependents(self) -> Array:
        """The state, with the columns that follow from it."""
        full = np.zeros((len(self.state), len(self.free)))
        full[:, self.free] = self.state
        ties = self.relations
        full[:, ~self.free] = -np.linalg.solve(ties[:, ~self.free], ties @ full.T).T
        return full

    def _impose_relations_of_complete_rows(self) -> None:
        """Any exact relation shows in them at once. As a start for EM, though, they mislead."""
        complete = self.table[~np.isnan(self.table).any(axis=1)]
        if (n := patterns.count(complete)) <= len(self.free):
            return
        upper = patterns.triangle(complete) / math.sqrt(n)
        margin = np.diag(self.finder.resolution + 1e-8 * row_norms(upper[1:].T))
        self.state = patterns.triangle(np.vstack([upper, margin]))
        while (relation := self.finder.find(self.sweep(self.state).whitener)) is not None:
            self._impose(relation)
        self.state = np.eye(len(self.state))

    def _impose(self, relation: Array) -> None:
        """Drop the column that weighs most in it, which leaves the others best conditioned."""
        own = 1 + np.abs(relation[1:]).argmax()
        self.state = patterns.triangle(np.delete(self.state, self.free[:own].sum(), axis=1))
        self.free[own] = False
        self.relations = np.vstack([self.relations, relation / relation[own]])

    def _step(self, state: Array) -> tuple[Array, float]:
        """The triangle that one EM step multiplies the state by, and the state's likelihood."""
        sweep = self.sweep(state)
        moments = np.zeros(state.shape)
        moments[1:, 1:] = self.penalty(sweep)
        log_likelihood = -self.n * np.log(state.diagonal()).sum() - moments.trace() / 2
        for batch in self.batches:
            filled = sweep.fill(self.table, batch)
            weights, white = filled.rows[:, 0], filled.rows @ sweep.whitener.T
            products = white.T @ white
            moments[1:, 0] += weights @ white
            moments[1:, 1:] += products + sweep.whitened_spread(batch, filled)
            log_likelihood += filled.counts @ filled.log_volume - products.trace() / 2
            self.work += sweep.cost(batch)
        moments[0, 0] = self.n
        self.steps += 1
        damped = moments * ((1 - _DAMPING) / self.n) + _DAMPING * np.eye(len(state))
        return np.asarray(np.linalg.cholesky(damped).T, float), float(log_likelihood)

    def _leap(self, move: Array) -> Array:
        """Extrapolate from two steps (SQUAREM), unless that lowers the likelihood."""
        identity = np.eye(len(move))
        second, to_beat = self._step(move @ self.state)
        both = second @ move
        speed, turn = move - identity, both - 2 * move + identity
        length = np.clip(np.linalg.norm(speed) / (np.linalg.norm(turn) + EPS**2), 1, self.reach)
        leap = identity + 2 * length * speed + length**2 * turn
        leap[0, 0] = 1
        if leap.diagonal().min() > 0.01:
            landed: Array = leap @ self.state
            settle, log_likelihood = self._step(landed)
            if log_likelihood > to_beat - 1e-10 * self.n:
                self.reach *= 4 if length == self.reach else 1
                return settle @ landed
        self.reach = max(float(length) / 4, 1)
        return both @ self.state
