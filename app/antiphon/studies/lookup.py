"""Finding studies."""

from sqlalchemy import select

from antiphon.storage.rows import Study, columns_of
from antiphon.storage.site import Site
from antiphon.storage.tables import studies, versions

STUDIES = columns_of(Study, studies)


def find_study(site: Site, slug: str) -> Study:
    return site.database.found(Study, STUDIES.filter_by(slug=slug), f"There is no study “{slug}”.")


def study_by_id(site: Site, study_id: int) -> Study:
    return site.database.found(Study, STUDIES.filter_by(id=study_id), "This study no longer exists.")


def all_studies(site: Site) -> list[Study]:
    return site.database.rows(Study, STUDIES.order_by(studies.c.id))


def all_states(site: Site) -> list[tuple[str, str, int | None]]:
    """Each study's slug and state, and the number of the version last opened."""
    joined = studies.outerjoin(versions, versions.c.id == studies.c.version_id)
    return site.database.all(select(studies.c.slug, studies.c.state, versions.c.number).select_from(joined))
