"""The live view of a study's participants, each one's page, and what staff can do about them."""

import math
import time
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query
from fastapi.responses import HTMLResponse

from antiphon.errors import ConflictError
from antiphon.judgements.facets import Cohort
from antiphon.studies.collected import roster
from antiphon.studies.collected.answers import RATING_KINDS, excerpts_rated, included, of_cohort, responses
from antiphon.studies.collected.drop_out import drop_out
from antiphon.studies.collected.titles import excerpt_titles
from antiphon.studies.results.cache import LatestResult, latest, stored
from antiphon.studies.results.request import ResultScope
from antiphon.studies.running import erasure
from antiphon.studies.running.enrolment import reissue_token
from antiphon.studies.running.time_spent import active_seconds, efforts
from antiphon.studies.trials.mushra import MushraStep
from antiphon.templating import templates
from antiphon.web.admin.access import Access, AsEditor, AsReader, RowId
from antiphon.web.admin.shell import study_page
from antiphon.web.admin.viewing import ThisView, View
from antiphon.web.dependencies import public_link

router = APIRouter(tags=["admin"])

_PAGE = "/admin/studies/{slug}/participants"
_API = f"/api{_PAGE}/{{participant_id}}"
_REPORTS_SHOWN = 10
_FLAGS_KEEP_SECONDS = 60


@router.get(_PAGE, include_in_schema=False)
def live_view(
    view: ThisView,
    show: str = "",
    search: str = "",
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
    live: bool = False,
) -> HTMLResponse:
    """With `live`, only the part that the page fetches again every few seconds."""
    from antiphon.studies.results.monitor import MONITOR

    asked = view.access.request.query_params
    view = view if "condition" in asked else view.across_conditions
    if view.tallies[False].everyone and "simulated" not in asked:
        view = replace(view, cohort=replace(view.cohort, simulated=False))
    if view.version is None or not view.tally.everyone:
        return view.page("participants")
    site, study = view.access.site, view.access.study
    wanted = MONITOR.of(view.scope)
    monitor = stored(wanted) if live else LatestResult()
    if time.time() - (monitor.created_at or 0) > _FLAGS_KEEP_SECONDS:
        monitor = latest(wanted)
    rates = any(design.has_step(kind) for design in view.designs for kind in RATING_KINDS)
    return view.page(
        "live" if live else "participants",
        latest=monitor,
        ratings=sum(excerpts_rated(site, included(study.id, view.cohort)).values()) if rates else 0,
        has_mushra=any(design.has_step(MushraStep) for design in view.designs),
        stages=[] if view.simulated else drop_out(site, view.version, view.cohort),
        reports=roster.problem_reports(site, of_cohort(study.id, view.cohort), _REPORTS_SHOWN),
        **_listing(view, monitor.content.flags if monitor.content else {}, show, search.strip(), page),
    )


def _listing(view: View, flags: dict[int, list[str]], show: str, search: str, page: int) -> dict[str, Any]:
    people, count = roster.list_participants(
        view.access.site,
        view.access.study.id,
        view.cohort,
        show="" if show == "flagged" else show,
        among=flags if show == "flagged" else None,
        search=search,
        by_recruiter_id=view.access.can_edit,
        page=page,
    )
    pages = math.ceil(count / roster.PAGE_SIZE)
    paging = {"page": min(page, pages), "pages": pages, "count": count}
    rated = excerpts_rated(view.access.site, roster.by_id(*(person.id for person in people)))
    return {"people": people, "rated": rated, "flags": flags, "show": show, "search": search, **paging}


@router.get(f"{_PAGE}/{{participant_id}}", include_in_schema=False)
def one_participant(access: AsReader, participant_id: RowId) -> HTMLResponse:
    from antiphon.studies.results.monitor import PARTICIPANT

    site, person = access.site, roster.find_participant(access.site, access.study.id, participant_id)
    theirs = roster.by_id(person.id)
    cohort = Cohort(person.kind == "simulated")
    wanted = PARTICIPANT.of(ResultScope(site, access.study, cohort), participant=person.id)
    return study_page(
        access,
        "admin/results/participant.html",
        person=person,
        recruiter_id=roster.recruiter_id(site, person.id) if access.can_edit else None,
        minutes=active_seconds(site, [person.id]).get(person.id, 0) / 60,
        effort=efforts(site, theirs).get(person.id),
        rated=excerpts_rated(site, theirs).get(person.id, 0),
        responses=[response for _, response in responses(site, theirs)],
        titles=excerpt_titles(site, access.study.id),
        reports=roster.problem_reports(site, theirs),
        latest=latest(wanted),
    )


@router.put(f"{_API}/exclusion", status_code=204)
def exclude(
    access: AsEditor, participant_id: RowId, reason: Annotated[str, Body(embed=True, max_length=1000)]
) -> None:
    """Keep a participant's answers out of every model. This can be undone."""
    erasure.exclude(access.site, _present(access, participant_id).id, reason)
    _log(access, "excluded", participant_id)


@router.delete(f"{_API}/exclusion", status_code=204)
def restore(access: AsEditor, participant_id: RowId) -> None:
    erasure.restore(access.site, _present(access, participant_id).id)
    _log(access, "restored", participant_id)


@router.delete(_API, status_code=204)
def erase(access: AsEditor, participant_id: RowId) -> None:
    """Erase a participant's answers and identity for good."""
    erasure.erase(access.site, roster.find_participant(access.site, access.study.id, participant_id).id)
    _log(access, "erased", participant_id)


@router.post(f"{_API}/link")
def new_link(access: AsEditor, participant_id: RowId) -> dict[str, Any]:
    """Make a new personal link. The old one stops working."""
    person = _present(access, participant_id)
    if person.kind != "real" or person.outcome == "imported":
        raise ConflictError("Only someone who takes part on this site has a personal link.")
    link = public_link(
        access.request, f"/s/{access.study.slug}#token={reissue_token(access.site, person.id)}"
    )
    _log(access, "made a new link for", participant_id)
    text = f"Send it to {person.label} alone. It resumes their run on any device, and is shown only now."
    return {"show_once": {"title": "New personal link", "text": text, "secret": link}}


def _present(access: Access, participant_id: int) -> roster.Person:
    person = roster.find_participant(access.site, access.study.id, participant_id)
    if person.outcome == "withdrawn":
        raise ConflictError("This participant has been erased.")
    return person


def _log(access: Access, action: str, participant_id: int) -> None:
    # By number and without the reason: the log outlives an erasure, and a typed code may name someone.
    access.log(action, f"participant no. {participant_id}")


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{seconds // size:,.0f} {unit} ago"
    return "just now"


templates.filters["ago"] = _ago
templates.globals["participant_states"] = roster.STATES
