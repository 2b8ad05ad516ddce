"""A block: one participant's comparisons on one dimension, and which comes next.

The next trial depends only on the block, the participant's seed and the panel fit, so every server
agrees on it, and its possible successors can be worked out before the answer arrives.
"""

from dataclasses import dataclass, replace
from math import comb
from typing import NamedTuple

import numpy as np

from antiphon.engine.observations import GRADES, Observations
from antiphon.engine.panel import Panel
from antiphon.engine.policy import Policy, Proposal, certainty, choose_pair, foreseen
from antiphon.studies.design.schema import Design
from antiphon.studies.trials.checks import check_slots, easy_pair, pair_to_repeat


class BlockPlan(NamedTuple):
    """What is fixed about one participant's comparisons."""

    design: Design
    n_excerpts: int
    study_seed: int
    arrival: int
    seed: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class PairTrial:
    """Excerpts a and b by index. A catch trial has neither."""

    reason: str
    a: int | None = None
    b: int | None = None
    evoi: float | None = None
    probability: float | None = None
    fit: int | None = None


@dataclass(frozen=True, slots=True)
class Block:
    number: int
    dimension: str
    fit: int | None
    answered: int = 0
    """Catch trials included."""
    a: tuple[int, ...] = ()
    b: tuple[int, ...] = ()
    grades: tuple[int, ...] = ()
    """A copy of the block's judgements as the engine takes them, which spares each answer a query."""

    def after(self, trial: PairTrial, grade: int) -> "Block":
        if trial.a is None or trial.b is None:
            return replace(self, answered=self.answered + 1)
        a, b, grades = (*self.a, trial.a), (*self.b, trial.b), (*self.grades, grade)
        return Block(self.number, self.dimension, self.fit, self.answered + 1, a, b, grades)

    def observations(self) -> Observations:
        return Observations(*np.array([self.a, self.b, self.grades], np.intp))


def block_length(design: Design, n_excerpts: int) -> int:
    """The most trials in a block. With few excerpts it ends when the pairs run out."""
    available = comb(n_excerpts, 2)
    available += min(design.checks.repeats or 0, available // 2) + (design.checks.catch or 0)
    return available if design.comparisons == "all" else min(design.comparisons, available)


def successors(plan: BlockPlan, block: Block, trial: PairTrial, panel: Panel) -> dict[int, PairTrial | None]:
    """By grade, what would follow the trial in hand. That depends only on the grade's direction."""
    grades = GRADES[plan.design.answers]
    following = {sign: next_trial(plan, block.after(trial, sign), panel) for sign in grades if abs(sign) <= 1}
    return {grade: following[max(-1, min(grade, 1))] for grade in grades}


def next_trial(plan: BlockPlan, block: Block, panel: Panel) -> PairTrial | None:
    """None when the block is over."""
    design = plan.design
    length = block_length(design, plan.n_excerpts)
    if block.answered >= length:
        return None
    observed = foreseen(block.observations(), design.answers)
    certain_by = length if design.stop is None else min(length, design.stop.least)
    may_stop = design.stop if block.answered >= certain_by else None
    if may_stop and certainty(panel.posterior_of(observed)) >= may_stop.certainty:
        return None
    check = check_slots(design.checks, certain_by, plan.n_excerpts, (*plan.seed, block.number)).get(
        block.answered
    )
    if check == "catch":
        return PairTrial("catch")
    rng = np.random.default_rng([*plan.seed, block.number, block.answered + 1])
    choice: Proposal | None = None
    if check == "repeat":
        choice = pair_to_repeat(panel.posterior_of(observed), observed.pairs)
    elif check == "easy":
        choice = easy_pair(panel, observed, rng=rng)
    if choice is None:
        choice = choose_pair(
            panel,
            observed,
            policy=_policy(design, length),
            arrival=plan.arrival,
            study_seed=plan.study_seed,
            rng=rng,
        )
    return PairTrial(
        choice.reason, int(choice.a), int(choice.b), float(choice.evoi), float(choice.probability), block.fit
    )


def _policy(design: Design, length: int) -> Policy:
    every_pair = design.comparisons == "all"
    return Policy(
        selection="random" if every_pair else design.selection,
        random_share=design.random_share,
        aim="participant" if every_pair else design.aim,
        least_exposure=design.least_exposure,
        comparisons=length,
    )
