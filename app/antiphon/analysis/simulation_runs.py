"""Running a study on simulated listeners, to see how accurate it would be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite

import numpy as np
from scipy.stats import kendalltau

from antiphon.analysis.replay import interview, live, refitted
from antiphon.analysis.simulation import draw_taste, simulate_listeners
from antiphon.arrays import Floats
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.panel import Panel
from antiphon.engine.policy import Policy
from antiphon.errors import InputError
from antiphon.planned_tests import COMPARE, PlannedTest

SECONDS_TO_DECIDE = 3.0
POWER = 0.8
"""The chance of finding a true difference that a plan aims for."""
_PEOPLE_SCORED = 12


@dataclass(frozen=True)
class PlanSettings:
    target: float = 0.85
    """The share of pairs of excerpts to be put in their true order."""
    comparisons: Sequence[int] = ()
    """Per participant and dimension, to try. By default a few that suit the catalogue."""
    participants: Sequence[int] = ()
    """Sizes of panel to try, likewise."""
    agreement: float = 0.6
    """The share of a listener's variance that all listeners have in common."""
    signal: float = 2.0
    """The standard deviation of a listener's scores, where their noise is 1."""
    method: str = "panel"
    selection: str = "evoi"
    random_share: float = 0.15
    seconds_per_comparison: float = 2 * 15 + SECONDS_TO_DECIDE
    dimensions: int = 1
    repeats: int | None = None
    """Simulated studies per setting. By default 6 to 20, and 1 for over 100 excerpts, which vary less."""
    seed: int = 0
    answers: AnswerScale = "binary"
    test: PlannedTest = COMPARE
    """Among systems, `comparisons` may count ratings, MUSHRA's pages or ABX trials instead."""
    source_spread: float = 0.5
    """The standard deviation of a system's score from source to source."""
    rating_noise: float | None = None
    """The standard deviation of a listener's noise in a pilot's ratings, in their units."""
    rating_range: float | None = None
    """From the lowest to the highest of a pilot's scale, or of its ratings if the scale is unknown."""
    correct: float = 0.65
    """In ABX, the smallest proportion of right answers that matters."""

    def __post_init__(self) -> None:
        if not 0.5 < self.target < 1:
            raise InputError(
                f"The target must be above 0.5, which is chance, and below 1, not {self.target}."
            )
        if not 0.5 < self.correct < 1:
            raise InputError(f"The proportion correct must be above 0.5 and below 1, not {self.correct}.")
        if not 0 <= self.agreement <= 1:
            raise InputError(f"The agreement must be from 0 to 1, not {self.agreement}.")
        positive = {
            "signal": self.signal,
            "time per comparison": self.seconds_per_comparison,
            "number of dimensions": self.dimensions,
            "number of repeats": 1 if self.repeats is None else self.repeats,
            "number of comparisons": min(self.comparisons, default=1),
            "number of participants": min(self.participants, default=1),
        }
        for name, value in positive.items():
            if not (isfinite(value) and value > 0):
                raise InputError(f"The {name} must be above 0, not {value}.")
        if not (isfinite(self.source_spread) and self.source_spread >= 0):
            raise InputError(f"The spread between sources must be 0 or more, not {self.source_spread}.")
        if self.seed < 0:
            raise InputError(f"The seed cannot be negative, as {self.seed} is.")


def ordered_right(estimate: Floats, truth: Floats) -> float:
    """The share of pairs of excerpts that are in their true order. A tie is half right."""
    estimate = estimate.round(9)
    sizes = np.unique(estimate, return_counts=True)[1]
    untied = 1 - (sizes * (sizes - 1)).sum() / (len(truth) * (len(truth) - 1))
    # Kendall's tau-b divides by the root of the untied share, which is undone here.
    return float(1 + kendalltau(estimate, truth).statistic * np.sqrt(untied)) / 2 if untied else 0.5


def run_study(
    n: int, features: Floats | None, groups: Sequence[str] | None, study: PlanSettings
) -> list[tuple[int, float, float]]:
    """For each size of panel: the size, the accuracy of a participant's scores, and of the consensus.

    There are `n` excerpts, and `study` has one number of comparisons.
    """
    rng, [comparisons] = np.random.default_rng(study.seed), study.comparisons
    panel = Panel(n, features, study.method, groups, answers=study.answers)
    policy = Policy(study.selection, study.random_share, comparisons=comparisons)
    scaled = np.empty((n, 0)) if features is None else panel.scaler.transform(features)
    consensus = draw_taste(scaled, rng)
    listeners = simulate_listeners(
        max(study.participants),
        rng=rng,
        features=features,
        consensus=consensus,
        agreement=study.agreement,
        signal=study.signal,
    )
    given: list[Observations] = []
    rows = []
    for arrival, listener in enumerate(listeners):
        # A large catalogue is slow to fit, so its panel is refitted only where it is measured.
        panel = refitted(panel, given) if n <= 100 else panel
        pick = live(panel, policy, arrival, study.seed, rng)
        given.append(interview(pick, partial(listener.grade, rng=rng, scale=study.answers), comparisons))
        if len(given) in study.participants:
            panel = panel.fitted(given)
            scored = range(0, len(given), -(-len(given) // _PEOPLE_SCORED))
            own = np.mean([ordered_right(panel.member(i).mean, listeners[i].scores) for i in scored])
            rows.append((len(given), float(own), ordered_right(panel.consensus().mean, consensus)))
    return rows


def pilot_tastes(panel: Panel) -> tuple[float, float]:
    """The agreement and signal of simulated listeners who resemble a fitted panel."""
    population, items = panel.population, np.arange(panel.n_items)[:: -(-panel.n_items // 300)]
    beliefs = population.pooled.joint(items), population.newcomer().joint(items)
    shared, total = (
        mean.var() + covariance.diagonal().mean() - covariance.mean() for mean, covariance in beliefs
    )
    return float(shared / total), float(np.sqrt(total))
