"""Making a study from a study file and its audio: whole, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path, PureWindowsPath

from sqlalchemy import insert

from antiphon import limits
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError
from antiphon.formats.audio_sources import list_audio
from antiphon.formats.details import read_details
from antiphon.progress import Progress, silent
from antiphon.storage.contents import lacks_files
from antiphon.storage.site import Site
from antiphon.storage.tables import originals, versions
from antiphon.studies import Json
from antiphon.studies.authoring.lifecycle import insert_study, require_free_slug
from antiphon.studies.authoring.preparation import Material, Original, build_version, check_excerpts
from antiphon.studies.design.schema import Design
from antiphon.studies.study_file import read_study_file


def create_from_file(site: Site, path: Path, *, progress: Progress = silent) -> tuple[int, list[str]]:
    """Return the prepared draft's id, and notes on its table of details."""
    with path.open("rb") as file:
        design = read_study_file(file.read(limits.STUDY_FILE_BYTES + 1), path.name)
    if design.audio is None:
        raise InputError(f"{path.name}: audio: is required. Name the folder or zip that holds the music.")
    sources = list_audio(_beside(path, "audio", design.audio))
    own_features = None
    if design.has_own_features:
        own_features = _beside(path, "features", design.features).read_bytes()
    starts: Mapping[str, float] = {}
    details, notes = {}, []
    if design.details:
        table = read_details(_beside(path, "details", design.details), [source.id for source in sources])
        starts, details, notes = table.starts, table.columns.to_dict("index"), list(table.notes)
    study_id = create_study(
        site, design, sources, starts=starts, details=details, own_features=own_features, progress=progress
    )
    return study_id, notes


def create_study(
    site: Site,
    design: Design,
    sources: Sequence[AudioSource],
    *,
    starts: Mapping[str, float] | None = None,
    details: Mapping[str, Json] | None = None,
    own_features: bytes | None = None,
    progress: Progress = silent,
) -> int:
    """Return the id of a new draft that is ready to open."""
    with site.database.read() as connection:
        require_free_slug(connection, design.slug)
    sources = sorted(sources, key=lambda source: source.id)
    check_excerpts(design, tuple(source.id for source in sources))
    library = [Original(each.id, each.name, each.sha256(), (starts or {}).get(each.id)) for each in sources]

    def store_files() -> tuple[Material, Json]:
        material = Material(design, library, None if own_features is None else site.store.put(own_features))
        version = build_version(site, material, sources, None, progress)
        for done, source in enumerate(sources, 1):
            with source.open() as file:
                site.store.put_file(file)
            progress("Keeping the originals", done, len(sources))
        return material, version

    material, version = store_files()
    with site.database.write() as connection:
        study_id = insert_study(connection, design, material.own_features)
        connection.execute(
            insert(originals).values(study_id=study_id, overview={}),
            [asdict(each) | {"details": (details or {}).get(each.item, {})} for each in library],
        )
        connection.execute(insert(versions).values(study_id=study_id, **version))
    if lacks_files(site, study_id):
        store_files()
    return study_id


def _beside(study_file: Path, key: str, name: str) -> Path:
    path = study_file.parent / Path(PureWindowsPath(name).as_posix()).expanduser()
    if not path.exists():
        raise InputError(f"{study_file.name}: {key}: there is no {path}.")
    return path
