"""A workbook is slow to make and cannot be streamed, so a job makes it and keeps it for the download."""

from antiphon.errors import NotFoundError
from antiphon.judgements.facets import Cohort
from antiphon.progress import Progress
from antiphon.storage.results import load_result, save_result, stamp_of
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies.exports.formats import FORMATS, Export, export


def keep_workbook(
    site: Site, study: Study, table: str | None, *, actor: str, cohort: Cohort, progress: Progress
) -> str:
    """Return its file name. It replaces the last of that name, and an erasure removes it."""
    stamp = stamp_of(site.database, study.id)
    made = export(site, study, "xlsx", table, actor=actor, cohort=cohort, progress=progress)
    save_result(site.database, stamp, made.file_name, b"".join(made.chunks))
    return made.file_name


def kept_workbook(site: Site, study: Study, file_name: str) -> Export:
    if (kept := load_result(site.database, study.id, file_name)) is None:
        raise NotFoundError("A participant was erased while the workbook was made. Download it again.")
    return Export(file_name, FORMATS["xlsx"].media_type, iter([kept.content]))
