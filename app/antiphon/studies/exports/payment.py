"""Whom to pay. This alone holds recruiters' ids and codes, and it holds no answers."""

from collections.abc import Iterator

from sqlalchemy import select

from antiphon.storage.tables import identities
from antiphon.studies import Json
from antiphon.studies.collected.answers import of_cohort
from antiphon.studies.exports.people import TIMES, with_times
from antiphon.studies.exports.scope import Column, ExportTable, Scope, table_of
from antiphon.studies.running.time_spent import efforts
from antiphon.studies.versions import load_version

_COLUMNS = (
    Column("recruiter_id", "The participant's id with the recruiter. Erasure removes it."),
    "participant",
    "outcome",
    Column("completion_code", "The code that the outcome earned."),
    Column("progress_percent", "How much of the study lies behind someone who stopped or withdrew."),
    *TIMES,
    "excluded",
)


def payment_list(scope: Scope) -> ExportTable:
    query = select(identities.c.participant_id, identities.c.recruiter_id).filter_by(study_id=scope.study.id)

    def rows() -> Iterator[Json]:
        with scope.site.database.read() as connection:
            known = dict(iter(connection.execute(query)))
        withdrawn = efforts(scope.site, of_cohort(scope.study.id))
        for person, cells in with_times(scope):
            if person.outcome == "imported":
                continue
            recruiter = load_version(scope.site, person.version_id).design.recruiter
            way_out = getattr(recruiter.exits, person.outcome) if recruiter and person.outcome else None
            share = round(100 * person.progress) if person.outcome in (None, "completed") else None
            if effort := withdrawn.get(person.id):
                share, cells["active_min"] = round(100 * effort.progress), round(effort.seconds / 60, 1)
            cells.update(recruiter_id=known.get(person.id), completion_code=way_out and way_out.code)
            yield cells | {"progress_percent": share}

    return table_of(_COLUMNS, rows())
