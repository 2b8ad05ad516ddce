"""Running studies from scripts. Each call does what the command `antiphon study` of its name does."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from antiphon.errors import Remark
from antiphon.storage.site import open_site
from antiphon.studies import Json, status
from antiphon.studies.authoring.creation import apply_file
from antiphon.studies.authoring.lifecycle import set_state
from antiphon.studies.authoring.opening import open_now
from antiphon.studies.lookup import find_study

_ACTOR = "(Python)"


def apply_study(
    file: str | PathLike[str],
    *,
    open: bool = False,
    same_meaning: str | Sequence[str] = (),
    same_sound: bool = False,
) -> Json:
    """Create a study, or bring its draft and audio in line with its file. Return its status."""
    site = open_site()
    applied = apply_file(site, Path(file).expanduser(), _ACTOR)
    for note in applied.notes:
        warnings.warn(note, Remark, stacklevel=2)
    if open and not status.study_status(site, applied.study).rests_at_target:
        return open_study(
            applied.study.slug, new_version=True, same_meaning=same_meaning, same_sound=same_sound
        )
    return study_status(applied.study.slug)


def open_study(
    slug: str, *, new_version: bool = False, same_meaning: str | Sequence[str] = (), same_sound: bool = False
) -> Json:
    """Admit participants to the draft.

    `same_meaning` names reworded questions to be pooled, and `same_sound` pools excerpts that are cut anew.
    """
    site, names = open_site(), [same_meaning] if isinstance(same_meaning, str) else same_meaning
    study = find_study(site, slug)
    open_now(site, study, _ACTOR, new_version=new_version, same_meaning=names, same_sound=same_sound)
    return study_status(slug)


def pause_study(slug: str) -> Json:
    return _changed(slug, "paused")


def resume_study(slug: str) -> Json:
    """Admit participants again to the version last opened."""
    return _changed(slug, "open")


def close_study(slug: str) -> Json:
    return _changed(slug, "closed")


def study_status(slug: str) -> Json:
    """What `antiphon study status --json` prints."""
    site = open_site()
    return status.status_json(site, find_study(site, slug))


def _changed(slug: str, state: Literal["open", "paused", "closed"]) -> Json:
    site = open_site()
    set_state(site, find_study(site, slug).id, state, _ACTOR)
    return study_status(slug)
