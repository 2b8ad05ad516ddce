"""The tables of what steps found out besides judgements."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from antiphon.storage.database import Record
from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import responses
from antiphon.studies.exports.scope import (
    ANSWERED,
    EXCLUDED,
    PARTICIPANT,
    POSITION,
    SIMULATED,
    SITTING,
    VERSION,
    Column,
    ExportTable,
    Scope,
    table_kind,
    utc,
)
from antiphon.studies.step_kit.kind import Response
from antiphon.studies.steps.questionnaire import QuestionnaireStep

_RESPONSES = (
    PARTICIPANT,
    Column("step", "The kind of step."),
    Column("name", "The question or measure."),
    Column("item", "The excerpt's id."),
    Column("value", "The answer or result."),
    ANSWERED,
    POSITION,
    SITTING,
    VERSION,
    EXCLUDED,
    SIMULATED,
)


@table_kind(
    "Responses",
    "A row per value from the other steps: consent, headphone tests, practice, questionnaires and ratings.",
)
def responses_table(scope: Scope) -> ExportTable:
    rows = (
        (
            *(person.label, step.kind, response.name, response.item, response.value, utc(step.answered_at)),
            *(step.position, step.sitting, scope.version_numbers.get(step.version_id)),
            *(person.exclusion is not None, scope.simulated),
        )
        for person, step, response in every_response(scope)
    )
    return ExportTable(_RESPONSES, rows)


def every_response(scope: Scope) -> Iterator[tuple[Record, Record, Response]]:
    for batch in scope.batches():
        by_label = {person.label: person for person in batch.values()}
        for step, response in list(responses(scope.site, participants.c.id.in_(batch))):
            person = by_label.get(step.label)
            if person and step.position < person.position:
                yield person, step, response


@table_kind(
    "Questionnaire",
    "A row per included participant and a column per question.",
    lambda design: design.has_step(QuestionnaireStep),
)
def questionnaire_table(scope: Scope) -> ExportTable | None:
    def answers() -> Iterator[tuple[str, str, Any]]:
        for person, step, response in every_response(scope):
            if person.exclusion is None and step.kind == "questionnaire":
                yield person.label, response.name, response.value

    names = list(dict.fromkeys(name for _, name, _ in answers()))

    def rows() -> Iterator[tuple[Any, ...]]:
        for label, theirs in groupby(answers(), lambda answer: answer[0]):
            given = {name: value for _, name, value in theirs}
            yield label, *map(given.get, names), *marks.values()

    # `antiphon report --questionnaire` takes every column for a question, so the mark is there only if true.
    marks = {SIMULATED: True} if scope.simulated else {}
    own = {name: f"answer_{name}" for name in (PARTICIPANT.name, SIMULATED.name)}
    questions = [Column(own.get(name, name), f"The answer to “{name}” in the study file.") for name in names]
    return (
        ExportTable([PARTICIPANT, *questions, *marks], rows())
        if names or questionnaire_table.applies(scope.version.design)
        else None
    )
