"""Progress bars and remarks. They go to stderr, which leaves stdout to results."""

import logging
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from antiphon.progress import Progress

_SECONDS_BETWEEN_LINES = 5
_interrupts: list[int] = []


def remark(*lines: str) -> None:
    for line in lines:
        typer.echo(line, err=True)


@contextmanager
def interrupts_remembered() -> Iterator[None]:
    """Finalizers and libraries swallow Ctrl+C, print it, or turn it into another error.

    The next report of progress raises it again, and what fails in its wake is not shown.
    """

    def interrupt(number: int, _: object) -> None:
        _interrupts.append(number)
        # SQLAlchemy logs the traceback, and compiled modules that are loading print it.
        logging.lastResort, sys.excepthook = logging.NullHandler(), lambda *_: None
        sys.unraisablehook = lambda _: None
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    hooks = logging.lastResort, sys.excepthook, sys.unraisablehook
    try:
        yield
    except Exception:
        if _interrupts:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        logging.lastResort, sys.excepthook, sys.unraisablehook = hooks
        _interrupts.clear()


def was_interrupted() -> bool:
    return bool(_interrupts)


def _plain_lines() -> Progress:
    """For logs and pipes: a line when a phase begins, and now and then while it lasts."""
    last_line: dict[str, float] = {}

    def report(what: str, done: int, total: int) -> None:
        now = time.monotonic()
        if what not in last_line:
            remark(f"{what} ...")
        elif now - last_line[what] >= _SECONDS_BETWEEN_LINES:
            remark(f"{what}: {done:,} of {total:,}")
        else:
            return
        last_line[what] = now

    return report


@contextmanager
def progress_bars() -> Iterator[Progress]:
    with _display() as show:

        def report(what: str, done: int, total: int) -> None:
            if _interrupts:
                raise KeyboardInterrupt
            show(what, done, total)

        yield report


@contextmanager
def _display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _plain_lines()
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, bars.TaskID] = {}
    with bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as display:

        def report(what: str, done: int, total: int) -> None:
            if what not in tasks:
                tasks[what] = display.add_task(what)
            display.update(tasks[what], completed=done, total=total)

        yield report
