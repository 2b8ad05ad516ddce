"""Starting, watching and cancelling a study's background jobs."""

import time
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import anyio
from anyio.to_thread import run_sync
from fastapi import APIRouter

from antiphon.errors import ConflictError, InputError, NotFoundError
from antiphon.jobs.job import Job, release_upload
from antiphon.storage import queue
from antiphon.storage.documents import returned_by
from antiphon.storage.workers import worker_health
from antiphon.web.admin.access import Access, AsEditor, AsReader, RowId

router = APIRouter(prefix="/api/admin/studies/{slug}/jobs", tags=["admin"])

_POLL_SECONDS = 0.2

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def _kind(handler: Callable[..., object]) -> queue.JobKind:
    return cast(queue.JobKind, handler.__name__)


def start_job(
    access: Access,
    lane: queue.Lane,
    handler: Callable[Concatenate[Job, Arguments], object],
    /,
    *_: Arguments.args,
    **given: Arguments.kwargs,
) -> dict[str, int]:
    """Queue a job, and return the reply that the page's script watches."""
    return {"job": queue.submit(access.site.database, _kind(handler), access.study.id, given, lane)}


async def result_of(access: Access, handler: Callable[..., Returned], job_id: int) -> Returned:
    """Wait for a job, for as long as the caller does and any worker is at work."""
    database, last_work = access.site.database, time.monotonic()
    while (job := await run_sync(_own_job, access, job_id)).state in queue.UNFINISHED:
        if await run_sync(queue.is_any_worked_on, database):
            last_work = time.monotonic()
        if time.monotonic() - last_work > queue.LEASE_SECONDS or await access.request.is_disconnected():
            raise ConflictError(
                "No worker has taken this job. Start one with `antiphon worker`.", "no_worker"
            )
        await anyio.sleep(_POLL_SECONDS)
    if job.state != "done":
        raise InputError(job.error or "The job was cancelled.")
    return returned_by(handler, job.result)


def latest_job(access: Access, handler: Callable[..., object]) -> queue.QueuedJob | None:
    return next(iter(queue.jobs_of(access.site.database, access.study.id, _kind(handler), most=1)), None)


def unfinished_job(access: Access, handler: Callable[..., object]) -> int | None:
    """The id of the latest job of this kind, while it waits or runs."""
    job = latest_job(access, handler)
    return job.id if job and job.state in queue.UNFINISHED else None


@router.get("/{job_id}")
def job_state(access: AsReader, job_id: RowId) -> dict[str, Any]:
    job = _own_job(access, job_id)
    shown = ("id", "kind", "state", "what", "done", "total", "result", "error")
    return {key: getattr(job, key) for key in shown} | {"worker": worker_health(access.site.database)}


@router.post("/{job_id}/cancel")
def cancel_job(access: AsEditor, job_id: RowId) -> dict[str, Any]:
    job = _own_job(access, job_id)
    queue.cancel(access.site.database, job.id)
    if job.state == "queued" and "upload" in job.arguments:
        release_upload(access.site, job.id, job.arguments)
    return job_state(access, job_id)


def _own_job(access: Access, job_id: int) -> queue.QueuedJob:
    job = queue.find_job(access.site.database, job_id)
    if job.study_id != access.study.id:
        raise NotFoundError("There is no such job.")
    return job
