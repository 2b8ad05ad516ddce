"""A study's audio library."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import FileResponse, HTMLResponse

from antiphon import limits
from antiphon.audio.encode import MEDIA_TYPES
from antiphon.errors import NotFoundError
from antiphon.formats.audio_sources import AUDIO_ENDINGS, ids_of, list_audio
from antiphon.jobs import handlers
from antiphon.judgements.patterns import PATTERNS
from antiphon.storage.queue import Lane
from antiphon.studies.authoring import library
from antiphon.studies.authoring.drafts import use_own_features, without_paths
from antiphon.studies.authoring.grid_view import grid_view, use_systems
from antiphon.studies.authoring.library_view import PAGE_SIZE, audition, browse
from antiphon.studies.clips import clip_file
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import load_version, newest_version, opened_versions
from antiphon.web.admin.access import AsEditor, AsReader, RowId
from antiphon.web.admin.jobs import start_job, unfinished_job
from antiphon.web.admin.shell import study_page
from antiphon.web.admin.uploads import AudioUpload, TableUpload

Label = Annotated[str, Query(max_length=1000)]

router = APIRouter(tags=["admin"])
_API = "/api/admin/studies/{slug}"
# Larger uploads take the slow lane, so that they never hold up a running study's refits.
_QUICK_BYTES = 256 * limits.MIB


@router.get("/admin/studies/{slug}/audio", include_in_schema=False)
def audio_page(access: AsReader, search: str = "", page: Annotated[int, Query(ge=1)] = 1) -> HTMLResponse:
    design = without_paths(parse_design(access.study.draft))[0]
    entries, found = browse(access.site, access.study.id, design, search.strip(), page)
    pages = math.ceil(found / PAGE_SIZE)
    if page > pages > 0:  # as after removing the last page's last excerpt
        return audio_page(access, search, pages)
    unmeasured = [entry.file.id for entry in entries if not entry.file.overview]
    return study_page(
        access,
        "admin/audio.html",
        design=design,
        entries=entries,
        systems=grid_view(access.site, access.study),
        patterns=PATTERNS | ({} if design.systems in (None, *PATTERNS) else {design.systems: design.systems}),
        most_systems=limits.SYSTEMS,
        found=found,
        search=search,
        page=page,
        pages=pages,
        adding=unfinished_job(access, handlers.add_audio),
        endings=",".join((*AUDIO_ENDINGS, ".zip")),
        measuring=start_job(access, "quick", handlers.measure_audio, ids=unmeasured)["job"]
        if unmeasured
        else None,
    )


@router.post(f"{_API}/upload/audio")
def upload_audio(access: AsEditor, file: AudioUpload, folder: Label = "", item: Label = "") -> dict[str, int]:
    """Add the audio file or zip in the request's body. The job's result says what became of each file.

    A file from a folder may come with that `folder`, and with the id that `audio/ids` gave it as `item`.
    """
    # What holds no audio is refused before it is stored.
    list_audio(file.path, name=file.name, unique=False)
    key = file.put_in(access.site.store)
    lane: Lane = "quick" if file.path.stat().st_size < _QUICK_BYTES else "slow"
    name, actor = f"{folder}/{file.name}" if folder else file.name, access.staff.name
    return start_job(access, lane, handlers.add_audio, upload=key, name=name, actor=actor, item=item)


@router.post(f"{_API}/audio/ids")
def audio_ids(access: AsEditor, names: Annotated[list[str], Body(embed=True)]) -> list[str]:
    """The ids that files with these paths get together, for uploading a folder one file at a time."""
    return ids_of(names)


@router.put(f"{_API}/systems")
def name_systems(
    access: AsEditor,
    systems: Annotated[str | None, Body()] = None,
    reference: Annotated[str | None, Body()] = None,
) -> dict[str, Any]:
    """Set the draft's `systems` and `reference`. A study of music that gains systems gets their defaults."""
    notes = use_systems(access.site, access.study, systems, reference)
    access.log("changed the design", "systems, reference")
    return {"title": "This is now a study of systems", "notes": notes}


@router.post(f"{_API}/upload/details")
def upload_details(access: AsEditor, file: TableUpload) -> dict[str, Any]:
    """Take excerpts' details and starts from the table in the request's body."""
    named, notes = library.add_details(access.site, access.study.id, file.in_memory())
    access.log("added details", file.name)
    return {"title": "Details added", "notes": [f"Excerpts that {file.name} describes: {named:,}.", *notes]}


@router.post(f"{_API}/upload/features")
def upload_features(access: AsEditor, file: TableUpload) -> dict[str, Any]:
    """Use the feature table in the request's body instead of Antiphon's own features."""
    items = library.library_items(access.site, access.study.id)
    columns, notes = use_own_features(access.site, access.study.id, file.in_memory(), items)
    access.log("added a feature table", file.name)
    return {"title": "Features added", "notes": [f"Features in {file.name}: {columns:,}.", *notes]}


@router.put(_API + "/audio/{original_id}/start")
def move_window(
    access: AsEditor, original_id: RowId, start: Annotated[float | None, Body(embed=True)] = None
) -> None:
    original = library.find_original(access.site, access.study.id, original_id)
    library.set_start(access.site, original, start)
    access.log("moved an excerpt", f"{original.item}: {'as designed' if start is None else f'{start:g} s'}")


@router.delete(_API + "/audio/{original_id}")
def remove_audio(access: AsEditor, original_id: RowId) -> None:
    original = library.find_original(access.site, access.study.id, original_id)
    library.remove_original(access.site, original)
    access.log("removed audio", original.file_name)


@router.get(_API + "/audio/{original_id}/sound")
def listen(access: AsReader, original_id: RowId) -> Response:
    """An excerpt as the draft would cut it."""
    original = library.find_original(access.site, access.study.id, original_id)
    sound = audition(access.site, access.study.id, original, parse_design(access.study.draft))
    return Response(sound, media_type=MEDIA_TYPES["flac"])


@router.get(f"{_API}/clip")
def clip(access: AsReader, item: str) -> FileResponse:
    """An excerpt as participants heard it, in the newest version that has it."""
    site = access.site
    ids = [row.id for row in opened_versions(site, access.study.id)] or [
        newest_version(site, access.study).id
    ]
    for version in (load_version(site, version_id) for version_id in ids):
        if item in version.index_of:
            key = version.excerpts[version.index_of[item]].clip
            return FileResponse(clip_file(site, version, key), media_type=MEDIA_TYPES["flac"])
    raise NotFoundError(f"This study has no audio for “{item}”.")
