"""Pairs to get used to the task. No model learns from them."""

from pydantic import Field

from antiphon.judgements.tasks import choice_of
from antiphon.studies import Json
from antiphon.studies.design.schema import Design, Lengths
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued, Response
from antiphon.studies.step_kit.listening import listening_seconds
from antiphon.studies.step_kit.picking import require_known, shuffled
from antiphon.studies.trials.pairs import PairStep, grade_in


class PracticeStep(PairStep):
    """Plays a few pairs that do not count, taking the dimensions in turn."""

    pairs: int = Field(2, ge=1, le=50, description="How many pairs.")
    excerpts: list[str] | None = Field(None, min_length=2, description="Draw only from these ids.")

    def issue(self, context: Context, memory: Json, previous: Step | None) -> Issued | None:
        done = previous.content["number"] if previous else 0
        if done == self.pairs:
            return None
        order = shuffled(context, self.excerpts)
        pair, upcoming = ([order[(2 * n + side) % len(order)] for side in (0, 1)] for n in (done, done + 1))
        content = {"number": done + 1, "pair": pair, "prefetch": upcoming if done + 1 < self.pairs else []}
        items = [context.version.items[index] for index in pair]
        return Issued(content | {"items": items}, fraction=done / self.pairs)

    def show(self, context: Context, step: Step) -> Json:
        content, dimensions = step.content, context.design.dimensions
        dimension = dimensions[(content["number"] - 1) % len(dimensions)]
        return {
            "question": dimension.question,
            "explanation": dimension.explanation,
            "clips": [context.clip_url(index) for index in content["pair"]],
            "prefetch": [context.clip_url(index) for index in content["prefetch"]],
            "answers": context.design.answers,
            "listening": context.design.listening,
            "number": content["number"],
            "most": self.pairs,
        }

    def responses(self, step: Step) -> list[Response]:
        answer, name = step.answer or {}, f"practice_{step.content['number']}"
        sides = zip("ab", step.content["items"], strict=True)
        found = [
            Response(f"{name}_chosen", side == choice_of(grade_in(answer)), item) for side, item in sides
        ]
        return (
            found if answer["choice"] else [*found, Response(f"{name}_grade", answer["grade"], found[1].item)]
        )

    def seconds(self, design: Design, lengths: Lengths) -> float:
        return self.pairs * (2 * listening_seconds(design, lengths, self.excerpts) + 5)

    def check_design(self, design: Design) -> None:
        if self.excerpts and len(set(self.excerpts)) < 2:
            raise ValueError("excerpts: name at least two different ones.")

    def check_excerpts(self, items: tuple[str, ...]) -> None:
        require_known("practice", self.excerpts, items)
