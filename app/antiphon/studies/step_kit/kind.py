"""What a kind of step is. Its fields are its options in the study file; its methods return values."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from antiphon.errors import NotFoundError
from antiphon.studies import Json
from antiphon.studies.design.recruiters import Outcome
from antiphon.studies.design.schema import Entry
from antiphon.studies.step_kit.context import Context, Step


class Reply(BaseModel):
    """The base of what a browser sends."""

    model_config = ConfigDict(extra="ignore", allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class Issued:
    """A step to store and put to the participant."""

    content: Json = field(default_factory=dict)
    """Stays on the server, so it may hold the right answer."""
    memory: Json = field(default_factory=dict)
    """Handed back to the next call of `issue`."""
    fraction: float = 0.0
    """How much of this entry lies behind the participant."""
    kind: str | None = None
    """Another kind to put in between, with its default options."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The run ends here."""

    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Response:
    """One value that a step found out, for exports."""

    name: str
    value: str | float | bool | None
    item: str | None = None
    is_check: bool = False
    """Whether the value says if a check was passed. A failed one is a quality flag."""


class Kind(Entry):
    """An entry as a participant meets it. It may issue any number of steps."""

    Answer: ClassVar[type[Reply]] = Reply
    Part: ClassVar[type[Reply] | None] = None
    """The shape of pieces saved while the step is under way, for kinds that have them."""

    def issue(self, context: Context, memory: Json, previous: Step | None) -> Issued | Ending | None:
        """Return this entry's next step, or None when it is done. `previous` was just answered."""
        return Issued() if previous is None else None

    def show(self, context: Context, step: Step) -> Json:
        """Return what the browser gets. It is the same every time, and gives nothing away."""
        return {}

    def remind(self, context: Context) -> Json | None:
        """Return what to show again, without storing an answer, to someone back after a long gap."""
        return None

    def check(self, context: Context, step: Step, answer: Any) -> Json | None:
        """Raise to refuse an answer. Return any evidence to store beside it."""
        return None

    def same_answer(self, first: Json, second: Json) -> bool:
        """Whether a second answer to a step is a retry of the first."""
        return first == second

    def sound(self, context: Context, step: Step, name: str) -> bytes:
        """Return the FLAC file behind `context.sound_url(step, name)`."""
        raise NotFoundError("There is no such sound.")

    def responses(self, step: Step) -> list[Response]:
        """Return the values in an answered step."""
        return []
