"""What a server knows of a study's systems: the last full fit, and what the database has had since.

All of it is read again within a second, so any server can take any answer.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, select

from antiphon.archive import pack, unpack
from antiphon.engine.ladder.belief import LEAST_PEOPLE, Ladder
from antiphon.engine.ladder.dealing import Dealer
from antiphon.engine.observations import Observations
from antiphon.planned_tests import COMPARE
from antiphon.storage.site import Site
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies.design.version import Version
from antiphon.studies.step_kit.context import Context
from antiphon.studies.trials.panels import newest_fit, stored_fit

FRESH_SECONDS = 1.0
_ABANDONED_SECONDS = 180
_MOST_NAMED = 500
_KIND, _FORMAT = "ladder", 1
_ARRAYS, _NUMBERS = ("mean", "covariance", "gaps", "heard"), ("by_source", "by_person", "of_systems")


class LadderFit(NamedTuple):
    ladder: Ladder
    held: dict[int, int]
    """How many of each participant's answers it holds."""


def unfitted_ladder(version: Version) -> Ladder:
    assert version.grid
    return Ladder.unfitted(version.grid.comparable, version.design.answers)


def ladder_answers(version: Version, people: Mapping[int, Observations]) -> dict[int, Observations]:
    """What a full fit takes of everybody's answers: none, while too few people have given them."""
    usable = unfitted_ladder(version).cells.usable
    kept = {who: ours for who, theirs in people.items() if len((ours := usable(theirs)).a)}
    return kept if len(kept) >= LEAST_PEOPLE else {}


def fit_ladder(version: Version, people: Mapping[int, Observations]) -> bytes:
    ladder, _ = unfitted_ladder(version).fitted(list(people.values()))
    held = np.array([(who, len(theirs.a)) for who, theirs in people.items()])
    arrays = {name: getattr(ladder, name) for name in _ARRAYS} | {"held": held}
    return pack(_KIND, _FORMAT, {name: getattr(ladder, name) for name in _NUMBERS}, arrays)


def load_ladder(site: Site, version: Version, dimension: str, fit_id: int | None) -> LadderFit | None:
    """None if there is no such fit, or it was erased."""
    stored = None if fit_id is None else stored_fit(site, version, dimension, fit_id)
    if stored is None:
        return None
    fields, arrays = unpack(stored, _KIND, _FORMAT)
    held = dict(arrays.pop("held").tolist())
    fields.update(arrays)
    return LadderFit(replace(unfitted_ladder(version), **fields), held)


class _Run(NamedTuple):
    position: int
    answers: Observations
    dealt: list[list[int]]
    """The pair in hand, and the one after it."""


class _Feed:
    """Follows one dimension, in one condition, among people or simulated listeners, in all versions alike."""

    def __init__(self, site: Site, version: Version, dimension: str, kind: str) -> None:
        self._site, self._version, self._dimension, self._kind = site, version, dimension, kind
        self._ours = (
            participants.c.study_id == version.study_id,
            participants.c.condition == version.condition,
            participants.c.kind == kind,
            participants.c.exclusion.is_(None),
        )
        self._fit = self._unfitted = LadderFit(unfitted_ladder(version), {})
        self._runs: dict[int, _Run] = {}
        self._dealer: Dealer | None = None
        self._read_at, self._erasures = 0.0, 0
        self.fit_id: int | None = None
        self.lock = threading.Lock()

    def dealer(self, context: Context) -> Dealer:
        erasures = context.participant.study_erasures
        is_old = time.monotonic() - self._read_at > FRESH_SECONDS or erasures > self._erasures
        if self._dealer is None or self._dealer.is_spent or is_old:
            began = time.monotonic()
            self._dealer = self._read(context.versions_alike(self._site, self._version, self._dimension))
            self._read_at, self._erasures = began, erasures
        return self._dealer

    def _read(self, version_ids: list[int]) -> Dealer:
        site, version, dimension = self._site, self._version, self._dimension
        fit_id = newest_fit(site, version, dimension) if self._kind == "real" else None
        if fit_id != self.fit_id:
            fit = load_ladder(site, version, dimension, fit_id)
            self._fit, self.fit_id = fit or self._unfitted, fit_id if fit else None
        everyone = site.database.all(
            select(participants.c.id, participants.c.position, participants.c.seen_at).where(
                *self._ours, participants.c.version_id.in_(version_ids)
            )
        )
        known = self._runs
        moved = {who: at for who, at, _ in everyone if who not in known or known[who].position != at}
        known = known | self._runs_of(moved) if moved else known
        self._runs = {who: known[who] for who, _, _ in everyone}
        (ladder, held), lately = self._fit, time.time() - _ABANDONED_SECONDS
        since = Observations.joined(
            run.answers.take(slice(held.get(who, 0), None))
            for who, run in self._runs.items()
            if len(run.answers.a) > held.get(who, 0)
        )
        dealt = [pair for who, _, seen_at in everyone if seen_at > lately for pair in known[who].dealt]
        return Dealer(ladder.after(since), np.array(dealt, np.intp).reshape(-1, 2))

    def _runs_of(self, positions: Mapping[int, int]) -> dict[int, _Run]:
        """Positions are read first, so whoever moves on meanwhile is read again the next time."""
        whose: tuple[ColumnElement[bool], ...] = (
            self._ours if len(positions) > _MOST_NAMED else (participants.c.id.in_(positions),)
        )
        given = (
            select(participants.c.id, judgements.c.item_a, judgements.c.item_b, judgements.c.grade)
            .join_from(participants, judgements)
            .where(*whose, judgements.c.dimension == self._dimension, judgements.c.correct.is_(None))
            .order_by(participants.c.id, *judgements.c["position", "number"])
        )
        in_hand = (
            select(participants.c.id, steps.c.content)
            .join_from(participants, steps)
            .where(*whose, steps.c.position == participants.c.position, steps.c.kind == COMPARE)
            .where(steps.c.version_id == self._version.id)  # another's excerpts have other numbers
        )
        index, rows = self._version.index_of, defaultdict(list)
        for who, a, b, grade in self._site.database.all(given):
            if a in index and b in index:
                rows[who].append((index[a], index[b], grade))
        dealt = {
            who: [pair for key in ("pair", "prefetch") if (pair := content.get(key))]
            for who, content in self._site.database.all(in_hand)
            if content["dimension"] == self._dimension
        }
        usable = self._fit.ladder.cells.usable
        return {
            who: _Run(position, usable(Observations.of(rows[who])), dealt.get(who, []))
            for who, position in positions.items()
        }


_feed = lru_cache(maxsize=256)(_Feed)


@contextmanager
def dealing(context: Context, dimension: str) -> Iterator[tuple[Dealer, int | None]]:
    """The dealer, for this thread alone, and the id of the fit behind it. Previews see as people do."""
    kind = "simulated" if context.participant.kind == "simulated" else "real"
    feed = _feed(context.site, context.version, dimension, kind)
    with feed.lock:
        yield feed.dealer(context), feed.fit_id
