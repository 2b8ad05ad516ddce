"""Running a study on simulated listeners, to see how accurate it would be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.stats import kendalltau

from antiphon.analysis.replay import interview, live, refitted
from antiphon.analysis.simulation import draw_taste, simulate_listeners
from antiphon.arrays import Floats
from antiphon.engine.observations import AnswerScale, Observations
from antiphon.engine.panel import Panel
from antiphon.engine.policy import Policy

_PEOPLE_SCORED = 12


@dataclass(frozen=True, eq=False)
class SimulatedStudy:
    n_items: int
    features: Floats | None
    groups: Sequence[str] | None
    method: str
    policy: Policy
    participants: Sequence[int]
    """The sizes of panel at which accuracy is measured."""
    agreement: float
    signal: float
    seed: int
    answers: AnswerScale = "binary"


def ordered_right(estimate: Floats, truth: Floats) -> float:
    """The share of pairs of excerpts that are in their true order. A tie is half right."""
    estimate = estimate.round(9)
    sizes = np.unique(estimate, return_counts=True)[1]
    untied = 1 - (sizes * (sizes - 1)).sum() / (len(truth) * (len(truth) - 1))
    # Kendall's tau-b divides by the root of the untied share, which is undone here.
    return float(1 + kendalltau(estimate, truth).statistic * np.sqrt(untied)) / 2 if untied else 0.5


def run_study(study: SimulatedStudy) -> list[tuple[int, float, float]]:
    """For each size of panel: the size, the accuracy of a participant's scores, and of the consensus."""
    rng, n = np.random.default_rng(study.seed), study.n_items
    panel = Panel(n, study.features, study.method, study.groups, answers=study.answers)
    scaled = np.empty((n, 0)) if study.features is None else panel.scaler.transform(study.features)
    consensus = draw_taste(scaled, rng)
    listeners = simulate_listeners(
        max(study.participants),
        rng=rng,
        features=study.features,
        consensus=consensus,
        agreement=study.agreement,
        signal=study.signal,
    )
    given: list[Observations] = []
    rows = []
    for arrival, listener in enumerate(listeners):
        # A large catalogue is slow to fit, so its panel is refitted only where it is measured.
        panel = refitted(panel, given) if n <= 100 else panel
        pick = live(panel, study.policy, arrival, study.seed, rng)
        given.append(
            interview(pick, partial(listener.grade, rng=rng, scale=study.answers), study.policy.comparisons)
        )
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
