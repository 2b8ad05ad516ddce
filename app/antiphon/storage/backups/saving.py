"""Writing a backup, whatever is damaged that the answers do not need."""

import base64
import json
import logging
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import Connection, Table, select
from sqlalchemy.exc import DBAPIError

from antiphon import __version__
from antiphon.errors import AntiphonError, InputError, LostFileError, UnavailableError
from antiphon.files import whole_file
from antiphon.progress import Progress, silent
from antiphon.storage.backups.layout import (
    BROKEN_OFF,
    FILE,
    FORMAT,
    MANIFEST,
    TABLE,
    LeftOut,
    left_out,
    sign_of_use,
)
from antiphon.storage.backups.spare_tables import SPARE_TABLES
from antiphon.storage.contents import file_names, stored_keys
from antiphon.storage.database import Database, streamed
from antiphon.storage.schema import OUR_REVISION, migrate, revision_of, setting_up
from antiphon.storage.store import Store, copy_hashing
from antiphon.storage.tables import metadata

WHICH_SITE = "Check ANTIPHON_HOME and ANTIPHON_DATABASE_URL."

log = logging.getLogger(__name__)


def back_up(
    database: Database, store: Store, path: Path, *, progress: Progress = silent
) -> tuple[Path | None, LeftOut]:
    """Write a backup, and return what could not be saved intact. Servers may go on running.

    An earlier one at `path` may hold the last copy of that. It is then kept, and its new path comes first.
    """
    lost: set[str] = set()
    earlier, kept = _checksums(path), None
    revision = _migrated(database)
    with ExitStack() as undo, whole_file(path) as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = {"format": FORMAT, "revision": revision, "software": __version__}
            archive.writestr(MANIFEST, json.dumps(manifest | {"created_at": time.time()}))
            with database.snapshot() as connection:
                for done, table in enumerate(metadata.sorted_tables, 1):
                    if not _write_table(archive, connection, table):
                        lost.add(table.name)
                    progress("Saving tables", done, len(metadata.tables))
                keys, names = stored_keys(connection, without=lost), file_names(connection, without=lost)
            lacking = keys - _write_files(archive, store, sorted(keys), progress)
        differing = {name for name, _ in earlier - {(each.filename, each.CRC) for each in archive.infolist()}}
        wanting = {*map(TABLE.format, lost), *map(FILE.format, lacking)}
        # One that was cut short, or zipped again, may hold anything.
        if differing & wanting or (wanting and path.is_file() and MANIFEST not in dict(earlier)):
            kept = path.replace(path.with_stem(f"{path.stem}-before-{time.strftime('%Y%m%d-%H%M%S')}"))
            undo.callback(lambda: path.exists() or kept.replace(path))
    return kept, left_out(lost, lacking, names)


def _migrated(database: Database) -> str | None:
    """Return the database's revision, or None if its record is damaged. Restoring can work it out."""
    with setting_up(database), database.read() as connection:
        if sign_of_use(connection) is None:
            raise InputError(f"There is nothing to back up in {database.address}. {WHICH_SITE}")
        try:
            if not OUR_REVISION.fullmatch(revision_of(connection) or ""):
                return None
        except DBAPIError:
            return None
        migrate(database)
        return revision_of(connection)


def _checksums(path: Path) -> set[tuple[str, int]]:
    """Of the members of a zip, if there is one."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {(each.filename, each.CRC) for each in archive.infolist()}
    except (OSError, zipfile.BadZipFile):
        return set()


def _write_table(archive: zipfile.ZipFile, connection: Connection, table: Table) -> bool:
    """Return whether it could be read to its end."""
    with archive.open(TABLE.format(table.name), "w", force_zip64=True) as file:
        try:
            with connection.begin_nested():  # or PostgreSQL would refuse every later query
                # In no order, since that would need an intact index.
                for row in streamed(connection, select(table)):
                    line = json.dumps(row._asdict(), default=lambda blob: base64.b64encode(blob).decode())
                    file.write(f"{line}\n".encode())
        except (DBAPIError, ValueError) as error:
            if table.name not in SPARE_TABLES:
                cause = str(getattr(error, "orig", error)).splitlines()[0]
                raise AntiphonError(
                    f"The answers need the table “{table.name}”, which cannot be read: {cause}. Nothing "
                    "was saved. Keep a copy of the database as it is, and your earlier backups."
                ) from None
            file.write(BROKEN_OFF)
            return False
    return True


def _write_files(archive: zipfile.ZipFile, store: Store, keys: list[str], progress: Progress) -> set[str]:
    """Return the keys of those that were intact. No file's state keeps the answers from being saved."""
    saved = set()
    for done, key in enumerate(keys, 1):
        uncompressed = zipfile.ZipInfo(FILE.format(key))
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
