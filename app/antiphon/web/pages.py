"""Rendering templates."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from antiphon import __version__
from antiphon.templating import templates


def render(request: Request, template: str, /, status_code: int = 200, **values: Any) -> HTMLResponse:
    """Templates begin every link with `root`, so that the site works under a path prefix."""
    shared = {"request": request, "root": request.app.state.site.root, "software": __version__}
    return HTMLResponse(templates.get_template(template).render(shared | values), status_code)
