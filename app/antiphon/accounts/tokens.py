"""What stands in for a password: a browser's sign-in, a script's API token, a link to choose a password."""

import time
from typing import Literal, NamedTuple

from sqlalchemy import delete, insert, or_

from antiphon.accounts.staff import STAFF, Staff
from antiphon.errors import InputError, NotFoundError
from antiphon.storage.rows import columns_of
from antiphon.storage.site import Site
from antiphon.storage.tables import staff_tokens
from antiphon.storage.tokens import new_token, token_hash

Purpose = Literal["browser", "api", "password"]

DAY = 24 * 3600
LIFETIMES: dict[Purpose, int] = {"browser": 14 * DAY, "password": 7 * DAY}
_API_PREFIX = "antiphon_"  # so that one left in a script can be searched for


class ApiToken(NamedTuple):
    id: int
    name: str
    created_at: float


def issue_token(site: Site, staff: Staff, purpose: Purpose, name: str = "") -> str:
    token = _API_PREFIX * (purpose == "api") + new_token()
    now = time.time()
    row = {
        "staff_id": staff.id,
        "purpose": purpose,
        "name": name,
        "token_hash": token_hash(token),
        "created_at": now,
        "expires_at": now + LIFETIMES[purpose] if purpose in LIFETIMES else None,
    }
    with site.database.write() as connection:
        connection.execute(delete(staff_tokens).where(staff_tokens.c.expires_at < now))
        if purpose == "password":
            connection.execute(delete(staff_tokens).filter_by(staff_id=staff.id, purpose=purpose))
        connection.execute(insert(staff_tokens), row)
    return token


def holder_of(site: Site, token: str, purpose: Purpose) -> Staff | None:
    holder = STAFF.join(staff_tokens).where(
        staff_tokens.c.token_hash == token_hash(token),
        staff_tokens.c.purpose == purpose,
        or_(staff_tokens.c.expires_at.is_(None), staff_tokens.c.expires_at > time.time()),
    )
    return site.database.row(Staff, holder)


def use_up(site: Site, token: str) -> bool:
    """End a token. False if it had ended already."""
    return site.database.change(delete(staff_tokens).filter_by(token_hash=token_hash(token))) == 1


def new_api_token(site: Site, staff: Staff, name: str) -> str:
    if not 0 < len(name.strip()) <= 100:
        raise InputError("Name the token, in up to 100 characters, after the script that will use it.")
    return issue_token(site, staff, "api", name.strip())


def api_tokens(site: Site, staff: Staff) -> list[ApiToken]:
    theirs = columns_of(ApiToken, staff_tokens).filter_by(staff_id=staff.id, purpose="api")
    return site.database.rows(ApiToken, theirs.order_by(staff_tokens.c.id))


def revoke_api_token(site: Site, staff: Staff, token_id: int) -> str:
    """Return the token's name."""
    theirs = delete(staff_tokens).filter_by(id=token_id, staff_id=staff.id, purpose="api")
    with site.database.write() as connection:
        name: str | None = connection.execute(theirs.returning(staff_tokens.c.name)).scalar()
    if name is None:
        raise NotFoundError("You have no such token.")
    return name
