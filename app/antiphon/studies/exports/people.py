"""The tables of who took part, and how their runs went."""

from collections.abc import Iterator

from sqlalchemy import exists

from antiphon.analysis.rating_attention import RATING_MEASURES
from antiphon.storage.tables import participants
from antiphon.studies import Json
from antiphon.studies.collected.answers import OF_ITS_STEP, past_steps
from antiphon.studies.collected.judgements import ON_PAIRS
from antiphon.studies.collected.quality import assess
from antiphon.studies.collected.roster import Person, problem_reports
from antiphon.studies.exports.scope import Column, ExportTable, Scope, table_of, table_spec, utc
from antiphon.studies.running.time_spent import active_seconds

TIMES = (
    Column("started_at_utc", "When the participant started (ISO 8601)."),
    Column("last_seen_at_utc", "When the participant last answered (ISO 8601)."),
    Column(
        "active_min",
        "Minutes spent on steps, without gaps between sittings or steps left for over 30 minutes.",
    ),
)
_PARTICIPANTS = (
    *("participant", "outcome", "excluded"),
    Column("exclusion_reason", "Why the participant was excluded."),
    Column("n_answers", "The comparisons that the participant answered, catch trials included."),
    Column("sittings", "The number of visits."),
    *TIMES,
    *("seed", "version", "simulated"),
    Column("flags", "The quality measures that look doubtful, separated by semicolons."),
)
_N_RATINGS = Column("n_ratings", "The participant's ratings and ABX trials, training and checks included.")


@table_spec(
    "Participants",
    "Everyone who started: how far they came, their quality measures and flags, and any exclusion.",
)
def participants_table(scope: Scope) -> ExportTable:
    assessed = assess(scope.site, scope.study, cohort=scope.cohort, progress=scope.progress)
    titles = {measure.name: measure.title for each in assessed.values() for measure in each}
    titles |= {
        name: titles.pop(name) for name in RATING_MEASURES if name in titles
    }  # last, as later columns are

    def rows() -> Iterator[Json]:
        for person, cells in with_times(scope):
            found = assessed.get(person.id, [])
            values = {measure.name: measure.value for measure in found}
            flags = ";".join(measure.name for measure in found if measure.flagged)
            cells.update(exclusion_reason=person.exclusion, n_answers=person.n_comparisons)
            cells.update(sittings=person.sitting, n_ratings=person.n_ratings, flags=flags if found else None)
            yield cells | {f"quality_{name}": values.get(name) for name in titles}

    measures = [
        Column(f"quality_{name}", f"{title}. Empty where the data cannot support it.")
        for name, title in titles.items()
    ]
    rated = [_N_RATINGS] if any(person.n_ratings for person in scope.people) else []
    return table_of((*_PARTICIPANTS, *measures, *rated), rows())


def with_times(scope: Scope) -> Iterator[tuple[Person, Json]]:
    """Each participant, and their cells with the TIMES."""
    for batch in scope.batches():
        seconds = active_seconds(scope.site, batch)
        for person in batch.values():
            times = utc(person.created_at), utc(person.seen_at), round(seconds.get(person.id, 0) / 60, 1)
            known = (None, None, None) if person.outcome == "imported" else times
            yield person, scope.cells(person) | dict(zip((each.name for each in TIMES), known, strict=True))


@table_spec("Steps", "When the other steps began and ended, and where unfinished runs stopped.")
def steps_table(scope: Scope) -> ExportTable:
    rows = (
        scope.cells(person, step)
        for batch in scope.batches()
        for step in past_steps(
            scope.site, participants.c.id.in_(batch), ~exists().where(OF_ITS_STEP, ON_PAIRS)
        )
        if step.position <= (person := batch[step.participant_id]).position
    )
    columns = ("participant", "position", "step", "sitting", "issued_at_utc", "answered_at_utc")
    return table_of((*columns, "excluded", "simulated"), rows)


@table_spec("Problems", "Participants' reports of a problem with the sound.")
def problems_table(scope: Scope) -> ExportTable:
    rows = (
        scope.cells(batch[each.participant_id])
        | {"position": each.position, "step": each.kind}
        | {"report": each.text, "reported_at_utc": utc(each.reported_at)}
        for batch in scope.batches()
        for each in reversed(problem_reports(scope.site, participants.c.id.in_(batch)))
    )
    report = Column("report", "What the participant wrote.")
    when = Column("reported_at_utc", "When the report arrived (ISO 8601).")
    return table_of(("participant", "position", "step", report, when, "simulated"), rows)
