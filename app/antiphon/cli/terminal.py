"""Progress bars and remarks. They go to stderr, which leaves stdout to results."""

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
    """Finalizers swallow Ctrl+C, as do some libraries that load. The next report of progress raises it."""

    def interrupt(number: int, _: object) -> None:
        _interrupts.append(number)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    show = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else show(lost)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = show
        _interrupts.clear()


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
