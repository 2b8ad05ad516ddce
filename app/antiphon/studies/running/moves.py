"""Storing an answer together with the step after it.

Whoever moves the participant's position first wins, so a retry, a second tab or another server gets the
step that the winner stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import Connection, bindparam, insert, update

from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies import Json
from antiphon.studies.design.recruiters import Outcome
from antiphon.studies.running.runs import kind_at
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Issued, Reply
from antiphon.studies.steps import KINDS
from antiphon.studies.trials.panels import request_refit
from antiphon.studies.trials.task import Verdict

LONG_GAP_SECONDS = 30 * 60

_MOVE = update(participants).where(
    participants.c.id == bindparam("who"),
    participants.c.position == bindparam("from_position"),
    participants.c.outcome.is_(None),
)
_ANSWER = update(steps).where(steps.c.id == bindparam("which"))
_JUDGE = insert(judgements)
_ISSUE = insert(steps).returning(steps.c.participant_id, steps.c.id)


@dataclass(frozen=True, slots=True)
class Move:
    """A step to issue, and the answer that leads to it."""

    context: Context
    issued: Issued
    answered: Step | None = None
    verdicts: Sequence[Verdict] = ()

    @classmethod
    def ending(cls, context: Context, outcome: Outcome) -> Self:
        last = replace(context, entry=len(context.design.steps) - 1)
        return cls(last, Issued({"outcome": outcome}, fraction=1.0))


def was_away(context: Context, step: Step) -> bool:
    return context.now - step.issued_at > LONG_GAP_SECONDS and not KINDS[step.kind].ends_sitting


def store_moves(connection: Connection, moves: Sequence[Move]) -> list[Step | None]:
    """Return each move's new step, or None if another request moved that participant first."""
    won: dict[int, Json] = {}
    # In one order, or two servers could each wait for a participant whom the other has locked.
    for index in sorted(range(len(moves)), key=lambda index: moves[index].context.participant.id):
        if _move_participant(connection, moves[index], row := _step_row(moves[index])):
            won[index] = row
    answers = [_answer_row(moves[index], step) for index in won if (step := moves[index].answered)]
    judged = [row for index in won for row in _judgement_rows(moves[index])]
    for statement, rows in ((_ANSWER, answers), (_JUDGE, judged)):
        if rows:
            connection.execute(statement, rows)
    ids: dict[int, int] = dict(iter(connection.execute(_ISSUE, list(won.values())))) if won else {}
    stored: list[Step | None] = [None] * len(moves)
    for index, row in won.items():
        _follow_up(connection, moves[index])
        shown = (row[name] for name in ("position", "entry", "kind", "progress", "content", "issued_at"))
        stored[index] = Step(ids[row["participant_id"]], *shown)
    return stored


def _step_row(move: Move) -> Json:
    context, issued, answered = move.context, move.issued, move.answered
    participant = context.participant
    opens_sitting = answered is not None and KINDS[answered.kind].ends_sitting
    return {
        "participant_id": participant.id,
        "study_id": participant.study_id,
        "version_id": participant.version_id,
        "position": participant.position + 1,
        "entry": context.entry,
        "kind": issued.kind or context.design.steps[context.entry].name(),
        "sitting": participant.sitting + (opens_sitting or bool(answered and was_away(context, answered))),
        "progress": context.version.progress(context.entry, issued.fraction),
        "content": issued.content | {"opens_sitting": True} if opens_sitting else issued.content,
        "issued_at": context.now,
    }


def _move_participant(connection: Connection, move: Move, step: Json) -> bool:
    participant = move.context.participant
    values = {
        "who": participant.id,
        "from_position": participant.position,
        "memory": move.issued.memory,
        "n_comparisons": participant.n_comparisons + len(move.verdicts),
        "outcome": step["content"]["outcome"] if step["kind"] == "finish" else None,
        "seen_at": move.context.now,
        **{name: step[name] for name in ("position", "entry", "sitting", "progress")},
    }
    return connection.execute(_MOVE, values).rowcount == 1


def _answer_row(move: Move, step: Step) -> Json:
    sitting = move.context.participant.sitting + was_away(move.context, step)
    given = {"answer": step.answer, "evidence": step.evidence}
    return {"which": step.id, "answered_at": move.context.now, "sitting": sitting, **given}


def _judgement_rows(move: Move) -> list[Json]:
    participant = move.context.participant
    shared = {"participant_id": participant.id, "position": participant.position, "sides_known": True}
    return [shared | {"number": number} | each._asdict() for number, each in enumerate(move.verdicts)]


def _follow_up(connection: Connection, move: Move) -> None:
    """Refit after a block, and set aside what someone answered before declining consent."""
    context, content, answered = move.context, move.issued.content, move.answered
    if answered is None:
        return
    goes_on = (context.entry, content.get("block")) == (answered.entry, answered.content.get("block"))
    if move.verdicts and not goes_on:
        request_refit(context, connection)
    earlier = (kind_at(context.version, entry) for entry in range(answered.entry))
    if content.get("outcome") == "no_consent" and any(
        kind.Part or kind.Answer is not Reply for kind in earlier
    ):
        theirs = update(participants).filter_by(id=context.participant.id, exclusion=None)
        connection.execute(theirs.values(exclusion="Declined consent"))
        request_refit(context, connection)
