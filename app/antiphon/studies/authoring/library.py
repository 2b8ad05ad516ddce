"""A study's audio library: adding and removing originals, their starts and their details."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal, NamedTuple

from sqlalchemy import bindparam, delete, select, update

from antiphon import limits
from antiphon.audio.batches import each_source
from antiphon.audio.cut import latest_start, require_length
from antiphon.audio.overview import Overview, overview
from antiphon.audio.source import AudioSource
from antiphon.errors import InputError, LimitError, NotFoundError
from antiphon.formats.audio_sources import without_ending
from antiphon.judgements.patterns import FROM_DETAILS, Pattern
from antiphon.progress import Progress, silent
from antiphon.storage.contents import drop_unused
from antiphon.storage.rows import LibraryFile, columns_of
from antiphon.storage.site import Site
from antiphon.storage.tables import originals
from antiphon.studies.authoring.cell_reading import sources_of
from antiphon.studies.authoring.copies import note_copy
from antiphon.studies.authoring.drafts import forget_starts
from antiphon.studies.clips import stored_audio
from antiphon.studies.lookup import study_by_id
from antiphon.studies.losses import forget_loss
from antiphon.studies.study_file import parse_design
from antiphon.studies.versions import load_version, opened_versions

if TYPE_CHECKING:
    from antiphon.formats.tables import Source


@dataclass(frozen=True)
class FileResult:
    name: str
    outcome: Literal["added", "present", "refused"]
    reason: str = ""


def library_items(site: Site, study_id: int) -> tuple[str, ...]:
    return tuple(sorted(site.database.scalars(select(originals.c.item).filter_by(study_id=study_id))))


class FileLength(NamedTuple):
    item: str
    seconds: float | None
    start_s: float | None


def file_lengths(site: Site, study_id: int) -> list[FileLength]:
    wanted = columns_of(FileLength, originals, originals.c.overview["seconds"].as_float().label("seconds"))
    return site.database.rows(FileLength, wanted.filter_by(study_id=study_id))


def library_files(site: Site, study_id: int) -> dict[str, LibraryFile]:
    rows = site.database.rows(LibraryFile, columns_of(LibraryFile, originals).filter_by(study_id=study_id))
    return {each.item: each for each in rows}


def library_sources(site: Site, study_id: int) -> dict[str, str]:
    """Each file's source, in a study of systems."""
    design = parse_design(study_by_id(site, study_id).draft)
    wanted = select(originals.c.item, originals.c.file_name, originals.c.details).filter_by(study_id=study_id)
    rows = site.database.all(wanted) if design.systems else []
    return sources_of(design, {item: name for item, name, _ in rows}, {item: own for item, _, own in rows})


def library_size(site: Site, study_id: int) -> int:
    return site.database.count(originals.c.study_id == study_id)


def find_original(site: Site, study_id: int, original_id: int) -> LibraryFile:
    wanted = columns_of(LibraryFile, originals).filter_by(study_id=study_id, id=original_id)
    return site.database.found(LibraryFile, wanted, "This file is no longer in the study.")


def audio_of(site: Site, original: LibraryFile) -> AudioSource:
    return stored_audio(site, original.item, original.file_name, original.sha256)


def add_audio(
    site: Site, study_id: int, sources: Sequence[AudioSource], *, progress: Progress = silent
) -> list[FileResult]:
    """Add every file that can be used. A bad file stops only itself."""
    if library_size(site, study_id) + len(sources) > limits.EXCERPTS:
        raise LimitError(f"These files would take the study past the limit of {limits.EXCERPTS:,} excerpts.")
    heard = heard_before(site, study_id)
    if systems := parse_design(study_by_id(site, study_id).draft).systems:
        sources = _named_by_path(site, study_id, sources, systems)
    tasks = [(source,) for source in sources]
    inspected = list(each_source(_inspect, tasks, what="Checking audio", progress=progress))
    results = []
    for done, (source, found) in enumerate(zip(sources, inspected, strict=True)):
        progress("Keeping the originals", done, len(sources))
        results.append(
            found
            if isinstance(found, FileResult)
            else _add(site, study_id, source, *found, heard, by_path=bool(systems))
        )
    return results


def measure_originals(site: Site, study_id: int, ids: Sequence[int], *, progress: Progress = silent) -> None:
    """Fill in the overviews of files that came from the command line."""
    for done, original_id in enumerate(ids):
        progress("Drawing waveforms", done, len(ids))
        try:
            original = find_original(site, study_id, original_id)
            measured = original.overview or asdict(overview(audio_of(site, original)))
        except (InputError, NotFoundError) as error:
            measured = {"problem": str(error)}
        site.database.change(update(originals).filter_by(id=original_id).values(overview=measured))


def remove_original(site: Site, original: LibraryFile) -> None:
    """Versions that have opened keep their own hold on the file."""
    with site.database.write() as connection:
        connection.execute(delete(originals).filter_by(id=original.id))
        forget_starts(connection, original.study_id, [original.item])
    drop_unused(site, {original.sha256})


def set_start(site: Site, original: LibraryFile, start: float | None) -> None:
    """Move the window of an excerpt and its source's other versions. None returns it to the design's."""
    _check_fits(original.file_name, original.overview.get("seconds"), start)
    sources = library_sources(site, original.study_id)
    versions = [item for item, source in sources.items() if source == sources.get(original.item)]
    items = versions or [original.item]
    moved = update(originals).filter_by(study_id=original.study_id).where(originals.c.item.in_(items))
    with site.database.write() as connection:
        connection.execute(moved.values(start_s=start))
        forget_starts(connection, original.study_id, items)


def add_details(site: Site, study_id: int, table: "Source") -> tuple[int, list[str]]:
    """Merge a table into the excerpts' details and starts. Return how many it named, and notes."""
    from antiphon.formats.details import read_shared_details

    library = library_files(site, study_id)
    if not library:
        raise InputError("Add the audio first, so that the table's rows can be matched to it.")
    details = read_shared_details(table, library, library_sources(site, study_id))
    changes = []
    for item, columns in details.columns.to_dict("index").items():
        row = library[item]
        _check_fits(row.file_name, row.overview.get("seconds"), details.starts.get(item))
        merged = {name: text for name, text in (row.details | columns).items() if text}
        changes.append({"row": row.id, "details": merged, "start_s": details.starts.get(item, row.start_s)})
    with site.database.write() as connection:
        connection.execute(update(originals).where(originals.c.id == bindparam("row")), changes)
        forget_starts(connection, study_id, details.starts)
    return len(changes), list(details.notes)


def _check_fits(name: str, length: float | None, start: float | None) -> None:
    latest = latest_start(length or limits.AUDIO_SECONDS)
    if start is not None and not 0 <= start <= latest:
        raise InputError(f"{name} cannot start at {start:g} s. The latest start is {latest:.1f} s.")


def _inspect(source: AudioSource) -> tuple[str, Overview] | FileResult:
    """A file's hash and overview, or why it cannot be used."""
    try:
        measured = overview(source)
        require_length(source.name, measured.seconds)
    except InputError as error:
        return FileResult(source.name, "refused", str(error))
    if measured.loudness is None:
        return _refusal(source, "is silent.")
    if not source.id:
        return _refusal(source, "has no name before its ending, so it has no id. Rename it.")
    return source.sha256(), measured


def _named_by_path(
    site: Site, study_id: int, sources: Sequence[AudioSource], systems: str
) -> list[AudioSource]:
    """Among systems only a path tells files apart: names repeat, and versions may be the same bytes."""
    pattern = Pattern("{system}/{source}" if systems == FROM_DETAILS else systems)

    def path(name: str) -> str:
        return pattern.tail(without_ending(name))

    held = site.database.all(select(originals.c.file_name, originals.c.item).filter_by(study_id=study_id))
    ids = {path(name): item for name, item in held}
    return [replace(each, id=ids.get(path(each.name), path(each.name))) for each in sources]


def _add(
    site: Site,
    study_id: int,
    source: AudioSource,
    key: str,
    measured: Overview,
    heard: Mapping[str, str],
    *,
    by_path: bool,
) -> FileResult:
    library = select(originals.c.sha256, originals.c.file_name).filter_by(study_id=study_id)
    held_key, held_name = site.database.first(library.filter_by(item=source.id)) or (key, "")
    copies = select(originals.c.item, originals.c.file_name).filter_by(study_id=study_id, sha256=key)
    folder = PurePosixPath(source.name).parent.name
    is_elsewhere = not by_path and folder not in ("", PurePosixPath(held_name).parent.name)
    if same := [item for item, name in site.database.all(copies) if f"/{name}".endswith(f"/{source.name}")]:
        # The same file again, perhaps without its folders, and perhaps to mend its stored copy.
        source = replace(source, id=same[0])
    elif by_path and held_key != key and not f"/{held_name}".endswith(f"/{source.name}"):
        # The pattern may be the wrong one, which the grid will show.
        source = replace(source, id=without_ending(source.name))
    elif is_elsewhere and held_key != key:
        # Its namesake from another folder came earlier, and keeps its id.
        source = replace(source, id=f"{folder}/{source.id}")
    if heard.get(source.id, key) != key:
        return _refusal(
            source,
            "has the id of other audio that participants were given, and answers would mix. Rename it.",
        )
    with source.open() as file:
        forget_loss(site, site.store.put_file(file))
    row = {"item": source.id, "file_name": source.name, "sha256": key, "overview": asdict(measured)}
    added = site.database.upsert(originals).values(study_id=study_id, details={}, **row)
    same_id = library.filter_by(item=source.id)
    with site.database.write() as connection:
        if connection.execute(added.on_conflict_do_nothing().returning(originals.c.id)).first():
            return FileResult(source.name, "added")
        held_key, held_name = connection.execute(same_id).one()
        if is_elsewhere and held_key == key and not same:
            note_copy(connection, study_id, source.id, source.name, asdict(measured))
    if held_key == key:
        return FileResult(source.name, "present")
    drop_unused(site, {key})
    clash = "name as a different recording here" if held_name == source.name else f"id as {held_name}"
    return _refusal(source, f"has the same {clash}. Rename it, or remove the other first.")


def _refusal(source: AudioSource, reason: str) -> FileResult:
    return FileResult(source.name, "refused", f"{source.name} {reason}")


def heard_before(site: Site, study_id: int) -> dict[str, str]:
    """The original behind each id in the versions that have opened."""
    ids = [row.id for row in reversed(opened_versions(site, study_id))]
    return {
        each.item: each.original for version_id in ids for each in load_version(site, version_id).excerpts
    }
