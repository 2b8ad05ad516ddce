"""A backup: one zip with every table at one moment, and the files that they refer to."""

import base64
import json
import logging
import time
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sqlalchemy import JSON, Connection, LargeBinary, MetaData, Table, func, insert, select

from antiphon import __version__
from antiphon.errors import ConflictError, InputError, LostFileError, UnavailableError
from antiphon.files import whole_file
from antiphon.progress import Progress, silent
from antiphon.settings import Settings
from antiphon.storage.contents import file_names, stored_keys
from antiphon.storage.cut_zip import CutZip
from antiphon.storage.database import streamed
from antiphon.storage.schema import revision_of, setting_up, upgrade
from antiphon.storage.site import Site, connect
from antiphon.storage.store import Store, copy_hashing
from antiphon.storage.tables import metadata

FORMAT = 1
_MANIFEST = "backup.json"
_BATCH = 200
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError)
_Archive = zipfile.ZipFile | CutZip

log = logging.getLogger(__name__)


def back_up(site: Site, path: Path, *, progress: Progress = silent) -> list[str]:
    """Write a backup, and name the files that could not be saved intact. Servers may go on running."""
    with (
        whole_file(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with site.database.snapshot() as connection:
            manifest = {"format": FORMAT, "revision": revision_of(connection), "software": __version__}
            archive.writestr(_MANIFEST, json.dumps(manifest | {"created_at": time.time()}))
            for done, table in enumerate(metadata.sorted_tables, 1):
                _write_table(archive, connection, table)
                progress("Saving tables", done, len(metadata.tables))
            keys, names = stored_keys(connection), file_names(connection)
        return _named(keys - _write_files(archive, site.store, sorted(keys), progress), names)


def restore(settings: Settings, path: Path, *, progress: Progress = silent) -> list[str]:
    """Fill an installation that has no studies or staff yet, and name the files that the backup lacks.

    The tables are restored whole, or not at all.
    """
    database, store = connect(settings)
    try:
        with path.open("rb") as file, setting_up(database), database.write() as connection:
            archive = _opened(file)
            manifest = json.load(archive.open(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise ConflictError(
                    f"{path.name} was written by a newer Antiphon. Upgrade Antiphon to open it."
                )
            _clear_if_unused(connection)
            upgrade(connection, manifest["revision"])
            tables = [
                table for table in _reflect(connection).sorted_tables if table.name != "alembic_version"
            ]
            for done, table in enumerate(tables, 1):
                _read_table(archive, connection, table)
                progress("Restoring tables", done, len(tables))
            upgrade(connection)
            keys = stored_keys(connection)
            return _named(keys - _read_files(archive, store, sorted(keys), progress), file_names(connection))
    except (*_DAMAGE, json.JSONDecodeError):
        raise InputError(
            f"{path.name} is not an Antiphon backup, or it is damaged or cut short before the end of its "
            "answers. Nothing was restored. Copy it again, or use an earlier backup."
        ) from None
    finally:
        database.engine.dispose()


def _opened(file: IO[bytes]) -> _Archive:
    """The tables come first, so a copy that broke off may well hold every answer."""
    try:
        return zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        return CutZip(file)


def _write_table(archive: zipfile.ZipFile, connection: Connection, table: Table) -> None:
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
        for row in streamed(connection, select(table).order_by(*table.primary_key)):
            line = json.dumps(row._asdict(), default=lambda blob: base64.b64encode(blob).decode())
            file.write(f"{line}\n".encode())


def _read_table(archive: _Archive, connection: Connection, table: Table) -> None:
    binary = [column.name for column in table.columns if isinstance(column.type, LargeBinary)]
    with archive.open(f"tables/{table.name}.jsonl") as file:
        while rows := [json.loads(line) for line in islice(file, _BATCH)]:
            decoded = [row | {name: base64.b64decode(row[name]) for name in binary} for row in rows]
            connection.execute(insert(table), decoded)
    if connection.dialect.name == "postgresql" and "id" in table.c:
        connection.execute(
            select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id)))
        )


def _write_files(archive: zipfile.ZipFile, store: Store, keys: list[str], progress: Progress) -> set[str]:
    """Return the keys of those that were intact. No file's state keeps the answers from being saved."""
    saved = set()
    for done, key in enumerate(keys, 1):
        uncompressed = zipfile.ZipInfo(f"store/{key}")
        try:
            with store.unchecked(key) as source, archive.open(uncompressed, "w", force_zip64=True) as target:
                if copy_hashing(source, target) == key:
                    saved.add(key)
        except UnavailableError as error:
            log.warning("%s", error)
            break
        except LostFileError:
            pass
        progress("Saving files", done, len(keys))
    return saved


def _read_files(archive: _Archive, store: Store, keys: list[str], progress: Progress) -> set[str]:
    """Return the keys of those that were intact, or that the store has already."""
    restored = set()
    for done, key in enumerate(keys, 1):
        try:
            with archive.open(f"store/{key}") as file:
                restored.add(store.put_file(file, expected=key))
        except (*_DAMAGE, LostFileError):
            restored.update([key] if store.is_intact(key) else [])
        progress("Restoring files", done, len(keys))
    return restored


def _named(keys: set[str], names: set[tuple[str, str]]) -> list[str]:
    uploads = [f"an upload that was waiting ({key[:8]})" for key in keys.difference(dict(names))]
    return sorted({name for key, name in names if key in keys}) + uploads


def _reflect(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables or name == "alembic_version")
    column: Any
    for column in (column for table in found.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return found


def _clear_if_unused(connection: Connection) -> None:
    found = _reflect(connection)
    for name in {"studies", "staff"} & found.tables.keys():
        if connection.execute(select(found.tables[name]).limit(1)).first():
            raise ConflictError(f"This installation already has {name}. Restore into a new, empty one.")
    found.drop_all(connection)
