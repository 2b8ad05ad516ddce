"""The tables of what steps found out besides judgements."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import PastStep, responses
from antiphon.studies.collected.roster import Person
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
    table_spec,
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


@table_spec(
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


def every_response(scope: Scope) -> Iterator[tuple[Person, PastStep, Response]]:
    for batch in scope.batches():
        for step, response in responses(scope.site, participants.c.id.in_(batch)):
            if step.position < (person := batch[step.participant_id]).position:
                yield person, step, response


@table_spec(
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
