"""Whether a draft can open, and what opening it would change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from sqlalchemy import Connection, select

from antiphon import __version__
from antiphon.audio.cut import window
from antiphon.audio.recipe import Recipe
from antiphon.errors import ConflictError, InputError
from antiphon.features.extractors import require_usable
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import participants, versions
from antiphon.studies.authoring.cutting import recipe_for
from antiphon.studies.authoring.library import FileLength, file_lengths
from antiphon.studies.authoring.material import Material, material_of
from antiphon.studies.authoring.preparation import check_excerpts, fingerprint
from antiphon.studies.authoring.recruiting import most_sittings
from antiphon.studies.authoring.system_clips import source_windows
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.study_file import parse_design, require_questions
from antiphon.studies.versions import VersionRow, load_version

_SOUND = attrgetter(
    "excerpt.seconds", "excerpt.fade", "excerpt.fade_at", "loudness", "levelling", "reference", "delivery"
)
_SAME_SECONDS = 0.001
_MIDDLE_SECONDS = 0.05  # a file's header and its decoded length differ a little


def draft_changes(site: Site, material: Material, opened: VersionRow) -> list[str]:
    """What opening the draft would change for participants: keys of the study file, and the rest in words."""
    if material.source_hash() == opened.source_hash:
        return []
    version = load_version(site, opened.id)
    elsewhere = {"audio": True, "details": True, "excerpt": {"starts"}}
    was, now = (
        each.model_dump(mode="json", exclude=elsewhere)  # type: ignore[arg-type]
        for each in (version.design, material.resolved_design())
    )
    changes = [key for key in now if now[key] != was[key]]
    if {(each.item, each.sha256) for each in material.originals} != {
        (each.item, each.original) for each in version.excerpts if not each.low_pass
    }:
        changes.append("audio files")
    elif material.frozen_details != {
        each.item: each.details for each in version.excerpts if each.details and not each.low_pass
    }:
        changes.append("excerpts' details")
    if set(_starts_moved(site, material, version)):
        changes.append("where excerpts start")
    with_this_table = fingerprint(version.design, version.cuts, material.own_features, opened.software)
    if (
        material.design.has_own_features
        and "features" not in changes
        and with_this_table != opened.fingerprint
    ):
        changes.append("the feature table")
    if opened.software != __version__:
        changes.append("Antiphon's version")
    return changes


def sounding_different(site: Site, material: Material, opened: Sequence[VersionRow]) -> list[str]:
    """The excerpts that the draft plays otherwise than they were last heard. `opened` is newest first."""
    now, differing = material.design, set()
    unheard = {each.item for each in material.originals}
    for version in (load_version(site, row.id) for row in opened if row.started):
        was, items = version.design, unheard.intersection(version.items)
        unheard -= items
        differing |= items.intersection(_starts_moved(site, material, version))
        if was.excerpt.start != now.excerpt.start:
            differing |= items - material.starts.keys()
        if _SOUND(was) != _SOUND(now):
            differing |= items
    return sorted(differing)


def _starts_moved(site: Site, material: Material, version: Version) -> Iterator[str]:
    starts, items = material.starts, {each.item for each in material.originals}
    lengths = {each.item: each.seconds for each in file_lengths(site, version.study_id)}
    for cut, excerpt in ((whole, each) for whole in version.cuts.values() for each in whole.excerpts):
        if excerpt.item not in items:
            continue
        if excerpt.item in starts:
            moved = abs(starts[excerpt.item] - excerpt.start) > _SAME_SECONDS
        elif cut.moved is not None:
            moved = excerpt.item in cut.moved
        elif length := lengths.get(excerpt.item):  # release 0.1 did not note the windows moved in the library
            usual = (length - excerpt.seconds) / 2 if cut.recipe["start"] == "middle" else cut.recipe["start"]
            moved = abs(usual - excerpt.start) > _MIDDLE_SECONDS
        else:
            moved = excerpt.item in version.design.excerpt.starts
        if moved:
            yield excerpt.item


def hold_up(site: Site, study: Study, design: Design) -> str | None:
    """What keeps a valid design from being previewed or opened, as far as is known without cutting audio."""
    files = file_lengths(site, study.id)
    try:
        require_questions(design)
        check_excerpts(design.resolved(), tuple(sorted(each.item for each in files)))
        if design.systems:
            _check_systems(replace(material_of(site, study), design=design), files)
        for item, seconds, moved in () if design.systems else files:
            start = design.excerpt.starts.get(item, design.excerpt.start) if moved is None else moved
            for length in design.cut_lengths if seconds else ():
                window(item, seconds or 0, Recipe(None if length == "whole" else length, start))
        if design.pretrained:
            require_usable(design.pretrained)
        with site.database.read() as connection:
            require_same_answers(connection, study.id, design)
    except (InputError, ConflictError) as error:
        return str(error)
    if design.has_own_features and study.own_features is None:
        return f"The design names a feature table, “{design.features}”. Add it on the Audio page."
    recruiter = design.recruiter
    sittings = most_sittings(design, len(files))
    if recruiter and recruiter.name == "prolific" and sittings > 1 and not recruiter.exits.of(1):
        return (
            f"On Prolific each of the {sittings} sittings is a study of its own, and people time out unpaid "
            "without its code. Add the codes for sittings (recruiter.exits.sittings)."
        )
    return None


def _check_systems(material: Material, files: Sequence[FileLength]) -> None:
    material.check_grid()
    design, lengths = material.design, {each.item: each.seconds for each in files if each.seconds}
    cells = {item: cell for item, cell in material.cells.items() if item in lengths}
    for length in design.cut_lengths:
        source_windows(cells, lengths, recipe_for(design, length, None), material.starts, design.reference)


def require_same_answers(connection: Connection, study_id: int, design: Design) -> None:
    """Versions' answers are pooled, and a plain choice is not the grade “slightly”."""
    begun = select(participants.c.version_id).where(
        participants.c.study_id == study_id,
        participants.c.kind != "preview",
        participants.c.outcome.is_(None) | (participants.c.n_comparisons > 0),
    )
    for settings in connection.scalars(select(versions.c.settings).where(versions.c.id.in_(begun))):
        if (was := parse_design(settings).answers) != design.answers:
            raise ConflictError(
                f"answers: must stay “{was}”, as participants have begun with it. Clone the study instead."
            )
