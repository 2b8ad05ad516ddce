"""A ranking as a page and as LaTeX, and in the columns of `antiphon fit`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import stdtr

from antiphon.analysis.figures.page import Block, DataTable, Heading, Paragraph
from antiphon.analysis.ranking import wording
from antiphon.analysis.ranking.methods import methods
from antiphon.analysis.ranking.results import Rankings
from antiphon.analysis.ranking.scores import ALPHA, Ranking
from antiphon.analysis.scores import CONSENSUS
from antiphon.engine.crossed.systems import BY_PERSON, BY_SOURCE
from antiphon.engine.likelihood import Likelihood
from antiphon.engine.observations import GRADES
from antiphon.formats.latex import NEEDS, latex_table


def blocks(found: Rankings, *, plays: bool = False) -> Iterator[Block]:
    """Without the methods. `plays` says whether the page has the audio."""
    from antiphon.analysis.figures.systems import abx_plot, ranking_plot, source_plot

    yield from (Paragraph(note, note=True) for note in (*found.dataset.notes, *found.remarks()))
    is_one_of_several = len(found.rankings) + len(found.discriminations) > 1
    for each in found.rankings:
        yield from [Heading(f"Results on {each.answers.title}")] * is_one_of_several
        yield ranking_plot(each)
        yield DataTable(*wording.systems_table(each))
        if len(each.answers.sources) > 1:
            yield source_plot(each, plays=plays)
        if len(each.pairs):
            yield Heading("Pairs", 2 + is_one_of_several)
            differing = f"{(each.pairs['p_holm'] < ALPHA).sum():,} of {len(each.pairs):,}"
            caption = (
                f"Pairs that differ at 5% after Holm's correction: {differing}. Intervals are not corrected."
            )
            yield DataTable(wording.pairs_table(each), caption)
        if each.answers.is_graded:
            yield from (Heading("CMOS", 2 + is_one_of_several), DataTable(*wording.cmos_table(each)))
    for abx in found.discriminations:
        title = f"ABX on {abx.answers.title}" if len(found.discriminations) > 1 else "ABX"
        yield from (Heading(title), abx_plot(abx), DataTable(*wording.abx_table(abx)))
        yield from (Heading("Each listener", 3), DataTable(*wording.listeners_table(abx)))
        if abx.group["source"].any():
            yield from (Heading("Each source", 3), DataTable(*wording.abx_table(abx, by_source=True)))
    if found.screenings:
        yield from (Heading("Screening"), DataTable(*wording.screening_table(found)))


def rank_page(found: Rankings, first: Sequence[Block] = ()) -> str:
    from antiphon.formats.pages import html_page

    every = [*first, *blocks(found), Heading("Methods"), *map(Paragraph, methods(found))]
    who = "simulated listeners" if found.dataset.cohort.simulated else ""
    return html_page(found.dataset.name, every, found.dataset.cohort, subtitle=who and f"Answers of {who}.")


def methods_text(found: Rankings) -> str:
    return "\n\n".join(methods(found)) + "\n"


def latex(found: Rankings) -> str:
    """A table for each scale, and one more of its mean grades."""
    cohort = found.dataset.cohort
    marked = f" Condition: {cohort.condition}." * bool(cohort.condition)
    marked += " The listeners were simulated." * cohort.simulated
    tables = [wording.systems_table(each, narrow=True) for each in found.rankings]
    tables += (wording.cmos_table(each) for each in found.rankings if each.answers.is_graded)
    tables += map(wording.abx_table, found.discriminations)
    return NEEDS + "\n".join(
        latex_table(list(table), table.to_numpy().tolist(), caption + marked) for table, caption in tables
    )


def consensus_rows(ranking: Ranking) -> Iterator[tuple[Any, ...]]:
    """Of SCORE_COLUMNS, with a system for each excerpt."""
    scores, answers = ranking.scores, ranking.answers
    numbers = np.array([scores.mean, scores.sd, *scores.interval(0.9)]).T.round(6).tolist()
    counts, groups = np.bincount(answers.sides.ravel()).tolist(), (ranking.group + 1).tolist()
    for system, (mean, sd, low, high), n, group in zip(answers.systems, numbers, counts, groups, strict=True):
        yield "", answers.dimension, system, mean, sd, CONSENSUS, n, False, low, high, group


def chance_rows(ranking: Ranking, of: Collection[str] = ()) -> Iterator[tuple[Any, ...]]:
    """Of `beats_columns` for graded answers: the chances with a new listener on a new source."""
    pairs, fit = ranking.pairs, ranking.fits[0][1]
    lead, sd, freedom = pairs[["difference", "se", "df"]].to_numpy(float).T
    spread = sd**2 + 2 * sum(fit.variances.get(name, 0) for name in (BY_SOURCE, BY_PERSON))
    outcomes, grades = (
        Likelihood.of_gaps(fit.gaps).outcomes(-lead, spread),
        np.array(GRADES[ranking.answers.table.scale]),
    )
    numbers = [
        outcomes @ (grades < 0),
        stdtr(freedom, lead / sd),
        outcomes @ (grades == 0),
        outcomes @ grades,
    ]
    for a, b, row in zip(pairs["system_a"], pairs["system_b"], np.round(numbers, 6).T.tolist(), strict=True):
        if not of or a in of or b in of:
            yield "", ranking.answers.dimension, a, b, *row
