"""The plain mean of some answers, with its error for new listeners and new sources."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from antiphon.analysis.ranking.answers import SystemAnswers
from antiphon.arrays import Floats
from antiphon.engine.crossed.systems import Occasions, fit_rated
from antiphon.engine.observations import GRADES

LEAST_GRADES = 10
"""For an interval."""
_STRONGEST = max(GRADES["graded"])


def reach_of_mean(values: Floats, occasions: Occasions, *, cautious: bool = False) -> float:
    """The half-width of its 95% interval."""
    fit = fit_rated(1, np.zeros(len(values), np.intp), values, occasions)
    found = fit.contrasts(np.ones((1, 1)), cautious=cautious)
    # Where listeners gave unequal numbers of answers, the plain mean errs by more than the model's.
    return float(np.hypot(found.sd[0], values.mean() - found.mean[0]) * stdtrit(found.freedom[0], 0.975))


def mean_grades(answers: SystemAnswers, pairs: pd.DataFrame) -> pd.DataFrame:
    """The CMOS of those of `pairs` that met. It is positive where `system_a` was preferred."""
    a, b = np.array(answers.systems, object)[answers.sides]
    rows_of = pd.DataFrame({"a": a, "b": b}).groupby(["a", "b"]).indices
    occasions, found = answers.occasions, []
    for first, second in pairs[["system_a", "system_b"]].to_numpy():
        rows = np.array([*rows_of.get((first, second), ()), *rows_of.get((second, first), ())], np.intp)
        if not len(rows):
            continue
        grades = np.where(b[rows] == first, 1.0, -1.0) * answers.table.grade[rows].astype(float)
        theirs, has_spread = Occasions(*(own[rows] for own in occasions)), np.ptp(grades)
        reach = (
            reach_of_mean(grades, theirs, cautious=True)
            if has_spread and len(rows) >= LEAST_GRADES
            else np.nan
        )
        low, high = np.clip(grades.mean() + np.array([-reach, reach]), -_STRONGEST, _STRONGEST)
        found.append((answers.dimension, first, second, grades.mean(), low, high, len(rows)))
    return pd.DataFrame(
        found, columns=["dimension", "system_a", "system_b", "cmos", "low_95", "high_95", "n"]
    )
