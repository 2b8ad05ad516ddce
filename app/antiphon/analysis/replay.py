"""Replaying a finished study as if it had been adaptive.

Participants come in random order, each with a random quarter of their pairs hidden. A method asks each for
n answers from the rest, knowing only what it asked earlier participants. At the end it predicts everyone's
hidden answers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.engine.checks import Answers, one_of
from antiphon.engine.observations import Observations
from antiphon.engine.panel import Panel
from antiphon.engine.paper.model import PreferenceModel
from antiphon.engine.policy import Policy, choose_pair
from antiphon.engine.posterior import Posterior
from antiphon.engine.selection.pairs import all_pairs, pair_codes, without

ARMS = {
    "paper": "the paper's model with EVOI, retuned after every answer",
    "paper-untuned": "the paper's model with EVOI and its starting hyperparameters",
    "random": "the paper's model with its starting hyperparameters and random pairs",
    "individual": "method individual with EVOI",
    "panel": "method panel with EVOI",
    "live": "method panel as a study runs it: some random pairs, varied openings, rests for excerpts",
}
BASELINES = ("paper", "paper-untuned")
_REFIT_GROWTH = 1.1


@dataclass(frozen=True, eq=False)
class Case:
    """A near-full design."""

    n_items: int
    answers: Sequence[Answers]
    features: Floats | None = None
    groups: Sequence[str] | None = None


class Score(NamedTuple):
    error: float
    log_loss: float


class Respondent:
    """A participant's recorded answers, split into those that may be asked for and those that are hidden."""

    def __init__(self, answers: Answers, n_items: int, rng: np.random.Generator) -> None:
        winners, losers = answers
        shuffled = rng.permutation(len(winners))
        codes = pair_codes(winners, losers, n_items)
        # Of a repeated pair, one random answer is on offer, or all its answers are hidden.
        rows = rng.permutation(shuffled[np.unique(codes[shuffled], return_index=True)[1]])
        hidden_rows, rows = np.split(rows, [len(rows) // 4])
        hidden = np.isin(codes, codes[hidden_rows])
        self.hidden: Answers = winners[hidden], losers[hidden]
        self.offered: Integers = np.column_stack(np.divmod(codes[rows], n_items))
        self._wins = set(zip(winners[rows].tolist(), losers[rows].tolist(), strict=True))

    def prefers(self, a: int, b: int) -> bool:
        return (a, b) in self._wins

    def score(self, posterior: Posterior) -> Score:
        right = np.clip(posterior.probability(*self.hidden), 1e-12, 1)
        wrong = np.where(np.abs(right - 0.5) < 1e-9, 0.5, right < 0.5)
        return Score(float(wrong.mean()), float(-np.log(right).mean()))


Picker = Callable[[Integers, Integers, Integers], tuple[int, int]]
"""From the winners, losers and pairs so far to the next pair."""


def interview(pick: Picker, prefers: Callable[[int, int], bool], count: int) -> Answers:
    asked, outcomes = np.empty((count, 2), np.intp), np.empty((2, count), np.intp)
    for turn in range(count):
        asked[turn] = a, b = pick(outcomes[0, :turn], outcomes[1, :turn], asked[:turn])
        outcomes[:, turn] = (a, b) if prefers(a, b) else (b, a)
    return outcomes[0], outcomes[1]


def adaptive(
    model: Panel | PreferenceModel,
    offered: Integers | None,
    rng: np.random.Generator,
    selection: str = "evoi",
) -> Picker:
    """The model's best pair, and nothing of a live study's policy."""
    return lambda winners, losers, asked: model.posterior(winners, losers).next_pair(
        selection, offered, asked, rng
    )


def live(
    panel: Panel,
    policy: Policy,
    arrival: int,
    seed: int,
    rng: np.random.Generator,
    never: Integers | None = None,
) -> Picker:
    def pick(winners: Integers, losers: Integers, asked: Integers) -> tuple[int, int]:
        choice = choose_pair(
            panel,
            Observations(asked[:, 0], asked[:, 1], np.where(winners == asked[:, 0], -1, 1)),
            policy=policy,
            arrival=arrival,
            study_seed=seed,
            rng=rng,
            never=never,
        )
        return choice.a, choice.b

    return pick


def refitted(panel: Panel, answers: Sequence[Answers]) -> Panel:
    """Fitted again once the panel has grown by a tenth: at first, after every participant."""
    return panel.fitted(answers) if len(answers) > _REFIT_GROWTH * panel.n_participants else panel


def replay(case: Case, arm: str, n_answers: int, seed: int) -> Score:
    """One run, averaged over participants. A seed hides the same pairs from every arm."""
    one_of(arm, list(ARMS), "arm")
    rng, n = np.random.default_rng(seed), case.n_items
    respondents = [Respondent(case.answers[i], n, rng) for i in rng.permutation(len(case.answers))]
    method = {"live": "panel", "paper-untuned": "paper", "random": "paper"}.get(arm, arm)
    panel = Panel(n, case.features, method, case.groups)
    fixed = None
    if arm in ("paper-untuned", "random"):
        fixed = PreferenceModel(
            np.empty((n, 0)) if case.features is None else panel.scaler.transform(case.features)
        )

    given: list[Answers] = []
    for arrival, respondent in enumerate(respondents):
        panel = refitted(panel, given)
        if arm == "live":
            policy, never = Policy(aim="participant", comparisons=n_answers), _others(respondent.offered, n)
            pick = live(panel, policy, arrival, seed, rng, never)
        else:
            pick = adaptive(fixed or panel, respondent.offered, rng, "random" if arm == "random" else "evoi")
        given.append(interview(pick, respondent.prefers, min(n_answers, len(respondent.offered))))

    panel = panel.fitted(given)
    finals = (fixed.posterior(*one) if fixed else panel.member(i) for i, one in enumerate(given))
    return Score(
        *np.mean([r.score(final) for r, final in zip(respondents, finals, strict=True)], axis=0).tolist()
    )


def _others(pairs: Integers, n_items: int) -> Integers:
    return np.column_stack(without(*all_pairs(n_items), pairs, n_items))
