"""Following one song's emotion over time. What needs SciPy's filters is imported on use."""

import json
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from sqlalchemy import func, select

from antiphon.audio.decode import probe
from antiphon.errors import InputError, NotFoundError
from antiphon.formats.audio_sources import AUDIO_ENDINGS, list_audio
from antiphon.storage.results import load_result
from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import included
from antiphon.studies.versions import newest_version
from antiphon.web.admin.access import Access, AsEditor, AsReader
from antiphon.web.admin.jobs import start_job
from antiphon.web.admin.shell import study_page
from antiphon.web.admin.uploads import AudioUpload

router = APIRouter(tags=["admin"])
_PAGES, _API = "/admin/studies/{slug}/tracking", "/api/admin/studies/{slug}/tracking"


@router.get(f"{_PAGES}/song", include_in_schema=False)
def song_page(request: Request, access: AsReader) -> HTMLResponse:
    values = {"sources": _sources(access), "endings": ",".join(AUDIO_ENDINGS)}
    return study_page(request, access, "admin/tracking_song.html", **values)


@router.post(f"{_API}/upload/song")
def upload_song(
    access: AsEditor, file: AudioUpload, source: Literal["trackers", "comparisons", "simulated"] = "trackers"
) -> dict[str, int]:
    """Work out the trajectory of the song in the request's body. It is deleted afterwards."""
    if file.name.lower().endswith(".zip"):
        raise InputError("Drop one song, not a zip. `antiphon track predict` follows many at once.")
    probe(list_audio(file.path, name=file.name)[0])
    key = file.put_in(access.site.store)
    arguments = {"upload": key, "name": file.name, "source": source, "staff": access.staff.id}
    return start_job(access, "follow_song", arguments)


@router.get(f"{_API}/trajectory")
def trajectory(access: AsReader) -> dict[str, Any]:
    """The caller's latest trajectory: its times, and each dimension's mean and upper end of the 90% band."""
    content = _own_trajectory(access)
    return {"name": content["name"], **content["path"]}


@router.get(f"{_PAGES}/song/figures", include_in_schema=False)
def trajectory_figures(request: Request, access: AsReader) -> HTMLResponse:
    return study_page(
        request, access, "admin/tracking_figures.html", blocks=_own_trajectory(access)["blocks"]
    )


def _own_trajectory(access: Access) -> Any:
    from antiphon.jobs.handlers.follow_song import result_name

    row = load_result(access.site.database, access.study.id, result_name(access.staff.id))
    if row is None:
        raise NotFoundError("You have not followed a song in this study yet.")
    return json.loads(row.content)


def _sources(access: Access) -> dict[str, str]:
    """What could follow a song now, with its label."""
    from antiphon.studies.results.trackers import trackers_summary

    site, study = access.site, access.study
    sources = {"trackers": "The trackers"} if trackers_summary(site, study.id) else {}
    labels = {"comparisons": "The panel’s comparisons", "simulated": "Simulated listeners"}
    for source, label in labels.items():
        whose = included(study.id, simulated=source == "simulated")
        with site.database.read() as connection:
            answers = connection.execute(select(func.sum(participants.c.n_comparisons)).where(whose)).scalar()
        if answers and newest_version(site, study).design.features == "audio":
            sources[source] = label
    return sources
