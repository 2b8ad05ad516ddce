"""The engine's model of one participant, as evaluation fits it: afresh in every fold, with no panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.batch import individual_leads, paper_leads
from antiphon.engine.gaussians import SMALL_CATALOGUE
from antiphon.engine.likelihood import PRIOR_LIKELIHOODS
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.panel import Panel
from antiphon.engine.paper.model import PreferenceModel
from antiphon.engine.posterior import Posterior
from antiphon.engine.priors.scaling import Scaler

UNTUNED = "untuned"
"""The paper's model at its starting hyperparameters: what a first look uses where it needs very many fits."""
_SOLVES = {UNTUNED: 1, "individual": 3.5, "paper": 10}

Inference = Callable[[Observations], Posterior]


@dataclass(frozen=True)
class Learner:
    method: str
    features: Floats
    """Raw, (excerpts, columns). With no columns the excerpts are unrelated."""
    groups: tuple[str, ...]
    scale: AnswerScale = "binary"

    def using(self, columns: Sequence[int]) -> Self:
        groups = tuple(self.groups[column] for column in columns)
        return replace(self, features=self.features[:, list(columns)], groups=groups)

    def untuned(self, when: bool) -> Self:
        return replace(self, method=UNTUNED) if when else self

    def _scaler(self, unseen: Integers) -> Scaler:
        return Scaler.fit(np.delete(self.features, unseen, axis=0), self.groups)

    def model(self, unseen: Integers) -> Inference:
        """The whole model, with features scaled by the excerpts that are not held out."""
        scaler = self._scaler(unseen)
        if self.method == UNTUNED:
            model = PreferenceModel(scaler.transform(self.features))
            return lambda given: model.posterior(*given.wins())
        panel = Panel(len(self.features), self.features, self.method, answers=self.scale, scaler=scaler)
        return lambda given: panel.posterior(*given)

    def leads(
        self, unseen: Integers, trainings: Sequence[Observations], tests: Sequence[Observations]
    ) -> list[Floats]:
        """For each training set, by how much that model scores its tests' winners above their losers."""
        scaled = self._scaler(unseen).transform(self.features)
        asked = [each.wins() for each in tests]
        if self.method == "individual":
            return individual_leads(scaled, trainings, asked, PRIOR_LIKELIHOODS[self.scale])
        return paper_leads(scaled, trainings, asked, tuned=self.method != UNTUNED)

    def cost(self, n_answers: int) -> float:
        """Roughly the milliseconds that one fit takes. A formula, so that results never depend on a clock."""
        size = min(n_answers, len(self.features))
        solve = 0.03 + n_answers / 2500 + (size / 75) ** 2 + (size / 170) ** 3
        if len(self.features) > SMALL_CATALOGUE:  # The kernel is then computed afresh for each fit.
            solve += 0.1
        return solve * _SOLVES[self.method]
