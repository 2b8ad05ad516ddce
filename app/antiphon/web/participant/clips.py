"""Serving sound."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, StreamingResponse

from antiphon import limits
from antiphon.audio.encode import MEDIA_TYPES, STREAMED_FROM_SECONDS, marked_wav
from antiphon.errors import LostFileError
from antiphon.storage.site import Site
from antiphon.storage.store import checked_content
from antiphon.studies.running.sounds import Sound, find_sound
from antiphon.web.participant.lanes import CLIPS

router = APIRouter(prefix="/api", tags=["participant"])

_HELD_CLIPS = 32
_LARGEST_HELD = 4 * limits.MIB
_PIECE = limits.MIB


@router.get("/clips/{link}", response_class=Response)
async def clip(request: Request, link: str, format: Literal["wav"] | None = None) -> Response:
    sound, content = await CLIPS.run(_find, request.app.state.site, link, format == "wav")
    media_type = MEDIA_TYPES[sound.encoding]
    # The file's own date and tag would tell excerpts apart across participants, and show their order.
    headers = {
        "cache-control": "private, max-age=86400, immutable",
        "etag": f'"{link[:22]}"',
        "last-modified": "Thu, 01 Jan 1970 00:00:00 GMT",
    }
    if sound.seconds >= STREAMED_FROM_SECONDS:
        headers["x-streamed-seconds"] = f"{sound.seconds:.3f}"
    if sound.blind and content is None:
        return await run_in_threadpool(_marked_in_pieces, sound, link.encode(), headers)
    if sound.blind and content:
        return Response(marked_wav(content, link.encode()), media_type=media_type, headers=headers)
    if content is not None and "range" not in request.headers:
        return Response(content, media_type=media_type, headers=headers | {"accept-ranges": "bytes"})
    made = await run_in_threadpool(sound.make)
    if isinstance(made, bytes):
        return Response(made, media_type=media_type, headers=headers)
    return FileResponse(made, media_type=media_type, headers=headers)


def _find(site: Site, link: str, wav: bool) -> tuple[Sound, bytes | None]:
    """The sound, and its content if that is at hand. Streaming a file costs several times as much."""
    sound = find_sound(site, link, wav=wav)
    with suppress(FileNotFoundError, PermissionError, LostFileError):
        if sound.path and sound.path.stat().st_size <= _LARGEST_HELD:
            return sound, _content(sound.path)
    return sound, None


def _marked_in_pieces(sound: Sound, mark: bytes, headers: dict[str, str]) -> Response:
    """A page of MUSHRA asks for 13 clips at once, of up to 69 MB each."""
    path = sound.make()
    assert isinstance(path, Path)
    with path.open("rb") as file:
        start = marked_wav(file.read(_PIECE), mark)

    def pieces() -> Iterator[bytes]:
        yield start
        with path.open("rb") as file:
            file.seek(_PIECE)
            yield from iter(partial(file.read, _PIECE), b"")

    length = str(len(start) + max(0, path.stat().st_size - _PIECE))
    return StreamingResponse(pieces(), media_type="audio/wav", headers=headers | {"content-length": length})


@lru_cache(maxsize=_HELD_CLIPS)
def _content(path: Path) -> bytes:
    return checked_content(path)
