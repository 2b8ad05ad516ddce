"""ABX: whether two systems are told apart. It says nothing of which is better, and joins no ranking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtrc, betainc, betaincinv, ndtri

from antiphon.analysis.many_tests import holm
from antiphon.analysis.ranking.answers import SystemAnswers
from antiphon.analysis.ranking.plain_means import reach_of_mean
from antiphon.arrays import Floats
from antiphon.engine.crossed.systems import Occasions

_PAIR = ["dimension", "system_a", "system_b"]


@dataclass(frozen=True, eq=False)
class Discrimination:
    answers: SystemAnswers

    @cached_property
    def _trials(self) -> pd.DataFrame:
        answers = self.answers
        a, b = np.array(answers.systems, object)[np.sort(answers.sides, axis=0)]
        named = {"dimension": answers.dimension, "system_a": a, "system_b": b}
        return pd.DataFrame(named).assign(
            who=answers.table.who, source=answers.source, correct=answers.table.correct
        )

    @cached_property
    def listeners(self) -> pd.DataFrame:
        """Each one's exact one-sided binomial test. Holm's correction is over a pair's listeners."""
        names = np.array(self.answers.table.participants, object)
        trials = self._trials.assign(participant=names[self._trials["who"]]).groupby([*_PAIR, "participant"])
        table = trials["correct"].agg(correct="sum", n="size").astype(int).reset_index()
        table = table.assign(
            proportion=table["correct"] / table["n"], p=bdtrc(table["correct"] - 1, table["n"], 0.5)
        )
        return table.assign(p_holm=table.groupby(_PAIR)["p"].transform(lambda p: holm(p.to_numpy())))

    @cached_property
    def group(self) -> pd.DataFrame:
        """Each pair over all sources, where `source` is empty, and then on each.

        Holm's correction is over the rows of either sort.
        """
        rows = []
        for pair, trials in self._trials.groupby(_PAIR):
            parts = [(self.answers.sources[number], own) for number, own in trials.groupby("source")]
            for source, own in [("", trials), *(parts if len(parts) > 1 else [])]:
                named = dict(zip(_PAIR, pair, strict=True)) | {"source": source}
                rows.append(named | self._summary(own))
        table = pd.DataFrame(rows)
        corrected = table.groupby(table["source"] == "")["p"].transform(lambda p: holm(p.to_numpy()))
        table.insert(list(table).index("p") + 1, "p_holm", corrected)
        return table

    def _summary(self, trials: pd.DataFrame) -> dict[str, float | None]:
        correct = trials["correct"].to_numpy(float)
        occasions = Occasions(trials["source"].to_numpy(), trials["who"].to_numpy())
        return group_test(correct, occasions) | {
            "correct": int(correct.sum()),
            "n": len(correct),
            "participants": self.answers.listeners and trials["who"].nunique(),
            "sources": trials["source"].nunique(),
        }


def group_test(correct: Floats, occasions: Occasions) -> dict[str, float]:
    share, worth = _share(correct, occasions)
    right, wrong = share * worth, (1 - share) * worth
    return {
        "proportion": share,
        "low_95": betaincinv(right, wrong + 1, 0.025) if right else 0.0,
        "high_95": betaincinv(right + 1, wrong, 0.975) if wrong else 1.0,
        "p": betainc(right, wrong + 1, 0.5) if right else 1.0,
    }


def _share(correct: Floats, occasions: Occasions) -> tuple[float, float]:
    """The proportion, and how many independent trials it is worth (Korn and Graubard 1998)."""
    if not occasions.varied:
        return float(correct.mean()), len(correct)
    if not np.ptp(correct):  # The trials cannot show how much listeners differ, so each counts once.
        return float(correct[0]), len(np.unique(np.array(occasions), axis=1).T)
    reach = reach_of_mean(correct, occasions)
    return float(correct.mean()), min(correct.var() * (ndtri(0.975) / reach) ** 2, len(correct))
