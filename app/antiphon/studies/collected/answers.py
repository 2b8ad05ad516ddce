"""Which answers count, and reading them."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, and_, exists, func, select

from antiphon.judgements.facets import PEOPLE, Cohort
from antiphon.storage.site import Site
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies.meanings import namer
from antiphon.studies.running.runs import kind_of, read_step
from antiphon.studies.step_kit.context import C, Step
from antiphon.studies.step_kit.kind import Kind, Response
from antiphon.studies.steps import KINDS
from antiphon.studies.steps.track import TrackStep
from antiphon.studies.trials.abx import AbxStep
from antiphon.studies.trials.mushra import MushraStep
from antiphon.studies.trials.rating import RatingStep
from antiphon.studies.versions import load_version

OF_ITS_STEP = and_(
    steps.c.participant_id == judgements.c.participant_id, steps.c.position == judgements.c.position
)
RATING_KINDS = (AbxStep, MushraStep, RatingStep, TrackStep)
_RESPONDING = [name for name, kind in KINDS.items() if kind.responses is not Kind.responses]


@dataclass(frozen=True, slots=True, kw_only=True)
class PastStep(Step[C]):
    participant_id: int
    label: str
    condition: str
    version_id: int
    sitting: int
    answered_at: float | None


def of_cohort(study_id: int, cohort: Cohort = PEOPLE) -> ColumnElement[bool]:
    kind = "simulated" if cohort.simulated else "real"
    ours = and_(participants.c.study_id == study_id, participants.c.kind == kind)
    return ours if cohort.condition is None else ours & (participants.c.condition == cohort.condition)


def included(study_id: int, cohort: Cohort = PEOPLE) -> ColumnElement[bool]:
    """The participants whose answers count: people or simulated listeners, never both."""
    return of_cohort(study_id, cohort) & participants.c.exclusion.is_(None)


def past_steps(site: Site, *which: ColumnElement[bool]) -> list[PastStep[Any]]:
    """In each participant's order."""
    own = (steps.c[field.name] for field in fields(PastStep) if field.name in steps.c)
    query = select(*own, *participants.c["label", "condition"]).join_from(participants, steps)
    query = query.where(*which).order_by(participants.c.id, steps.c.position)
    return site.database.rows(partial(read_step, PastStep), query)


def responses(site: Site, whose: ColumnElement[bool]) -> Iterator[tuple[PastStep, Response]]:
    """What steps found out besides judgements."""
    named = namer(site)
    for step in past_steps(site, whose, steps.c.answered_at.is_not(None), steps.c.kind.in_(_RESPONDING)):
        for response in kind_of(load_version(site, step.version_id).arms[step.condition], step).responses(
            step
        ):
            yield (
                step,
                replace(response, name=named(step.version_id, step.kind, response.name, step.condition)),
            )


def excerpts_rated(site: Site, whose: ColumnElement[bool]) -> dict[int, int]:
    """By participant: the trials that they answered which are not comparisons."""
    rated = steps.c.kind.in_(kind.name() for kind in RATING_KINDS), steps.c.answered_at.is_not(None)
    is_trial = (steps.c.kind != AbxStep.name()) | exists().where(OF_ITS_STEP)  # its last feedback is none
    query = select(participants.c.id, func.count()).join_from(participants, steps)
    query = query.where(whose, *rated, is_trial)
    return dict(site.database.all(query.group_by(participants.c.id)))
