"""Bringing a database up to this release's tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock
from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError, OperationalError

from antiphon.errors import AntiphonError, ConflictError, InputError, UnavailableError
from antiphon.resources import MIGRATIONS
from antiphon.storage.database import Database

OUR_REVISION = re.compile(r"\d{4}")
_MIGRATION_LOCK = 0x616E7469  # any number that all processes agree on
_NO_RIGHTS = ("42501", "3F000")  # PostgreSQL's insufficient_privilege and invalid_schema_name


def revisions() -> list[str]:
    """Oldest first. A migration's file name starts with its revision, which saves loading Alembic to tell."""
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def upgrade(connection: Connection, target: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if (found := revision_of(connection)) and not OUR_REVISION.fullmatch(found):
        raise ConflictError("This database holds another program's tables. Give Antiphon one of its own.")
    if not {found, target} <= {*known, None, "head"}:
        raise ConflictError("This data was written by a newer Antiphon. Upgrade Antiphon to open it.")
    if found is None and connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise InputError(
                f"The database's encoding is {encoding}, which cannot hold every language. Make one with "
                "`createdb --encoding UTF8 --template template0`."
            )
    command.upgrade(config, target)


@contextmanager
def setting_up(database: Database) -> Iterator[None]:
    """Say what keeps Antiphon from opening a database or making its tables."""
    try:
        yield
    except DBAPIError as error:
        message = f"Cannot open the database at {database.address}: {str(error.orig).splitlines()[0]}"
        if getattr(error.orig, "sqlstate", None) in _NO_RIGHTS:
            raise InputError(
                f"{message}. Make Antiphon's user the owner of the database and its tables, or give it room "
                "with `GRANT ALL ON SCHEMA public TO its_name`."
            ) from None
        if getattr(error.orig, "sqlite_errorname", None) == "SQLITE_CORRUPT":
            raise AntiphonError(
                f"{message}. Keep a copy of it. If `antiphon backup` can still save the answers, restore "
                "them into a new installation. If not, restore an earlier backup."
            ) from None
        may_pass = isinstance(error, OperationalError) and not database.is_sqlite
        raise (UnavailableError if may_pass else AntiphonError)(message) from None


def migrate(database: Database) -> None:
    """Apply the missing migrations once, however many processes start together."""
    if database.is_sqlite:
        # Changing the journal mode does not wait for SQLite's own lock.
        with FileLock(f"{database.engine.url.database}.lock"), database.read() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        if revision_of(connection) != revisions()[-1]:
            upgrade(connection)
