"""Asking for a result."""

import json
import zlib
from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict

from antiphon import __version__
from antiphon.judgements.facets import PEOPLE, Cohort
from antiphon.storage.results import OF_NOBODY, Stamp, stamp_of
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies import Json
from antiphon.studies.collected.titles import excerpt_titles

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

    def stamp(self) -> Stamp:
        """The state of all that a result rests on: the answers, the software and excerpts' titles."""
        stamp = stamp_of(self.site.database, self.study.id)
        titles = zlib.crc32(json.dumps(excerpt_titles(self.site, self.study.id)).encode())
        return replace(
            stamp, text=OF_NOBODY if self.kind == "plan" else f"{__version__} {stamp.text} {titles}"
        )

    @property
    def name(self) -> str:
        options = {} if self.kind in ON_REQUEST else self.options
        return json.dumps([_FORMAT, self.kind, self.cohort.simulated, options], sort_keys=True)
