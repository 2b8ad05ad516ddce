"""Whether anybody is running the queue's jobs."""

import time
from typing import Literal

from sqlalchemy import delete, or_, select

from antiphon.storage.database import Database
from antiphon.storage.queue import LEASE_SECONDS
from antiphon.storage.tables import workers

WorkerHealth = Literal["ok", "starved", "missing"]

REPORT_SECONDS = LEASE_SECONDS / 4


def report_alive(database: Database, name: str, *, starved: bool = False) -> None:
    values = {"seen_at": time.time(), "starved": starved}
    row = database.upsert(workers).values(name=name, **values)
    database.change(row.on_conflict_do_update(index_elements=["name"], set_=values))


def report_gone(database: Database, name: str) -> None:
    """Forget this worker, and those that were killed before they could say so."""
    lapsed = workers.c.seen_at < time.time() - LEASE_SECONDS
    database.change(delete(workers).where(or_(workers.c.name == name, lapsed)))


def worker_health(database: Database) -> WorkerHealth:
    """That of the worker that is best off."""
    alive = select(workers.c.starved).where(workers.c.seen_at >= time.time() - LEASE_SECONDS)
    starved = database.scalars(alive)
    return "missing" if not starved else "starved" if all(starved) else "ok"
