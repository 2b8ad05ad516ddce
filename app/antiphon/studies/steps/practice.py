"""Pairs to get used to the task. No model learns from them."""

from collections import defaultdict
from collections.abc import Mapping

from pydantic import Field

from antiphon.errors import InputError
from antiphon.judgements.origins import Origin
from antiphon.studies import Json
from antiphon.studies.design.entry import Lengths
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.schema import Design
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued, Response
from antiphon.studies.step_kit.listening import listening_seconds
from antiphon.studies.step_kit.picking import require_known, shuffled
from antiphon.studies.trials.aids import require_pairs
from antiphon.studies.trials.pairs import Pair, PairAnswer, PairStep


class PracticePair(Pair):
    number: int
    items: list[str]

    def trial(self, ahead: int) -> str:
        return str(self.number + ahead)


class PracticeStep(PairStep[PracticePair]):
    """Plays a few pairs that do not count, taking the dimensions in turn."""

    pairs: int = Field(2, ge=1, le=50, description="How many pairs.")
    excerpts: list[str] | None = Field(None, min_length=2, description="Draw only from these ids.")

    def issue(self, context: Context, previous: Step[PracticePair, PairAnswer] | None) -> Issued | None:
        done = previous.content.number if previous else 0
        if done == self.pairs:
            return None
        pair, upcoming = (self._pair(context, number) for number in (done, done + 1))
        items = [context.version.items[index] for index in pair]
        prefetch = upcoming if done + 1 < self.pairs else []
        content = PracticePair(number=done + 1, pair=pair, items=items, prefetch=prefetch)
        return Issued(content, done / self.pairs)

    def _pair(self, context: Context, number: int) -> list[int]:
        order, grid = shuffled(context, self.excerpts), context.version.grid
        if grid:  # only versions of one source meet
            versions = defaultdict(list)
            for index in order:
                if self.excerpts or grid.comparable.system_of[index] >= 0:
                    versions[grid.source_of[index]].append(index)
            order = [index for each in versions.values() if len(each) > 1 for index in each[:2]]
        return [order[(2 * number + side) % len(order)] for side in (0, 1)]

    def show(self, context: Context, step: Step[PracticePair]) -> Json:
        content, dimensions = step.content, context.design.dimensions
        dimension = dimensions[(content.number - 1) % len(dimensions)]
        return {
            "question": dimension.question,
            "explanation": dimension.explanation,
            "number": content.number,
            "most": self.pairs,
        } | super().show(context, step)

    def responses(self, step: Step[PracticePair, PairAnswer]) -> list[Response]:
        name, grade, (a, b) = f"practice_{step.content.number}", step.answer.graded, step.content.items
        found = [Response(f"{name}_chosen", grade < 0, a), Response(f"{name}_chosen", grade > 0, b)]
        return found if step.answer.choice else [*found, Response(f"{name}_grade", grade, b)]

    def seconds(self, design: Design, lengths: Lengths) -> float:
        return self.pairs * (
            (2 + self.plays_reference) * listening_seconds(design, lengths, self.excerpts) + 5
        )

    def check_design(self, design: Design) -> None:
        super().check_design(design)
        if self.excerpts and len(set(self.excerpts)) < 2:
            raise ValueError("excerpts: name at least two different ones.")

    def check_excerpts(self, items: tuple[str, ...]) -> None:
        require_known("practice", self.excerpts, items)

    def check_grid(self, grid: Grid) -> None:
        if not self.excerpts:
            require_pairs(self.name(), grid)

    def check_details(self, cells: Mapping[str, Origin], details: Mapping[str, Mapping[str, str]]) -> None:
        super().check_details(cells, details)
        sources = [cells[item].source for item in set(self.excerpts or ()) & cells.keys()]
        if self.excerpts and len(set(sources)) == len(sources):
            raise InputError(
                "steps: practice: excerpts: name two versions of one source, since only those meet."
            )
