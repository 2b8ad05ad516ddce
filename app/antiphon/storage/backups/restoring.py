"""Filling an empty installation from whatever a backup holds intact."""

import base64
import json
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sqlalchemy import JSON, Connection, LargeBinary, MetaData, Table, func, insert, select

from antiphon.errors import ConflictError, InputError, LostFileError
from antiphon.progress import Progress, silent
from antiphon.settings import Settings
from antiphon.storage.backups.layout import FORMAT, LeftOut, left_out, sign_of_use
from antiphon.storage.backups.members import Members
from antiphon.storage.backups.spare_tables import SPARE_TABLES, guard_against_loss
from antiphon.storage.contents import file_names, stored_keys
from antiphon.storage.schema import revisions, setting_up, upgrade
from antiphon.storage.site import connect
from antiphon.storage.store import Store
from antiphon.storage.tables import metadata

_BATCH = 200
_NOT_RESTORED = "Nothing was restored. Copy it again, or use an earlier backup."


def restore(settings: Settings, path: Path, *, progress: Progress = silent) -> LeftOut:
    """Fill an installation that has no studies or staff yet, and name what the backup lacks.

    Each table is restored whole or not at all, and nothing is restored without those of the answers.
    """
    database, store = connect(settings)
    no_backup = InputError(f"{path.name} is not an Antiphon backup, or it is damaged. {_NOT_RESTORED}")
    try:
        with path.open("rb") as file, setting_up(database), database.write() as connection:
            members = Members(file)
            manifest = members.manifest()
            if manifest.get("format", FORMAT) > FORMAT:
                raise ConflictError(
                    f"{path.name} was written by a newer Antiphon. Upgrade Antiphon to open it."
                )
            if not members.table_names():
                raise no_backup
            if found := sign_of_use(connection):
                raise ConflictError(f"This installation already has {found}. Restore into a new, empty one.")
            _reflect(connection).drop_all(connection)
            if revision := manifest.get("revision"):
                upgrade(connection, revision)
            elif not _upgrade_to_fit(connection, members):
                raise no_backup
            lost = _read_tables(members, connection, path.name, progress)
            upgrade(connection)
            guard_against_loss(connection, lost)
            keys = stored_keys(connection)
            lacking = keys - _read_files(members, store, sorted(keys), progress)
            return left_out(lost, lacking, file_names(connection))
    except (KeyError, json.JSONDecodeError):  # rows that were edited by hand
        raise no_backup from None
    finally:
        database.engine.dispose()


def _upgrade_to_fit(connection: Connection, members: Members) -> bool:
    """Go to the first revision that has the backup's tables, with the columns of their first rows."""
    firsts = {name: next(members.table(name) or iter(()), b"") for name in members.table_names()}
    for revision in revisions():
        upgrade(connection, revision)
        tables = _reflect(connection).tables
        if all(
            name in tables and (not row or json.loads(row).keys() == set(tables[name].c.keys()))
            for name, row in firsts.items()
        ):
            return True
    return False


def _read_tables(members: Members, connection: Connection, shown: str, progress: Progress) -> set[str]:
    """Return the names of those that were left out: the damaged ones, and those that refer to them."""
    tables = [table for table in _reflect(connection).sorted_tables if table.name != "alembic_version"]
    lost: set[str] = set()
    for done, table in enumerate(tables, 1):
        file = members.table(table.name)
        if file and lost.isdisjoint(key.column.table.name for key in table.foreign_keys):
            _read_table(file, connection, table)
        elif table.name in SPARE_TABLES:
            lost.add(table.name)
        else:
            raise InputError(
                f"{shown} is damaged or cut short in the table “{table.name}”, which the answers need. "
                + _NOT_RESTORED
            )
        progress("Restoring tables", done, len(tables))
    return lost


def _read_table(file: IO[bytes], connection: Connection, table: Table) -> None:
    binary = [column.name for column in table.columns if isinstance(column.type, LargeBinary)]
    while rows := [json.loads(line) for line in islice(file, _BATCH)]:
        decoded = [row | {name: base64.b64decode(row[name]) for name in binary} for row in rows]
        connection.execute(insert(table), decoded)
    if connection.dialect.name == "postgresql" and "id" in table.c:
        connection.execute(
            select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id)))
        )


def _read_files(members: Members, store: Store, keys: list[str], progress: Progress) -> set[str]:
    """Return the keys of those that were intact, or that the store has already."""
    restored = set()
    for done, key in enumerate(keys, 1):
        if file := members.file(key):
            with suppress(LostFileError):
                restored.add(store.put_file(file, expected=key))
        if key not in restored and store.is_intact(key):
            restored.add(key)
        progress("Restoring files", done, len(keys))
    return restored


def _reflect(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables or name == "alembic_version")
    column: Any
    for column in (column for table in found.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return found
