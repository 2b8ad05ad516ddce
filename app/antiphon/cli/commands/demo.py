from pathlib import Path
from typing import Annotated, Literal

import typer

from antiphon.cli.installation import this_site
from antiphon.cli.serving import DEFAULT_HOST, DEFAULT_PORT, Host, Port, print_admin_links
from antiphon.cli.terminal import progress_bars, remark


def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="Your music. Without it, 20 pieces are composed.")
    ] = None,
    answers: Annotated[
        Literal["binary", "ties", "graded"],
        typer.Option(help="A plain choice, one with ties, or seven grades."),
    ] = "binary",
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    serve: Annotated[bool, typer.Option(help="Serve the study once it is made.")] = True,
) -> None:
    """Make a study to try, and serve it."""
    from antiphon.studies.authoring.demo import make_demo
    from antiphon.web import server

    site = this_site()
    if serve:
        port = server.free_port(host, port)
    with progress_bars() as progress:
        version = make_demo(site, folder, answers, progress=progress)
    remark(*version.notices)
    base, slug = server.base_url(site, host, port), version.design.slug
    typer.echo(
        f"The study “{slug}” has {len(version.items)} excerpts, and simulated listeners marked as such."
    )
    typer.echo(f"Take part: {base}/s/{slug}")
    print_admin_links(site, base, f"/admin/studies/{slug}")
    if serve:
        remark("Press Ctrl+C to stop.")
        server.serve(site, host, port)
