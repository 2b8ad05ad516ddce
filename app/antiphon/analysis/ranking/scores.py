"""The systems on one scale: their scores, the tests of each pair, and each one by source."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from antiphon.analysis.many_tests import holm
from antiphon.analysis.ranking.answers import SystemAnswers
from antiphon.analysis.ranking.plain_means import mean_grades
from antiphon.arrays import Booleans, Floats, Integers
from antiphon.engine.crossed.fitting import Contrasts, CrossedFit
from antiphon.engine.crossed.systems import (
    BY_SOURCE,
    LEAST_POOLED,
    OF_SYSTEMS,
    Occasions,
    fit_compared,
    fit_rated,
)
from antiphon.engine.ladder.belief import Leads
from antiphon.engine.likelihood import NOISE
from antiphon.engine.selection.pairs import all_pairs
from antiphon.judgements.table import connected_groups

ALPHA = 0.05
_QUARTILES = {"median": 0.5, "quartile_1": 0.25, "quartile_3": 0.75}
# A system is at an end of the scale if its ratings lie this near it, and vary this little beside others.
_NEAR_THE_END, _FLAT, _LEAST_TO_TELL = 0.05, 0.1, 10


@dataclass(frozen=True, eq=False)
class Ranking:
    answers: SystemAnswers
    fits: list[tuple[Integers, CrossedFit]]
    """Independent fits, each with its systems. The first is the main one."""
    group: Integers
    """Scores compare only within a group that comparisons connect. 0 is the largest."""

    @property
    def apart(self) -> list[str]:
        """The systems that were fitted by themselves."""
        return [self.answers.systems[members[0]] for members, _ in self.fits[1:]]

    @property
    def is_pooled(self) -> bool:
        """Whether the systems' spread was learnt, which pulls their scores together."""
        return self.answers.form == "comparisons" and len(self.group) >= LEAST_POOLED

    @property
    def is_separated(self) -> bool:
        """Whether all comparisons agree with the order and in strength, so that nothing bounds a gap."""
        if self.answers.form != "comparisons" or np.ptp(np.abs(self.answers.table.grade)):
            return False
        wins, ties = self._record
        return not (np.tril(wins[np.ix_(self.order, self.order)]).any() or ties.any())

    def contrasts(self, rows: Floats, *, cautious: bool = False) -> Contrasts:
        """Across fits, with Welch's degrees of freedom."""
        parts = [fit.contrasts(rows[:, members], cautious=cautious) for members, fit in self.fits]
        mean, sd, freedom = np.array([part[:3] for part in parts]).transpose(1, 0, 2)
        variance = (sd**2).sum(0) + 1e-30
        return Contrasts(
            mean.sum(0),
            np.sqrt(variance),
            variance**2 / ((sd**4 / freedom).sum(0) + 1e-60),
            parts[0].stretch,
            np.asarray(sum(part.widened for part in parts), bool),
        )

    @cached_property
    def scores(self) -> Contrasts:
        """Ratings in their own units. Scores from comparisons are centred on their group's mean."""
        rows, together = np.eye(len(self.group)), self.group[:, None] == self.group
        return self.contrasts(rows if self.answers.form == "ratings" else rows - together / together.sum(0))

    def leads(self, sources: Mapping[str, int]) -> Leads:
        """Of ratings, among these systems, each with the number of sources that it could be rated on."""
        fit, (i, j) = self.fits[0][1], all_pairs(len(sources))
        noise = NOISE / fit.gaps[0] ** 2
        unit = np.equal.outer(list(sources), self.answers.systems).astype(float)
        found = self.contrasts(unit[i] - unit[j])
        is_known = unit[i].any(1) & unit[j].any(1) & np.isfinite(found.sd)
        variance = np.where(is_known, found.sd**2 / noise, 2 * OF_SYSTEMS)
        each = fit.variances.get(BY_SOURCE, 0) / noise / np.array(list(sources.values()))
        floor = np.minimum(each[i] + each[j], variance)
        leads = Leads(is_known * found.mean / noise**0.5, variance - floor, floor, len(self.answers.table))
        return leads.shrunk()

    @cached_property
    def order(self) -> Integers:
        return np.lexsort((-self.scores.mean.round(9), self.group))

    @cached_property
    def _record(self) -> tuple[Integers, Integers]:
        """How often each system (row) beat and tied each other. Ratings meet on a listener's source."""
        answers, n = self.answers, len(self.group)
        wins, ties = np.zeros((2, n, n), np.intp)
        if answers.form == "comparisons":
            sides, tied = np.array(answers.pairs.oriented()), answers.table.grade == 0
            np.add.at(wins, tuple(sides[:, ~tied]), 1)
            np.add.at(ties, tuple(sides[:, tied]), 1)
            return wins, ties + ties.T
        page = answers.table.who * len(answers.sources) + answers.source
        cells = pd.Series(answers.table.score).groupby([page, answers.sides[0]]).mean()
        shared = cells[cells.index.get_level_values(0).duplicated(keep=False)]
        pages = shared.unstack().reindex(columns=range(n)).to_numpy(float)
        for system in range(n):
            own = pages[~np.isnan(pages[:, system])]
            wins[system], ties[system] = (own[:, [system]] > own).sum(0), (own[:, [system]] == own).sum(0)
        return wins, ties * ~np.eye(n, dtype=bool)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The better system first. Holm's correction is over all of them."""
        a, b = self.order[np.array(np.triu_indices(len(self.group), 1))]
        a, b = (side[self.group[a] == self.group[b]] for side in (a, b))
        unit, names = np.eye(len(self.group)), np.array(self.answers.systems, object)
        found, (wins, ties) = self.contrasts(unit[a] - unit[b], cautious=True), self._record
        span = np.ptp(self.answers.ends)
        difference, low, high = np.clip([found.mean, *found.interval()], -span, span)
        return pd.DataFrame(
            {
                "dimension": self.answers.dimension,
                "system_a": names[a],
                "system_b": names[b],
                "difference": difference,
                "low_95": low,
                "high_95": high,
                "p": found.p,
                "p_holm": holm(found.p),
                "se": found.sd,
                "df": found.freedom,
                "wins": wins[a, b],
                "ties": ties[a, b],
                "losses": wins[b, a],
                "widened": found.widened,
            }
        )

    @cached_property
    def cmos(self) -> pd.DataFrame:
        return mean_grades(self.answers, self.pairs)

    @cached_property
    def systems(self) -> pd.DataFrame:
        """From the best. A system's ranks are those that no corrected test rules out."""
        answers, found, (wins, ties) = self.answers, self.scores, self._record
        differing = self.pairs[self.pairs["p_holm"] < ALPHA]
        ahead, behind = (
            differing[side].value_counts().reindex(answers.systems, fill_value=0).to_numpy()
            for side in ("system_a", "system_b")
        )
        mean, low, high = np.clip([found.mean, *found.interval()], *answers.ends)

        table = {
            "dimension": answers.dimension,
            "system": answers.systems,
            "mean": mean,
            "low_95": low,
            "high_95": high,
            "rank_low": 1 + behind,
            "rank_high": np.bincount(self.group)[self.group] - ahead,
            "n": np.bincount(answers.sides.ravel()),
            "se": found.sd,
            "df": found.freedom,
            "wins": wins.sum(1),
            "ties": ties.sum(1),
            "losses": wins.sum(0),
            "participants": answers.distinct(answers.table.who) if answers.listeners else None,
            "sources": answers.distinct(answers.source),
            "group": self.group + 1,
            "widened": found.widened,
        }
        if answers.form == "ratings":
            own = pd.Series(answers.table.score).groupby(answers.sides[0])
            table |= {name: own.quantile(share) for name, share in _QUARTILES.items()}
        return pd.DataFrame(table).iloc[self.order].reset_index(drop=True)

    @cached_property
    def by_source(self) -> pd.DataFrame:
        """Each excerpt's mean rating, or the model's score for it: wins depend on whom it met."""
        answers, n = self.answers, len(self.group)
        cells, first, cell = np.unique(answers.source * n + answers.sides, True, True)
        (source, system), counts = np.divmod(cells, n), np.bincount(cell.ravel())
        if answers.form == "ratings":
            mean = np.bincount(cell.ravel(), answers.table.score) / counts
        else:
            mean = self.scores.mean[system] + self.fits[0][1].weights.get(BY_SOURCE, 0)
        table = {
            "dimension": answers.dimension,
            "system": np.array(answers.systems, object)[system],
            "source": np.array(answers.sources, object)[source],
            "mean": mean,
            "n": counts,
            "item": np.array(answers.table.items, object)[answers.excerpts.ravel()[first]],
        }
        return pd.DataFrame(table).iloc[np.lexsort((source, np.argsort(self.order)[system]))]


def ranking_of(answers: SystemAnswers) -> Ranking:
    n, table = len(answers.systems), answers.table
    if answers.form == "comparisons":
        fit = fit_compared(n, answers.pairs, table.scale, answers.occasions)
        return Ranking(answers, [(np.arange(n), fit)], connected_groups(n, *answers.sides))
    system, fits = answers.sides[0], []
    ends = _at_an_end(system, table.score)
    for members in (np.flatnonzero(~ends), *np.flatnonzero(ends)[:, None]):
        if (rows := np.isin(system, members)).any():
            occasions = Occasions(*(own[rows] for own in answers.occasions))
            own = np.searchsorted(members, system[rows])
            fits.append((members, _fit_if_they_vary(len(members), own, table.score[rows], occasions)))
    return Ranking(answers, fits, np.zeros(n, np.intp))


def _at_an_end(system: Integers, ratings: Floats) -> Booleans:
    """As a hidden reference is. It shares nobody's bias or noise, and would make the others' look smaller."""
    own = pd.Series(ratings).groupby(system).agg(["mean", "var", "size"])
    gap = np.minimum(ratings.max() - own["mean"], own["mean"] - ratings.min())
    is_flat = (own["var"] <= _FLAT * own["var"].median()) & (own["size"] >= _LEAST_TO_TELL)
    return np.asarray(is_flat & (gap <= _NEAR_THE_END * np.ptp(ratings)))


def _fit_if_they_vary(n: int, system: Integers, ratings: Floats, occasions: Occasions) -> CrossedFit:
    """Without any spread, many ratings leave no doubt and a few leave it unknown."""
    counts = np.bincount(system)
    means = np.bincount(system, ratings) / counts
    if not np.allclose(ratings, means[system]):
        return fit_rated(n, system, ratings, occasions)
    covariance = np.full((n, n), 0 if counts.min() >= _LEAST_TO_TELL else np.nan, float)
    return CrossedFit(means, covariance, np.zeros((0, n, n)), {}, np.ones(1))
