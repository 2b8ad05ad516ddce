"""The algebra of crossed terms, in time linear in the answers (docs/methods.md).

The *core* is the few weights whose joint posterior is wanted, and any other small terms. All means, and the
core's covariance, are exact. Only the other weights' variances, given the core, come from `Blocks`.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from antiphon.arrays import Floats
from antiphon.engine.crossed.blocks import Blocks
from antiphon.engine.crossed.terms import CrossedTerm
from antiphon.engine.inference.approximations import cavities, match
from antiphon.engine.inference.linalg import symmetric, tally
from antiphon.engine.inference.systems import Sites
from antiphon.engine.likelihood import Bounds, Points
from antiphon.errors import ConvergenceError

# Small terms join the core up to this size, and this size squared times the answers.
_SMALL_CORE, _SMALL_WORK = 80, 2e7
_TOLERANCE, _MOST_STEPS = 1e-3, 1000
_SLACK_PER_ANSWER, _LAST_SLACK = 5e-8, 1e-9
"""The relative error allowed in the core's variances: in the climb, where it weighs the less the more answers
there are, and in the result, where `influence` errs by its root times the answers'."""
_MOST_LEVERAGE = 0.999


class CrossedSolver:
    mean: Floats
    covariance: Floats
    """Of the core, which starts with the reported terms in their order."""

    def __init__(self, terms: Sequence[CrossedTerm]) -> None:
        answers, sizes = terms[0].design.shape[0], [term.design.shape[1] for term in terms]
        ranked = sorted(range(len(terms)), key=lambda k: 0 if terms[k].reported else sizes[k])
        fits = np.cumsum([sizes[k] for k in ranked]) <= min(_SMALL_CORE, (_SMALL_WORK / answers) ** 0.5)
        core = [k for k, small in zip(ranked, fits, strict=True) if small or terms[k].reported]
        families: dict[str, list[int]] = {}
        for k in ranked[len(core) :]:
            families.setdefault(terms[k].beside or terms[k].name, []).append(k)
        order = [*core, *(k for family in families.values() for k in family)]
        self._term = np.repeat(order, [sizes[k] for k in order])
        """Of each weight, the core's first."""
        self._factors = np.concatenate([terms[k].factors * np.ones(sizes[k]) for k in order])
        self._core = hstack([terms[k].design for k in core]).toarray()
        designs = [csr_array(hstack([terms[k].design for k in family])) for family in families.values()]
        if not designs:  # One idle weight spares every step a special case.
            designs = [csr_array(([0.0], ([0], [0])), (answers, 1))]
            self._term, self._factors = np.append(self._term, len(terms)), np.append(self._factors, 1)
        self._blocks = Blocks(designs)
        self._rest, self._back = self._blocks.design, csr_array(self._blocks.design.T)
        self.reported = sum(term.design.shape[1] for term in terms if term.reported)
        self._mimic = np.zeros((self._rest.shape[1], self._core.shape[1]))
        """How the other weights would explain each of the core's columns."""
        self._left = self._core
        """What that leaves of those columns."""
        self.mean, self._others = np.zeros(self._core.shape[1]), np.zeros(self._rest.shape[1])
        self.covariance = np.eye(len(self.mean))
        self.state = np.zeros((2, answers))

    def assume(self, variances: Floats, roughness: float = 1.0) -> None:
        # The gradient jumps whenever the mimic is renewed, and a climb could circle such a jump for ever.
        self._slack = roughness**2 * _SLACK_PER_ANSWER * len(self._core)
        self._count, self._prior = len(variances), np.append(variances, 1)[self._term] * self._factors

    def sweep(self, state: Floats, bounds: Bounds) -> Floats:
        is_exact = isinstance(bounds, Points)  # Such sites do not depend on the cavity: one sweep will do.
        sites = match(0 * state[0], 0 * state[0], bounds) if is_exact else Sites.of(*state)
        self._weight, self._seen = sites.precision, sites.shift / sites.precision
        core_prior, self._rest_prior = np.split(self._prior, [len(self.mean)])
        given_core, self._given_core, self._within = self._blocks.propagate(self._rest_prior, self._weight)
        self._eliminate(self._slack)
        # The core's mean takes a Newton step, whose gradient is exact even where its curvature is rough.
        rest, start = (self._seen - self._core @ self.mean)[:, None], self._others[:, None]
        others = self._solved(rest - self._rest @ start, start, _TOLERANCE**2)[:, 0]
        residual = rest[:, 0] - self._rest @ others
        step = self.covariance @ ((self._weight * residual) @ self._core - self.mean / core_prior)
        self.mean, self._others = self.mean + step, others - self._mimic @ step
        mean = self._seen - residual + self._left @ step
        variance = np.minimum(given_core + self._through(self._left), _MOST_LEVERAGE / self._weight)
        self.cavity = cavities(sites, mean, variance)
        return state if is_exact else np.array(match(*self.cavity, bounds))

    def polish(self) -> None:
        self._eliminate(_LAST_SLACK)

    def _eliminate(self, slack: float) -> None:
        """The core's covariance, from the Schur complement. As a sum of squares that squares the error."""
        mimic = self._solved(self._left, self._mimic, slack / self.covariance.diagonal())
        if mimic is not self._mimic:
            self._mimic, self._left = mimic, self._core - self._rest @ mimic
        schur = self._squares(self._left, self._mimic) + np.diag(1 / self._prior[: len(self.mean)])
        self.covariance = symmetric(np.linalg.inv(schur).astype(float))

    def _squares(self, left: Floats, mimic: Floats) -> Floats:
        scaled, shrunk = left * np.sqrt(self._weight[:, None]), mimic / np.sqrt(self._rest_prior[:, None])
        return np.asarray(scaled.T @ scaled + shrunk.T @ shrunk)

    def _solved(self, left: Floats, start: Floats, tolerance: Floats | float) -> Floats:
        """The other weights that explain columns, by conjugate gradients. `start` leaves `left`."""
        weight, prior = self._weight[:, None], self._rest_prior[:, None]
        solution, residual = start, self._back @ (weight * left) - start / prior
        if self._blocks.are_apart:
            return np.asarray(start + self._within @ residual)
        direction, last = np.zeros(start.shape), np.ones(start.shape[1])
        for _ in range(_MOST_STEPS):
            step = self._within @ residual
            size = np.einsum("ij,ij->j", residual, step)  # the error's, squared, in posterior sds
            if (size < tolerance).all():
                return solution
            direction, last = step + direction * (size / last), size + 1e-300
            image = self._back @ (weight * (self._rest @ direction)) + direction / prior
            length = size / (np.einsum("ij,ij->j", direction, image) + 1e-300)
            solution, residual = solution + length * direction, residual - length * image
        raise ConvergenceError("The model's equations could not be solved.")

    def _through(self, rows: Floats) -> Floats:
        """The variance that the core's uncertainty gives each row."""
        return np.asarray(np.einsum("ij,ij->i", rows @ self.covariance, rows))

    def _learnt(self) -> Floats:
        """The share of each weight's prior variance that the answers took away."""
        variance = np.append(self.covariance.diagonal(), self._given_core + self._through(self._mimic))
        return np.asarray(1 - variance / self._prior)

    def weights(self, term: int) -> Floats:
        """The posterior means of one term's."""
        return np.asarray(np.append(self.mean, self._others)[self._term == term])

    def gradient(self) -> Floats:
        mean = np.append(self.mean, self._others)
        return tally(self._term, mean**2 / self._prior - self._learnt(), self._count)[: self._count] / 2

    def information(self) -> Floats:
        """Roughly, the evidence's curvature by the logarithm of each variance."""
        return tally(self._term, self._learnt() ** 2, self._count)[: self._count] / 2

    def curvature(self) -> Floats:
        """The evidence's by the logarithm of each variance, then of a factor on all and the noise.

        This is the average information (Gilmour, Thompson and Cullis 1995), given the sites.
        """
        n, member = len(self.mean), self._term[:, None] == np.arange(self._count)
        parts = self._core @ (member[:n] * self.mean[:, None]) + self._rest @ (
            member[n:] * self._others[:, None]
        )
        parts = np.column_stack([parts, self._seen])
        mimic = self._solved(parts, np.zeros((len(self._others), self._count + 1)), _TOLERANCE)
        left = parts - self._rest @ mimic
        shared = self._core.T @ (self._weight[:, None] * left)
        return np.asarray((self._squares(left, mimic) - shared.T @ self.covariance @ shared) / 2)

    def slopes(self) -> Floats:
        """Of the reported weights' covariance, by the same parameters as `curvature`."""
        with_reported = self.covariance[:, : self.reported]
        rows = np.vstack([with_reported, self._mimic @ with_reported]) / np.sqrt(self._prior[:, None])
        own = (rows[self._term == k] for k in range(self._count))
        return np.array([*(each.T @ each for each in own), with_reported[: self.reported]])

    def influence(self) -> Floats:
        """(answers, reported weights): what each answer's departure from the reported terms adds to them."""
        n = self.reported
        departure = self._weight * (self._seen - self._core[:, :n] @ self.mean[:n])
        return np.asarray(departure[:, None] * (self._left @ self.covariance[:, :n]))
