"""How far participants get through a study's steps."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, zip_longest

from sqlalchemy import case, func, select

from antiphon.judgements.facets import PEOPLE, Cohort
from antiphon.storage.site import Site
from antiphon.storage.tables import participants, steps
from antiphon.studies.collected.answers import of_cohort
from antiphon.studies.collected.roster import state
from antiphon.studies.design.version import Version
from antiphon.studies.steps import step_title
from antiphon.studies.versions import load_version

_ENDED_EARLY = ("no_consent", "failed_check", "screened_out", "quota_full", "device_problem")


@dataclass
class Stage:
    name: str
    reached: int = 0
    here: int = 0
    """Under way, and at this step now."""
    stopped: int = 0
    """Away, or ended here without completing."""


def drop_out(site: Site, version: Version, cohort: Cohort = PEOPLE) -> list[Stage]:
    """This version's steps, then any that only earlier ones had. Withdrawals leave no trace of where."""
    # An early end moves a participant to the last entry, so the step before says where they were.
    before = select(steps.c.entry).where(
        steps.c.participant_id == participants.c.id, steps.c.position == participants.c.position - 1
    )
    entry = case(
        (participants.c.outcome.in_(_ENDED_EARLY), func.coalesce(before.scalar_subquery(), 0)),
        else_=participants.c.entry,
    )
    query = select(
        participants.c.version_id, participants.c.condition, entry.label("furthest"), state(), func.count()
    )
    query = query.where(of_cohort(version.study_id, cohort)).group_by(
        "version_id", "condition", "furthest", "state"
    )
    groups = site.database.all(query)
    arms = [arm for name, arm in version.arms.items() if cohort.condition in (None, name)]
    abreast = chain.from_iterable(zip_longest(*(_names(arm)[:-1] for arm in arms)))
    stages = {name: Stage(name) for name in (*filter(None, abreast), _names(version)[-1])}
    for version_id, condition, furthest, standing, count in groups:
        if standing in ("withdrawn", "imported"):
            continue
        names = _names(load_version(site, version_id).arms[condition])[: furthest + 1]
        for name in names:
            stages.setdefault(name, Stage(name)).reached += count
        stages[names[-1]].here += count * (standing == "active")
        stages[names[-1]].stopped += count * (standing not in ("active", "completed"))
    return list(stages.values())


def _names(version: Version) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for kind in (step.name() for step in version.design.steps):
        seen[kind] += 1
        names.append(step_title(kind) + (f" {seen[kind]}" if seen[kind] > 1 else ""))
    return names
