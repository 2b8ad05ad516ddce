"""The tables that a backup can do without, and what the loss of each means.

No answer is in them. Any other table, a new one too, is needed whole.
"""

from collections.abc import Set

from sqlalchemy import Connection, update

from antiphon.storage.tables import studies

_REPEATS = "Someone who took part or withdrew could start again, so restoring pauses the open studies."
SPARE_TABLES = {
    "secrets": f"The site's secret. {_REPEATS}",
    "identities": f"Recruiters' ids, which the payment list needs. {_REPEATS}",
    "staff": "Staff accounts. The set-up link works again until there is one, so run "
    "`antiphon user add NAME --manager` before you serve the restored site.",
    "roles": "Staff's roles in studies. Give them again with `antiphon user role`.",
    "staff_tokens": "Sign-ins, API tokens and password links. All of them end.",
    "sign_in_attempts": "Recent attempts to sign in. The limit on them starts afresh.",
    "invitations": "Invitations. Those that were unused admit nobody.",
    "audit_log": "The log of who changed, exported or erased what.",
    "problems": "Participants' reports of sound problems.",
    "originals": "The drafts' audio and its details. Opened versions keep their sound. Add the files again.",
    "new_music": "The music that was added for predictions. Add it again.",
    "panel_fits": "Fits of the panel. New ones are made, but pairs that the old ones chose do not replay.",
    "results": "Stored results and trackers. They can be made again.",
    "jobs": "Background jobs. Start again any that were waiting.",
    "workers": "The list of workers, which refills itself.",
    "lost_clips": "The list of lost excerpts, which refills itself.",
}


def guard_against_loss(connection: Connection, lost: Set[str]) -> None:
    """Most tables only grant access. These two keep people out, so nobody is admitted without them."""
    if lost & {"secrets", "identities"}:
        connection.execute(update(studies).filter_by(state="open").values(state="paused"))
