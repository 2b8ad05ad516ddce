from pathlib import Path
from typing import Annotated, Literal

import typer

from antiphon.cli.installation import changes_told_if_interrupted, this_site
from antiphon.cli.serving import DEFAULT_HOST, DEFAULT_PORT, Host, Port, print_admin_links
from antiphon.cli.terminal import progress_bars, remark
from antiphon.errors import InputError


def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="Your music. Without it, 20 pieces are composed.")
    ] = None,
    answers: Annotated[
        Literal["binary", "ties", "graded"],
        typer.Option(help="A plain choice, one with ties, or seven grades."),
    ] = "binary",
    systems: Annotated[
        bool, typer.Option("--systems", help="Rank six systems instead, on audio that is made for it.")
    ] = False,
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    serve: Annotated[bool, typer.Option(help="Serve the study once it is made.")] = True,
) -> None:
    """Make a study to try, and serve it."""
    from antiphon.studies.authoring.demo import make_demo, make_systems_demo
    from antiphon.web import server

    if systems and folder:
        raise InputError(
            "--systems makes its own audio. For your systems, write a study file with `systems`."
        )
    site = this_site()
    if serve:
        port = server.free_port(host, port)
    with changes_told_if_interrupted():
        with progress_bars() as progress:
            if systems:
                version = make_systems_demo(site, answers, progress=progress)
            else:
                version = make_demo(site, folder, answers, progress=progress)
        remark(*version.notices)
        base, slug = server.base_url(site, host, port), version.design.slug
        size = f"{len(version.items)} excerpts"
        if grid := version.grid:
            size = f"{len(grid.systems)} systems × {len(grid.sources)} sources"
        typer.echo(f"The study “{slug}” has {size}, and simulated listeners marked as such.")
        typer.echo(f"Take part: {base}/s/{slug}")
        print_admin_links(site, base, f"/admin/studies/{slug}" + ("/ranking?simulated=1" if systems else ""))
    if serve:
        remark("Press Ctrl+C to stop.")
        server.serve(site, host, port)
