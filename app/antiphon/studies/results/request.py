"""Asking for a result."""

import json
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from antiphon.judgements.facets import PEOPLE, Cohort
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies import Json

ResultKind = Literal[
    "curves", "evaluation", "model", "monitor", "participant", "plan", "predictions", "space", "spread"
]
ON_REQUEST = ("evaluation", "plan")
"""A study keeps one of each of these, whatever its options, and only a request starts one."""
_FORMAT = 1


class ResultOptions(TypedDict, total=False):
    dimension: str
    axes: list[str]
    participant: int | None
    basis: str
    paper: bool
    settings: Json
    music: str


@dataclass(frozen=True)
class ResultRequest:
    site: Site
    study: Study
    kind: ResultKind
    cohort: Cohort = PEOPLE
    options: ResultOptions = field(default_factory=lambda: ResultOptions())

    @property
    def name(self) -> str:
        options = {} if self.kind in ON_REQUEST else self.options
        return json.dumps([_FORMAT, self.kind, self.cohort.simulated, options], sort_keys=True)
