"""ABX: whether two systems can be told apart at all. X is A or B, at random."""

from itertools import combinations
from statistics import fmean
from typing import Literal

import numpy as np
from pydantic import Field

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.phrases import counted
from antiphon.studies import Json
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Content, Context, Reply, Step
from antiphon.studies.step_kit.kind import Issued
from antiphon.studies.step_kit.listening import require_switched, switched_listening
from antiphon.studies.trials.aids import Captioned, grid_of, systems_named
from antiphon.studies.trials.ear import Ear
from antiphon.studies.trials.pairs import Count, Milliseconds
from antiphon.studies.trials.task import OwnQuestion, Task, Verdict

_SIDES = ("a", "b")
_LISTENS, _DECIDING_SECONDS, _READING_SECONDS = 3.0, 3.0, 20.0


class Triad(Content):
    number: int
    triad: list[int]
    """The indices of A, B and X. None are left for the page that gives the last feedback."""
    upcoming: list[int]
    was_right: bool | None = None
    """The feedback on the trial before."""


class Guess(Reply):
    choice: Literal["a", "b"] | None = Field(None, description="Which of them X is.")
    response_ms: Milliseconds | None = None
    interruptions: Count | None = None

    def gist(self) -> str | None:
        return self.choice


class AbxStep(OwnQuestion, Captioned, Task[Triad, Guess]):
    """Plays two systems as A and B, and one of them again as X, and asks which it is."""

    count: int = Field(16, ge=1, le=1000, description="Trials for each pair of systems.")
    systems: list[str] | None = Field(
        None, min_length=1, description="Only these. Each meets the reference or, with none, each other."
    )
    feedback: bool = Field(False, description="Say after each trial whether the answer was right.")
    dimension: str = Field(
        "abx", min_length=1, max_length=100, description="Its name in results and exports."
    )

    def issue(self, context: Context, previous: Step[Triad, Guess] | None) -> Issued | None:
        done, total = previous.content.number if previous else 0, self._total(grid_of(context))
        if done == total + self.feedback:
            return None
        triad, upcoming = (
            self._triad(context, number) if number < total else [] for number in (done, done + 1)
        )
        was_right = _is_right(previous) if previous and self.feedback else None
        return Issued(
            Triad(number=done + 1, triad=triad, upcoming=upcoming, was_right=was_right), done / total
        )

    def show(self, context: Context, step: Step[Triad]) -> Json:
        content = step.content
        shown = {
            "was_right": content.was_right,
            "clips": context.clip_urls(content.triad, str(content.number)),
        }
        if not content.triad:
            return shown
        return shown | {
            "question": self.asked(context.version.words),
            "text": self.text(context, content.triad[0]),
            "prefetch": context.clip_urls(content.upcoming, str(content.number + 1)),
            "listening": switched_listening(context, content.triad[0]),
            "number": content.number,
            "most": self._total(grid_of(context)),
        }

    def check(self, context: Context, step: Step[Triad, Guess]) -> None:
        if triad := step.content.triad:
            if step.answer.choice is None:
                raise InputError('Send {"choice": "a"} or {"choice": "b"}.')
            require_switched(context, step, triad[0], len(triad))

    def judge(self, context: Context, step: Step[Triad, Guess]) -> list[Verdict]:
        if not step.content.triad:
            return []
        a, b, _ = (context.version.items[index] for index in step.content.triad)
        return [Verdict(self.dimension, a, b, 0, self.name(), correct=_is_right(step))]

    def simulate(self, context: Context, step: Step[Triad], ear: Ear) -> Json:
        triad = step.content.triad
        return {"choice": _SIDES[ear.nearer(self.dimension, *triad)]} if triad else {}

    def procedure(self, design: Design) -> dict[str, str]:
        return {
            self.dimension: f"A listener had up to {counted(self.count, 'trial')} for each pair of systems, "
            f"{'with' if self.feedback else 'without'} feedback. The sides and X were random in each."
        }

    def seconds_among(self, design: Design, lengths: Lengths, grid: Grid) -> float:
        n = len(set(self.systems or (grid.systems[each] for each in grid.tested)) - {design.reference})
        pairs = n if design.reference else n * (n - 1) // 2
        return _READING_SECONDS + pairs * self.count * (
            _LISTENS * fmean(lengths.values()) + _DECIDING_SECONDS
        )

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        if not design.systems:
            raise ValueError("it needs a study of systems: give `systems`.")

    def check_grid(self, grid: Grid) -> None:
        if not (total := self._total(grid)):
            raise InputError("steps: abx: systems: that leaves no two systems with a source in common.")
        if total > limits.COMPARISONS:
            raise LimitError(
                f"steps: abx: {total:,} trials are over {limits.COMPARISONS:,}. Name fewer systems."
            )

    def _pairs(self, grid: Grid) -> list[tuple[int, int]]:
        named = systems_named(self.name(), self.systems, grid)
        if grid.reference is not None:
            return [(grid.reference, each) for each in named if each != grid.reference]
        has = grid.under_test >= 0
        in_common = has @ has.T
        return [pair for pair in combinations(named, 2) if in_common[pair]]

    def _total(self, grid: Grid) -> int:
        return self.count * len(self._pairs(grid))

    def _triad(self, context: Context, number: int) -> list[int]:
        """Each round has every pair once, and each pair goes through its sources before any comes again."""
        grid = grid_of(context)
        pairs = self._pairs(grid)
        turn, place = divmod(number, len(pairs))
        which = int(context.rng(0, turn).permutation(len(pairs))[place])
        both = grid.under_test[list(pairs[which])].T
        shared = context.rng(1).permutation(both[np.all(both >= 0, axis=1)])
        # The pairs start far apart in one order of the sources, so that they seldom meet on one.
        start, rng = which * len(shared) // len(pairs), context.rng(2, number)
        sides: list[int] = rng.permutation(shared[(start + turn) % len(shared)]).tolist()
        return [*sides, sides[rng.integers(2)]]


def _is_right(step: Step[Triad, Guess]) -> bool:
    a, _, x = step.content.triad
    return (step.answer.choice == "a") == (x == a)
