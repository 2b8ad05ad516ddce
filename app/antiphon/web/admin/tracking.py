"""Continuous ratings, and the trackers trained on them.

What needs SciPy's filters is imported on use, which keeps it out of the server's start.
"""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from sqlalchemy import select

from antiphon.audio.encode import MEDIA_TYPES
from antiphon.errors import NotFoundError
from antiphon.storage.queue import UNFINISHED
from antiphon.storage.tables import participants, steps
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import Passage, passages
from antiphon.studies.results.cache import Latest, ResultRequest, latest
from antiphon.web.admin.access import Access, AsEditor, AsReader
from antiphon.web.admin.jobs import latest_job, start_job
from antiphon.web.admin.shell import attachment, study_page

router = APIRouter(tags=["admin"])
_PAGES, _API = "/admin/studies/{slug}/tracking", "/api/admin/studies/{slug}/tracking"

Item = Annotated[str, Query(max_length=1000, pattern=r"^[^\x00]*$")]


@router.get(_PAGES, include_in_schema=False)
def tracking_page(request: Request, access: AsReader) -> HTMLResponse:
    from antiphon.studies.results.trackers import FEWEST_TO_SCORE, trackers_summary
    from antiphon.tracking.table import TITLES
    from antiphon.tracking.validation import METHODS

    site, study = access.site, access.study
    job = latest_job(access, "train_trackers")
    finished = select(steps.c.id).join_from(participants, steps).where(included(study.id))
    with site.database.read() as connection:
        rated = connection.execute(finished.where(steps.c.kind == "track").limit(1)).first()
    return study_page(
        request,
        access,
        "admin/tracking.html",
        ratings=latest(ResultRequest(site, study, "curves")) if rated else Latest(),
        summary=trackers_summary(site, study.id),
        training=job.id if job and job.state in UNFINISHED else None,
        failure=job.error if job and job.state == "failed" else None,
        methods=METHODS[::-1],
        titles=TITLES,
        fewest=FEWEST_TO_SCORE,
    )


@router.get(f"{_PAGES}/excerpt", include_in_schema=False)
def excerpt_page(request: Request, access: AsReader, item: Item) -> HTMLResponse:
    from antiphon.formats.pages import portable
    from antiphon.tracking.figures import agreement_table, raters_plot

    cuts = [
        (
            passage,
            portable(
                [
                    raters_plot(name, raters, passage.warm_up)
                    for name, raters in sorted(passage.raters.items())
                ]
                + [agreement_table(passage.scored)]
            ),
        )
        for passage in _passages_of(access, item)
    ]
    return study_page(request, access, "admin/tracking_excerpt.html", item=item, cuts=cuts)


@router.get(f"{_API}/clip")
def rated_clip(access: AsReader, item: Item, key: str) -> FileResponse:
    """An excerpt as its raters heard it."""
    if not any(passage.clip == key for passage in _passages_of(access, item)):
        raise NotFoundError("There is no such clip.")
    return FileResponse(access.site.store.path(key), media_type=MEDIA_TYPES["flac"])


@router.post(f"{_API}/trackers")
def train(access: AsEditor, method: Annotated[str, Body(embed=True)] = "blend") -> dict[str, int]:
    """Train a tracker for each dimension, from the continuous ratings so far."""
    from antiphon.tracking.validation import check_method

    check_method(method)
    access.log("trained trackers", method)
    return start_job(access, "train_trackers", {"method": method})


@router.get(f"{_API}/trackers")
def download_trackers(access: AsReader) -> Response:
    """The trackers, as a file for `antiphon track predict`."""
    from antiphon.studies.results.trackers import trackers_file

    content, name = trackers_file(access.site, access.study.id), f"{access.study.slug}-trackers.npz"
    access.log("exported", name)
    return Response(content, media_type="application/octet-stream", headers=attachment(name))


def _passages_of(access: Access, item: str) -> list[Passage]:
    of_item = steps.c.content["item"].as_string() == item
    if found := passages(access.site, included(access.study.id) & of_item):
        return found
    raise NotFoundError(f"Nobody has rated “{item}” to its end.")
