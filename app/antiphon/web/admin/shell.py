"""The frame around every admin page."""

import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from antiphon.accounts.staff import Staff
from antiphon.phrases import counted, roughly, share, some_of
from antiphon.storage.workers import worker_health
from antiphon.studies.collected.uses import what_it_uses
from antiphon.studies.losses import lost_excerpts
from antiphon.studies.steps import step_title
from antiphon.templating import templates
from antiphon.web.admin.access import Access, csrf_token
from antiphon.web.pages import render

TABS = {
    "Set up": ("Overview", "Audio", "Design", "Plan"),
    "Results": ("Participants", "Ranking", "Models", "Space", "Effects", "Analysis", "Tracking"),
    "Share": ("Export", "Team"),
}


def admin_page(request: Request, staff: Staff | None, template: str, /, **values: Any) -> HTMLResponse:
    """Render a template that extends admin/layout.html."""
    csrf = csrf_token(request.app.state.site, request)
    shared: dict[str, Any] = {"staff": staff, "csrf": csrf, "study": None}
    shared["worker"] = worker_health(request.app.state.site.database) if staff else "ok"
    return render(request, template, **shared | values)


def study_page(access: Access, template: str, /, **values: Any) -> HTMLResponse:
    """Render a template that extends admin/study.html. The address says which tab is current."""
    request, root, study = access.request, access.site.root, access.study
    path = f"/admin/studies/{study.slug}"
    tab = request.url.path.removeprefix(root).removeprefix(path).strip("/").partition("/")[0]
    shared = {
        "access": access,
        "study": study,
        "study_title": study.draft.get("title") or study.slug,
        "study_url": f"{root}{path}",
        "study_api": f"{root}/api{path}",
        "lost_excerpts": lost_excerpts(access.site, study.id),
        "tabs": _tabs(access),
        "tab": tab.capitalize() or "Overview",
    }
    return admin_page(request, access.staff, template, **shared | values)


def _tabs(access: Access) -> dict[str, list[str]]:
    """Only those that the study uses."""
    uses = what_it_uses(access.site, access.study)
    scores_excerpts = uses.comparisons and not access.study.draft.get("systems")
    needed = dict.fromkeys(("Models", "Space", "Analysis"), scores_excerpts)
    needed["Effects"] = (uses.comparisons or uses.ranking) and not access.study.draft.get("systems")
    needed["Plan"] = uses.plan
    needed["Ranking"] = uses.ranking
    needed["Tracking"] = uses.tracking
    return {group: [name for name in names if needed.get(name, True)] for group, names in TABS.items()}


def attachment(name: str) -> dict[str, str]:
    """The header that makes a reply a download."""
    return {"Content-Disposition": f'attachment; filename="{quote(name)}"'}


def _when(seconds: float) -> Markup:
    """A moment in UTC, which the page's script turns into the reader's own time."""
    moment = datetime.fromtimestamp(seconds, UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        moment.isoformat(timespec="seconds"), f"{moment:%d %b %Y, %H:%M} UTC"
    )


templates.filters.update(
    share=share,
    roughly=roughly,
    json_text=json.dumps,
    when=_when,
    counted=counted,
    some_of=some_of,
    step_title=step_title,
    number="{:,}".format,
)
