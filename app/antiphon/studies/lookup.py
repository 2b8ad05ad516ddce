"""Finding studies."""

from sqlalchemy import select

from antiphon.errors import NotFoundError
from antiphon.storage.database import Record
from antiphon.storage.site import Site
from antiphon.storage.tables import studies


def find_study(site: Site, slug: str) -> Record:
    with site.database.read() as connection:
        study = connection.execute(select(studies).filter_by(slug=slug)).first()
    if study is None:
        raise NotFoundError(f"There is no study “{slug}”.")
    return study


def study_by_id(site: Site, study_id: int) -> Record:
    with site.database.read() as connection:
        study = connection.execute(select(studies).filter_by(id=study_id)).first()
    if study is None:
        raise NotFoundError("This study no longer exists.")
    return study


def all_studies(site: Site) -> list[Record]:
    with site.database.read() as connection:
        return list(connection.execute(select(studies).order_by(studies.c.id)))
