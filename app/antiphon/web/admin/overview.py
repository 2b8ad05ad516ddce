"""A study's overview and life: previewing, opening, pausing, closing, inviting and deleting."""

from dataclasses import asdict
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, Body, Response
from fastapi.responses import HTMLResponse, JSONResponse

from antiphon import limits
from antiphon.errors import InputError
from antiphon.jobs import handlers
from antiphon.studies import meanings
from antiphon.studies.authoring import lifecycle, opening
from antiphon.studies.authoring.drafts import without_paths
from antiphon.studies.authoring.readiness import hold_up
from antiphon.studies.authoring.recruiting import departures
from antiphon.studies.collected.turnout import count_outside_data
from antiphon.studies.running import invitations
from antiphon.studies.running.enrolment import enrol_outside_data
from antiphon.studies.standing import is_campaign, standing_of
from antiphon.studies.status import status_json, study_status
from antiphon.studies.study_file import parse_design, write_study_file
from antiphon.studies.trials.blocks import block_length
from antiphon.studies.versions import load_version, numbered_version, opened_versions
from antiphon.web.admin.access import AsEditor, AsOwner, AsReader, RowId
from antiphon.web.admin.jobs import start_job
from antiphon.web.admin.shell import attachment, study_page
from antiphon.web.dependencies import Typed, public_link

router = APIRouter(tags=["admin"])
_API = "/api/admin/studies/{slug}"


@router.get("/admin/studies/{slug}", include_in_schema=False)
def overview_page(access: AsReader) -> HTMLResponse:
    site, study = access.site, access.study
    status, opened = study_status(site, study), opened_versions(site, study.id)
    live = load_version(site, opened[0].id) if opened else None
    design = live.design if live else parse_design(study.draft)
    link = public_link(access.request, status.path)
    return study_page(
        access,
        "admin/overview.html",
        status=status,
        standing=standing_of(site, study) if live and is_campaign(live) else None,
        design=design,
        per_block=block_length(design.resolved(), status.excerpts, live.grid if live else None)
        if status.excerpts > 1
        else design.comparisons,
        departures=departures(design, status.sittings) if access.can_edit else [],
        rewordings=meanings.rewordings_by_version(site, opened),
        notices=live.notices if live and opened[0].started else [],
        versions=opened,
        previews=0 if opened else count_outside_data(site, study.id, "preview"),
        simulated=count_outside_data(site, study.id, "simulated"),
        invitations=invitations.invitation_counts(site, study.id),
        most_invitations=limits.INVITATIONS_AT_ONCE,
        link=link,
        is_local=urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"),
    )


@router.get(f"{_API}/status")
def read_status(access: AsReader) -> dict[str, Any]:
    """What `antiphon study status --json` prints."""
    return status_json(access.site, access.study)


@router.get("/admin/studies/{slug}/preview", include_in_schema=False)
def preview_page(access: AsEditor) -> HTMLResponse:
    return study_page(access, "admin/preview.html", tab="Preview")


@router.post(f"{_API}/preview")
def preview(access: AsEditor, condition: str | None = None) -> dict[str, Any]:
    """Start a run of the draft that stays out of the data. If the reply is a job, call again after it.

    Without `condition`, previews take the conditions in turn.
    """
    version = lifecycle.prepared_version(access.site, access.study)
    if version is None:
        if reason := hold_up(access.site, access.study, parse_design(access.study.draft)):
            raise InputError(reason)
        return start_job(access, "quick", handlers.prepare)
    token = enrol_outside_data(access.site, version, "preview", condition=condition)
    return {"go": f"{access.site.root}/s/{access.study.slug}#token={token}"}


@router.post(f"{_API}/open")
def open_draft(
    access: AsEditor,
    same_meaning: Annotated[list[str], Body(embed=True, default_factory=list)],
    same_sound: Annotated[bool, Body()] = False,
) -> dict[str, int]:
    """Freeze the draft as a version, and admit participants to it.

    Answers to a question that it rewords are kept apart from earlier ones, unless `same_meaning` names it.
    If excerpts that people have heard would sound different, it opens only with `same_sound`.
    """
    approval = opening.approve(access.site, access.study, same_meaning, same_sound=same_sound)
    return start_job(access, "quick", handlers.open_draft, actor=access.staff.name, **approval._asdict())


@router.put(f"{_API}/state")
def change_state(
    access: AsEditor, state: Annotated[Literal["open", "paused", "closed"], Body(embed=True)]
) -> None:
    """Pause, close, or resume the version last opened."""
    lifecycle.set_state(access.site, access.study.id, state, access.staff.name)


@router.put(_API + "/versions/{number}/meaning")
def change_meaning(access: AsEditor, number: RowId, name: Typed, same: Annotated[bool, Body()]) -> None:
    """Pool the answers to a question that this version reworded with the earlier ones, or keep them apart."""
    version = numbered_version(access.site, access.study.id, number)
    meanings.set_same_meaning(access.site, access.study.id, version, name, same)
    access.log("pooled two wordings" if same else "kept two wordings apart", f"{name}, version {number}")


@router.put(f"{_API}/slug")
def rename(access: AsEditor, new_slug: Typed) -> dict[str, str]:
    design = parse_design(access.study.draft | {"slug": new_slug.strip()})
    lifecycle.save_draft(access.site, access.study.id, design)
    access.log("renamed the study", f"from {access.study.slug} to {design.slug}")
    return {"go": f"{access.site.root}/admin/studies/{design.slug}"}


@router.post(f"{_API}/delete")
def delete(access: AsOwner, confirm: Typed) -> dict[str, str]:
    """Delete the study and its answers for good. `confirm` must be its slug."""
    if confirm.strip() != access.study.slug:
        raise InputError(f"Type “{access.study.slug}” to delete this study.")
    lifecycle.delete_study(access.site, access.study.id)
    access.log("deleted the study", access.study.slug)
    return {"go": f"{access.site.root}/admin"}


@router.post(f"{_API}/invitations")
def make_invitations(
    access: AsEditor,
    count: Annotated[int, Body(embed=True, ge=1, le=limits.INVITATIONS_AT_ONCE)],
) -> dict[str, Any]:
    """Make single-use links. Only their hashes are kept, so they cannot be listed again."""
    link = public_link(access.request, f"/s/{access.study.slug}")
    links = [
        f"{link}#invitation={token}" for token in invitations.invite(access.site, access.study.id, count)
    ]
    access.log("made invitations", f"{count:,}")
    text = "Each admits one person, once. Keep them now: they are not shown again."
    file = f"{access.study.slug}-invitations.txt"
    return {"show_once": {"title": "Invitations", "text": text, "secret": "\n".join(links), "file": file}}


@router.delete(f"{_API}/invitations")
def revoke_invitations(access: AsEditor) -> None:
    access.log("revoked invitations", f"{invitations.revoke_invitations(access.site, access.study.id):,}")


@router.get(_API + "/versions/{number}")
def version_record(access: AsReader, number: RowId) -> Response:
    """What a version froze, to attach to a preregistration. Completion codes are left out."""
    row = numbered_version(access.site, access.study.id, number)
    version = load_version(access.site, row.id)
    record = {
        "format": 1,
        "study": access.study.slug,
        **{key: getattr(row, key) for key in ("number", "fingerprint", "software", "opened_at")},
        "study_file": write_study_file(without_paths(version.design)[0], resolved=True, secrets=False),
        "cuts": {
            length: {"recipe": cut.recipe, "excerpts": [asdict(each) for each in cut.excerpts]}
            for length, cut in version.cuts.items()
        },
    }
    return JSONResponse(record, headers=attachment(f"{access.study.slug}-version-{number}.json"))
