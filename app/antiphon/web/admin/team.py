"""A study's team and its log."""

from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse

from antiphon.accounts.roles import ROLES, Role, set_role, team_of
from antiphon.accounts.staff import all_staff, find_staff
from antiphon.errors import NotFoundError
from antiphon.storage.audit import read_log
from antiphon.web.admin.access import AsOwner, AsReader
from antiphon.web.admin.shell import study_page
from antiphon.web.dependencies import Before, Typed

router = APIRouter(tags=["admin"])


@router.get("/admin/studies/{slug}/team", include_in_schema=False)
def team_page(access: AsReader, before: Before = None) -> HTMLResponse:
    site, accounts = access.site, all_staff(access.site)
    managers = [each.name for each in accounts if each.manages_site]
    team = [member for member in team_of(site, access.study.id) if member.name not in managers]
    others = sorted({each.name for each in accounts} - {*managers, *(member.name for member in team)})
    values = {"managers": managers, "team": team, "others": others, "roles": ROLES}
    return study_page(
        access, "admin/team.html", log=read_log(site.database, access.study.id, before), **values
    )


@router.put("/api/admin/studies/{slug}/team")
def change_team(access: AsOwner, name: Typed, role: Annotated[Role | None, Body()] = None) -> None:
    """Give a staff member a role in the study or, with no role, take them off its team."""
    try:
        member = find_staff(access.site, name)
    except NotFoundError as error:
        raise NotFoundError(f"{error} A manager can add one on the Staff page.") from None
    set_role(access.site, access.study.id, member, role)
    access.log("set a role", f"{member.name}: {role or 'none'}")
