"""The sound behind a link, in the encoding that a browser asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, select

from antiphon.audio.encode import transcode
from antiphon.errors import NotFoundError
from antiphon.files import whole_file
from antiphon.storage.site import Site
from antiphon.storage.tables import participants
from antiphon.studies.running.runs import kind_of, step_at
from antiphon.studies.step_kit.links import Link, read_link
from antiphon.studies.versions import load_version

Encoding = Literal["flac", "wav", "mp3"]

_STANDING = select(participants.c.version_id, participants.c.outcome).filter_by(id=bindparam("who"))


class Sound(NamedTuple):
    encoding: Encoding
    make: Callable[[], Path | bytes]
    """May be slow: it fetches, encodes or synthesises."""
    path: Path | None = None
    """Where `make` leaves the file, if it keeps one."""


def find_sound(site: Site, token: str, *, wav: bool = False) -> Sound:
    link = read_link(site, token)
    with site.database.read() as connection:
        participant = connection.execute(_STANDING, {"who": link.participant_id}).first()
    if participant is None or participant.outcome not in (None, "completed"):
        raise NotFoundError("This run has ended.")
    if not link.is_excerpt:
        # Test sounds stay lossless whatever the study's delivery, since MP3 would undo them.
        encoding: Encoding = "wav" if wav else "flac"
        return Sound(encoding, lambda: transcode(_test_sound(site, link), encoding))
    version = load_version(site, participant.version_id)
    key = (version.cuts[link.name].excerpts if link.name else version.excerpts)[link.number].clip
    if wav:
        return Sound("wav", lambda: transcode(site.store.get(key), "wav"))
    if version.design.delivery == "compressed":
        return Sound("mp3", lambda: compressed_clip(site, key), compressed_path(site, key))
    return Sound("flac", lambda: site.store.path(key), site.store.local_path(key))


def _test_sound(site: Site, link: Link) -> bytes:
    context, step = step_at(site, link.participant_id, link.number)
    if step is None:
        raise NotFoundError("There is no such clip.")
    return kind_of(context.version, step).sound(context, step, link.name)


def compressed_path(site: Site, key: str) -> Path:
    return site.settings.cache / "mp3" / f"{key}.mp3"


def compressed_clip(site: Site, key: str) -> Path:
    path = compressed_path(site, key)
    if not path.exists():
        with whole_file(path) as file:
            file.write(transcode(site.store.get(key), "mp3"))
    return path
