"""How sure a study's results are by the last fit of each dimension, and what is left to do."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select

from antiphon.engine.certainty import Forecast, answers_until, catalogue_forecast
from antiphon.engine.ladder.belief import LEAST_PEOPLE
from antiphon.errors import UnavailableError
from antiphon.judgements.facets import Facet
from antiphon.phrases import roughly, share
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import judgements, panel_fits, participants, studies
from antiphon.studies.collected.answers import included
from antiphon.studies.design.sections import Target
from antiphon.studies.design.version import Version
from antiphon.studies.design.wording import DIMENSION
from antiphon.studies.meanings import namer
from antiphon.studies.study_file import parse_design
from antiphon.studies.trials.blocks import block_length
from antiphon.studies.trials.compare import CompareStep
from antiphon.studies.trials.ladders import load_ladder
from antiphon.studies.trials.panels import load_panel, newest_fit, stored_fit
from antiphon.studies.trials.rated_scales import Workload, fit_name, rated_scales, unpacked
from antiphon.studies.versions import load_version, opened_versions

_TRACKS_IN_A_SYSTEM = 10
"""A system that joins must be heard as often as so many tracks."""
_MOST_NAMED = 5000
"""Excerpts in a query, which names them twice."""


class SoughtOrder(NamedTuple):
    """An order that a study is to be sure of: that on a dimension, or on a scale of ratings, in one arm."""

    arm: Version
    name: str
    is_rated: bool

    @property
    def fitted_as(self) -> str:
        return fit_name(self.name) if self.is_rated else self.name

    def forecast(self, site: Site, fit_id: int, erasures: int) -> Forecast | None:
        """None if the fit was erased."""
        if self.is_rated:
            stored = stored_fit(site, self.arm, self.fitted_as, fit_id)
            return None if stored is None else unpacked(stored).certainty
        if self.arm.grid:
            fit = load_ladder(site, self.arm, self.name, fit_id)
            return None if fit is None else fit.ladder.certainty
        panel = load_panel(site, self.arm, self.name, fit_id, erasures)
        return None if panel is None else catalogue_forecast(panel)

    def workload(self) -> Workload:
        arm, n = self.arm, len(self.arm.items)
        if self.is_rated:
            return rated_scales(arm)[self.name]
        excerpts = np.flatnonzero(arm.grid.comparable.system_of >= 0).tolist() if arm.grid else range(n)
        each = block_length(arm.design, n, arm.grid) - (arm.design.checks.catch or 0)
        return Workload(set(excerpts), max(each, 1))


class FitStanding(NamedTuple):
    """What one fit says. The defaults stand for no fit."""

    certainty: float | None = None
    answers: int = 0
    more: int | None = None
    """The further answers that the target takes. None if it is out of reach."""


@dataclass(frozen=True)
class DimensionStanding:
    dimension: str
    certainty: float | None
    coverage: float
    answers: int
    answers_needed: int | None


@dataclass(frozen=True)
class Standing:
    """The least sure dimension speaks for the study. Without a target, the needs are for the usual one."""

    target: float | None = None
    certainty: float | None = None
    """The expected share of pairs that the results put in the right order, unheard excerpts included."""
    coverage: float = 0.0
    """The share of excerpts that have been compared, or rated."""
    answers_needed: int | None = None
    participants_needed: int | None = None
    hours_needed: float | None = None
    """Of participants' time."""
    awaiting_exposure: int = 0
    """Tracks or systems that joined, and must be heard before the target pauses the study."""
    least_participants: int = 1
    """There is no certainty before so many have answered."""
    dimensions: tuple[DimensionStanding, ...] = ()

    @property
    def people(self) -> str:
        return f"{roughly(self.participants_needed or 0)} participant{'s' * (self.participants_needed != 1)}"

    def outlook(self, is_open: bool) -> str:
        """What comes next, in a sentence."""
        wanted = share(self.target or Target().certainty)
        if self.certainty is None and self.least_participants > 1:
            return f"Estimates appear once {self.least_participants} participants' ratings have been fitted."
        if self.certainty is None:
            return "Estimates appear once the first answers on every dimension have been fitted."
        if self.answers_needed is None:
            return f"More answers would not bring it to {wanted}."
        if self.target is None and not self.answers_needed:
            return f"The study has no target, and has passed the usual one, {wanted}."
        if self.target is None:
            return f"The study has no target, so the needs are estimated for {wanted}."
        if self.certainty < self.target:
            return f"The needs are estimated for the target, {wanted}."
        if self.awaiting_exposure:
            return f"It pauses once the additions have been heard: {self.awaiting_exposure:,} to go."
        return "The target is reached." + " It runs on until you pause it or open a new version." * is_open


def is_campaign(version: Version) -> bool:
    """Whether the study is about one result of all its participants, and so shows how far it has come."""
    design, n = version.design, len(version.items)
    is_catalogue = design.aim == "consensus" or (design.aim == "auto" and n > 2 * block_length(design, n))
    return any(_orders(version)) and bool(design.target or version.grid or is_catalogue)


def _orders(version: Version) -> Iterator[SoughtOrder]:
    for arm in version.arms.values():
        for step in arm.design.steps:
            if isinstance(step, CompareStep):
                yield from (SoughtOrder(arm, name, False) for name in step.names(arm.design))
        yield from (SoughtOrder(arm, name, True) for name in rated_scales(arm))


def readings(site: Site, version: Version) -> Iterator[tuple[SoughtOrder, FitStanding]]:
    erasures = site.database.scalar(select(studies.c.erasures).filter_by(id=version.study_id)) or 0
    for order in _orders(version):
        fit_id = newest_fit(site, order.arm, order.fitted_as)
        try:
            reading = FitStanding() if fit_id is None else _reading(site, order, fit_id, erasures)
        except UnavailableError:  # the overview must still open, to say that the features are lost
            reading = FitStanding()
        yield order, reading


@lru_cache(maxsize=256)
def _reading(site: Site, order: SoughtOrder, fit_id: int, erasures: int) -> FitStanding:
    answers = site.database.scalar(select(panel_fits.c.n_comparisons).filter_by(id=fit_id))
    if not answers or (forecast := order.forecast(site, fit_id, erasures)) is None:
        return FitStanding()
    target = order.arm.design.target or Target()
    return FitStanding(forecast(0), answers, answers_until(forecast, target.certainty))


def standing_of(site: Site, study: Study) -> Standing:
    if study.version_id is None:
        target = parse_design(study.draft).target
        return Standing(target.certainty if target else None)
    version = load_version(site, study.version_id)
    exposures, joined = _exposures(site, study.id), _joined(site, study, version)
    late, people_owed = _heard_by_few(site, study, version)
    dimensions, blocks, awaiting = [], [], set(late)
    for order, reading in readings(site, version):
        facet, (excerpts, each_gives) = (
            Facet(order.name, condition=order.arm.condition).name,
            order.workload(),
        )
        heard, ours = exposures[facet, order.is_rated], {version.items[index] for index in excerpts}
        least = order.arm.design.least_exposure * (_TRACKS_IN_A_SYSTEM if version.grid else 1)
        times = {new: sum(heard[item] for item in own) for new, own in joined.items() if own & ours}
        owed = {new: least - count for new, count in times.items() if count < least}
        awaiting |= owed.keys()
        answers, needed = heard.total() // (1 if order.is_rated else 2), reading.more
        for_additions = sum(owed.values())
        if owed and order.is_rated and version.grid:  # ratings are dealt to all systems alike
            for_additions = max(owed.values()) * len(version.grid.systems)
        for_additions = max(for_additions, ceil(people_owed / len(version.arms)) * each_gives)
        if needed is not None:
            # Until a fit shows that the target is reached, something is left.
            needed = max(needed and max(reading.answers + needed - answers, 1), for_additions)
        coverage = len(ours & heard.keys()) / len(ours)
        dimensions.append(DimensionStanding(facet, reading.certainty, coverage, answers, needed))
        blocks.append(each_gives)
    standing = Standing(
        target=version.design.target.certainty if version.design.target else None,
        certainty=min((each.certainty or 0 for each in dimensions), default=0) or None,
        coverage=min((each.coverage for each in dimensions), default=0.0),
        awaiting_exposure=len(awaiting),
        least_participants=LEAST_PEOPLE if any(order.is_rated for order in _orders(version)) else 1,
        dimensions=tuple(dimensions),
    )
    if not blocks or any(each.answers_needed is None for each in dimensions):
        return standing
    # Everybody answers all of their dimensions, and conditions fill evenly, so the slowest sets the pace.
    rounds = max((each.answers_needed or 0) / block for each, block in zip(dimensions, blocks, strict=True))
    people, arms = ceil(rounds * len(version.arms)), version.arms.values()
    return replace(
        standing,
        answers_needed=round(rounds * sum(blocks)),
        participants_needed=people,
        hours_needed=ceil(people * sum(arm.seconds for arm in arms) / len(arms) / 36) / 100,
    )


def _joined(site: Site, study: Study, version: Version) -> dict[str, set[str]]:
    """The excerpts of each track or system that is newer than a reached target."""
    joined = defaultdict(set)
    if study.reached_on is not None:
        known = {each.system or each.item for each in load_version(site, study.reached_on).excerpts}
        for each in version.excerpts:
            if (name := each.system or each.item) not in known:
                joined[name].add(each.item)
    return joined


def _heard_by_few(site: Site, study: Study, version: Version) -> tuple[set[str], int]:
    """The systems that joined, and the people still to answer until they have had as many as a fit takes."""
    from antiphon.judgements.table import UNCOUNTED

    if version.grid is None:
        return set(), 0
    ours, opened = set(version.grid.proper.systems), opened_versions(site, study.id)
    grids = {row.id: load_version(site, row.id).grid for row in opened}
    lacking = {number: ours.difference(grid.systems if grid else ()) for number, grid in grids.items()}
    if not (late := next(filter(None, lacking.values()), None)):
        return set(), 0
    theirs = [each.item for each in version.excerpts if each.system in late][:_MOST_NAMED]
    heard = judgements.c.item_a.in_(theirs) | judgements.c.item_b.in_(theirs)
    # Whoever finished counts too, or a system that is clearly placed and no longer dealt would wait for ever.
    counts = (heard & judgements.c.reason.not_in(UNCOUNTED)) | (participants.c.outcome == "completed")
    people = (
        select(func.count(participants.c.id.distinct()))
        .join_from(participants, judgements)
        .where(
            included(study.id), counts, participants.c.version_id.in_(k for k in lacking if not lacking[k])
        )
    )
    owed = LEAST_PEOPLE * len(version.arms) - (site.database.scalar(people) or 0)
    return (late, owed) if owed > 0 else (set(), 0)


def _exposures(site: Site, study_id: int) -> dict[tuple[str, bool], Counter[str]]:
    """By facet and whether it is rated, the answers that each excerpt has been in."""
    from antiphon.judgements.table import UNCOUNTED
    from antiphon.studies.collected.judgements import COMPARED, IS_RATING, asked_by

    named, found = namer(site), defaultdict[tuple[str, bool], Counter[str]](Counter)
    rated = IS_RATING & judgements.c.reason.not_in(UNCOUNTED)
    for side, which in ((judgements.c.item_a, COMPARED | rated), (judgements.c.item_b, COMPARED)):
        whose = participants.c.version_id, participants.c.condition
        keys = *whose, judgements.c.dimension, judgements.c.reason, side
        query = select(*keys, func.count()).join_from(participants, judgements)
        rows = site.database.all(query.where(included(study_id), which).group_by(*keys))
        for version_id, condition, name, reason, item, count in rows:
            sort = asked_by(reason)
            facet = Facet(named(version_id, sort, name, condition), condition=condition)
            found[facet.name, sort != DIMENSION][item or ""] += count
    return found
