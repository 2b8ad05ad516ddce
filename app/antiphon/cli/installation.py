"""The installation that a command works on. Its libraries are loaded on first use, so that help is quick."""

from functools import cache
from typing import TYPE_CHECKING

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


def log(site: "Site", action: str, detail: str = "", study_id: int | None = None) -> None:
    from antiphon.storage.audit import log_action

    log_action(site.database, COMMAND_LINE, action, study_id, detail)
