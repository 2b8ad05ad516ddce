"""Signing in and out, and the pages behind one-time links."""

import re

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from antiphon.accounts import setup
from antiphon.accounts.passwords import SHORTEST
from antiphon.accounts.sign_in import browser_mark, check_password
from antiphon.accounts.staff import Staff
from antiphon.accounts.tokens import DAY, LIFETIMES, issue_token, use_up
from antiphon.errors import ForbiddenError
from antiphon.storage.audit import log_action
from antiphon.storage.site import Site
from antiphon.web.admin.access import InBrowser, cookie_name
from antiphon.web.admin.shell import admin_page
from antiphon.web.dependencies import ThisSite, Typed, public_link

_ADMIN_PATH = re.compile(r"/(api/)?admin(/[\w-][\w.-]*)*/?(\?[\w%&=+.-]*)?", re.ASCII)


def _from_this_site(request: Request) -> None:
    """These routes have no sign-in yet to tie a CSRF token to."""
    if request.method != "GET" and request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise ForbiddenError("Sign in on this site's own page.", "csrf")


router = APIRouter(tags=["admin"], dependencies=[Depends(_from_this_site)])


def start_sign_in(request: Request, response: Response, site: Site, staff: Staff) -> None:
    cookies = {
        cookie_name(site): (issue_token(site, staff, "browser"), LIFETIMES["browser"]),
        cookie_name(site, "mark"): (browser_mark(site, staff), 365 * DAY),
    }
    secure = public_link(request, "").startswith("https:")
    for name, (value, seconds) in cookies.items():
        response.set_cookie(name, value, seconds, path=site.root or "/", secure=secure, httponly=True)


def mark_of(request: Request, site: Site) -> str | None:
    return request.cookies.get(cookie_name(site, "mark"))


@router.get("/admin/sign-in", include_in_schema=False)
def sign_in_page(request: Request, site: ThisSite, next: str = "") -> HTMLResponse:
    onward = next if _ADMIN_PATH.fullmatch(next) else "/admin"
    is_new = setup.setup_path(site) is not None
    return admin_page(request, None, "admin/sign_in.html", onward=onward, is_new=is_new)


@router.get("/admin/setup", include_in_schema=False)
def setup_page(request: Request, site: ThisSite) -> Response:
    if setup.setup_path(site) is None:
        return RedirectResponse(f"{site.root}/admin#", 303)
    return admin_page(request, None, "admin/welcome.html", is_first=True, shortest=SHORTEST)


@router.get("/admin/welcome", include_in_schema=False)
def welcome_page(request: Request) -> HTMLResponse:
    return admin_page(request, None, "admin/welcome.html", is_first=False, shortest=SHORTEST)


@router.post("/api/admin/sign-in")
def sign_in(request: Request, response: Response, site: ThisSite, name: Typed, password: Typed) -> None:
    start_sign_in(request, response, site, check_password(site, name, password, mark_of(request, site)))


@router.post("/api/admin/setup")
def set_up(
    request: Request, response: Response, site: ThisSite, secret: Typed, name: Typed, password: Typed
) -> None:
    staff = setup.set_up(site, secret, name, password)
    log_action(site.database, staff.name, "set up the site")
    start_sign_in(request, response, site, staff)


@router.post("/api/admin/welcome")
def choose_password(
    request: Request, response: Response, site: ThisSite, secret: Typed, password: Typed
) -> None:
    staff = setup.choose_password(site, secret, password)
    log_action(site.database, staff.name, "chose a password")
    start_sign_in(request, response, site, staff)


@router.post("/api/admin/link")
def check_link(site: ThisSite, secret: Typed) -> dict[str, str]:
    """Whose password a one-time link sets, without using it up. The set-up link is nobody's yet."""
    if setup.setup_path(site) is None:
        return {"name": setup.owner_of_link(site, secret).name}
    setup.check_setup_link(site, secret)
    return {"name": ""}


@router.post("/api/admin/sign-out")
def sign_out(request: Request, response: Response, site: ThisSite, _: InBrowser) -> None:
    use_up(site, request.cookies[cookie_name(site)])
    response.delete_cookie(cookie_name(site), path=site.root or "/")
