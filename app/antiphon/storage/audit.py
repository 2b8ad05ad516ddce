"""The log of who changed, exported or erased what."""

import logging
import time
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Insert, insert
from sqlalchemy.exc import DBAPIError

from antiphon.storage.database import Database
from antiphon.storage.rows import columns_of
from antiphon.storage.tables import audit_log, studies

_PAGE_SIZE = 30

log = logging.getLogger(__name__)


def log_entry(actor: str, action: str, study_id: int | None = None, detail: str = "") -> Insert:
    """To execute in the transaction of the action itself."""
    return insert(audit_log).values(
        actor=actor, action=action, study_id=study_id, detail=detail, logged_at=time.time()
    )


def log_action(
    database: Database, actor: str, action: str, study_id: int | None = None, detail: str = ""
) -> None:
    database.change(log_entry(actor, action, study_id, detail))


def log_copying(
    database: Database, actor: str, action: str, study_id: int | None = None, detail: str = ""
) -> None:
    """A full disk or a damaged log must not keep the answers in. The process's own log then has the entry."""
    try:
        log_action(database, actor, action, study_id, detail)
    except DBAPIError as error:
        log.error(
            "The site's log could not record that %s %s: %s", actor, f"{action} {detail}".strip(), error.orig
        )


class LogEntry(NamedTuple):
    id: int
    actor: str
    action: str
    detail: str
    logged_at: float
    study_id: int | None
    slug: str | None


@dataclass(frozen=True)
class LogPage:
    entries: list[LogEntry]
    """The newest first."""
    older: int | None
    """The `before` of the next page."""


def read_log(database: Database, study_id: int | None = None, before: int | None = None) -> LogPage:
    query = columns_of(LogEntry, audit_log, studies.c.slug).outerjoin(
        studies, studies.c.id == audit_log.c.study_id
    )
    if study_id is not None:
        query = query.where(audit_log.c.study_id == study_id)
    if before is not None:
        query = query.where(audit_log.c.id < before)
    rows = database.rows(LogEntry, query.order_by(audit_log.c.id.desc()).limit(_PAGE_SIZE + 1))
    return LogPage(rows[:_PAGE_SIZE], rows[-2].id if len(rows) > _PAGE_SIZE else None)
