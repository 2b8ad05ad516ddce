from pathlib import Path
from typing import Annotated

import typer

from antiphon.cli.terminal import progress_bars


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save the database and audio together, even while serving."""
    from antiphon.storage.audit import COMMAND_LINE, log_action
    from antiphon.storage.backup import back_up
    from antiphon.storage.site import open_site

    site = open_site()
    with progress_bars() as progress:
        back_up(site, file, progress=progress)
    log_action(site.database, COMMAND_LINE, "made a backup")
    typer.echo(f"Saved {file}. It holds personal data and the site's secret: keep it safe.")


def restore(file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")]) -> None:
    """Fill an empty installation from a backup."""
    from antiphon.settings import load_settings
    from antiphon.storage import backup as backups

    with progress_bars() as progress:
        backups.restore(load_settings(), file, progress=progress)
    typer.echo(f"Restored {file}.")
