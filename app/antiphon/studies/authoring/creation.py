"""Making a study from a study file and its audio, or bringing one in line with it: whole, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath

from sqlalchemy import Connection, Insert, delete, update

from antiphon import limits
from antiphon.audio.source import AudioSource, notes_on_names
from antiphon.errors import InputError
from antiphon.features.extractors import located
from antiphon.formats.audio_sources import list_audio
from antiphon.formats.details import read_shared_details
from antiphon.formats.feature_table import read_every_row
from antiphon.formats.tables import Upload
from antiphon.phrases import some_of
from antiphon.progress import Progress, silent
from antiphon.storage.audit import log_action
from antiphon.storage.contents import drop_unused, lacks_files
from antiphon.storage.rows import LibraryFile, Study
from antiphon.storage.site import Site
from antiphon.storage.tables import originals, studies
from antiphon.studies.authoring.cell_reading import sources_of
from antiphon.studies.authoring.drafts import changed_keys
from antiphon.studies.authoring.library import heard_before, library_files
from antiphon.studies.authoring.lifecycle import insert_study, matching_version, require_free_slug
from antiphon.studies.authoring.material import Material, Original, continued
from antiphon.studies.authoring.preparation import build_version, check_excerpts
from antiphon.studies.design.schema import Design
from antiphon.studies.lookup import STUDIES, study_by_id
from antiphon.studies.losses import forget_loss
from antiphon.studies.study_file import as_given, read_study_file
from antiphon.studies.versions import last_heard, last_prepared


@dataclass(frozen=True)
class Contents:
    """A study file, and the files that it names."""

    design: Design
    sources: Sequence[AudioSource]
    starts: Mapping[str, float] = field(default_factory=dict)
    details: Mapping[str, dict[str, str]] = field(default_factory=dict)
    own_features: bytes | None = None


@dataclass(frozen=True)
class Applied:
    study: Study
    changes: list[str] | None
    """What changed in the draft. None for a new study."""
    notes: list[str]
    """On how the files were read."""


def apply_file(
    site: Site, path: Path, actor: str, *, only_new: bool = False, progress: Progress = silent
) -> Applied:
    """Create the study, or bring its draft and audio in line with the file. It is then ready to open."""
    notes: list[str] = []
    design = read_study_file(
        _start_of(path), path.name, notes, lambda name: _start_of(_beside(path, "questionnaire", name))
    )
    study = None if only_new else site.database.row(Study, STUDIES.filter_by(slug=design.slug))
    library = library_files(site, study.id) if study else {}
    contents = _read_beside(path, design, library, notes)
    if study is None:
        study_id = create_study(site, contents, progress)
        log_action(site.database, actor, "created the study", study_id)
        return Applied(study_by_id(site, study_id), None, notes)
    if changes := _update(site, study, library, contents, progress):
        log_action(site.database, actor, "applied a study file", study.id, "; ".join(changes))
    return Applied(study_by_id(site, study.id), changes, notes)


def create_study(site: Site, contents: Contents, progress: Progress = silent) -> int:
    """Return the id of a new draft that is ready to open."""
    with site.database.read() as connection:
        require_free_slug(connection, contents.design.slug)
    files = _originals(contents)
    material, version = _store(site, None, contents, files, progress)
    with site.database.write() as connection:
        study_id = insert_study(connection, contents.design, material.own_features)
        _write_library(site, connection, study_id, files, contents.details, {})
        if version is not None:
            connection.execute(version.values(study_id=study_id))
    if lacks_files(site, study_id):
        _store(site, None, contents, files, progress)
    return study_id


def _update(
    site: Site, study: Study, library: Mapping[str, LibraryFile], contents: Contents, progress: Progress
) -> list[str]:
    files, heard = _originals(contents), heard_before(site, study.id)
    if other := [each.file_name for each in files if heard.get(each.item, each.sha256) != each.sha256]:
        raise InputError(
            f"Participants were given other audio under the id of {some_of(other)}, and answers would mix. "
            "Rename the new audio, or put the old back."
        )
    if not (contents.design.details or study.draft.get("details")):
        added_on_page = {each.item: library[each.item].details for each in files if each.item in library}
        contents = replace(contents, details=added_on_page)
    material, version = _store(site, study, contents, files, progress)
    draft = as_given(contents.design)
    with site.database.write() as connection:
        connection.execute(
            update(studies).filter_by(id=study.id).values(draft=draft, own_features=material.own_features)
        )
        _write_library(site, connection, study.id, files, contents.details, library)
        if version is not None:
            connection.execute(version.values(study_id=study.id))
    if lacks_files(site, study.id):
        _store(site, study, contents, files, progress)
    held = {*(each.sha256 for each in library.values()), study.own_features}
    drop_unused(site, set(filter(None, held - {*(each.sha256 for each in files), material.own_features})))
    changes = [
        ", ".join(changed_keys(study.draft, draft)),
        *_library_changes(library, library_files(site, study.id)),
    ]
    if material.own_features != study.own_features:
        changes.append("the feature table")
    return list(filter(None, changes))


def _originals(contents: Contents) -> list[Original]:
    check_excerpts(contents.design, tuple(source.id for source in contents.sources))
    sources = sorted(contents.sources, key=lambda source: source.id)
    return [Original(each.id, each.name, each.sha256(), contents.starts.get(each.id)) for each in sources]


def _store(
    site: Site, study: Study | None, contents: Contents, files: Sequence[Original], progress: Progress
) -> tuple[Material, Insert | None]:
    """Store the files. Return what adds their version, unless the study has it already."""
    sources = sorted(contents.sources, key=lambda source: source.id)
    table = None if contents.own_features is None else site.store.put(contents.own_features)
    heard = last_heard(site, study.id) if study else None
    material = Material(continued(site, study, contents.design), files, table, heard, contents.details)
    version = None
    if study is None or matching_version(site, study.id, material) is None:
        last = last_prepared(site, study.id) if study else None
        version = build_version(site, material, sources, last, progress)
    for done, (source, original) in enumerate(zip(sources, files, strict=True), 1):
        # This machine may have a copy of what a bucket has lost.
        if not (site.store.has(original.sha256) and site.store.is_readable(original.sha256)):
            with source.open() as file:
                forget_loss(site, site.store.put_file(file))
        progress("Keeping the originals", done, len(sources))
    return material, version


def _write_library(
    site: Site,
    connection: Connection,
    study_id: int,
    files: Sequence[Original],
    details: Mapping[str, dict[str, str]],
    before: Mapping[str, LibraryFile],
) -> None:
    """A file that stays keeps its row, and so its waveform."""
    staying = {(each.item, each.sha256) for each in files}
    gone = [each.id for each in before.values() if (each.item, each.sha256) not in staying]
    connection.execute(delete(originals).where(originals.c.id.in_(gone)))
    added = site.database.upsert(originals).values(study_id=study_id, overview={})
    renewed = {name: added.excluded[name] for name in ("file_name", "sha256", "start_s", "details")}
    connection.execute(
        added.on_conflict_do_update(index_elements=["study_id", "item"], set_=renewed),
        [asdict(each) | {"details": details.get(each.item, {})} for each in files],
    )


def _library_changes(was: Mapping[str, LibraryFile], now: Mapping[str, LibraryFile]) -> list[str]:
    def differing(column: str) -> set[str]:
        return {item for item in was.keys() & now if getattr(was[item], column) != getattr(now[item], column)}

    found = {
        "added": now.keys() - was,
        "removed": was.keys() - now,
        "replaced": differing("sha256"),
        "the start of": differing("start_s"),
        "the details of": differing("details"),
    }
    return [f"{what} {some_of(sorted(items))}" for what, items in found.items() if items]


def _read_beside(
    path: Path, design: Design, library: Mapping[str, LibraryFile], notes: list[str]
) -> Contents:
    if design.audio is None:
        raise InputError(f"{path.name}: audio: is required. Name the folder or zip that holds it.")
    sources = list_audio(_beside(path, "audio", design.audio))
    if design.features_model:
        design = design.model_copy(update={"features_model": located(design.features_model, path.parent)})
    notes.extend(notes_on_names(sources))
    # A file keeps its id when a namesake arrives in another folder, or its answers would be split.
    taken = {source.id for source in sources}
    ids = {each.file_name: item for item, each in library.items() if item not in taken}
    sources = [replace(source, id=ids.get(source.name, source.id)) for source in sources]
    table = _beside(path, "features", design.features).read_bytes() if design.has_own_features else None
    if table is not None:
        notes.extend(read_every_row(Upload(design.features, table), [source.id for source in sources])[1])
    if not design.details:
        return Contents(design, sources, own_features=table)
    names = {source.id: source.name for source in sources}
    details = read_shared_details(
        _beside(path, "details", design.details), names, sources_of(design, names, {})
    )
    notes.extend(details.notes)
    return Contents(design, sources, details.starts, details.columns.to_dict("index"), table)


def _start_of(path: Path) -> bytes:
    """Enough of a YAML file to tell that it is past the limit."""
    with path.open("rb") as file:
        return file.read(limits.STUDY_FILE_BYTES + 1)


def _beside(study_file: Path, key: str, name: str) -> Path:
    path = study_file.parent / Path(PureWindowsPath(name).as_posix()).expanduser()
    if not path.exists():
        raise InputError(f"{study_file.name}: {key}: there is no {path}.")
    return path
