"""The worker as a process: on its own, or kept alive beside a server."""

import logging.config
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock
from threadpoolctl import threadpool_limits

from antiphon.errors import UnavailableError
from antiphon.jobs.worker import work
from antiphon.logs import log_config
from antiphon.settings import Settings
from antiphon.storage.site import Site, open_site

_RESTART_SECONDS = 1.0
# Participants come first, yet beside a busy process on its core the worker keeps a quarter. At 19 it gets 1%.
_NICENESS = 5

log = logging.getLogger(__name__)


def run_worker(settings: Settings, *, until_released: Path | None = None) -> None:
    """Work until a signal comes, or nobody holds the lock on the file `until_released` any more."""
    logging.config.dictConfig(log_config(settings.log_level))
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threadpool_limits(1)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    def watch(lock: Path) -> None:
        FileLock(lock).acquire(poll_interval=0.2)
        with suppress(OSError):  # Windows deletes no file that is open
            lock.unlink()
        stop.set()

    if until_released:
        threading.Thread(target=watch, args=(until_released,), daemon=True).start()
    if site := _site_once_reachable(settings, stop):
        work(site, stop)
    # An orderly exit would wait for the job in hand, which another worker can run instead.
    for child in multiprocessing.active_children():
        child.terminate()
    os._exit(0)


def _site_once_reachable(settings: Settings, stop: threading.Event) -> Site | None:
    told = None
    while True:
        try:
            return open_site(settings)
        except UnavailableError as error:
            if str(error) != told:
                log.warning("Waiting for the database. %s", told := str(error))
        if stop.wait(_RESTART_SECONDS):
            return None


@contextmanager
def companion_worker() -> Iterator[None]:
    """Keep one worker running. It waits for a lock that this process holds, so it ends however this one does.

    A pipe would do as well, but on Windows NumPy cannot be imported while a thread reads from stdin.
    """
    over, lock = threading.Event(), Path(tempfile.gettempdir(), f"antiphon-{uuid4().hex}.lock")

    def keep_alive() -> None:
        command = [sys.executable, "-m", "antiphon", "worker", "--until-released", str(lock)]
        while not over.is_set():
            with subprocess.Popen(command, stdin=subprocess.DEVNULL) as worker:
                while not over.wait(_RESTART_SECONDS) and worker.poll() is None:
                    pass

    keeper = threading.Thread(target=keep_alive, daemon=True)
    held = FileLock(lock)
    held.acquire()
    keeper.start()
    try:
        yield
    finally:
        over.set()
        held.release()
        keeper.join(timeout=5)
