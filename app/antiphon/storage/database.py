"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    ExceptionContext,
    Executable,
    Result,
    Select,
    Table,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from antiphon.errors import InputError, NotFoundError

Shape = TypeVar("Shape")
Cells = TypeVarTuple("Cells")
Query = Select[*tuple[Any, ...]]

_SCRUB_AGAIN_SECONDS = 10.0
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_SQLITE_SETUP = (
    "PRAGMA synchronous=FULL",
    "PRAGMA foreign_keys=ON",
    "PRAGMA secure_delete=ON",  # erased answers must not linger in free pages
)


class Database:
    def __init__(self, url: str | URL) -> None:
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            raise InputError("ANTIPHON_DATABASE_URL is not a database URL.") from None
        backend = parsed.get_backend_name()
        if backend not in ("sqlite", "postgresql", "postgres"):
            raise InputError(f"Antiphon works with SQLite and PostgreSQL, not {backend}.")
        self.is_sqlite = backend == "sqlite"
        self.address = (self.is_sqlite and parsed.database) or parsed.render_as_string(hide_password=True)
        self._write_lock: AbstractContextManager[Any] = nullcontext()
        # Transactions are begun by hand: a lone read then costs one round trip, not three.
        options: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}
        if self.is_sqlite:
            if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
                raise InputError(
                    f"This Python comes with SQLite {sqlite3.sqlite_version}, and Antiphon needs 3.35 or "
                    "later. Use a newer build of Python, or PostgreSQL."
                )
            if parsed.host or parsed.database in (None, "", ":memory:"):
                raise InputError("ANTIPHON_DATABASE_URL must name a file, as in sqlite:////srv/antiphon.db.")
            parsed = parsed.set(drivername="sqlite")
            self.engine = create_engine(parsed, connect_args={"timeout": 60}, max_overflow=-1, **options)
            event.listen(self.engine, "connect", _set_up_sqlite)
            event.listen(self.engine, "handle_error", _keep_after_interrupt)
            # SQLite's own lock polls, which starves threads under load.
            self._write_lock = threading.Lock()
        else:
            try:
                self.engine = create_engine(
                    parsed.set(drivername="postgresql+psycopg"),
                    pool_size=10,
                    connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
                    **options,
                )
            except ImportError:
                raise InputError("PostgreSQL needs Antiphon's `postgres` extra to be installed.") from None
            except ArgumentError as error:
                raise InputError(f"ANTIPHON_DATABASE_URL: {error}") from None
        # At exit too, so that SQLite folds its journal into the database's file.
        weakref.finalize(self, self.engine.dispose)

    def read(self) -> Connection:
        """A connection for `with`, on which each query sees the latest committed data."""
        return self.engine.connect()

    def all(self, query: Select[*Cells]) -> list[tuple[*Cells]]:
        """Rows to unpack, typed by the query's columns. Those that are passed on get names from `rows`."""
        with self.read() as connection:
            return list(connection.execute(query))

    def first(self, query: Select[*Cells], values: Mapping[str, Any] | None = None) -> tuple[*Cells] | None:
        with self.read() as connection:
            return connection.execute(query, values).first()

    def one(self, query: Select[*Cells]) -> tuple[*Cells]:
        [row] = self.all(query)
        return row

    def rows(self, shape: Callable[..., Shape], query: Query) -> list[Shape]:
        """Each row as a `shape`, whose fields have the names of the query's columns."""
        with self.read() as connection:
            return [shape(**row._mapping) for row in connection.execute(query)]

    def row(self, shape: Callable[..., Shape], query: Query) -> Shape | None:
        return next(iter(self.rows(shape, query.limit(1))), None)

    def found(self, shape: Callable[..., Shape], query: Query, otherwise: str) -> Shape:
        if (row := self.row(shape, query)) is None:
            raise NotFoundError(otherwise)
        return row

    def scalars(self, query: Select[Shape]) -> list[Shape]:
        return [value for (value,) in self.all(query)]

    def scalar(self, query: Select[Shape]) -> Shape | None:
        with self.read() as connection:
            return connection.scalar(query)

    def count(self, *where: ColumnElement[bool]) -> int:
        return self.one(select(func.count()).where(*where))[0]

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction, durable once the block ends. Keep it short, and never nest it."""
        with (
            self._write_lock,
            self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN") as connection,
        ):
            yield connection

    def change(self, statement: Executable, values: Any = None) -> int:
        """One statement as a transaction of its own. Return how many rows it changed."""
        with self.write() as connection:
            return connection.execute(statement, values).rowcount

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection on which every query sees the same moment."""
        begin = "BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._transaction(begin) as connection:
            yield connection
            connection.rollback()  # SQLite refuses to commit once a query has met a damaged page

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            # Both drivers end a transaction begun by hand; closing rolls back an unfinished one.
            connection.commit()

    def upsert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has on_conflict_do_nothing and on_conflict_do_update."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def scrub(self) -> None:
        """Take deleted rows out of SQLite's write-ahead log too, now or once no reader needs them."""
        if self.is_sqlite:
            with self._write_lock, self.read() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout=200")  # a long export must not stall answers
                in_use = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                connection.exec_driver_sql("PRAGMA busy_timeout=60000")
            if in_use:
                again = threading.Timer(_SCRUB_AGAIN_SECONDS, self.scrub)
                again.daemon = True
                again.start()


def streamed(connection: Connection, query: Select[*Cells]) -> Result[*Cells]:
    """Rows with flat memory on either database. The connection must be a snapshot."""
    return connection.execute(query.execution_options(yield_per=500))


def _keep_after_interrupt(context: ExceptionContext) -> None:
    """SQLAlchemy would close the connection without a rollback, and its open cursor would keep the lock."""
    if isinstance(context.original_exception, KeyboardInterrupt):
        context.is_disconnect = False


def _set_up_sqlite(connection: Any, record: Any) -> None:
    for statement in _SQLITE_SETUP:
        connection.execute(statement)
