"""The sound behind a link, in the encoding that a browser asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import bindparam, select

from antiphon.audio.encode import Encoding, transcode
from antiphon.errors import NotFoundError
from antiphon.storage.site import Site
from antiphon.storage.tables import participants
from antiphon.studies.clips import clip_at_hand, clip_file, usual_encoding
from antiphon.studies.running.runs import kind_of, step_at
from antiphon.studies.step_kit.links import Link, read_link
from antiphon.studies.versions import load_version

_STANDING = select(participants.c.version_id, participants.c.outcome).filter_by(id=bindparam("who"))


class Sound(NamedTuple):
    encoding: Encoding
    make: Callable[[], Path | bytes]
    """May be slow: it fetches, encodes or synthesises."""
    path: Path | None = None
    """The file, if it is at hand. It is named by its hash, and has not been checked."""
    seconds: float = 0.0
    """An excerpt's length."""
    blind: bool = False
    """It must be sent whole, in bytes that no other address has."""


def find_sound(site: Site, token: str, *, wav: bool = False) -> Sound:
    link = read_link(site, token)
    version_id, outcome = site.database.first(_STANDING, {"who": link.participant_id}) or (None, None)
    if version_id is None or outcome not in (None, "completed"):
        raise NotFoundError("This run has ended.")
    if not link.is_excerpt:
        # Test sounds stay lossless whatever the study's delivery, since MP3 would undo them.
        encoding: Encoding = "wav" if wav else "flac"
        return Sound(encoding, lambda: transcode(_test_sound(site, link), encoding))
    version = load_version(site, version_id)
    excerpt = (version.cuts[link.name].excerpts if link.name else version.excerpts)[link.number]
    encoding, blind = "wav" if wav else usual_encoding(version), bool(version.design.systems)
    at_hand = clip_at_hand(site, excerpt.clip, encoding)
    return Sound(
        encoding, lambda: clip_file(site, version, excerpt.clip, encoding), at_hand, excerpt.seconds, blind
    )


def _test_sound(site: Site, link: Link) -> bytes:
    context, step = step_at(site, link.participant_id, link.number)
    if step is None:
        raise NotFoundError("There is no such clip.")
    return kind_of(context.version, step).sound(context, step, link.name)
