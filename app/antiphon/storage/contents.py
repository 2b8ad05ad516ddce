"""Which files of the store the database refers to."""

from collections.abc import Iterable, Set
from typing import Any

from sqlalchemy import Column, Connection, select

from antiphon.storage.site import Site
from antiphon.storage.tables import jobs, new_music, originals, studies, versions


def stored_keys(connection: Connection, study_id: int | None = None) -> set[str]:
    """The keys that one study uses, or that any does."""

    def values(column: Column[Any]) -> list[Any]:
        owner = studies.c.id if column.table is studies else column.table.c.study_id
        query = select(column).where(column.is_not(None))
        return list(
            connection.execute(query if study_id is None else query.where(owner == study_id)).scalars()
        )

    keys = {*values(originals.c.sha256), *values(versions.c.features), *values(studies.c.own_features)}
    keys.update(values(new_music.c.sha256))
    keys.update(waiting["upload"] for waiting in values(jobs.c.arguments) if "upload" in waiting)
    for cuts in values(versions.c.cuts):
        keys.update(
            each[file] for cut in cuts.values() for each in cut["excerpts"] for file in ("clip", "original")
        )
    return keys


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


def file_names(connection: Connection) -> set[tuple[str, str]]:
    """Each file's key with what experimenters would call it, such as “emotion: the clip of waltz”."""
    found: set[tuple[str, str]] = set()

    def of_studies(*columns: Column[Any]) -> Iterable[Any]:
        return connection.execute(
            select(studies.c.slug, *columns).where(columns[0].table.c.study_id == studies.c.id)
        )

    for table in (originals, new_music):
        found.update(
            (key, f"{slug}: {name}") for slug, key, name in of_studies(table.c.sha256, table.c.file_name)
        )
    for slug, features, cuts in of_studies(versions.c.features, versions.c.cuts):
        found.add((features, f"{slug}: the table of features"))
        for each in (each for cut in cuts.values() for each in cut["excerpts"]):
            found.add((each["clip"], f"{slug}: the clip of {each['item']}"))
            found.add((each["original"], f"{slug}: {each['file_name']}"))
    own = connection.execute(select(studies.c.slug, studies.c.own_features))
    found.update((key, f"{slug}: its own table of features") for slug, key in own)
    return found
