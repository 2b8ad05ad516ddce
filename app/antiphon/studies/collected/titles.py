"""Excerpts' titles, from the table of details."""

from sqlalchemy import select

from antiphon.storage.site import Site
from antiphon.storage.tables import originals


def excerpt_titles(site: Site, study_id: int) -> dict[str, str]:
    query = (
        select(originals.c.item, originals.c.details).filter_by(study_id=study_id).order_by(originals.c.id)
    )
    return {
        item: text
        for item, details in site.database.all(query)
        for column, text in details.items()
        if column.strip().casefold() == "title" and text and text.strip()
    }
