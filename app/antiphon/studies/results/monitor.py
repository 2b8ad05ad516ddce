"""The quality of a study's answers, or of one participant's: flags, coverage and predictions."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement

from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.monitoring import calibration_plot, coverage_plot, foresight_plot, grades_plot
from antiphon.analysis.figures.names import Names
from antiphon.progress import Progress
from antiphon.storage.tables import participants
from antiphon.studies import Json
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.judgements import OF_EXCERPTS, read_judgements
from antiphon.studies.collected.quality import assess
from antiphon.studies.collected.titles import excerpt_titles
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown
from antiphon.studies.versions import newest_version


def of_study(wanted: ResultRequest, progress: Progress) -> Json:
    site, study = wanted.site, wanted.study
    assessed = assess(site, study, cohort=wanted.cohort, progress=progress)
    progress("Drawing the figures", 0, 1)
    dataset = fitted(wanted).dataset
    answers = predicted_answers(wanted, included(study.id, wanted.cohort))
    charts = [_of_choices(wanted, calibration_plot(answers))] if len(answers) else []
    if dataset.scale != "binary" and len(dataset.judgements):
        charts.append(grades_plot(dataset.judgements))
    return {
        "flags": {
            str(who): [measure.title for measure in found.measures if measure.flagged]
            for who, found in assessed.items()
            if found.flags
        },
        "calibration": shown(charts, wanted.cohort),
        "coverage": shown([coverage_plot(dataset, name) for name in dataset.dimensions], wanted.cohort),
    }


def predicted_answers(request: ResultRequest, whose: ColumnElement[bool]) -> pd.DataFrame:
    """Choices, each with the probability that the model gave it beforehand."""
    scale = newest_version(request.site, request.study).design.answers
    table = read_judgements(request.site, whose & OF_EXCERPTS, scale).table
    table = table.take(~np.isnan(table.probability) & (table.winner >= 0))
    return table.frame().assign(
        p_chosen=np.where(table.winner == table.a, table.probability, 1 - table.probability)
    )


def _of_choices(wanted: ResultRequest, chart: Chart) -> Chart:
    if newest_version(wanted.site, wanted.study).design.answers == "binary":
        return chart
    return replace(
        chart, caption=f"{chart.caption} Only the favoured side counts here, so ties are left out."
    )


def of_participant(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `participant`."""
    site, who = wanted.site, wanted.options["participant"] or 0
    found = assess(site, wanted.study, cohort=wanted.cohort, participant_id=who, progress=progress).get(who)
    answers = predicted_answers(wanted, participants.c.id == who)
    names = Names({*answers["item_a"], *answers["item_b"]}, excerpt_titles(site, wanted.study.id))
    return {
        "measures": [
            {
                "title": each.title,
                "text": each.text,
                "known": each.value is not None,
                "flagged": bool(each.flagged),
            }
            for each in (found.measures if found else ())
        ],
        "blocks": shown(
            [_of_choices(wanted, foresight_plot(answers, names))] if len(answers) else [], wanted.cohort
        ),
    }
