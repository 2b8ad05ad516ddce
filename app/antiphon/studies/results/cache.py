"""Keeping results. A small study's are made while the page waits, and a large one's by a job."""

import json
import time
import zlib
from dataclasses import dataclass, field, replace
from importlib import import_module

from sqlalchemy import func, select

from antiphon import __version__
from antiphon.errors import AntiphonError, NotFoundError
from antiphon.progress import Progress, silent
from antiphon.storage import queue
from antiphon.storage.database import Record
from antiphon.storage.results import Stamp, load_result, save_result, stamp_of
from antiphon.storage.site import Site
from antiphon.storage.tables import jobs, participants
from antiphon.studies import Json
from antiphon.studies.collected.answers import of_kind
from antiphon.studies.versions import newest_version

FEW_COMPARISONS, FEW_PARTICIPANTS, FEW_EXCERPTS = 1500, 30, 100
_FORMAT = 1
_JOB = "result"
# A study keeps one of each of these, whatever its options, and only a request starts one.
_ON_REQUEST = ("evaluation", "plan")
_ALWAYS_SLOW = (*_ON_REQUEST, "predictions")


@dataclass(frozen=True)
class ResultRequest:
    site: Site
    study: Record
    kind: str
    simulated: bool = False
    options: Json = field(default_factory=dict)

    @property
    def name(self) -> str:
        options = {} if self.kind in _ON_REQUEST else self.options
        return json.dumps([_FORMAT, self.kind, self.simulated, options], sort_keys=True)


@dataclass(frozen=True)
class Latest:
    content: Json | None = None
    created_at: float | None = None
    is_fresh: bool = False
    """Whether the data is still what it was made from."""
    job: int | None = None
    """The job that is making a newer one."""
    error: str | None = None


def latest(wanted: ResultRequest) -> Latest:
    """An up-to-date result if that is quick, or else the last one and the job that will replace it."""
    last = stored(wanted)
    if last.is_fresh:
        return last
    if wanted.kind in _ALWAYS_SLOW or not _is_small(wanted):
        return replace(last, job=unfinished_job(wanted) or start(wanted))
    try:
        return Latest(refresh(wanted), time.time(), is_fresh=True)
    except AntiphonError as error:
        return Latest(error=str(error))


def stored(wanted: ResultRequest) -> Latest:
    row = load_result(wanted.site.database, wanted.study.id, wanted.name)
    if row is None:
        return Latest()
    return Latest(json.loads(row.content), row.created_at, row.stamp == _stamp(wanted).text)


def stored_file(wanted: ResultRequest, name: str) -> bytes:
    row = load_result(wanted.site.database, wanted.study.id, f"{wanted.name} {name}")
    if row is None:
        raise NotFoundError(f"There is no {name} yet, or an erasure has removed it.")
    return zlib.decompress(row.content)


def refresh(wanted: ResultRequest, progress: Progress = silent) -> Json:
    """Make a result and keep it. Any texts under its key `files` are kept apart, for `stored_file`."""
    stamp, database = _stamp(wanted), wanted.site.database
    content: Json = import_module(f"{__package__}.{wanted.kind}").make(wanted, progress)
    progress("Saving", 0, 1)  # a cancelled job stops here, and leaves the last result
    for name, text in content.pop("files", {}).items():
        save_result(database, stamp, f"{wanted.name} {name}", zlib.compress(text.encode(errors="replace")))
    save_result(database, stamp, wanted.name, json.dumps(content).encode())
    return content


def start(wanted: ResultRequest) -> int:
    database = wanted.site.database
    arguments = {"kind": wanted.kind, "simulated": wanted.simulated, "options": wanted.options}
    lane: queue.Lane = "slow" if wanted.kind in _ALWAYS_SLOW else "quick"
    with database.write() as connection:
        return queue.enqueue(
            database, connection, _JOB, study_id=wanted.study.id, arguments=arguments, lane=lane
        )


def unfinished_job(wanted: ResultRequest) -> int | None:
    return _newest_job(wanted, queue.UNFINISHED)[0]


def on_request(wanted: ResultRequest) -> Latest:
    """The last result, and how the last request for one fares."""
    job, state, error = _newest_job(wanted, (*queue.UNFINISHED, "done", "failed", "cancelled"))
    return replace(stored(wanted), job=job if state in queue.UNFINISHED else None, error=error)


def _newest_job(wanted: ResultRequest, states: tuple[str, ...]) -> tuple[int | None, str | None, str | None]:
    query = select(*jobs.c["id", "state", "error", "arguments"]).where(
        jobs.c.study_id == wanted.study.id,
        jobs.c.kind == _JOB,
        jobs.c.state.in_(states),
        jobs.c.arguments["kind"].as_string() == wanted.kind,
    )
    with wanted.site.database.read() as connection:
        found = connection.execute(query.order_by(jobs.c.id.desc())).all()
    same = (job for job in found if replace(wanted, **job.arguments).name == wanted.name)
    return next(((job.id, job.state, job.error) for job in same), (None, None, None))


def _stamp(wanted: ResultRequest) -> Stamp:
    stamp = stamp_of(wanted.site.database, wanted.study.id)
    return replace(stamp, text=f"{__version__} {stamp.text}")


def _is_small(wanted: ResultRequest) -> bool:
    query = select(func.count(), func.coalesce(func.sum(participants.c.n_comparisons), 0))
    with wanted.site.database.read() as connection:
        people, answers = connection.execute(query.where(of_kind(wanted.study.id, wanted.simulated))).one()
    excerpts = len(newest_version(wanted.site, wanted.study).items)
    return bool(people <= FEW_PARTICIPANTS and answers <= FEW_COMPARISONS and excerpts <= FEW_EXCERPTS)
