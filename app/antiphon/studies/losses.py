"""The list of excerpts whose clip and original are both lost."""

from collections.abc import Callable, Collection

from sqlalchemy import delete, select

from antiphon.errors import LostFileError
from antiphon.phrases import some_of
from antiphon.progress import Progress
from antiphon.storage.queue import submit
from antiphon.storage.site import Site
from antiphon.storage.tables import lost_clips
from antiphon.studies.design.version import Excerpt, Version
from antiphon.studies.lookup import study_by_id
from antiphon.studies.versions import load_version

# How many excerpts a page may look up. In a bucket, each look is a request.
_GLANCE_AT_FOLDER, _GLANCE_AT_BUCKET = 200, 1


def note_losses(site: Site, study_id: int, lost: Collection[Excerpt]) -> None:
    """Damage seldom takes one file, so a new loss has a job check the rest."""
    noted = set(site.database.scalars(select(lost_clips.c.item).filter_by(study_id=study_id)))
    if new := [each for each in lost if each.item not in noted]:
        _add(site, study_id, new)
        _queue_check(site, study_id)


def forget_loss(site: Site, original: str) -> None:
    """For when an original has been stored again."""
    site.database.change(delete(lost_clips).filter_by(original=original))


def lost_excerpts(site: Site, study_id: int) -> list[str]:
    """Those that are known to be lost, after a glance at the store whose cost has a bound."""
    most = _GLANCE_AT_FOLDER if site.store.is_local else _GLANCE_AT_BUCKET
    if site.store.is_local:
        excerpts = _in_use(site, study_id)
        spread = excerpts[:: len(excerpts) // most + 1]
        note_losses(site, study_id, [each for each in spread if _is_lost(each, site.store.has)])
    noted = _noted(site, study_id)
    if (mended := _forget_mended(site, study_id, noted[:most])) and len(noted) > most:
        _queue_check(site, study_id)
    return [item for item, _, _ in noted if item not in mended]


def require_audio(site: Site, version: Version) -> None:
    """Refuse a version whose files are missing, or are known to be damaged. No others are read."""
    excerpts = _excerpts(version)
    kept = site.store.present({key for each in excerpts for key in (each.clip, each.original)})
    note_losses(site, version.study_id, [each for each in excerpts if _is_lost(each, kept.__contains__)])
    noted = {item for item, _, _ in _noted(site, version.study_id)}
    suspects = (each for each in excerpts if each.item in noted)
    if lost := [
        each for each in suspects if _is_lost(each, lambda key: key in kept and site.store.is_intact(key))
    ]:
        raise audio_lost(lost)


def audio_lost(lost: Collection[Excerpt]) -> LostFileError:
    names = list(dict.fromkeys(each.file_name for each in lost))
    return LostFileError(f"The stored audio of {some_of(names)} is missing or damaged. Add it again.")


def check_every_excerpt(site: Site, study_id: int, progress: Progress) -> None:
    """Bring the list up to date. This reads every clip."""
    _forget_mended(site, study_id, _noted(site, study_id))
    excerpts = _in_use(site, study_id)
    for done, excerpt in enumerate(excerpts, 1):
        if _is_lost(excerpt, site.store.is_intact):
            _add(site, study_id, [excerpt])
        progress("Checking clips", done, len(excerpts))


def _is_lost(excerpt: Excerpt, is_kept: Callable[[str], bool]) -> bool:
    return not (is_kept(excerpt.clip) or is_kept(excerpt.original))


def _excerpts(version: Version) -> list[Excerpt]:
    return [each for cut in version.cuts.values() for each in cut.excerpts]


def _in_use(site: Site, study_id: int) -> list[Excerpt]:
    version_id = study_by_id(site, study_id).version_id
    return _excerpts(load_version(site, version_id)) if version_id else []


def _noted(site: Site, study_id: int) -> list[tuple[str, str, str]]:
    noted = select(lost_clips.c.item, lost_clips.c.clip, lost_clips.c.original).filter_by(study_id=study_id)
    return site.database.all(noted.order_by(lost_clips.c.item))


def _add(site: Site, study_id: int, lost: Collection[Excerpt]) -> None:
    rows = [{"item": each.item, "clip": each.clip, "original": each.original} for each in lost]
    site.database.change(
        site.database.upsert(lost_clips).values(study_id=study_id).on_conflict_do_nothing(), rows
    )


def _forget_mended(site: Site, study_id: int, noted: list[tuple[str, str, str]]) -> set[str]:
    if mended := {item for item, *keys in noted if any(map(site.store.is_intact, keys))}:
        site.database.change(
            delete(lost_clips).filter_by(study_id=study_id).where(lost_clips.c.item.in_(mended))
        )
    return mended


def _queue_check(site: Site, study_id: int) -> None:
    submit(site.database, "check_audio", study_id, {}, "slow")
