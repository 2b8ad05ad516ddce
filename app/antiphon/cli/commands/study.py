from pathlib import Path
from typing import Annotated, Literal

import typer

from antiphon import limits
from antiphon.cli.serving import usual_link
from antiphon.cli.terminal import progress_bars, remark


def create(
    file: Annotated[Path, typer.Argument(help="The study file.")],
    open_now: Annotated[bool, typer.Option("--open", help="Admit participants at once.")] = False,
) -> None:
    """Make a study from a study file, and return when it is ready."""
    from antiphon.storage.audit import COMMAND_LINE, log_action
    from antiphon.storage.site import open_site
    from antiphon.studies.authoring.creation import create_from_file
    from antiphon.studies.authoring.duration import minutes
    from antiphon.studies.lookup import study_by_id
    from antiphon.studies.versions import newest_version

    site = open_site()
    with progress_bars() as progress:
        study_id, notes = create_from_file(site, file, progress=progress)
    log_action(site.database, COMMAND_LINE, "created the study", study_id)
    version = newest_version(site, study_by_id(site, study_id))
    for note in (*notes, *version.notices):
        remark(note)
    slug, count = version.design.slug, len(version.items)
    typer.echo(f"Created “{slug}”: {count} excerpts, about {minutes(version.seconds)} min per participant.")
    if open_now:
        open_(slug)
        remark("The link works while `antiphon serve` runs.")
    else:
        typer.echo(f"It is a draft. To admit participants: antiphon study open {slug}")


def open_(slug: str) -> None:
    """Admit participants, freezing the present settings and audio as a version."""
    from antiphon.storage.audit import COMMAND_LINE, log_action
    from antiphon.storage.site import open_site
    from antiphon.studies.authoring.lifecycle import open_study
    from antiphon.studies.lookup import find_study

    site = open_site()
    study = find_study(site, slug)
    with progress_bars() as progress:
        version = open_study(site, study.id, progress=progress)
    log_action(site.database, COMMAND_LINE, "opened the study", study.id, version.fingerprint)
    typer.echo(f"Fingerprint: {version.fingerprint}")
    typer.echo("Participants: " + usual_link(site, f"/s/{slug}"))


def pause(slug: str) -> None:
    """Admit nobody new. Those under way can finish."""
    _set_state(slug, "paused")


def close(slug: str) -> None:
    """Take no more answers."""
    _set_state(slug, "closed")


def invite(slug: str, count: Annotated[int, typer.Argument(min=1, max=limits.INVITATIONS_AT_ONCE)]) -> None:
    """Print links that each admit one participant."""
    from antiphon.storage.audit import COMMAND_LINE, log_action
    from antiphon.storage.site import open_site
    from antiphon.studies.lookup import find_study
    from antiphon.studies.running import invitations

    site = open_site()
    study = find_study(site, slug)
    for token in invitations.invite(site, study.id, count):
        typer.echo(usual_link(site, f"/s/{slug}#invitation={token}"))
    log_action(site.database, COMMAND_LINE, "made invitations", study.id, str(count))


def list_() -> None:
    """Print each study's slug, state and number of participants."""
    from antiphon.storage.site import open_site
    from antiphon.studies.lookup import all_studies

    for study in all_studies(open_site()):
        typer.echo(f"{study.slug}\t{study.state}\t{study.arrivals}")


def _set_state(slug: str, state: Literal["paused", "closed"]) -> None:
    from antiphon.storage.audit import COMMAND_LINE, log_action
    from antiphon.storage.site import open_site
    from antiphon.studies.authoring.lifecycle import set_state
    from antiphon.studies.lookup import find_study

    site = open_site()
    study = find_study(site, slug)
    set_state(site, study.id, state)
    log_action(site.database, COMMAND_LINE, f"{state} the study", study.id)
    typer.echo(f"“{slug}” is {state}.")
