"""The quality of a study's answers, or of one participant's: flags, coverage and predictions."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement

from antiphon.analysis.attention import Measure
from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.monitoring import calibration_plot, coverage_plot, foresight_plot, grades_plot
from antiphon.analysis.figures.names import Names
from antiphon.storage.tables import participants
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.judgements import COMPARED, read_judgements
from antiphon.studies.collected.quality import assess
from antiphon.studies.collected.titles import excerpt_titles
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.request import ResultKind, ResultScope
from antiphon.studies.results.showing import Shown, shown
from antiphon.studies.versions import newest_version


@dataclass(frozen=True)
class MonitorResult:
    flags: dict[int, list[str]]
    """By participant's id, the titles of the measures that flag them."""
    calibration: Shown
    coverage: Shown


@dataclass(frozen=True)
class ParticipantResult:
    measures: list[Measure]
    blocks: Shown


def monitor(scope: ResultScope) -> MonitorResult:
    site, study = scope.site, scope.study
    assessed = assess(site, study, cohort=scope.cohort, progress=scope.progress)
    scope.progress("Drawing the figures", 0, 1)
    dataset = fitted(scope).dataset
    answers = _predicted_answers(scope, included(study.id, scope.cohort))
    calibration = calibration_plot(answers) if len(answers) else None
    charts = [_of_choices(scope, calibration)] if calibration else []
    if dataset.scale != "binary" and dataset.dimensions:
        charts.append(grades_plot(dataset.only_compared().judgements))
    titles = {who: [each.title for each in found if each.flagged] for who, found in assessed.items()}
    flags = {who: flagged for who, flagged in titles.items() if flagged}
    # Most pairs of systems' excerpts can never meet. The ranking says how often the systems did.
    coverage = [coverage_plot(dataset, name) for name in dataset.dimensions if not dataset.origins]
    return MonitorResult(flags, shown(charts, scope.cohort), shown(coverage, scope.cohort))


def _predicted_answers(scope: ResultScope, whose: ColumnElement[bool]) -> pd.DataFrame:
    """Choices, each with the probability that the model gave it beforehand."""
    scale = newest_version(scope.site, scope.study).design.answers
    table = read_judgements(scope.site, whose & COMPARED, scale).table
    table = table.take(~np.isnan(table.probability) & (table.winner >= 0))
    return table.frame().assign(
        p_chosen=np.where(table.winner == table.a, table.probability, 1 - table.probability)
    )


def _of_choices(scope: ResultScope, chart: Chart) -> Chart:
    if newest_version(scope.site, scope.study).design.answers == "binary":
        return chart
    return replace(
        chart, caption=f"{chart.caption} Only the favoured side counts here, so ties are left out."
    )


def participant(scope: ResultScope, *, participant: int) -> ParticipantResult:
    site, who = scope.site, participant
    found = assess(site, scope.study, cohort=scope.cohort, participant_id=who, progress=scope.progress)
    answers = _predicted_answers(scope, participants.c.id == who)
    names = Names({*answers["item_a"], *answers["item_b"]}, excerpt_titles(site, scope.study.id))
    charts = [_of_choices(scope, foresight_plot(answers, names))] if len(answers) else []
    return ParticipantResult(found.get(who, []), shown(charts, scope.cohort))


MONITOR, PARTICIPANT = ResultKind(monitor), ResultKind(participant)
