"""Opening a study, as someone asks for it on a page, by a command or from Python."""

from collections.abc import Collection
from typing import NamedTuple

from antiphon.errors import ConflictError, InputError
from antiphon.phrases import some_of
from antiphon.progress import Progress, silent
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies.authoring.lifecycle import Approval, open_study
from antiphon.studies.authoring.material import Material, material_of
from antiphon.studies.authoring.readiness import draft_changes, hold_up, sounding_different
from antiphon.studies.design.version import Version
from antiphon.studies.meanings import Rewording, known_names, rewordings
from antiphon.studies.versions import opened_versions


class Pending(NamedTuple):
    """How the draft differs from the version last opened."""

    changes: list[str]
    reworded: list[Rewording]
    other_sounds: list[str]
    """The excerpts that people have heard, and that would sound different."""


def pending(site: Site, study: Study, material: Material) -> Pending:
    opened = opened_versions(site, study.id)
    changes = draft_changes(site, material, opened[0]) if opened else []
    reworded = rewordings(site, opened if changes else opened[1:], material.design)
    return Pending(changes, reworded, sounding_different(site, material, opened) if changes else [])


def approve(
    site: Site, study: Study, same_meaning: Collection[str] = (), *, same_sound: bool = False
) -> Approval:
    """Check that the draft can open, and note it as it stands."""
    material = material_of(site, study)
    if reason := hold_up(site, study, material.design):
        raise InputError(reason)
    _, reworded, other_sounds = pending(site, study, material)
    if other_sounds and not same_sound:
        raise ConflictError(
            f"People have heard {some_of(other_sounds)}, which would now sound different. To keep the "
            "answers apart, add the audio under new names, or clone the study. To pool them, open it with "
            "--same-sound.",
            "sounds_differ",
        )
    return Approval(material.source_hash(), study.stops, known_names(same_meaning, reworded))


def open_now(
    site: Site,
    study: Study,
    actor: str,
    *,
    new_version: bool = False,
    same_meaning: Collection[str] = (),
    same_sound: bool = False,
    progress: Progress = silent,
) -> Version:
    """After a pause, “open” could mean either version, so a changed draft has to be asked for."""
    if study.state in ("paused", "closed") and not new_version:
        changes = pending(site, study, material_of(site, study)).changes
        if changes:
            raise ConflictError(
                f"“{study.slug}” is {study.state}, and its draft has changed: {', '.join(changes)}. "
                f"`antiphon study resume {study.slug}` goes on as before, and "
                f"`antiphon study open {study.slug} --new-version` opens the draft.",
                "draft_differs",
            )
    approval = approve(site, study, same_meaning, same_sound=same_sound)
    return open_study(site, study.id, approval=approval, actor=actor, progress=progress)
