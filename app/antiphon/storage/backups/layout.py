"""What saving and restoring agree on: where things lie in the zip, and how a loss is told."""

from typing import NamedTuple

from sqlalchemy import Connection, inspect, select, text

from antiphon.storage.backups.spare_tables import SPARE_TABLES
from antiphon.storage.tables import metadata

FORMAT = 1
MANIFEST, TABLE, FILE = "backup.json", "tables/{}.jsonl", "store/{}"
BROKEN_OFF = b"damaged\n"
"""Ends a table that could not be read through. It is not JSON, so no release takes that table for whole."""


class LeftOut(NamedTuple):
    """What was missing or damaged, in an experimenter's words."""

    tables: list[str]
    files: list[str]


def left_out(tables: set[str], keys: set[str], names: set[tuple[str, str]]) -> LeftOut:
    uploads = [f"an upload that was waiting ({key[:8]})" for key in keys.difference(dict(names))]
    return LeftOut(
        [f"{name}: {meaning}" for name, meaning in SPARE_TABLES.items() if name in tables],
        sorted({name for key, name in names if key in keys}) + uploads,
    )


def sign_of_use(connection: Connection) -> str | None:
    for name in ("studies", "staff"):
        if inspect(connection).has_table(name) and connection.scalar(
            select(text("*")).select_from(metadata.tables[name]).limit(1)  # from the table, not an index
        ):
            return name
    return None
