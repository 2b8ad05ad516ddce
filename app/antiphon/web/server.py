"""Running the web application."""

import errno
import os
import socket
import sys
import tempfile
from contextlib import ExitStack

import uvicorn
from starlette.types import ASGIApp

from antiphon.errors import InputError
from antiphon.jobs.process import companion_worker
from antiphon.logs import log_config
from antiphon.parallel import end_with_parent
from antiphon.storage.site import Site

_EVERY_ADDRESS = ("0.0.0.0", "::")


def free_port(host: str, port: int) -> int:
    """Check that the server can listen there. For port 0, pick one."""
    try:
        with socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what uses it, or give another with --port."
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


def base_url(site: Site, host: str, port: int) -> str:
    name = "127.0.0.1" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return (site.settings.public_url or f"http://{name}:{port}").rstrip("/")


def serve(site: Site, host: str, port: int, *, workers: int = 1, jobs: bool = True) -> None:
    """Serve until interrupted, letting requests under way finish."""
    _allow_many_connections()
    with ExitStack() as stack:
        if jobs:
            stack.enter_context(companion_worker())
        if workers > 1:
            from antiphon.web.observer import SHARED_METRICS

            os.environ[SHARED_METRICS] = stack.enter_context(tempfile.TemporaryDirectory())
        uvicorn.run(
            f"{__name__}:_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            ws="none",
            access_log=False,  # it would hold addresses and links
            log_config=log_config(site.settings.log_level),
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=120,  # longer than a pair takes, and than a proxy keeps its connections
            timeout_graceful_shutdown=15,
        )


def _allow_many_connections() -> None:
    """Each is an open file, a browser opens six, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 10_240 if sys.platform == "darwin" else 1 << 16  # macOS's setrlimit(2) names OPEN_MAX
        if 0 <= soft < most:
            wanted = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _app() -> ASGIApp:
    from antiphon.web.app import create_app

    end_with_parent()  # or the processes of a killed `serve --workers` would keep its port
    return create_app()
