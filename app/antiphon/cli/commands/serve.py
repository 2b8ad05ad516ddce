from pathlib import Path
from typing import Annotated

import typer

from antiphon.cli.installation import this_site
from antiphon.cli.serving import DEFAULT_HOST, DEFAULT_PORT, Host, Port, print_admin_links
from antiphon.cli.terminal import remark


def serve(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    workers: Annotated[
        int, typer.Option(min=1, help="Server processes. More than one needs PostgreSQL.")
    ] = 1,
    jobs: Annotated[bool, typer.Option(help="Also run a worker for background jobs.")] = True,
) -> None:
    """Serve studies and the admin pages."""
    from antiphon.web import server

    site = this_site()
    port = server.free_port(host, port)
    if workers > 1 and site.database.is_sqlite:
        remark("SQLite takes one writer at a time, so one server process is used.")
        workers = 1
    print_admin_links(site, server.base_url(site, host, port))
    server.serve(site, host, port, workers=workers, jobs=jobs)


def worker(
    until_released: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Run background jobs: audio, panel fits, evaluations."""
    from antiphon.jobs.process import run_worker
    from antiphon.settings import load_settings

    run_worker(load_settings(), until_released=until_released)
