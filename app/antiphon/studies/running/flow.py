"""A participant's way through a study: the step in hand, an answer, the next step.

An answer and the step after it are committed together. Whoever moves the participant's position
first wins, so a retry, a second tab or another server gets the step that the winner stored.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, bindparam, insert, update

from antiphon.errors import ConflictError, InputError
from antiphon.storage.site import Site
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies import Json
from antiphon.studies.design.options import SettingsError
from antiphon.studies.running.runs import kind_at, kind_of, step_at, step_by_id, step_in_hand
from antiphon.studies.step_kit.context import Context, Step
from antiphon.studies.step_kit.kind import Ending, Issued, Reply
from antiphon.studies.steps import KINDS
from antiphon.studies.trials.panels import request_refit
from antiphon.studies.trials.task import Task, Verdict

LONG_GAP_SECONDS = 30 * 60

_MOVE = update(participants).where(
    participants.c.id == bindparam("who"),
    participants.c.position == bindparam("from_position"),
    participants.c.outcome.is_(None),
)
_ANSWER = update(steps).where(steps.c.id == bindparam("which"))
_JUDGE = insert(judgements)
_ISSUE = insert(steps).returning(steps.c.id)


def current_step(site: Site, token: str) -> Json:
    context, step = step_in_hand(site, token)
    if step is None:
        _require_running(context)
        return _advance(context, None) or current_step(site, token)
    if context.participant.outcome is None:
        _require_running(context)
    return _view(context, step, returning=_was_away(context, step))


def answer_step(site: Site, token: str, step_id: int, body: Any) -> Json:
    """Store an answer, once, and return the next step."""
    context, step = step_by_id(site, token, step_id)
    kind = kind_of(context.version, step)
    reply = read_reply(kind.Answer, body)
    answer = reply.model_dump(mode="json")
    if step.answer is not None:
        if not kind.same_answer(step.answer, answer):
            raise ConflictError("This step already has another answer, which stands.", "already_answered")
        context, following = step_at(site, context.participant.id, step.position + 1)
        return _view(context, following) if following else current_step(site, token)
    if context.participant.outcome is not None:
        raise ConflictError("This run has ended, so it takes no more answers.", "ended")
    _require_running(context)
    answered = replace(step, answer=answer, evidence=kind.check(context, step, reply))
    verdicts = kind.judge(context, step, reply) if isinstance(kind, Task) else []
    return _advance(context, answered, verdicts) or answer_step(site, token, step_id, body)


def give_up(site: Site, token: str) -> Json:
    """End the run because its sound does not work. The answers so far are kept."""
    context, _ = step_in_hand(site, token)
    if context.participant.outcome is None:
        with site.database.write() as connection:
            store_next(connection, *ending(context, Ending("device_problem")), None)
    return current_step(site, token)


def read_reply(shape: type[Reply], body: Any) -> Reply:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        raise InputError(str(SettingsError("The answer", error))) from None


def ending(context: Context, end: Ending) -> tuple[Context, Issued]:
    """The last step, for an outcome."""
    last = replace(context, entry=len(context.design.steps) - 1)
    return last, Issued({"outcome": end.outcome}, fraction=1.0)


def store_next(
    connection: Connection,
    context: Context,
    issued: Issued,
    answered: Step | None,
    verdicts: Sequence[Verdict] = (),
) -> Step | None:
    """Write an answer and the step after it. None if another request moved the participant first."""
    participant, version = context.participant, context.version
    answered_in = sitting = participant.sitting + (answered is not None and _was_away(context, answered))
    content = issued.content
    if answered and KINDS[answered.kind].ends_sitting:
        answered_in, sitting = participant.sitting, participant.sitting + 1
        content = {**content, "opens_sitting": True}
    kind = issued.kind or version.design.steps[context.entry].name()
    progress = version.progress(context.entry, issued.fraction)
    place = {
        "position": participant.position + 1,
        "entry": context.entry,
        "sitting": sitting,
        "progress": progress,
    }
    moved = connection.execute(
        _MOVE,
        {
            "who": participant.id,
            "from_position": participant.position,
            "memory": issued.memory,
            "n_comparisons": participant.n_comparisons + len(verdicts),
            "outcome": content["outcome"] if kind == "finish" else None,
            "seen_at": context.now,
            **place,
        },
    )
    if moved.rowcount == 0:
        return None
    if answered:
        given = {"answer": answered.answer, "evidence": answered.evidence}
        connection.execute(
            _ANSWER, {"which": answered.id, "answered_at": context.now, "sitting": answered_in, **given}
        )
    if verdicts:
        where = {"participant_id": participant.id, "position": participant.position, "sides_known": True}
        connection.execute(
            _JUDGE, [where | {"number": n} | each._asdict() for n, each in enumerate(verdicts)]
        )
    owner = {"participant_id": participant.id, "study_id": participant.study_id, "version_id": version.id}
    step = {"kind": kind, "content": content, "issued_at": context.now, **owner, **place}
    step_id = connection.execute(_ISSUE, step).scalar_one()
    return Step(step_id, participant.position + 1, context.entry, kind, progress, content, context.now)


def _advance(context: Context, answered: Step | None, verdicts: Sequence[Verdict] = ()) -> Json | None:
    # The engine runs here, before the transaction, so that it never holds up other writers.
    context, issued = _next(context, answered)
    with context.site.database.write() as connection:
        step = store_next(connection, context, issued, answered, verdicts)
        if step and answered and verdicts and _ends_block(answered, context.entry, issued):
            request_refit(context, connection)
        if step and answered and issued.content.get("outcome") == "no_consent":
            _exclude_earlier_answers(context, connection, answered)
    return _view(context, step) if step else None


def _exclude_earlier_answers(context: Context, connection: Connection, refusal: Step) -> None:
    earlier = (kind_at(context.version, entry) for entry in range(refusal.entry))
    if any(kind.Part or kind.Answer is not Reply for kind in earlier):
        theirs = update(participants).filter_by(id=context.participant.id, exclusion=None)
        connection.execute(theirs.values(exclusion="Declined consent"))
        request_refit(context, connection)


def _next(context: Context, answered: Step | None) -> tuple[Context, Issued]:
    memory, previous = context.participant.memory, answered
    while True:
        issued = kind_at(context.version, context.entry).issue(context, memory, previous)
        if isinstance(issued, Issued):
            return context, issued
        if isinstance(issued, Ending):
            return ending(context, issued)
        context, memory, previous = replace(context, entry=context.entry + 1), {}, None


def _view(context: Context, step: Step, returning: bool = False) -> Json:
    view = {"id": step.id, "kind": step.kind, "progress": step.progress}
    view |= kind_of(context.version, step).show(context, step)
    if step.kind != "finish" and (returning or step.content.get("opens_sitting")):
        view["reminders"] = [
            {"kind": context.design.steps[entry].name(), **shown}
            for entry in range(step.entry)
            if (shown := kind_at(context.version, entry).remind(replace(context, entry=entry))) is not None
        ]
    return view


def _ends_block(answered: Step, entry: int, issued: Issued) -> bool:
    return entry != answered.entry or issued.content.get("block") != answered.content.get("block")


def _was_away(context: Context, step: Step) -> bool:
    return context.now - step.issued_at > LONG_GAP_SECONDS and not KINDS[step.kind].ends_sitting


def _require_running(context: Context) -> None:
    if context.participant.kind == "real" and context.participant.study_state == "closed":
        raise ConflictError("This study has closed. The answers given until then are saved.", "closed")
