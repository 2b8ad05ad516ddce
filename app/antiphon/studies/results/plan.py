"""How many participants and comparisons this study needs, by simulation on its excerpts."""

from dataclasses import dataclass, replace

from typing_extensions import TypedDict

from antiphon.analysis.dataset import Dataset
from antiphon.analysis.figures.page import Paragraph
from antiphon.engine.observations import AnswerScale
from antiphon.judgements.facets import Cohort
from antiphon.planned_tests import COMPARE, PlannedTest
from antiphon.studies.authoring.lifecycle import prepare
from antiphon.studies.collected.dataset import study_dataset
from antiphon.studies.results.request import ResultKind, ResultScope
from antiphon.studies.results.showing import Shown, shown
from antiphon.studies.versions import condition_names
from antiphon.workflows.simulate import as_newcomers_get_it, plan_dataset, settings_like


class PlanChanges(TypedDict, total=False):
    """The fields of `PlanSettings` that differ from the study's own."""

    target: float
    comparisons: list[int]
    participants: list[int]
    answers: AnswerScale
    agreement: float
    signal: float
    test: PlannedTest
    source_spread: float
    correct: float


@dataclass(frozen=True)
class PlanAsked:
    dimension: str
    settings: PlanChanges


@dataclass(frozen=True)
class PlanResult:
    asked: PlanAsked
    excerpts: int
    agreement: float
    signal: float
    needs: list[dict[str, str | bool | int | float]]
    """The rows of `Plan.needs`."""
    blocks: Shown
    answers: AnswerScale = "binary"
    test: PlannedTest = COMPARE
    source_spread: float | None = None
    """Among systems."""


def planned_dataset(scope: ResultScope) -> Dataset:
    """The excerpts, and any pilot's answers in the first condition."""
    site, study = scope.site, scope.study
    if study.version_id is None:
        prepare(site, study.id, progress=scope.progress)
    return study_dataset(site, study, cohort=Cohort(condition=next(iter(condition_names(site, study)), None)))


def plan(scope: ResultScope, *, dimension: str, settings: PlanChanges) -> PlanResult:
    dataset = planned_dataset(scope)
    whole = replace(settings_like(dataset, dimension, settings.get("test")), **settings)
    found = plan_dataset(dataset, dimension, whole, scope.progress)
    needs = found.needs.drop(columns=["standard_error", "detectable"], errors="ignore").to_dict("records")
    blocks = shown(
        [*(Paragraph(note, note=True) for note in found.notes), *found.tables(), *found.charts()],
        Cohort(simulated=True),
    )
    asked, spread = PlanAsked(dimension, settings), whole.source_spread if dataset.origins else None
    return PlanResult(
        asked,
        len(as_newcomers_get_it(dataset).items),
        whole.agreement,
        whole.signal,
        needs,
        blocks,
        whole.answers,
        whole.test,
        spread,
    )


PLAN = ResultKind(plan, "on request", holds_answers=False)
