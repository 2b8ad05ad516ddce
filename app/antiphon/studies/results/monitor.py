"""The quality of a study's answers: flags, coverage, and how well they were predicted."""

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement

from antiphon.analysis.figures.monitoring import calibration_plot, coverage_plot
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.judgements import OF_EXCERPTS, read_judgements
from antiphon.studies.collected.quality import assess
from antiphon.studies.results.cache import ResultRequest
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.showing import shown
from antiphon.studies.versions import newest_version


def make(wanted: ResultRequest, progress: Progress) -> Json:
    site, study = wanted.site, wanted.study
    assessed = assess(site, study, simulated=wanted.simulated, progress=progress)
    progress("Drawing the figures", 0, 1)
    dataset = fitted(wanted).dataset
    answers = predicted_answers(wanted, included(study.id, simulated=wanted.simulated))
    return {
        "flags": {
            str(who): [measure.title for measure in found.measures if measure.flagged]
            for who, found in assessed.items()
            if found.flags
        },
        "calibration": shown([calibration_plot(answers)] if len(answers) else [], wanted.simulated),
        "coverage": shown([coverage_plot(dataset, name) for name in dataset.dimensions], wanted.simulated),
    }


def predicted_answers(request: ResultRequest, whose: ColumnElement[bool]) -> pd.DataFrame:
    """Choices, each with the probability that the model gave it beforehand."""
    scale = newest_version(request.site, request.study).design.answers
    table = read_judgements(request.site, whose & OF_EXCERPTS, scale).table
    table = table.take(~np.isnan(table.probability) & (table.winner >= 0))
    return table.frame().assign(
        p_chosen=np.where(table.winner == table.a, table.probability, 1 - table.probability)
    )
