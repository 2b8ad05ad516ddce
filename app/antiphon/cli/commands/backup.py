from pathlib import Path
from typing import Annotated

import typer

from antiphon.cli.installation import log, this_site
from antiphon.cli.terminal import progress_bars, remark


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save the database and audio together, even while serving."""
    from antiphon.storage.backup import back_up

    site = this_site()
    with progress_bars() as progress:
        damaged = back_up(site, file, progress=progress)
    log(site, "made a backup")
    typer.echo(f"Saved {file}. It holds personal data and the site's secret: keep it safe.")
    _name(damaged, "saved, being missing, damaged or deleted meanwhile")


def restore(file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")]) -> None:
    """Fill an empty installation from a backup."""
    from antiphon.settings import load_settings
    from antiphon.storage import backup as backups

    with progress_bars() as progress:
        damaged = backups.restore(load_settings(), file, progress=progress)
    typer.echo(f"Restored {file}.")
    _name(damaged, "restored, being missing or damaged in the backup")


def _name(damaged: list[str], fate: str) -> None:
    if damaged:
        remark("\n  ".join([f"Every answer is there. These files could not be {fate}:", *damaged]))
        remark("A clip is made again from its original. Add a lost original again on its study's Audio page.")
