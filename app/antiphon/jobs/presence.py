"""A worker's signs of life, from which pages and /readyz tell that it is missing or starved."""

import threading
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from sqlalchemy.exc import SQLAlchemyError

from antiphon.storage.database import Database
from antiphon.storage.workers import REPORT_SECONDS, report_alive, report_gone

# Starved is waiting for the processor for this share of the time, and for this many times as long as it ran.
_WAITING_SHARE, _WAITING_RATIO = 0.5, 10


def keep_reporting(database: Database, stop: threading.Event) -> None:
    name, before, starved = uuid4().hex, _thread_times(), False
    while True:
        with suppress(SQLAlchemyError):  # the lanes log that the database is out of reach
            report_alive(database, name, starved=starved)
        if stop.wait(REPORT_SECONDS):
            break
        now = _thread_times()
        ran, waited = (sum(now[each][i] - before.get(each, (0, 0))[i] for each in now) for i in (0, 1))
        before, starved = now, waited > max(_WAITING_SHARE * REPORT_SECONDS, _WAITING_RATIO * ran)
    with suppress(SQLAlchemyError):
        report_gone(database, name)


def _thread_times() -> dict[Path, tuple[float, float]]:
    """The seconds that each thread has run, and has waited for the processor. Only Linux tells."""
    times = {}
    for path in Path("/proc/self/task").glob("*/schedstat"):
        with suppress(OSError):
            ran, waited, _ = path.read_text().split()
            times[path] = int(ran) / 1e9, int(waited) / 1e9
    return times
