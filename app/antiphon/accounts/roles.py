"""Who may do what with a study."""

from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection, delete, literal, select

from antiphon.accounts.staff import Staff, end_previews, lock_accounts
from antiphon.errors import ConflictError
from antiphon.storage import tables
from antiphon.storage.rows import Study, columns_of
from antiphon.storage.site import Site
from antiphon.storage.tables import roles, studies

Role = Literal["read-only", "editor", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)


class TeamMember(NamedTuple):
    name: str
    role: Role


def allows(role: Role, needed: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def studies_of(site: Site, staff: Staff, slug: str | None = None) -> list[tuple[Study, Role]]:
    """The studies that someone may see, the newest first, each with their role in it."""
    query = columns_of(Study, studies, literal("owner"))
    if not staff.manages_site:
        query = columns_of(Study, studies, roles.c.role).join(roles).where(roles.c.staff_id == staff.id)
    if slug is not None:
        query = query.where(studies.c.slug == slug)
    return [(Study(*study), role) for *study, role in site.database.all(query.order_by(studies.c.id.desc()))]


def team_of(site: Site, study_id: int) -> list[TeamMember]:
    members = select(tables.staff.c.name, roles.c.role).join(roles).where(roles.c.study_id == study_id)
    return site.database.rows(TeamMember, members.order_by(tables.staff.c.name))


def set_role(site: Site, study_id: int, staff: Staff, role: Role | None) -> None:
    """Give a role, or take it away. A study's last owner stays, unless they own it anyway as a manager."""
    owners = select(roles.c.staff_id).filter_by(study_id=study_id, role="owner")
    with site.database.write() as connection:
        lock_accounts(connection)
        is_last = list(connection.execute(owners).scalars()) == [staff.id]
        if is_last and role != "owner" and not staff.manages_site:
            raise ConflictError(f"“{staff.name}” is this study's only owner. Make someone else one first.")
        if role in (None, "read-only") and not staff.manages_site:
            end_previews(connection, staff, study_id)
        connection.execute(delete(roles).filter_by(study_id=study_id, staff_id=staff.id))
        if role is not None:
            add_role(connection, study_id, staff, role)


def add_role(connection: Connection, study_id: int, staff: Staff, role: Role) -> None:
    connection.execute(roles.insert().values(study_id=study_id, staff_id=staff.id, role=role))
