"""A block: one participant's comparisons on one dimension, and which comes next.

The next trial depends only on the block, the participant's seed and the panel fit, so every server
agrees on it, and both possible successors can be worked out before the answer arrives.
"""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from antiphon.engine.observations import Observations
from antiphon.engine.panel import Panel
from antiphon.engine.policy import Policy, Proposal, certainty, choose_pair, easy_pair
from antiphon.studies.pairing.checks import check_slots, pair_to_repeat

if TYPE_CHECKING:
    from antiphon.studies.design.schema import Design


class Course(NamedTuple):
    """What is fixed about one participant's comparisons."""

    design: Design
    n_excerpts: int
    study_seed: int
    arrival: int
    seed: tuple[int, ...]


class Trial(NamedTuple):
    """Excerpts a and b by index. A catch trial has neither."""

    reason: str
    a: int | None = None
    b: int | None = None
    evoi: float | None = None
    probability: float | None = None
    fit: int | None = None


class Block(NamedTuple):
    number: int
    dimension: str
    fit: int | None
    answered: int
    """Catch trials included."""
    asked: list[int]
    """The A and the B of each pair in turn."""
    choices: str

    def after(self, trial: Trial, choice: str) -> Block:
        if trial.a is None or trial.b is None:
            return self._replace(answered=self.answered + 1)
        return self._replace(
            answered=self.answered + 1, asked=[*self.asked, trial.a, trial.b], choices=self.choices + choice
        )

    def observations(self) -> Observations:
        a, b = np.array(self.asked, dtype=np.intp).reshape(-1, 2).T
        return Observations(a, b, np.where(np.frombuffer(self.choices.encode(), np.uint8) == ord("a"), -1, 1))


def block_length(design: Design, n_excerpts: int) -> int:
    """The most trials in a block. With few excerpts it ends when the pairs run out."""
    available = comb(n_excerpts, 2)
    available += min(design.checks.repeats or 0, available // 2) + (design.checks.catch or 0)
    return available if design.comparisons == "all" else min(design.comparisons, available)


def next_trial(course: Course, block: Block, panel: Panel) -> Trial | None:
    """None when the block is over."""
    design = course.design
    length = block_length(design, course.n_excerpts)
    if block.answered >= length:
        return None
    observed = block.observations()
    certain_by = length if design.stop is None else min(length, design.stop.least)
    may_stop = design.stop if block.answered >= certain_by else None
    if may_stop and certainty(panel.posterior(*observed)) >= may_stop.certainty:
        return None
    check = check_slots(design.checks, certain_by, course.n_excerpts, (*course.seed, block.number)).get(
        block.answered
    )
    if check == "catch":
        return Trial("catch")
    rng = np.random.default_rng([*course.seed, block.number, block.answered + 1])
    choice: Proposal | None = None
    if check == "repeat":
        choice = pair_to_repeat(panel.posterior(*observed), observed.pairs)
    elif check == "easy":
        choice = easy_pair(panel, observed, rng=rng)
    if choice is None:
        choice = choose_pair(
            panel,
            observed,
            policy=_policy(design, length),
            arrival=course.arrival,
            study_seed=course.study_seed,
            rng=rng,
        )
    return Trial(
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
