"""The files that participants hear: checked before they are served, and made again when they are damaged."""

import shutil
import threading
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from antiphon.audio.cut import measure_cut, render_cut
from antiphon.audio.encode import Encoding, to_flac, transcode_file
from antiphon.audio.loudness import amplitude
from antiphon.audio.recipe import Recipe
from antiphon.audio.renditions import Rendition, render_rendition
from antiphon.audio.source import AudioSource
from antiphon.errors import LostFileError
from antiphon.files import is_intact, scratch_file, sha256_of
from antiphon.progress import Progress
from antiphon.storage.site import Site
from antiphon.studies.design.version import Version
from antiphon.studies.losses import audio_lost, note_losses
from antiphon.studies.versions import load_version, opened_versions

# Cutting holds a whole excerpt in memory, which is 420 MB at the limit.
ONE_CUT_AT_A_TIME = threading.Lock()
# Those who ask for the same copy wait for the first to make it.
_COPYING = [threading.Lock() for _ in range(16)]


def stored_audio(site: Site, item: str, name: str, key: str) -> AudioSource:
    try:
        return replace(AudioSource.of_path(site.store.path(key), name), id=item)
    except LostFileError:
        raise LostFileError(f"The stored copy of {name} is missing or damaged. Add the file again.") from None


def usual_encoding(version: Version) -> Encoding:
    # The size of a compressed file would tell the versions of a source apart.
    if version.design.systems:
        return "wav"
    return "mp3" if version.design.delivery == "compressed" else "flac"


def clip_at_hand(site: Site, key: str, encoding: Encoding) -> Path | None:
    """The clip's file, unchecked, if nothing has to be fetched or made."""
    if encoding == "flac":
        return path if (path := site.store.local_path(key)).exists() else None
    return next(_copies(site, key, encoding).glob("?" * 64), None)


def clip_file(site: Site, version: Version, key: str, encoding: Encoding = "flac") -> Path:
    """An intact file of one of a version's clips, named by its hash. This may fetch, cut and encode."""
    if encoding != "flac":
        return _copy(
            site, key, encoding, lambda file: transcode_file(clip_file(site, version, key), file, encoding)
        )
    with suppress(LostFileError):
        return site.store.path(key)
    remade = _copy(site, key, "flac", lambda file: file.write(_cut_again(site, version, key)))
    # Another release of a codec gives the same sound in other bytes, which cannot go under the old key.
    if remade.name == key:
        with suppress(OSError), remade.open("rb") as file:  # a store that is full or read-only
            site.store.put_file(file)
    return remade


def heard_clip(site: Site, study_id: int, key: str) -> Path:
    """A clip of any version that has opened."""
    for row in opened_versions(site, study_id):
        if key in (version := load_version(site, row.id)).by_clip:
            return clip_file(site, version, key)
    return site.store.path(key)


def make_ready(site: Site, version: Version, progress: Progress) -> None:
    """Check, mend and encode every clip, so that no participant has to wait or meets one that is lost."""
    encoding, lost = usual_encoding(version), []
    for done, (key, (_, excerpt)) in enumerate(version.by_clip.items(), 1):
        try:
            clip_file(site, version, key, encoding)
        except LostFileError:
            lost.append(excerpt)
        progress("Compressing clips" if encoding == "mp3" else "Checking clips", done, len(version.by_clip))
    if lost:
        raise audio_lost(lost)


def forget_copies(site: Site, keys: Set[str]) -> None:
    """Delete what this machine has made of these stored files."""
    from antiphon.features.cache import FeatureCache

    FeatureCache(site.settings.cache / "features").forget(keys)
    for key in keys:
        shutil.rmtree(site.settings.cache / "clips" / key, ignore_errors=True)
    shutil.rmtree(site.settings.cache / "mp3", ignore_errors=True)  # release 0.1's, which are no longer read


def _copies(site: Site, key: str, encoding: Encoding) -> Path:
    return site.settings.cache / "clips" / key / encoding


def _copy(site: Site, key: str, encoding: Encoding, write: Callable[[IO[bytes]], object]) -> Path:
    """A file in the cache, written unless an intact one is there."""
    folder = _copies(site, key, encoding)
    with ONE_CUT_AT_A_TIME if encoding == "flac" else _COPYING[hash(key) % len(_COPYING)]:
        for path in folder.glob("?" * 64):
            if is_intact(path):
                return path
            path.unlink(missing_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_file(site.settings.cache) as draft:
            with draft.open("wb") as file:
                write(file)
            with draft.open("rb") as written:
                name = sha256_of(written)
            return draft.replace(folder / name)


def _cut_again(site: Site, version: Version, key: str) -> bytes:
    cut, excerpt = version.by_clip[key]
    try:
        original = stored_audio(site, excerpt.item, excerpt.file_name, excerpt.original)
    except LostFileError:
        note_losses(site, version.study_id, [excerpt])
        raise LostFileError("This clip is lost, and so is the file that it was cut from.") from None
    if excerpt.system:
        rendition = Rendition(excerpt.start, excerpt.seconds, excerpt.low_pass)
        return render_rendition(original, rendition, Recipe.from_json(cut.recipe), excerpt.gain, cut.format)
    # The gain is the stored one, so that the clip stays level with the others whatever is measured now.
    recipe = replace(Recipe.from_json(cut.recipe), start=excerpt.start, loudness="keep", gain=0.0)
    samples = render_cut(original, measure_cut(original, recipe), recipe)
    samples *= amplitude(excerpt.gain)
    return to_flac(samples)
