"""Tests of a study's hypotheses, the shift between its groups, and the columns that both can name."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from antiphon.analysis.effects.groups import groups_in
from antiphon.analysis.effects.reporting import effects_table
from antiphon.analysis.effects.testing import find_effects
from antiphon.analysis.effects.variables import testable
from antiphon.analysis.figures.page import Paragraph
from antiphon.errors import InputError, LostFileError
from antiphon.formats.spreadsheets import csv_chunks, frame_rows
from antiphon.judgements.facets import CONDITION, Cohort
from antiphon.storage.results import Stamp
from antiphon.storage.site import Site
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.dataset import questionnaire_of, study_details
from antiphon.studies.collected.hypotheses import named_hypotheses
from antiphon.studies.design.version import Version
from antiphon.studies.feature_table import load_feature_table
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.request import ResultKind, ResultScope
from antiphon.studies.results.showing import Shown, shown
from antiphon.studies.results.space import SpaceResult
from antiphon.studies.steps.questionnaire import QuestionnaireStep
from antiphon.workflows.effects import effects_blocks, hypotheses, shift_chart

_MOST_FEATURES_OFFERED = 500


@dataclass(frozen=True)
class EffectsResult:
    blocks: Shown
    has_table: bool = False


def effects(scope: ResultScope, *, of: list[str], by: str | None) -> EffectsResult:
    dataset = fitted(scope).dataset
    try:
        found = find_effects(dataset, hypotheses(dataset, of, by), scope.progress)
    except InputError as error:
        return EffectsResult(shown([Paragraph(str(error), note=True)], scope.cohort))
    table = effects_table(found).assign(**{"simulated": True} if scope.cohort.simulated else {})
    scope.files["effects.csv"] = b"".join(csv_chunks(*frame_rows(table), bom=True)).decode()
    return EffectsResult(shown(effects_blocks(dataset, found), scope.cohort, dataset.titles), True)


def shift(scope: ResultScope, *, axes: list[str], by: str) -> SpaceResult:
    dataset = fitted(scope).dataset
    try:
        chart = shift_chart(dataset, by, axes, scope.progress)
    except InputError as error:
        return SpaceResult(shown([Paragraph(str(error), note=True)], scope.cohort))
    return SpaceResult(shown([chart], scope.cohort, dataset.titles))


EFFECTS, SHIFT = ResultKind(effects), ResultKind(shift)


class Groupings(NamedTuple):
    columns: list[str]
    """The questions and scales by which the participants differ."""
    groups: list[str]
    """What `Cohort.group` can be."""


def groupings(scope: ResultScope, version: Version | None) -> Groupings:
    """Not what other steps record, such as a headphone test's attempts."""
    if not (version and (asked := _questions(version))):
        return Groupings([], [])
    return _groupings(scope.site, scope.stamp(), replace(scope.cohort, group=None), asked)


def _questions(version: Version) -> frozenset[str]:
    return frozenset(name for kind, name, _ in version.design.wordings() if kind == QuestionnaireStep.name())


@lru_cache(maxsize=16)
def _groupings(site: Site, stamp: Stamp, cohort: Cohort, asked: frozenset[str]) -> Groupings:
    answers = questionnaire_of(site, included(stamp.study_id, cohort))
    answers = None if answers is None else answers.loc[:, answers.columns.isin(asked)]
    return Groupings(list(testable(answers, is_final=True)), list(groups_in(answers)))


def properties(scope: ResultScope, version: Version) -> list[str]:
    """The details that vary, then the features."""
    details = testable(study_details(scope.site, scope.study))
    return list(dict.fromkeys([*details, *(feature_names(scope, version) or [])[:_MOST_FEATURES_OFFERED]]))


def feature_names(scope: ResultScope, version: Version) -> list[str] | None:
    """None if their table is lost, since making it again is too slow for a page."""
    try:
        return load_feature_table(scope.site, version.features_key).columns if version.features_key else []
    except LostFileError:
        return None


def has_tests(scope: ResultScope, version: Version) -> bool:
    return bool(named_hypotheses(scope.site, version, included(scope.study.id, scope.cohort))[1])


def unknown_names(scope: ResultScope, version: Version) -> list[str]:
    """What the study's tests name and it lacks, to be mended before anybody answers."""
    tests = version.design.tests
    if not tests or (features := feature_names(scope, version)) is None:
        return []
    of = {name.casefold() for name in (*study_details(scope.site, scope.study), *features)}
    by = {name.casefold() for name in (CONDITION, *_questions(version))}
    lacking = [name for test in tests for name in test.of if name.casefold() not in of]
    return sorted({*lacking, *(test.by for test in tests if test.by and test.by.casefold() not in by)})
