"""Spreading independent tasks over local cores, or over a Dask cluster when one is set."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from time import monotonic, sleep
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from antiphon.errors import InputError
from antiphon.interrupts import interrupts_held
from antiphon.progress import Progress, silent
from antiphon.settings import load_settings

Task = TypeVar("Task")
Result = TypeVar("Result")

# Starting worker processes costs about this much, so shorter work stays in this process.
_WORTH_SPREADING_SECONDS = 4.0
# joblib has one pool a process, so cancelling one job would fail any other that shared it.
_local_pool = threading.Lock()
_TIDYING = "ignore:resource_tracker"
# Long enough for a worker that is restarting, or starts together with its scheduler.
_WAIT_FOR_WORKERS_SECONDS = 20.0
_WAIT_FOR_SCHEDULER_SECONDS = 35.0  # Dask itself gives up on a closed port after 30 s


def fan_out(
    function: Callable[[Task], Result], tasks: Sequence[Task], *, what: str, progress: Progress = silent
) -> list[Result]:
    """Return `function(task)` for each task, in order. Tasks carry their own data and seeds."""
    results: list[Result] = []
    progress(what, 0, len(tasks))
    with closing(_run(function, tasks)) as running:
        for result in running:
            results.append(result)
            progress(what, len(results), len(tasks))
    return results


def end_with_parent() -> None:
    """Have this child process terminate once its parent is gone, however that ended."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        while parent and os.getppid() == parent.pid:
            sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)

    if parent and os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _run(function: Callable[[Task], Result], tasks: Sequence[Task]) -> Generator[Result, None, None]:
    settings = load_settings()
    if settings.cluster_address is None:
        yield from _on_this_machine(function, tasks, settings.cores)
    elif tasks:
        yield from _on_cluster(function, tasks, settings.cluster_address)


def _on_this_machine(
    function: Callable[[Task], Result], tasks: Sequence[Task], cores: int | None
) -> Iterator[Result]:
    """In this process, until the rest is worth spreading over cores."""
    with threadpool_limits(1):
        for done, task in enumerate(tasks, 1):
            started = monotonic()
            yield function(task)
            left = len(tasks) - done
            # The first task also pays for imports, so it says little about the rest.
            slow = done > 1 and (monotonic() - started) * left > _WORTH_SPREADING_SECONDS
            if slow and left > 1 and cores != 1 and _local_pool.acquire(blocking=False):
                break
        else:
            return
    try:
        yield from _on_cores(function, tasks[done:], cores)
    finally:
        _local_pool.release()


def _on_cores(
    function: Callable[[Task], Result], tasks: Sequence[Task], cores: int | None
) -> Iterator[Result]:
    import joblib

    # Work is stopped halfway on purpose. The process that then tidies up reads the environment's filter.
    warnings.filterwarnings("ignore", r"\d+ tasks .*(cancelled|not used)", UserWarning)
    if _TIDYING not in (filters := os.environ.get("PYTHONWARNINGS", "")):
        os.environ["PYTHONWARNINGS"] = f"{filters},{_TIDYING}".lstrip(",")
    with joblib.parallel_config("loky", n_jobs=cores or -1, inner_max_num_threads=1, initializer=_as_helper):
        with interrupts_held(), _children_deaf():
            results = joblib.Parallel(return_as="generator")(joblib.delayed(function)(task) for task in tasks)
        yield from results


@contextmanager
def _children_deaf() -> Iterator[None]:
    """Helpers inherit a blocked Ctrl+C, which covers their imports, before `_as_helper` can ignore it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _as_helper() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends its helpers
    end_with_parent()


def _on_cluster(function: Callable[[Task], Result], tasks: Sequence[Task], address: str) -> Iterator[Result]:
    # Not through joblib, which quietly works in this process when the cluster has only one thread.
    with _client_of(address) as client:
        # Bound beforehand, because Dask would look inside a task's lists and tuples for its own keys.
        futures = deque(client.submit(partial(function, task), pure=False) for task in tasks)
        while futures:
            yield _awaited(futures.popleft(), client, address)


def _client_of(address: str) -> Any:
    """In a thread, since Dask waits for ever for a port that is open and never greets it."""
    made: Future[Any] = Future()

    def connect() -> None:
        try:
            from distributed import Client

            made.set_result(Client(address, set_as_default=False))
        except Exception as error:
            made.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    try:
        return made.result(_WAIT_FOR_SCHEDULER_SECONDS)
    except (ImportError, OSError, ValueError) as error:
        cause = error if made.done() else "no scheduler answers there. Its usual port is 8786."
        raise InputError(f"Cannot use the Dask cluster at {address}: {cause}") from None


def _awaited(future: Any, client: Any, address: str) -> Any:
    """A task's result, for as long as the cluster has a worker that could give it."""
    staffed_at = monotonic()
    while future.status not in ("finished", "error"):
        with suppress(TimeoutError, CancelledError):
            return future.result(timeout=1)
        if future.cancelled() or client.status != "running":
            raise InputError(f"The connection to the Dask cluster at {address} was lost.")
        if client.nthreads():
            staffed_at = monotonic()
        elif monotonic() - staffed_at > _WAIT_FOR_WORKERS_SECONDS:
            raise InputError(
                f"The Dask cluster at {address} has had no workers for {_WAIT_FOR_WORKERS_SECONDS:g} s. "
                f"Start one with `dask worker {address}`, or unset ANTIPHON_CLUSTER_ADDRESS."
            )
    return future.result()
