"""Who is calling, and what they may do. Every admin route asks for one of the annotations here."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, FastAPI, Path, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from antiphon.accounts.roles import Role, allows, studies_of
from antiphon.accounts.staff import Staff
from antiphon.accounts.tokens import holder_of
from antiphon.errors import ForbiddenError, NotFoundError, UnauthorisedError
from antiphon.storage.audit import log_action
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.web.dependencies import ThisSite

RowId = Annotated[int, Path(ge=0, lt=2**31)]
"""A row's id in a path. Databases refuse larger numbers."""

_API_TOKEN = HTTPBearer(auto_error=False, scheme_name="Staff API token")


@dataclass(frozen=True)
class Access:
    """A staff member at one study."""

    request: Request
    site: Site
    staff: Staff
    study: Study
    role: Role

    @property
    def can_edit(self) -> bool:
        return allows(self.role, "editor")

    @property
    def is_owner(self) -> bool:
        return self.role == "owner"

    def log(self, action: str, detail: str = "") -> None:
        log_action(self.site.database, self.staff.name, action, self.study.id, detail)


class _SignInFirstError(Exception):
    pass


def cookie_name(site: Site, purpose: str = "staff") -> str:
    """Browsers share cookies among a host's ports, so each site names its own."""
    return f"antiphon_{purpose}_{site.sign('cookie')[:6]}"


def csrf_token(site: Site, request: Request) -> str:
    return site.sign("csrf", request.cookies.get(cookie_name(site), ""))


def signed_in(
    request: Request,
    site: ThisSite,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_API_TOKEN)],
) -> Staff:
    if bearer is not None:
        if staff := holder_of(site, bearer.credentials, "api"):
            return staff
        raise UnauthorisedError("This is not a staff member's API token, or it has been revoked.")
    return in_browser(request, site)


def in_browser(request: Request, site: ThisSite) -> Staff:
    staff = holder_of(site, request.cookies.get(cookie_name(site), ""), "browser")
    is_safe = request.method in ("GET", "HEAD")
    if staff is None:
        if is_safe and "text/html" in request.headers.get("accept", ""):
            raise _SignInFirstError
        raise UnauthorisedError("Sign in first.", "signed_out")
    shown = request.headers.get("x-csrf-token", "")
    if not is_safe and not hmac.compare_digest(shown.encode(), csrf_token(site, request).encode()):
        raise ForbiddenError("This page is from an earlier sign-in. Reload it and try again.", "csrf")
    return staff


SignedIn = Annotated[Staff, Depends(signed_in)]
InBrowser = Annotated[Staff, Depends(in_browser)]
"""Signed in with a password. An API token cannot make tokens or accounts."""


def _manager(staff: InBrowser) -> Staff:
    if not staff.manages_site:
        raise ForbiddenError("Only a manager of this site may do that.")
    return staff


def _with_role(needed: Role) -> Callable[..., Access]:
    def access(request: Request, slug: str, site: ThisSite, staff: SignedIn) -> Access:
        for study, role in studies_of(site, staff, slug):
            if not allows(role, needed):
                raise ForbiddenError(f"Only an {needed} of this study may do that. Your role is {role}.")
            return Access(request, site, staff, study, role)
        raise NotFoundError("There is no such study, or you are not in its team.")

    return access


AsManager = Annotated[Staff, Depends(_manager)]
AsReader = Annotated[Access, Depends(_with_role("read-only"))]
AsEditor = Annotated[Access, Depends(_with_role("editor"))]
AsOwner = Annotated[Access, Depends(_with_role("owner"))]


def install(app: FastAPI) -> None:
    @app.exception_handler(_SignInFirstError)
    async def to_sign_in(request: Request, error: Exception) -> Response:
        root = app.state.site.root
        wanted = request.url.path.removeprefix(root) + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"{root}/admin/sign-in?next={quote(wanted)}", 303)
