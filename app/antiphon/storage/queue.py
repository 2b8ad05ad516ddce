"""The queue of background jobs. A running job holds a lease, and runs again if that lapses."""

import time
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, or_, select, update

from antiphon.storage.database import Database
from antiphon.storage.documents import as_document
from antiphon.storage.rows import columns_of
from antiphon.storage.tables import jobs
from antiphon.storage.tokens import json_hash

Lane = Literal["panel", "quick", "slow"]
"""Lanes run side by side, so no page waits for an evaluation, and no panel for another study's audio."""
JobKind = Literal[
    "add_audio",
    "measure_audio",
    "check_audio",
    "remake_features",
    "prepare",
    "open_draft",
    "refit",
    "result",
    "train_trackers",
    "follow_song",
    "import_file",
    "make_workbook",
]
"""The handlers' names, for the code below them that queues or looks for a job."""

LEASE_SECONDS = 20.0
UNFINISHED = ("queued", "running")


class QueuedJob(NamedTuple):
    id: int
    study_id: int
    kind: str
    arguments: dict[str, Any]
    state: str
    attempts: int
    what: str | None
    done: int
    total: int
    result: Any
    error: str | None


_JOBS = columns_of(QueuedJob, jobs)


def enqueue(
    database: Database,
    connection: Connection,
    kind: JobKind,
    *,
    study_id: int | None,
    arguments: Mapping[str, Any] | None = None,
    lane: Lane = "slow",
) -> int:
    """Queue a job within the caller's transaction and return its id, or that of an equal one in the queue."""
    arguments = as_document(arguments or {})
    key = json_hash([kind, study_id, arguments])
    job = database.upsert(jobs).values(
        kind=kind,
        study_id=study_id,
        arguments=arguments,
        lane=lane,
        waiting_key=key,
        state="queued",
        attempts=0,
        done=0,
        total=0,
        created_at=time.time(),
    )
    shared = job.on_conflict_do_update(index_elements=["waiting_key"], set_={"waiting_key": key})
    return connection.execute(shared.returning(jobs.c.id)).scalar_one()


def submit(database: Database, kind: JobKind, study_id: int, arguments: Mapping[str, Any], lane: Lane) -> int:
    with database.write() as connection:
        return enqueue(database, connection, kind, study_id=study_id, arguments=arguments, lane=lane)


def find_job(database: Database, job_id: int) -> QueuedJob:
    return database.found(QueuedJob, _JOBS.filter_by(id=job_id), "There is no such job.")


def jobs_of(
    database: Database, study_id: int, kind: JobKind, *where: ColumnElement[bool], most: int | None = None
) -> list[QueuedJob]:
    """The newest first."""
    ours = _JOBS.filter_by(study_id=study_id, kind=kind).where(*where)
    return database.rows(QueuedJob, ours.order_by(jobs.c.id.desc()).limit(most))


def count_jobs(database: Database, state: str) -> int:
    return database.count(jobs.c.state == state)


def is_any_worked_on(database: Database) -> bool:
    """A job whose worker has died stays "running" until another takes it."""
    return database.count(jobs.c.state == "running", jobs.c.lease_until >= time.time()) > 0


def cancel(database: Database, job_id: int) -> None:
    with database.write() as connection:
        cancel_all(connection, jobs.c.id == job_id)


def cancel_all(connection: Connection, *which: ColumnElement[bool]) -> int:
    """Return how many were unfinished."""
    unfinished = update(jobs).where(*which, jobs.c.state.in_(UNFINISHED))
    cancelled = unfinished.values(state="cancelled", waiting_key=None, finished_at=time.time())
    return connection.execute(cancelled).rowcount


def claim(database: Database, lane: Lane) -> QueuedJob | None:
    """Take the oldest job that nobody is working on."""
    now = time.time()
    abandoned = and_(jobs.c.state == "running", jobs.c.lease_until < now)
    free = and_(jobs.c.lane == lane, or_(jobs.c.state == "queued", abandoned))
    job_id = database.scalar(select(jobs.c.id).where(free).order_by(jobs.c.id).limit(1))
    if job_id is None:
        return None
    taken = {"state": "running", "waiting_key": None, "lease_until": now + LEASE_SECONDS}
    with database.write() as connection:
        ours = update(jobs).where(jobs.c.id == job_id, free).values(attempts=jobs.c.attempts + 1, **taken)
        row = connection.execute(ours.returning(*_JOBS.selected_columns)).first()
    return QueuedJob(*row) if row else None


def holds(database: Database, job: QueuedJob) -> bool:
    """Whether a claimed job is still this worker's to run."""
    return database.count(jobs.c.id == job.id, jobs.c.attempts == job.attempts, jobs.c.state == "running") > 0


def record(database: Database, job: QueuedJob, **values: Any) -> bool:
    """Update a claimed job and renew its lease. False if it was cancelled or another worker took over."""
    ours = update(jobs).filter_by(id=job.id, attempts=job.attempts, state="running")
    return database.change(ours.values({"lease_until": time.time() + LEASE_SECONDS, **values})) == 1
