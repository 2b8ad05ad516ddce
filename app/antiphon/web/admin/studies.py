"""The list of studies, and making a new one."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.responses import HTMLResponse

from antiphon.accounts.roles import add_role, studies_of
from antiphon.accounts.staff import Staff
from antiphon.storage.audit import log_action
from antiphon.storage.site import Site
from antiphon.studies.authoring.drafts import without_paths
from antiphon.studies.authoring.duration import usual_minutes
from antiphon.studies.authoring.lifecycle import insert_study
from antiphon.studies.authoring.starting import clone_study, examples, find_example, free_slug
from antiphon.studies.collected.turnout import turnouts
from antiphon.studies.design.schema import Design
from antiphon.studies.study_file import as_given, parse_design, read_study_file
from antiphon.web.admin.access import AsEditor, SignedIn
from antiphon.web.admin.shell import admin_page
from antiphon.web.admin.uploads import StudyFileUpload
from antiphon.web.dependencies import ThisSite, Typed

router = APIRouter(tags=["admin"])


@router.get("/api/admin/studies")
def list_studies(site: ThisSite, staff: SignedIn) -> list[dict[str, Any]]:
    """The caller's studies, the newest first."""
    found = studies_of(site, staff)
    turnout = turnouts(site, [study.id for study, _ in found])
    return [
        {
            "slug": study.slug,
            "title": study.draft.get("title") or study.slug,
            "state": study.state,
            "role": role,
        }
        | vars(turnout[study.id])
        for study, role in found
    ]


@router.get("/admin", include_in_schema=False)
def studies_page(request: Request, site: ThisSite, staff: SignedIn) -> HTMLResponse:
    return admin_page(request, staff, "admin/studies.html", studies=list_studies(site, staff))


@router.get("/admin/new", include_in_schema=False)
def new_study_page(request: Request, staff: SignedIn) -> HTMLResponse:
    return admin_page(request, staff, "admin/new_study.html", examples=examples(), minutes=usual_minutes)


@router.post("/api/admin/studies")
def new_study(
    site: ThisSite, staff: SignedIn, title: Typed, example: Typed, slug: Annotated[str, Body()] = ""
) -> dict[str, Any]:
    """Make a draft from an example. Without a slug, one is made from the title."""
    slug = slug.strip() or free_slug(site, title.lower())
    settings = as_given(find_example(example).design) | {"slug": slug, "title": title.strip()}
    return _create(site, staff, parse_design(settings), f"from the example {example}")


@router.post("/api/admin/upload/study-file")
def new_study_from_file(site: ThisSite, staff: SignedIn, file: StudyFileUpload) -> dict[str, Any]:
    """Make a draft from the study file in the request's body."""
    notes: list[str] = []
    design, on_paths = without_paths(read_study_file(file.path.read_bytes(), file.name, notes))
    notes += on_paths
    slug = free_slug(site, design.slug)
    if slug != design.slug:
        notes.append(f"There is already a study “{design.slug}”, so this one is “{slug}”.")
    created = _create(site, staff, design.model_copy(update={"slug": slug}), f"from {file.name}")
    return created | {"title": "Imported", "notes": notes}


@router.post("/api/admin/studies/{slug}/clone")
def clone(access: AsEditor) -> dict[str, Any]:
    """Make a draft with the same design and audio, owned by the caller."""
    site, original = access.site, access.study
    slug = free_slug(site, f"{original.slug}-copy")
    with site.database.write() as connection:
        study_id = clone_study(connection, original, slug)
        add_role(connection, study_id, access.staff, "owner")
    access.log("cloned the study", f"as {slug}")
    log_action(
        site.database, access.staff.name, "created the study", study_id, f"as a clone of {original.slug}"
    )
    has_codes = bool((original.draft.get("recruiter") or {}).get("exits"))
    notes = ["It has the original's completion codes. Replace them before you recruit."] * has_codes
    return {"slug": slug, "go": f"{site.root}/admin/studies/{slug}", "title": "Cloned", "notes": notes}


def _create(site: Site, staff: Staff, design: Design, origin: str) -> dict[str, Any]:
    with site.database.write() as connection:
        study_id = insert_study(connection, design)
        add_role(connection, study_id, staff, "owner")
    log_action(site.database, staff.name, "created the study", study_id, origin)
    return {"slug": design.slug, "go": f"{site.root}/admin/studies/{design.slug}/audio"}
