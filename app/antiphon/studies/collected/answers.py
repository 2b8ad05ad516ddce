"""Which answers count, and reading them."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, and_, select

from antiphon.storage.database import Record
from antiphon.storage.site import Site
from antiphon.storage.tables import participants, steps
from antiphon.studies.running.runs import STEP_COLUMNS, kind_of
from antiphon.studies.step_kit.context import Step
from antiphon.studies.step_kit.kind import Kind, Response
from antiphon.studies.steps import KINDS
from antiphon.studies.versions import load_version

RESPONDING = [name for name, kind in KINDS.items() if kind.responses is not Kind.responses]


def of_kind(study_id: int, simulated: bool) -> ColumnElement[bool]:
    kind = "simulated" if simulated else "real"
    return and_(participants.c.study_id == study_id, participants.c.kind == kind)


def included(study_id: int, *, simulated: bool = False) -> ColumnElement[bool]:
    """The participants whose answers count: people or simulated listeners, never both."""
    return of_kind(study_id, simulated) & participants.c.exclusion.is_(None)


def responses(site: Site, whose: ColumnElement[bool]) -> Iterator[tuple[Record, Response]]:
    """What steps found out besides judgements, each with a row that has `label` and `answered_at`."""
    answered = (
        select(*STEP_COLUMNS, steps.c.version_id, steps.c.answered_at, steps.c.sitting, participants.c.label)
        .join_from(participants, steps)
        .where(whose, steps.c.answered_at.is_not(None), steps.c.kind.in_(RESPONDING))
        .order_by(participants.c.id, steps.c.position)
    )
    with site.database.snapshot() as connection:
        for row in connection.execute(answered):
            step = Step(*row[: len(STEP_COLUMNS)])
            for response in kind_of(load_version(site, row.version_id), step).responses(step):
                yield row, response
