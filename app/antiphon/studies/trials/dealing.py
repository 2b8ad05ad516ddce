"""Dealing excerpts to be rated, so that all are rated equally often although people drop out.

A participant is dealt a few at a time: those with the fewest ratings, given or in the hands of others. The
hand of someone who has stopped answering lapses, and its excerpts are dealt again.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel
from scipy.optimize import linear_sum_assignment
from sqlalchemy import ColumnElement, Select, case, func, select

from antiphon.arrays import Booleans, Floats, Integers
from antiphon.storage.tables import judgements, participants
from antiphon.studies.step_kit.context import Context

LAPSES_AFTER_SECONDS = 10 * 60
_AT_A_TIME = 10
S = TypeVar("S", bound=Select[*tuple[Any, ...]])


class Hand(BaseModel):
    dealt: list[int] = []
    done: int = 0
    """How many of them have been rated."""
    training: list[int] = []


def topped_up(
    context: Context, hand: Hand, pool: Sequence[int], count: int, name: str, page: Sequence[int] = ()
) -> Hand:
    """With the excerpt in turn and the next, of `count`. Ratings under `name` decide, then `pool`'s order.

    An excerpt that brings the systems of `page` with it counts as rated as often as the least rated of them.
    """
    if len(hand.dealt) >= min(hand.done + 2, count):
        return hand
    grid, dealt, among = context.version.grid, list(hand.dealt), np.asarray(pool)
    everything = np.arange(len(context.version.items))
    system_of, source_of = (grid.system_of, grid.source_of) if grid else (0 * everything, everything)
    given, own = _times_rated(context, name)
    if grid and page:
        cells = grid.under_test[list(page)]
        given = np.where(cells < 0, given.max(), given[cells]).min(axis=0)[source_of]
    # The pool's order adds less than one rating to a whole round.
    rated = (given + _times_in_hand(context))[among] + np.arange(len(among)) / len(among) ** 2
    most = min(len(dealt) + _AT_A_TIME, count)
    while len(dealt) < most:
        # Before all else, one person hears each system, and each source, as often as any other.
        heard = np.isin(everything, dealt) | own
        met = sum(np.bincount(of[heard], minlength=len(of))[of[among]] for of in (system_of, source_of))
        left = ~np.isin(among, dealt) if heard[among].all() else ~heard[among]
        cost = (met - np.min(met)) * (np.ptp(rated) + 1) * _AT_A_TIME + rated
        chosen = _round(among[left], system_of, source_of, cost[left], most - len(dealt))
        chosen = context.rng(3, len(dealt)).permutation(chosen)
        is_again = dealt and source_of[chosen[0]] == source_of[dealt[-1]]
        dealt += (chosen[::-1] if is_again else chosen).tolist()
    return hand.model_copy(update={"dealt": dealt})


def spanning(context: Context, clips: list[int], count: int, name: str) -> list[int]:
    """`count` of these clips, whose systems run from the worst so far to the best once all are rated."""
    version, means = context.version, defaultdict(list)
    given = select(judgements.c.item_a, func.avg(judgements.c.score))
    for item, mean in context.site.database.all(_by_excerpt(context, name, given)):
        if item in version.cells:
            means[version.cells[item].system].append(mean)
    theirs = [means[version.cells[version.items[index]].system] for index in clips]
    if count >= len(clips) or not all(theirs):
        return clips[:count]
    ranks = np.linspace(0, len(clips) - 1, count).round().astype(int)
    return [clips[place] for place in sorted(np.argsort(list(map(fmean, theirs)))[ranks])]


def _round(among: Integers, system_of: Integers, source_of: Integers, cost: Floats, most: int) -> Integers:
    """The cheapest set of at most `most` excerpts in which no system or source comes twice."""
    rows, columns = (np.unique(of[among], return_inverse=True)[1] for of in (system_of, source_of))
    n_systems, n_sources, gap = rows.max() + 1, columns.max() + 1, cost.sum() + 1
    # The systems that sit this round out are assigned to extra columns.
    costs = np.full((n_systems, n_sources + n_systems - min(most, n_systems, n_sources)), -gap)
    costs[:, :n_sources] = gap
    excerpts = np.full(costs.shape, -1)
    costs[rows, columns], excerpts[rows, columns] = cost, among
    chosen: Integers = excerpts[linear_sum_assignment(costs)]
    return chosen[chosen >= 0]


def _times_rated(context: Context, name: str) -> tuple[Integers, Booleans]:
    """For each excerpt, how many have rated it, and whether this participant has, as in an earlier step."""
    version, is_own = context.version, participants.c.id == context.participant.id
    counts, own = np.zeros((2, len(version.items)), int)
    given = select(judgements.c.item_a, func.count(), func.count(case((is_own, 1))))
    for item, *found in context.site.database.all(_by_excerpt(context, name, given)):
        if item in version.index_of:
            counts[version.index_of[item]], own[version.index_of[item]] = found
    return counts, own > 0


def _by_excerpt(context: Context, name: str, query: S) -> S:
    """Over the ratings that count, which have the name of their kind of step as their reason."""
    alike = judgements.c.dimension == name, judgements.c.reason == context.design.steps[context.entry].name()
    counted = *_cohort(context), participants.c.exclusion.is_(None), *alike
    return query.join_from(participants, judgements).where(*counted).group_by(judgements.c.item_a)


def _times_in_hand(context: Context) -> Integers:
    """For each excerpt, how many others will soon rate it."""
    counts = np.zeros(len(context.version.items), int)
    under_way = select(participants.c.memory).filter_by(
        version_id=context.version.id, entry=context.entry, outcome=None
    )
    others = *_cohort(context), participants.c.id != context.participant.id
    for memory in context.site.database.scalars(
        under_way.where(*others, participants.c.seen_at > context.now - LAPSES_AFTER_SECONDS)
    ):
        hand = Hand.model_validate(memory)
        counts[hand.dealt[hand.done :]] += 1
    return counts


def _cohort(context: Context) -> tuple[ColumnElement[bool], ...]:
    me = context.participant
    return (
        participants.c.study_id == me.study_id,
        participants.c.kind == me.kind,
        participants.c.condition == me.condition,
    )
