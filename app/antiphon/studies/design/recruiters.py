"""Recruiters: which link parameter names a participant, and where each outcome sends them."""

import re
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field, model_validator

from antiphon.studies.design.options import Options, plain_name, problem_at
from antiphon.studies.design.words import PLACEHOLDER

Outcome = Literal["completed", "no_consent", "failed_check", "device_problem", "withdrawn"]

_PRESETS: dict[str, dict[str, Any]] = {
    "prolific": {"id_parameter": "PROLIFIC_PID", "parameters": ["STUDY_ID", "SESSION_ID"]},
    "sona": {"id_parameter": "survey_code"},
}
_PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


class Exit(Options):
    code: str | None = Field(None, max_length=200, description="Completion code, shown as text.")
    url: str | None = Field(
        None,
        pattern=r"^https?://\S+$",
        max_length=2000,
        description="Return address. {id}, {code} and {NAME} of a kept link parameter are filled in.",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"url" if "://" in given else "code": given.strip()}
        return given


class Exits(Options):
    completed: Exit | None = Field(None, description="After the last step.")
    no_consent: Exit | None = Field(None, description="After declining consent.")
    failed_check: Exit | None = Field(None, description="After being screened out.")
    device_problem: Exit | None = Field(None, description="After giving up because sound does not work.")
    withdrawn: Exit | None = Field(None, description="After withdrawing.")


class Recruiter(Options):
    name: Literal["prolific", "sona", "other"] = Field("other", description="Sets the defaults below.")
    id_parameter: str = Field(
        "id", min_length=1, max_length=100, description="The link parameter that identifies a participant."
    )
    parameters: list[str] = Field([], max_length=20, description="Other link parameters to keep.")
    exits: Exits = Field(Exits(), description="A code, a return address or both, for each outcome.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": plain_name(given)} if isinstance(given, str) else given

    @classmethod
    def complete(cls, given: dict[str, Any]) -> dict[str, Any]:
        return _PRESETS.get(str(given.get("name")), {}) | given

    @model_validator(mode="after")
    def _placeholders_are_known(self) -> "Recruiter":
        known = {"id", "code", self.id_parameter, *self.parameters}
        for outcome, way_out in self.exits:
            url = way_out.url if way_out and way_out.url else ""
            for name in set(PLACEHOLDER.findall(url)) - known:
                raise problem_at(("exits", outcome, "url"), f"{{{name}}} is not a kept link parameter.")
            if re.search(r"survey_code=(X+|%SURVEY_CODE%)?(&|$)", url):
                raise problem_at(
                    ("exits", outcome, "url"), "write survey_code={id}, so that credit is given."
                )
        return self

    def exit_for(self, outcome: Outcome, recruiter_id: str | None, parameters: dict[str, str]) -> Exit:
        way_out: Exit = getattr(self.exits, outcome) or Exit()
        url = way_out.url or (_PROLIFIC_RETURN if self.name == "prolific" and way_out.code else None)
        values = {**parameters, self.id_parameter: recruiter_id, "id": recruiter_id, "code": way_out.code}
        if url and recruiter_id is None and set(PLACEHOLDER.findall(url)) - {"code"}:
            url = None  # what it needs has been erased
        if url:
            url = PLACEHOLDER.sub(lambda match: quote(values.get(match[1]) or "", safe=""), url)
        return Exit.model_construct(code=way_out.code, url=url)
