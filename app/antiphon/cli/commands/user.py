"""`antiphon user`: staff accounts, for whoever has the server's terminal."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from antiphon.cli.installation import log, study_named, this_site
from antiphon.cli.serving import DEFAULT_PORT, usual_link
from antiphon.cli.terminal import remark
from antiphon.errors import ConflictError, InputError

if TYPE_CHECKING:
    from antiphon.storage.site import Site

Name = Annotated[str, typer.Argument(help="The account's name.")]
AskPassword = Annotated[
    bool, typer.Option("--password", help="Type the password here, or pipe it in, instead of getting a link.")
]


def setup() -> None:
    """Print the link that makes the first account."""
    from antiphon.accounts.setup import setup_path

    site = this_site()
    if (path := setup_path(site)) is None:
        raise ConflictError("This site has accounts already. `antiphon user reset NAME` resets a password.")
    _print_link(site, path)


def add(
    name: Name,
    manager: Annotated[
        bool, typer.Option("--manager", help="Owns every study and manages accounts.")
    ] = False,
    password: AskPassword = False,
) -> None:
    """Add an account, and print a one-time link for choosing its password."""
    from antiphon.accounts.passwords import UNSET
    from antiphon.accounts.setup import password_path
    from antiphon.accounts.staff import add_staff

    site = this_site()
    staff = add_staff(site, name, _typed_password_hash() if password else UNSET, manages_site=manager)
    log(site, "added an account", staff.name)
    remark(f"Added {staff.name}{', a manager of the site' if staff.manages_site else ''}.")
    if not password:
        _print_link(site, password_path(site, staff))


def reset(name: Name, password: AskPassword = False) -> None:
    """End an account's password, sign-ins and API tokens, and print a link for choosing a new password."""
    from antiphon.accounts.setup import reset_password
    from antiphon.accounts.sign_in import set_password
    from antiphon.accounts.staff import find_staff

    site = this_site()
    staff = find_staff(site, name)
    if password:
        set_password(site, staff, _typed_password_hash(), keep_api_tokens=False)
    else:
        _print_link(site, reset_password(site, staff))
    log(site, "reset a password", staff.name)
    remark(f"Reset the password of {staff.name}.")


def list_() -> None:
    """List the accounts."""
    from antiphon.accounts.staff import all_staff

    for staff in all_staff(this_site()):
        notes = ["manager"] * staff.manages_site + ["no password yet"] * (not staff.has_password)
        typer.echo("\t".join([staff.name, *notes]))


def role(
    name: Name,
    slug: Annotated[str, typer.Argument(help="The study.")],
    role: Annotated[str, typer.Argument(help="owner, editor, read-only or none.")],
) -> None:
    """Give an account a role in a study."""
    from antiphon.accounts.roles import ROLES, set_role
    from antiphon.accounts.staff import find_staff

    chosen = next((each for each in ROLES if each == role.lower()), None)
    if chosen is None and role.lower() != "none":
        raise InputError(f"There is no role “{role}”. Choose from: {', '.join(ROLES)}, none.")
    site, study = study_named(slug)
    staff = find_staff(site, name)
    set_role(site, study.id, staff, chosen)
    log(site, "set a role", f"{staff.name}: {chosen or 'none'}", study.id)


def token(name: Name, label: Annotated[str, typer.Option(help="What the token is for.")] = "script") -> None:
    """Print a new API token, which has the account's roles."""
    from antiphon.accounts.staff import find_staff
    from antiphon.accounts.tokens import new_api_token

    site = this_site()
    staff = find_staff(site, name)
    typer.echo(new_api_token(site, staff, label))
    log(site, "made an API token", f"{label}, for {staff.name}")


def remove(name: Name) -> None:
    """Delete an account. Its studies stay."""
    from antiphon.accounts.staff import find_staff, remove_staff

    site = this_site()
    staff = find_staff(site, name)
    remove_staff(site, staff)
    log(site, "removed an account", staff.name)


def _print_link(site: "Site", path: str) -> None:
    if site.settings.public_url is None:
        remark(f"If the server is not on port {DEFAULT_PORT} of this computer, put its address in this link:")
    typer.echo(usual_link(site, path))


def _typed_password_hash() -> str:
    from antiphon.accounts.passwords import hash_password

    if sys.stdin.isatty():
        return hash_password(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return hash_password(sys.stdin.readline().rstrip("\r\n"))
