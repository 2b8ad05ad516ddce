"""Tests of excerpts' properties and of groups."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from antiphon.errors import NotFoundError
from antiphon.studies.results.cache import latest, stored_file
from antiphon.studies.results.request import ResultRequest
from antiphon.web.admin.shell import attachment
from antiphon.web.admin.viewing import ThisView, View

if TYPE_CHECKING:
    from antiphon.studies.results.effects import EffectsResult

router = APIRouter(tags=["admin"])

Properties = Annotated[list[str] | None, Query(max_length=10)]


@router.get("/admin/studies/{slug}/effects", include_in_schema=False)
def effects(view: ThisView, of: Properties = None, by: str = "") -> HTMLResponse:
    from antiphon.studies.results.effects import feature_names, has_tests, properties, unknown_names

    view = view.across_conditions
    if not ((view.has_answers or view.tally.ratings) and view.version):
        return view.page("effects", unknown=unknown_names(view.scope, view.version) if view.version else [])
    offered, wanted = properties(view.scope, view.version), _wanted(view, of, by)
    named = [name for name in of or () if name]
    if is_lost := feature_names(view.scope, view.version) is None:
        offered = list(dict.fromkeys([*offered, *named]))  # the job makes the features again, and checks
    for name in {*named}.difference(offered) | {by}.difference(["", *view.columns]):
        raise NotFoundError(f"This study has nothing to test under “{name[:100]}”.")
    tests = has_tests(view.scope, view.version)
    found = latest(wanted) if named or by or tests else None
    return view.page(
        "effects", latest=found, properties=offered, of=named, by=by, has_tests=tests, features_lost=is_lost
    )


@router.get("/api/admin/studies/{slug}/effects.csv")
def effects_file(view: ThisView, of: Properties = None, by: str = "") -> Response:
    """The table of `antiphon effects`, as the page last showed it."""
    view = view.across_conditions
    content = stored_file(_wanted(view, of, by), "effects.csv")
    name = f"{view.access.study.slug}{'-simulated' * view.simulated}-effects.csv"
    view.access.log("exported", name)
    return Response(content, headers=attachment(name), media_type="text/csv")


def _wanted(view: View, of: list[str] | None, by: str) -> "ResultRequest[EffectsResult]":
    from antiphon.studies.results.effects import EFFECTS

    return EFFECTS.of(view.scope, of=list(dict.fromkeys(filter(None, of or ()))), by=by or None)
