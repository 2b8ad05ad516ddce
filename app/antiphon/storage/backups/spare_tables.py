"""The tables that a backup can do without, and what the loss of each means.

No answer is in them. Any other table, a new one too, is needed whole.
"""

import time
from collections.abc import Set

from sqlalchemy import Connection, func, insert, select, text, update

from antiphon.storage.tables import judgements, staff, studies

_FITS_SKIPPED = 100_000  # a pair that is still unanswered may name a later fit than any answer does
_REPEATS = "Someone who took part or withdrew could start again, so restoring pauses the open studies."
SPARE_TABLES = {
    "secrets": f"The site's secret. {_REPEATS}",
    "identities": f"Recruiters' ids, which the payment list needs. {_REPEATS}",
    "staff": "Staff accounts. Restoring adds one, “manager”, without a password. Run "
    "`antiphon user reset manager` on the restored site to choose one.",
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
    """Most tables only grant access. The loss of these would let people in, or give an id a new meaning."""
    if lost & {"secrets", "identities"}:
        connection.execute(update(studies).filter_by(state="open").values(state="paused"))
    if "staff" in lost:  # the spent set-up link would work again on a site without accounts
        manager = {"name": "manager", "password_hash": "", "manages_site": True, "created_at": time.time()}
        connection.execute(insert(staff), manager)
    if "panel_fits" in lost:
        last = (connection.scalar(select(func.max(judgements.c.panel_fit_id))) or 0) + _FITS_SKIPPED
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.setval(func.pg_get_serial_sequence("panel_fits", "id"), last)))
        else:
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = 'panel_fits'"))
            connection.execute(text("INSERT INTO sqlite_sequence VALUES ('panel_fits', :id)"), {"id": last})
