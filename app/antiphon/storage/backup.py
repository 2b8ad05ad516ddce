"""A backup: one zip with every table at one moment, and the files that they refer to."""

import base64
import json
import logging
import time
import zipfile
import zlib
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from sqlalchemy import JSON, Connection, LargeBinary, MetaData, Table, func, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from antiphon import __version__
from antiphon.errors import AntiphonError, ConflictError, InputError, LostFileError, UnavailableError
from antiphon.files import whole_file
from antiphon.progress import Progress, silent
from antiphon.settings import Settings
from antiphon.storage.contents import file_names, stored_keys
from antiphon.storage.cut_zip import CutZip
from antiphon.storage.database import streamed
from antiphon.storage.schema import revision_of, setting_up, upgrade
from antiphon.storage.site import Site, connect
from antiphon.storage.spare_tables import SPARE_TABLES, guard_against_loss
from antiphon.storage.store import Store, copy_hashing
from antiphon.storage.tables import metadata

FORMAT = 1
_MANIFEST = "backup.json"
_BATCH = 200
WHICH_SITE = "Check ANTIPHON_HOME and ANTIPHON_DATABASE_URL."
_NOT_RESTORED = "Nothing was restored. Copy it again, or use an earlier backup."
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError)
# Ends a table that could not be read through. It is not JSON, so no release takes that table for whole.
_BROKEN_OFF = b"damaged\n"
_Opener = Callable[[str], IO[bytes]]

log = logging.getLogger(__name__)


class LeftOut(NamedTuple):
    """What was missing or damaged, in an experimenter's words."""

    tables: list[str]
    files: list[str]


def back_up(site: Site, path: Path, *, progress: Progress = silent) -> tuple[Path | None, LeftOut]:
    """Write a backup, and return what could not be saved intact. Servers may go on running.

    An earlier one at `path` may hold the last copy of that. It is then kept, and its new path comes first.
    """
    lost: set[str] = set()
    earlier, kept = _checksums(path), None
    with site.database.read() as connection:
        if _contents(connection) is None:
            raise InputError(f"There is nothing to back up in {site.database.address}. {WHICH_SITE}")
    with (
        whole_file(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with site.database.snapshot() as connection:
            manifest = {"format": FORMAT, "revision": revision_of(connection), "software": __version__}
            archive.writestr(_MANIFEST, json.dumps(manifest | {"created_at": time.time()}))
            for done, table in enumerate(metadata.sorted_tables, 1):
                if not _write_table(archive, connection, table):
                    lost.add(table.name)
                progress("Saving tables", done, len(metadata.tables))
            keys, names = stored_keys(connection, without=lost), file_names(connection, without=lost)
        lacking = keys - _write_files(archive, site.store, sorted(keys), progress)
        differing = {name for name, _ in earlier - {(each.filename, each.CRC) for each in archive.infolist()}}
        wanting = {*(f"tables/{name}.jsonl" for name in lost), *(f"store/{key}" for key in lacking)}
        # One that was cut short, or zipped again, may hold anything.
        if differing & wanting or (wanting and path.is_file() and _MANIFEST not in dict(earlier)):
            kept = path.replace(path.with_stem(f"{path.stem}-before-{time.strftime('%Y%m%d-%H%M%S')}"))
    return kept, _named(lost, lacking, names)


def _checksums(path: Path) -> set[tuple[str, int]]:
    """Of the members of a zip, if there is one."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {(each.filename, each.CRC) for each in archive.infolist()}
    except (OSError, zipfile.BadZipFile):
        return set()


def restore(settings: Settings, path: Path, *, progress: Progress = silent) -> LeftOut:
    """Fill an installation that has no studies or staff yet, and name what the backup lacks.

    Each table is restored whole or not at all, and nothing is restored without those of the answers.
    """
    database, store = connect(settings)
    try:
        with path.open("rb") as file, setting_up(database), database.write() as connection:
            member = _opened(file)
            manifest = json.load(member(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise ConflictError(
                    f"{path.name} was written by a newer Antiphon. Upgrade Antiphon to open it."
                )
            if found := _contents(connection):
                raise ConflictError(f"This installation already has {found}. Restore into a new, empty one.")
            _reflect(connection).drop_all(connection)
            upgrade(connection, manifest["revision"])
            lost = _read_tables(member, connection, path.name, progress)
            upgrade(connection)
            guard_against_loss(connection, lost)
            keys = stored_keys(connection)
            lacking = keys - _read_files(member, store, sorted(keys), progress)
            return _named(lost, lacking, file_names(connection))
    except (*_DAMAGE, json.JSONDecodeError):
        raise InputError(
            f"{path.name} is not an Antiphon backup, or it is damaged. {_NOT_RESTORED}"
        ) from None
    finally:
        database.engine.dispose()


def _opened(file: IO[bytes]) -> _Opener:
    """The tables come first, so a copy that broke off may well hold every answer."""
    archive: zipfile.ZipFile | CutZip
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        archive = CutZip(file)
    # One that was unpacked and zipped again lies in a folder, and Windows may have written backslashes.
    names = {"/" + name.replace("\\", "/"): name for name in archive.namelist()}
    folders = [name.removesuffix(_MANIFEST) for name in names if name.endswith(f"/{_MANIFEST}")]
    if len(folders) > 1:
        raise InputError("This zip holds several backups. Zip the folder of one of them.")
    return lambda name: archive.open(names["".join(folders) + name])


def _write_table(archive: zipfile.ZipFile, connection: Connection, table: Table) -> bool:
    """Return whether it could be read to its end."""
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
        try:
            with connection.begin_nested():  # or PostgreSQL would refuse every later query
                for row in streamed(connection, select(table).order_by(*table.primary_key)):
                    line = json.dumps(row._asdict(), default=lambda blob: base64.b64encode(blob).decode())
                    file.write(f"{line}\n".encode())
        except (DBAPIError, ValueError) as error:
            if table.name not in SPARE_TABLES:
                cause = str(getattr(error, "orig", error)).splitlines()[0]
                raise AntiphonError(
                    f"The answers need the table “{table.name}”, which cannot be read: {cause}. Nothing "
                    "was saved. Keep a copy of the database as it is, and your earlier backups."
                ) from None
            file.write(_BROKEN_OFF)
            return False
    return True


def _read_tables(member: _Opener, connection: Connection, shown: str, progress: Progress) -> set[str]:
    """Return the names of those that were left out: the damaged ones, and those that refer to them."""
    tables = [table for table in _reflect(connection).sorted_tables if table.name != "alembic_version"]
    lost: set[str] = set()
    for done, table in enumerate(tables, 1):
        if _is_whole(member, table) and lost.isdisjoint(key.column.table.name for key in table.foreign_keys):
            _read_table(member, connection, table)
        elif table.name in SPARE_TABLES:
            lost.add(table.name)
        else:
            raise InputError(
                f"{shown} is damaged or cut short in the table “{table.name}”, which the answers need. "
                + _NOT_RESTORED
            )
        progress("Restoring tables", done, len(tables))
    return lost


def _is_whole(member: _Opener, table: Table) -> bool:
    """A zip's checksum is tested only at a member's end, so no row is trusted before that."""
    try:
        with member(f"tables/{table.name}.jsonl") as file:
            return _BROKEN_OFF not in deque(file, maxlen=1)
    except _DAMAGE:
        return False


def _read_table(member: _Opener, connection: Connection, table: Table) -> None:
    binary = [column.name for column in table.columns if isinstance(column.type, LargeBinary)]
    with member(f"tables/{table.name}.jsonl") as file:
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


def _read_files(member: _Opener, store: Store, keys: list[str], progress: Progress) -> set[str]:
    """Return the keys of those that were intact, or that the store has already."""
    restored = set()
    for done, key in enumerate(keys, 1):
        try:
            with member(f"store/{key}") as file:
                restored.add(store.put_file(file, expected=key))
        except (*_DAMAGE, LostFileError):
            restored.update([key] if store.is_intact(key) else [])
        progress("Restoring files", done, len(keys))
    return restored


def _named(tables: set[str], keys: set[str], names: set[tuple[str, str]]) -> LeftOut:
    uploads = [f"an upload that was waiting ({key[:8]})" for key in keys.difference(dict(names))]
    return LeftOut(
        [f"{name}: {meaning}" for name, meaning in SPARE_TABLES.items() if name in tables],
        sorted({name for key, name in names if key in keys}) + uploads,
    )


def _reflect(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables or name == "alembic_version")
    column: Any
    for column in (column for table in found.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return found


def _contents(connection: Connection) -> str | None:
    """What shows that an installation is in use."""
    for name in ("studies", "staff"):
        if inspect(connection).has_table(name) and connection.scalar(
            select(metadata.tables[name].c.id).limit(1)
        ):
            return name
    return None
