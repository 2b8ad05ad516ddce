"""What the steps that play a pair have in common."""

import json
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictInt, model_validator

from antiphon.errors import InputError
from antiphon.judgements.tasks import CHOICES, TASKS
from antiphon.studies import Json
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Kind, Reply
from antiphon.studies.step_kit.listening import require_heard

Milliseconds = Annotated[float, Field(ge=0, le=1e11)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class PairAnswer(Reply):
    choice: Literal["a", "b", "tie"] | None = Field(
        None, description="Unless the study's answers are graded."
    )
    grade: StrictInt | None = Field(None, ge=-3, le=3, description="Positive favours B, and 0 is a tie.")
    response_ms: Milliseconds | None = Field(None, description="From the pair appearing to the choice.")
    decision_ms: Milliseconds | None = Field(None, description="From choosing being unlocked to the choice.")
    wait_ms: Milliseconds | None = Field(
        None, description="From the last answer to this pair being playable."
    )
    plays_a: Count | None = None
    plays_b: Count | None = None
    interruptions: Count | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.choice is None) == (self.grade is None):
            raise ValueError("give either choice or grade.")
        return self

    @property
    def graded(self) -> int:
        return grade_in(vars(self))


def grade_in(answer: Json) -> int:
    return CHOICES[answer["choice"]] if answer["choice"] else int(answer["grade"])


class PairStep(Kind):
    Answer: ClassVar[type[Reply]] = PairAnswer
    plays_pairs: ClassVar[bool] = True

    def check(self, context: Context, step: Step, answer: PairAnswer) -> None:
        task = TASKS[context.design.answers]
        if answer.graded not in task.grades or (answer.grade is None) == (task.scale == "graded"):
            offered = ", ".join(json.dumps(task.answer(grade)) for grade in task.grades)
            raise InputError(f"This study asks for {task.description}. Send one of {offered}.")
        require_heard(context, step, self.lengths(context, step))

    def lengths(self, context: Context, step: Step) -> list[float]:
        return [context.version.excerpts[index].seconds for index in step.content["pair"]]

    def same_answer(self, first: Json, second: Json) -> bool:
        return grade_in(first) == grade_in(second)

    def reply(self, context: Context, grade: int) -> Json:
        """What a browser sends for a grade."""
        return dict(TASKS[context.design.answers].answer(grade))
