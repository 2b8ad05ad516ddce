"""The site's staff, as its managers see them."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.responses import HTMLResponse

from antiphon.accounts import tokens
from antiphon.accounts.setup import password_path, reset_password
from antiphon.accounts.staff import Staff, add_staff, all_staff, find_staff, remove_staff, set_manager
from antiphon.errors import ConflictError
from antiphon.storage.audit import log_action, read_log
from antiphon.web.admin.access import AsManager
from antiphon.web.admin.shell import admin_page
from antiphon.web.dependencies import Before, ThisSite, Typed, public_link

router = APIRouter(tags=["admin"])

Flag = Annotated[bool, Body(embed=True)]


@router.get("/admin/staff", include_in_schema=False)
def staff_page(request: Request, site: ThisSite, staff: AsManager, before: Before = None) -> HTMLResponse:
    return admin_page(
        request,
        staff,
        "admin/staff.html",
        accounts=all_staff(site),
        log=read_log(site.database, None, before),
    )


@router.post("/api/admin/staff")
def add_account(
    request: Request, site: ThisSite, staff: AsManager, name: Typed, manages_site: Flag = False
) -> dict[str, Any]:
    added = add_staff(site, name, manages_site=manages_site)
    log_action(
        site.database, staff.name, "added an account", detail=added.name + ", a manager" * manages_site
    )
    return _password_link(request, added, password_path(site, added))


@router.post("/api/admin/staff/reset")
def reset_account(request: Request, site: ThisSite, staff: AsManager, name: Typed) -> dict[str, Any]:
    other = find_staff(site, name)
    if other.id == staff.id:
        raise ConflictError("Change your own password on the Account page.")
    log_action(site.database, staff.name, "reset a password", detail=other.name)
    return _password_link(request, other, reset_password(site, other))


@router.post("/api/admin/staff/manager")
def change_manager(site: ThisSite, staff: AsManager, name: Typed, manages_site: Flag) -> None:
    other = find_staff(site, name)
    set_manager(site, other, manages_site)
    log_action(
        site.database, staff.name, "made a manager" if manages_site else "unmade a manager", detail=other.name
    )


@router.post("/api/admin/staff/remove")
def remove_account(site: ThisSite, staff: AsManager, name: Typed) -> None:
    other = find_staff(site, name)
    remove_staff(site, other)
    log_action(site.database, staff.name, "removed an account", detail=other.name)


def _password_link(request: Request, staff: Staff, path: str) -> dict[str, Any]:
    days = tokens.LIFETIMES["password"] // tokens.DAY
    text = f"Whoever opens this link within {days} days chooses the password of the account “{staff.name}”."
    return {"show_once": {"title": "One-time link", "text": text, "secret": public_link(request, path)}}
