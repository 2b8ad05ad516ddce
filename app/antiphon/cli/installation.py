"""The installation that a command works on. Its libraries are loaded on first use, so that help is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from antiphon.cli.terminal import remark, was_interrupted

if TYPE_CHECKING:
    from antiphon.storage.rows import Study
    from antiphon.storage.site import Site

COMMAND_LINE = "(command line)"


@cache
def this_site() -> "Site":
    """One for the whole command, since Ctrl+C prints a traceback if it meets one being closed."""
    from antiphon.storage.site import open_site

    return open_site()


def study_named(slug: str) -> tuple["Site", "Study"]:
    from antiphon.studies.lookup import find_study

    site = this_site()
    return site, find_study(site, slug)


@contextmanager
def changes_told_if_interrupted() -> Iterator[None]:
    """Ctrl+C can fall between a commit and the line that reports it, so the database is asked."""
    before = None
    try:
        before = _states()
        yield
    except BaseException:
        if was_interrupted():
            changed = "" if before is None else " ".join(line for line in _states() if line not in before)
            remark(f"Interrupted. {changed or 'No study was created, opened, paused or closed.'}")
        raise


def _states() -> list[str]:
    from antiphon.studies.lookup import all_states

    return [state_in_words(*each) for each in all_states(this_site())]


def state_in_words(slug: str, state: str, version: int | None) -> str:
    return f"“{slug}” is {state}, at version {version}." if version else f"“{slug}” is a draft."


def log(site: "Site", action: str, detail: str = "", study_id: int | None = None) -> None:
    from antiphon.storage.audit import log_action

    log_action(site.database, COMMAND_LINE, action, study_id, detail)
