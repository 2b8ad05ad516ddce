from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from antiphon.cli.installation import COMMAND_LINE
from antiphon.cli.terminal import progress_bars, remark
from antiphon.errors import InputError

if TYPE_CHECKING:
    from antiphon.storage.backups.layout import LeftOut


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.", dir_okay=False)]) -> None:
    """Save the database and audio together, even while serving."""
    from antiphon.settings import load_settings
    from antiphon.storage.audit import log_copying
    from antiphon.storage.backups.saving import WHICH_SITE, back_up
    from antiphon.storage.site import connect, has_database

    if not has_database(settings := load_settings()):
        raise InputError(f"There is nothing to back up in {settings.home}. {WHICH_SITE}")
    database, store = connect(settings)
    with progress_bars() as progress:
        kept, left_out = back_up(database, store, file, progress=progress)
    typer.echo(f"Saved {file}. It holds personal data and the site's secret: keep it safe.")
    _name(left_out, "saved, being missing, damaged or deleted meanwhile")
    log_copying(database, COMMAND_LINE, "made a backup")
    if kept:
        remark(f"The earlier backup holds some of what this one lacks, so it is kept as {kept}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.", dir_okay=False)],
) -> None:
    """Fill an empty installation from a backup."""
    from antiphon.settings import load_settings
    from antiphon.storage.backups import restoring

    with progress_bars() as progress:
        left_out = restoring.restore(load_settings(), file, progress=progress)
    typer.echo(f"Restored {file}.")
    _name(left_out, "restored, being missing or damaged in the backup")


def _name(left_out: "LeftOut", fate: str) -> None:
    tables, files = left_out
    if tables:
        remark("\n  ".join(["Every answer is there. These tables are left out because of damage:", *tables]))
    if files:
        remark("\n  ".join([f"Every answer is there. These files could not be {fate}:", *files]))
        remark("A clip is made again from its original. Add a lost original again on its study's Audio page.")
