"""Which files of the store the database refers to."""

from collections.abc import Iterable, Set
from functools import partial
from typing import Any

from sqlalchemy import Column, Connection, select

from antiphon.storage.site import Site
from antiphon.storage.tables import jobs, new_music, originals, studies, versions

_NONE: Set[str] = frozenset()


def stored_keys(connection: Connection, study_id: int | None = None, without: Set[str] = _NONE) -> set[str]:
    """The keys that one study uses, or that any does. The tables named in `without` are not read."""
    queued = _of_studies(connection, study_id, without, jobs.c.arguments)
    uploads = {arguments["upload"] for _, arguments in queued if "upload" in arguments}
    return uploads | {key for key, _ in file_names(connection, study_id, without)}


def lacks_files(site: Site, study_id: int) -> bool:
    """Until a row refers to a file, deleting another study with the same music may take it."""
    with site.database.read() as connection:
        keys = stored_keys(connection, study_id)
    return not all(map(site.store.has, keys))


def drop_unused(site: Site, keys: Set[str]) -> Set[str]:
    """Delete those of these files that no study uses, and return their keys."""
    with site.database.read() as connection:
        unused = keys - stored_keys(connection)
    for key in unused:
        site.store.delete(key)
    return unused


def file_names(
    connection: Connection, study_id: int | None = None, without: Set[str] = _NONE
) -> set[tuple[str, str]]:
    """Each file's key with what experimenters would call it, such as “emotion: the clip of waltz”."""
    found: set[tuple[str, str]] = set()
    of_studies = partial(_of_studies, connection, study_id, without)
    for table in (originals, new_music):
        found.update(
            (key, f"{slug}: {name}") for slug, key, name in of_studies(table.c.sha256, table.c.file_name)
        )
    for slug, features, cuts in of_studies(versions.c.features, versions.c.cuts):
        found.add((features, f"{slug}: the table of features"))
        for each in (each for cut in cuts.values() for each in cut["excerpts"]):
            found.add((each["clip"], f"{slug}: the clip of {each['item']}"))
            found.add((each["original"], f"{slug}: {each['file_name']}"))
    for slug, key in of_studies(studies.c.own_features):
        found.add((key, f"{slug}: its own table of features"))
    return {(key, name) for key, name in found if key}


def _of_studies(
    connection: Connection, study_id: int | None, without: Set[str], *columns: Column[Any]
) -> Iterable[Any]:
    if columns[0].table.name in without:
        return ()
    owner = columns[0].table.c.get("study_id", studies.c.id)
    query = select(studies.c.slug, *columns).where(owner == studies.c.id)
    return connection.execute(query if study_id is None else query.where(studies.c.id == study_id))
