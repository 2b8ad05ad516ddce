"""What the analyses of one dimension share: its comparisons, model and folds, and the work allowed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from antiphon.analysis.evaluation.cross_validation import Marks, Validation, cross_validate
from antiphon.analysis.evaluation.folds import Fold, only
from antiphon.analysis.evaluation.learner import Learner
from antiphon.analysis.evaluation.protocol import Protocol
from antiphon.analysis.evaluation.results import UnsupportedError
from antiphon.arrays import Floats, Integers
from antiphon.judgements.table import Judgements
from antiphon.progress import Progress

_HOPELESS = 8
"""An analysis is left out when one participant alone would take so many times its allowance."""


@dataclass(frozen=True)
class DimensionSetup:
    dimension: str
    answers: Judgements
    learner: Learner
    folds: list[Fold]
    protocol: Protocol
    share: float
    """This dimension's part of the effort."""
    progress: Progress = field(repr=False)

    def rng(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.protocol.seed, purpose])

    def allowance(self, seconds: float) -> float:
        """In the units of `Learner.cost`."""
        effort = self.protocol.effort
        return math.inf if effort is None else 1000 * seconds * effort * self.share

    def costs(self, jobs: Sequence[Validation]) -> Floats:
        """What each participant adds to the cost of these jobs."""
        costs = np.zeros(len(self.answers.participants))
        for job in jobs:
            for fold in job.folds:
                for split in fold.splits:
                    costs[self.answers.who[split.test[0]]] += job.cost(split)
        return costs

    def affordable(self, costs: Floats, seconds: float, *, essential: bool = False) -> Integers:
        """As many participants as fit in the allowance, in one random order that all analyses share."""
        order = self.rng(0).permutation(len(costs))
        order = order[costs[order] > 0]
        if not essential:
            self.require(costs[order[0]], seconds)
        fitting = np.searchsorted(np.cumsum(costs[order]), self.allowance(seconds), side="right")
        return np.sort(order[: max(fitting, 1)])

    def require(self, cost: float, seconds: float) -> None:
        if cost > _HOPELESS * self.allowance(seconds):
            raise UnsupportedError("It would take too long for a first look. The paper's protocol runs it.")

    def folds_of(self, participants: Integers) -> list[Fold]:
        return only(self.folds, self.answers, participants)

    def run(self, jobs: Sequence[Validation], what: str, progress: Progress | None = None) -> Iterator[Marks]:
        what, progress = f"{self.dimension}: {what}", progress or self.progress
        return cross_validate(self.answers, jobs, seed=self.protocol.seed, what=what, progress=progress)
