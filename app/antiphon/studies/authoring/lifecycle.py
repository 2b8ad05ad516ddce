"""A study's life: draft, open, paused, closed, deleted. Edits go to the draft; opening freezes it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from antiphon.errors import ConflictError, LostFileError
from antiphon.progress import Progress, silent
from antiphon.storage.audit import log_entry
from antiphon.storage.contents import drop_unused, lacks_files, stored_keys
from antiphon.storage.queue import JobKind, cancel_all
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import jobs, studies, versions
from antiphon.studies.authoring.material import Material, material_of
from antiphon.studies.authoring.preparation import build_version
from antiphon.studies.authoring.readiness import draft_changes, require_same_answers
from antiphon.studies.clips import forget_copies, make_ready, stored_audio
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.feature_table import has_features
from antiphon.studies.lookup import study_by_id
from antiphon.studies.losses import require_audio
from antiphon.studies.meanings import rewordings
from antiphon.studies.study_file import as_given
from antiphon.studies.trials.panels import queue_refit
from antiphon.studies.versions import last_prepared, load_version, opened_versions

OPENING_JOB: JobKind = "open_draft"


class Approval(NamedTuple):
    """What someone asked to open, which may have changed by the time that it is ready."""

    approved: str
    """The source hash of the draft."""
    stops: int
    same_meaning: Sequence[str] = ()


def require_free_slug(connection: Connection, slug: str) -> None:
    if connection.execute(select(studies.c.id).where(func.lower(studies.c.slug) == slug.lower())).first():
        raise _slug_taken(slug)


def insert_study(connection: Connection, design: Design, own_features: str | None = None) -> int:
    """Add a draft with no audio yet, and return its id."""
    require_free_slug(connection, design.slug)
    study = insert(studies).values(
        slug=design.slug,
        state="draft",
        draft=as_given(design),
        own_features=own_features,
        created_at=time.time(),
    )
    try:
        return connection.execute(study.returning(studies.c.id)).scalar_one()
    except IntegrityError:
        raise _slug_taken(design.slug) from None


def save_draft(site: Site, study_id: int, design: Design) -> None:
    study = study_by_id(site, study_id)
    if design.slug != study.slug and study.state != "draft":
        raise ConflictError(
            "slug: cannot change once the study has opened, since links depend on it.", "slug"
        )
    with site.database.write() as connection:
        if design.slug.lower() != study.slug.lower():
            require_free_slug(connection, design.slug)
        connection.execute(
            update(studies).filter_by(id=study_id).values(slug=design.slug, draft=as_given(design))
        )


def prepared_version(site: Site, study: Study) -> Version | None:
    """The version that matches the present draft and library, if one has been made."""
    return matching_version(site, study.id, material_of(site, study))


def matching_version(site: Site, study_id: int, material: Material) -> Version | None:
    opened, version = opened_versions(site, study_id), last_prepared(site, study_id)
    if opened and not draft_changes(site, material, opened[0]):
        return load_version(site, opened[0].id)
    if version is None or version.source_hash != material.source_hash():
        return None
    # It may have been cut for a preview before the first participant fixed the level.
    is_level = all(material.has_level_of(version.cut(each), each) for each in version.design.cut_lengths)
    return version if is_level else None


def prepare(
    site: Site, study_id: int, *, approved: str | None = None, progress: Progress = silent
) -> Version:
    """Make the draft ready to preview and open. This is slow when excerpts must be cut.

    `approved` is the source hash of the draft that was asked for, if it may have been edited since.
    """
    material, earlier = material_of(site, study_by_id(site, study_id)), last_prepared(site, study_id)
    if approved not in (None, material.source_hash()):
        raise ConflictError(
            "The draft changed while it waited to open. Check it, and open it again.", "stale"
        )
    unchanged = matching_version(site, study_id, material)
    if unchanged and has_features(site, unchanged):
        return unchanged
    sources = [stored_audio(site, each.item, each.file_name, each.sha256) for each in material.originals]
    added = build_version(site, material, sources, earlier, progress)
    if unchanged and has_features(site, unchanged):
        return unchanged  # building has mended its table
    with site.database.write() as connection:
        version_id = connection.execute(added.values(study_id=study_id).returning(versions.c.id)).scalar_one()
    if lacks_files(site, study_id):
        build_version(site, material, sources, None, silent)
    return load_version(site, version_id)


def open_study(
    site: Site,
    study_id: int,
    *,
    approval: Approval | None = None,
    actor: str | None = None,
    progress: Progress = silent,
) -> Version:
    """Admit people to the present draft, as a new version if it changed. Those under way keep theirs."""
    version = prepare(site, study_id, approved=approval.approved if approval else None, progress=progress)
    make_ready(site, version, progress)
    require_audio(site, version)  # this machine's copies can hide a loss
    _carry_over(site, version, progress)
    study = (
        update(studies)
        .filter_by(id=study_id)
        .values(state="open", version_id=version.id, paused_because=None)
    )
    this = update(versions).filter_by(id=version.id)
    with site.database.write() as connection:
        if connection.execute(study.filter_by(stops=approval.stops) if approval else study).rowcount == 0:
            raise ConflictError("The study was paused or closed while it waited to open.", "stopped")
        require_same_answers(connection, study_id, version.design)
        highest = connection.scalar(select(func.max(versions.c.number)).filter_by(study_id=study_id))
        connection.execute(
            this.filter_by(number=None).values(number=(highest or 0) + 1, opened_at=time.time())
        )
        detail = version.fingerprint[:12]
        if approval and approval.same_meaning:
            detail += f", with the same meaning: {', '.join(approval.same_meaning)}"
            said = connection.scalar(select(versions.c.same_meaning).filter_by(id=version.id)) or ()
            connection.execute(this.values(same_meaning=sorted({*said, *approval.same_meaning})))
        if actor:
            connection.execute(log_entry(actor, "opened the study", study_id, detail))
        if highest:
            queue_refit(site, connection, study_id)
    return version


def set_state(
    site: Site, study_id: int, state: Literal["open", "paused", "closed"], actor: str | None = None
) -> bool:
    """Paused admits nobody new, and closed takes no more answers. Open resumes the version last opened.

    Pausing or closing overrules any opening that is under way. Return whether a job for one was cancelled.
    """
    if state == "open" and (version_id := study_by_id(site, study_id).version_id):
        _require_files(site, load_version(site, version_id))
    study, called_off = update(studies).filter_by(id=study_id), False
    with site.database.write() as connection:
        if state != "open":
            connection.execute(study.values(stops=studies.c.stops + 1))
            called_off = cancel_all(connection, jobs.c.study_id == study_id, jobs.c.kind == OPENING_JOB) > 0
        opened = connection.execute(
            study.where(studies.c.version_id.is_not(None)).values(state=state, paused_because=None)
        ).rowcount
        if actor and called_off:
            connection.execute(log_entry(actor, "called off the opening", study_id))
        if actor and opened:
            done = "resumed" if state == "open" else state
            connection.execute(log_entry(actor, f"{done} the study", study_id))
    if not (opened or called_off):
        raise ConflictError("This study is a draft that has never opened.")
    return called_off


def delete_study(site: Site, study_id: int) -> None:
    """Delete a study, its answers, and the files that no other study uses."""
    with site.database.write() as connection:
        keys = stored_keys(connection, study_id)
        connection.execute(delete(studies).filter_by(id=study_id))
    forget_copies(site, drop_unused(site, keys))
    site.database.scrub()


def _carry_over(site: Site, version: Version, progress: Progress) -> None:
    """Fit a new version to the answers so far, so that even its first newcomer builds on them."""
    opened = opened_versions(site, version.study_id)
    if not opened or opened[0].id == version.id or rewordings(site, opened, version.design):
        return  # whether reworded questions keep their answers is settled only by opening
    if load_version(site, opened[0].id).design.answers == version.design.answers:
        from antiphon.studies.refit import refit_version

        progress("Fitting the panel", 0, 1)
        with suppress(ConflictError):  # an erasure overtook the fit, and opening queues another
            refit_version(site, version)


def _require_files(site: Site, version: Version) -> None:
    require_audio(site, version)
    if not has_features(site, version):
        raise LostFileError(
            "The stored table of features is missing or damaged. To make it again and admit participants, "
            "run `antiphon study open`."
        )


def _slug_taken(slug: str) -> ConflictError:
    return ConflictError(f"slug: there is already a study “{slug}”. Choose another.", "slug")
