"""Downloading a study's data."""

from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, StreamingResponse

from antiphon.errors import ForbiddenError
from antiphon.judgements.facets import Cohort
from antiphon.web.admin.access import AsReader
from antiphon.web.admin.shell import attachment
from antiphon.web.admin.viewing import ThisView

router = APIRouter(tags=["admin"])


@router.get("/admin/studies/{slug}/export", include_in_schema=False)
def export_page(view: ThisView) -> HTMLResponse:
    from antiphon.studies.exports.formats import TABLES

    design = view.version and view.version.design
    offered = {name: kind for name, kind in TABLES.items() if design and kind.applies(design)}
    return view.page("export", tables=offered)


@router.get("/api/admin/studies/{slug}/export")
def download(
    access: AsReader,
    form: Annotated[
        str,
        Query(
            alias="format", description="csv, tsv, xlsx, json, psych-ds, pwcmp, win-counts, deam or payment."
        ),
    ] = "csv",
    table: str | None = None,
    simulated: bool = False,
) -> StreamingResponse:
    """The same files as `antiphon export`."""
    from antiphon.studies.exports import export

    if form == "payment" and not access.can_edit:
        raise ForbiddenError("The payment list names people, so only an editor of this study may have it.")
    made = export(access.site, access.study, form, table, actor=access.staff.name, cohort=Cohort(simulated))
    first = next(made.chunks)  # a workbook is whole by now, so a failure can still be explained
    return StreamingResponse(
        chain([first], made.chunks), headers=attachment(made.file_name), media_type=made.media_type
    )
