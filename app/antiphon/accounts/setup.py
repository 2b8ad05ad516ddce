"""One-time links: to make the first account, and to choose a password. The secret is in the fragment."""

import hmac

from antiphon.accounts.passwords import UNSET, hash_password
from antiphon.accounts.sign_in import set_password
from antiphon.accounts.staff import Staff, any_staff, insert_staff, lock_accounts
from antiphon.accounts.tokens import holder_of, issue_token, use_up
from antiphon.errors import ForbiddenError
from antiphon.storage.site import Site
from antiphon.storage.tokens import token_hash

_SPENT = "This link has expired or been used. Ask a manager of this site for a new one."


def setup_path(site: Site) -> str | None:
    """The link that makes the first account, until there is one. The last manager can never be removed."""
    with site.database.read() as connection:
        return None if any_staff(connection) else f"/admin/setup#{site.sign('setup')}"


def check_setup_link(site: Site, secret: str) -> None:
    if not hmac.compare_digest(token_hash(secret), token_hash(site.sign("setup"))):
        raise ForbiddenError("Open the whole set-up link that the server printed when it started.")


def set_up(site: Site, secret: str, name: str, password: str) -> Staff:
    check_setup_link(site, secret)
    password_hash = hash_password(password)
    with site.database.write() as connection:
        lock_accounts(connection)
        if any_staff(connection):
            raise ForbiddenError("This set-up link has been used. Sign in instead.")
        return insert_staff(connection, name, password_hash, manages_site=True)


def password_path(site: Site, staff: Staff) -> str:
    return f"/admin/welcome#{issue_token(site, staff, 'password')}"


def reset_password(site: Site, staff: Staff) -> str:
    """End an account's password, sign-ins and API tokens, and return the link to choose a new password."""
    set_password(site, staff, UNSET, keep_api_tokens=False)
    return password_path(site, staff)


def owner_of_link(site: Site, secret: str) -> Staff:
    if staff := holder_of(site, secret, "password"):
        return staff
    raise ForbiddenError(_SPENT)


def choose_password(site: Site, secret: str, password: str) -> Staff:
    staff = owner_of_link(site, secret)
    password_hash = hash_password(password)
    if not use_up(site, secret):
        raise ForbiddenError(_SPENT)
    set_password(site, staff, password_hash, keep_api_tokens=False)
    return staff
