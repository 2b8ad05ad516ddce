"""The tables of who took part, and how their runs went."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import exists

from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import past_steps
from antiphon.studies.collected.judgements import OF_ITS_STEP
from antiphon.studies.collected.quality import assess
from antiphon.studies.collected.roster import Person, problem_reports
from antiphon.studies.exports.scope import (
    ANSWERED,
    EXCLUDED,
    ISSUED,
    PARTICIPANT,
    POSITION,
    SIMULATED,
    SITTING,
    VERSION,
    Column,
    ExportTable,
    Scope,
    table_spec,
    utc,
)
from antiphon.studies.running.time_spent import active_seconds

OUTCOME = Column(
    "outcome",
    "completed, unfinished, no_consent, failed_check, device_problem, withdrawn or imported.",
)
TIMES = (
    Column("started_at_utc", "When the participant started (ISO 8601)."),
    Column("last_seen_at_utc", "When the participant last answered (ISO 8601)."),
    Column(
        "active_min",
        "Minutes spent on steps, without gaps between sittings or steps left for over 30 minutes.",
    ),
)
_PARTICIPANTS = (
    PARTICIPANT,
    OUTCOME,
    EXCLUDED,
    Column("exclusion_reason", "Why the participant was excluded."),
    Column("n_answers", "The comparisons that the participant answered, catch trials included."),
    Column("sittings", "The number of visits."),
    *TIMES,
    Column("seed", "The seed of the participant's random choices."),
    VERSION,
    SIMULATED,
    Column("flags", "The quality measures that look doubtful, separated by semicolons."),
)


@table_spec(
    "Participants",
    "Everyone who started: how far they came, their quality measures and flags, and any exclusion.",
)
def participants_table(scope: Scope) -> ExportTable:
    assessed = assess(scope.site, scope.study, cohort=scope.cohort, progress=scope.progress)
    titles = {measure.name: measure.title for each in assessed.values() for measure in each.measures}

    def rows() -> Iterator[tuple[Any, ...]]:
        for person, times in with_times(scope):
            found = assessed.get(person.id)
            values = {measure.name: measure.value for measure in found.measures} if found else {}
            yield (
                *(
                    person.label,
                    person.outcome or "unfinished",
                    person.exclusion is not None,
                    person.exclusion,
                ),
                *(person.n_comparisons, person.sitting, *times),
                person.seed if person.outcome != "imported" else None,
                *(scope.version_numbers.get(person.version_id), scope.simulated),
                ";".join(found.flags) if found else None,
                *map(values.get, titles),
            )

    measures = [
        Column(f"quality_{name}", f"{title}. Empty where the data cannot support it.")
        for name, title in titles.items()
    ]
    return ExportTable((*_PARTICIPANTS, *measures), rows())


def with_times(scope: Scope) -> Iterator[tuple[Person, tuple[Any, ...]]]:
    """Each participant, and their TIMES."""
    for batch in scope.batches():
        seconds = active_seconds(scope.site, batch)
        for person in batch.values():
            minutes = round(seconds.get(person.id, 0) / 60, 1)
            times = (utc(person.created_at), utc(person.seen_at), minutes)
            yield person, (None, None, None) if person.outcome == "imported" else times


_STEPS = (
    PARTICIPANT,
    POSITION,
    Column("step", "The kind of step."),
    SITTING,
    ISSUED,
    ANSWERED,
    EXCLUDED,
    SIMULATED,
)


@table_spec("Steps", "When the other steps began and ended, and where unfinished runs stopped.")
def steps_table(scope: Scope) -> ExportTable:
    def rows() -> Iterator[tuple[Any, ...]]:
        for batch in scope.batches():
            for step in past_steps(scope.site, participants.c.id.in_(batch), ~exists().where(OF_ITS_STEP)):
                if step.position <= (person := batch[step.participant_id]).position:
                    times = (
                        utc(step.issued_at),
                        utc(step.answered_at if step.position < person.position else None),
                    )
                    marks = person.exclusion is not None, scope.simulated
                    yield person.label, step.position, step.kind, step.sitting, *times, *marks

    return ExportTable(_STEPS, rows())


_PROBLEMS = (
    PARTICIPANT,
    POSITION,
    Column("step", "The kind of step."),
    Column("report", "What the participant wrote."),
    Column("reported_at_utc", "When the report arrived (ISO 8601)."),
    SIMULATED,
)


@table_spec("Problems", "Participants' reports of a problem with the sound.")
def problems_table(scope: Scope) -> ExportTable:
    rows = (
        (report.label, report.position, report.kind, report.text, utc(report.reported_at), scope.simulated)
        for batch in scope.batches()
        for report in reversed(problem_reports(scope.site, participants.c.id.in_(batch)))
    )
    return ExportTable(_PROBLEMS, rows)
