"""What the steps that play a pair have in common."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from antiphon.studies import Json
from antiphon.studies.step_kit.kind import Kind, Reply

Milliseconds = Annotated[float, Field(ge=0, le=1e11)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class PairAnswer(Reply):
    choice: Literal["a", "b"]
    response_ms: Milliseconds | None = Field(None, description="From the pair appearing to the choice.")
    decision_ms: Milliseconds | None = Field(None, description="From choosing being unlocked to the choice.")
    wait_ms: Milliseconds | None = Field(
        None, description="From the last answer to this pair being playable."
    )
    plays_a: Count | None = None
    plays_b: Count | None = None
    interruptions: Count | None = None

    @property
    def graded(self) -> int:
        return -1 if self.choice == "a" else 1


class PairStep(Kind):
    Answer: ClassVar[type[Reply]] = PairAnswer

    def same_answer(self, first: Json, second: Json) -> bool:
        return bool(first["choice"] == second["choice"])
