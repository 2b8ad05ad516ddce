"""Informed consent. The very words that were agreed to are stored with the answer."""

from typing import ClassVar

from pydantic import Field, StrictBool

from antiphon.storage.tokens import json_hash
from antiphon.studies import Json
from antiphon.studies.design.recruiters import Outcome
from antiphon.studies.design.schema import Design, Lengths
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Ending, Issued, Reply, Response
from antiphon.studies.step_kit.prose import Title
from antiphon.studies.step_kit.questions import Label
from antiphon.studies.step_kit.reading import Reading


class Decision(Reply):
    agree: StrictBool


class ConsentStep(Reading):
    """Asks for consent. Declining ends the run."""

    Answer: ClassVar[type[Reply]] = Decision

    version: Title | None = Field(None, description="The form's version in exports. By default a hash of it.")
    statements: list[Label] = Field([], max_length=30, description="Each must be ticked before agreeing.")

    def issue(self, context: Context, memory: Json, previous: Step | None) -> Issued | Ending | None:
        if previous is not None:
            return None if previous.answer and previous.answer["agree"] else Ending("no_consent")
        form = self.page(context) | {"statements": self.statements}
        return Issued(form | {"version": self.version or f"text-{json_hash(form)[:8]}"})

    def show(self, context: Context, step: Step) -> Json:
        return {key: step.content[key] for key in ("title", "html", "statements", "version")}

    def early_outcome(self) -> Outcome:
        return "no_consent"

    def responses(self, step: Step) -> list[Response]:
        agreed = bool(step.answer and step.answer["agree"])
        return [Response("consent", agreed), Response("consent_version", step.content["version"])]

    def seconds(self, design: Design, lengths: Lengths) -> float:
        return max(45.0, super().seconds(design, lengths))
