"""Everything that `antiphon rank` finds in a dataset."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from antiphon.analysis.dataset import Dataset
from antiphon.analysis.ranking.abx import Discrimination
from antiphon.analysis.ranking.answers import SystemAnswers, origins_of, system_answers
from antiphon.analysis.ranking.scores import Ranking, ranking_of
from antiphon.analysis.ranking.screening import Screening, screened
from antiphon.errors import InputError
from antiphon.judgements.origins import Origin
from antiphon.judgements.table import MUSHRA
from antiphon.phrases import counted, listing, some_of
from antiphon.progress import Progress, silent

RankTable = Literal["systems", "pairs", "cmos", "sources", "abx", "listeners", "screening"]
_FEW = 5


@dataclass(frozen=True, eq=False)
class Rankings:
    dataset: Dataset
    rankings: list[Ranking]
    discriminations: list[Discrimination]
    screenings: dict[str, Screening]
    is_screened: bool
    """Whether those who failed the screening were left out."""

    @property
    def failed(self) -> list[str]:
        return [name for name, each in self.screenings.items() if each.failed]

    @property
    def kinds(self) -> list[RankTable]:
        """The tables that these answers give."""
        ranked: list[RankTable] = ["systems", "pairs", "sources"] if self.rankings else []
        if any(each.answers.is_graded for each in self.rankings):
            ranked.insert(2, "cmos")
        abx: list[RankTable] = ["abx", "listeners"] if self.discriminations else []
        return [*ranked, *abx, "screening"] if self.screenings else [*ranked, *abx]

    def table(self, kind: RankTable | None = None) -> pd.DataFrame:
        """By default the systems' scores, or the ABX results if there is nothing else."""
        kind = kind or self.kinds[0]
        if kind not in self.kinds:
            lack = (
                _NO_MUSHRA
                if kind == "screening"
                else f"{{}} gives the tables {listing(self.kinds, 7)}, not {kind!r}."
            )
            raise InputError(lack.replace("{}", self.dataset.name, 1))
        if kind == "screening":
            rows = self.screenings.items()
            table = pd.DataFrame(
                {"participant": name, "kept": not own.failed, **asdict(own)} for name, own in rows
            )
        elif kind in ("abx", "listeners"):
            table = pd.concat(
                each.group if kind == "abx" else each.listeners for each in self.discriminations
            )
        elif kind == "cmos":
            table = pd.concat(each.cmos for each in self.rankings if each.answers.is_graded)
        else:
            table = pd.concat(
                each.systems if kind == "systems" else each.pairs if kind == "pairs" else each.by_source
                for each in self.rankings
            )
        decimals = {column: 1 if column == "df" else 6 for column in table if column not in ("p", "p_holm")}
        table = table.round(decimals).reset_index(drop=True)
        cohort = self.dataset.cohort
        table = table.assign(simulated=True) if cohort.simulated else table
        return table.assign(condition=cohort.condition) if cohort.condition else table

    def remarks(self) -> Iterator[str]:
        """What a reader of the tables must know."""
        if self.failed:
            way = "exclude them under Participants" if self.dataset.design else "add --screen"
            outcome = "are left out" if self.is_screened else f"still count. To leave them out, {way}"
            yield (
                f"{len(self.failed)} of {counted(len(self.screenings), 'listener')} failed MUSHRA's "
                f"screening: {listing(self.failed)}. Their ratings {outcome}."
            )
        if self.screenings and not any(own.references for own in self.screenings.values()):
            yield "The hidden reference is not known, so it is not screened. Name it with --reference."
        every = [each.answers for each in self.rankings] + [each.answers for each in self.discriminations]
        yield from dict.fromkeys(text for answers in every for text in reach_of(answers))
        for each in self.rankings:
            if each.is_separated:
                yield (
                    f"On {each.answers.dimension}, no answer goes against the order, so the sizes of the "
                    "differences rest on a prior assumption."
                )
            if each.group.any():
                groups = (some_of(own, 3) for _, own in each.systems.groupby("group")["system"])
                yield (
                    f"On {each.answers.dimension}, no comparison connects these groups of systems, so each "
                    f"has its own scale and ranks: {some_of((f'({own})' for own in groups), 4)}."
                )


_NO_MUSHRA = (
    "{} has no ratings from 0 to 100 with a hidden reference. If it has one, name it with --reference."
)


def reach_of(answers: SystemAnswers) -> Iterator[str]:
    """Where the intervals hold for less than new listeners and new sources."""
    if answers.listeners is None:
        yield "Listeners were not identified, so the intervals take each answer to be a different person's."
    elif answers.listeners == 1:
        yield "There is one listener, so the intervals hold for that listener alone."
    if len(answers.sources) == 1:
        yield "No sources are told apart, so the intervals hold for these excerpts and not for new material."
    for groups, noun in ((answers.table.who, "listener"), (answers.source, "source")):
        if 1 < (count := groups.max() + 1) < _FEW:
            yield f"With only {count} {noun}s, how much {noun}s differ rests partly on a prior assumption."
        alone = np.array(answers.systems, object)[answers.distinct(groups) == 1]
        if count > 1 and len(alone) == len(answers.systems):
            yield (
                f"Each system has a single {noun}, so how much {noun}s differ cannot be measured, and the "
                "intervals rest on a prior assumption."
            )
        elif count > 1 and len(alone):
            yield (
                f"For {some_of(alone)} there is a single {noun}, so the intervals assume that {noun}s "
                "differ there as they do elsewhere."
            )


def rank_dataset(
    dataset: Dataset, *, reference: str | None = None, screen: bool = False, progress: Progress = silent
) -> Rankings:
    """`screen` leaves out the listeners who fail MUSHRA's screening."""
    origins = origins_of(dataset)
    if reference is not None:
        if reference not in (systems := sorted({origin.system for origin in origins.values()})):
            raise InputError(f"No system is named {reference!r}. They are {listing(systems, 12)}.")
        dataset = replace(dataset, reference=reference)
    dataset = _with_mushra_marked(dataset, origins)
    table = dataset.judgements
    screenings = screened(table, origins, dataset.reference)
    if screen:
        if not screenings:
            raise InputError(_NO_MUSHRA.format(dataset.name))
        failed = np.array([name in screenings and screenings[name].failed for name in table.participants])
        if failed.all():
            raise InputError(f"Every listener of {dataset.name} fails the screening. See --table screening.")
        dataset = replace(dataset, judgements=table.narrowed(~failed[table.who]))
    if not (every := list(system_answers(dataset))):
        raise dataset.lacking("answers yet")
    rankings = []
    for done, answers in enumerate(every):
        progress("Ranking", done, len(every))
        rankings += [] if answers.form == "ABX trials" else [ranking_of(answers)]
    abx = [Discrimination(answers) for answers in every if answers.form == "ABX trials"]
    return Rankings(dataset, rankings, abx, screenings, screen)


def _with_mushra_marked(dataset: Dataset, origins: dict[str, Origin]) -> Dataset:
    """A file's ratings are MUSHRA's if they run from 0 to 100, and the reference is usually at the top."""
    table = dataset.judgements
    unknown, reason = table.rated & (table.reason == ""), table.reason
    hidden = np.array([origin.system == dataset.reference for origin in origins.values()], bool)
    for facet in np.unique(table.facet[unknown]):
        rows = unknown & (table.facet == facet)
        scores, own = table.score[rows], table.score[rows][hidden[table.a[rows]]]
        if len(own) and np.median(own) >= 80 and scores.min() >= 0 and scores.max() <= 100:
            reason = np.where(rows, MUSHRA, reason)
    return replace(dataset, judgements=replace(table, reason=reason))
