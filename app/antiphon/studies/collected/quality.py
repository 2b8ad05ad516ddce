"""The quality evidence of a study's participants."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from statistics import median

from sqlalchemy import ColumnElement, func, select

from antiphon.analysis.attention import Measure, measure_attention, typical_seconds
from antiphon.judgements.table import Judgement, Judgements
from antiphon.judgements.tasks import CHOICES
from antiphon.progress import Progress, silent
from antiphon.storage.database import Record, streamed
from antiphon.storage.site import Site
from antiphon.storage.tables import participants, steps
from antiphon.studies.collected.answers import of_kind
from antiphon.studies.running.runs import STEP_COLUMNS, kind_of
from antiphon.studies.step_kit.kind import Stored
from antiphon.studies.versions import load_version

_PEOPLE_FOR_USUAL_SPEED = 100
_FEWEST_FOR_USUAL_SPEED = 5


@dataclass(frozen=True)
class Assessment:
    measures: tuple[Measure, ...]

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(measure.name for measure in self.measures if measure.flagged)


def assess(
    site: Site,
    study: Record,
    *,
    simulated: bool = False,
    participant_id: int | None = None,
    progress: Progress = silent,
) -> dict[int, Assessment]:
    """By participant's id, excluded or not. Those with no answer yet are left out."""
    everyone = whose = of_kind(study.id, simulated)
    if participant_id is not None:
        whose = (participants.c.study_id == study.id) & (participants.c.id == participant_id)
    tests, usual = _tests(site, whose), _usual_seconds(site, everyone)
    with site.database.read() as connection:
        total = connection.execute(
            select(func.count()).where(whose, participants.c.n_comparisons > 0)
        ).scalar_one()
    measures = {person: measure_attention(Judgements.of([])) for person in tests}
    for done, (person, trials) in enumerate(_trials(site, whose), 1):
        measures[person] = measure_attention(trials, usual)
        progress("Weighing quality evidence", done, max(done, total))
    return {person: Assessment((*found, *tests[person].values())) for person, found in measures.items()}


def _trials(site: Site, whose: ColumnElement[bool]) -> Iterator[tuple[int, Judgements]]:
    """One participant's at a time."""
    asked = steps.c["participant_id", "dimension", "item_a", "item_b", "choice", "reason", "probability"]
    seconds = (steps.c.answered_at - steps.c.issued_at).label("seconds")
    query = (
        select(*asked, seconds, *steps.c["answer", "evidence", "content"], participants.c.kind)
        .join_from(participants, steps)
        .where(whose, steps.c.choice.is_not(None))
        .order_by(participants.c.id, steps.c.position)
    )
    with site.database.snapshot() as connection:
        for person, rows in groupby(streamed(connection, query), itemgetter(0)):
            yield person, Judgements.of(map(_judgement, rows))


def _judgement(row: Record) -> Judgement:
    who, dimension, a, b, choice, reason, probability, seconds, answer, evidence, content, kind = row
    return Judgement(
        str(who),
        dimension,
        a,
        b,
        CHOICES[choice],
        reason,
        probability,
        seconds if kind == "real" and not content.get("imported") else None,
        answer.get("interruptions"),
        (evidence or {}).get("correct"),
        content.get("sides_known", True),
    )


def _tests(site: Site, whose: ColumnElement[bool]) -> dict[int, dict[str, Measure]]:
    """What other kinds of step measured. A later attempt replaces an earlier one."""
    query = (
        select(*STEP_COLUMNS, steps.c.participant_id, steps.c.version_id)
        .join_from(participants, steps)
        .where(whose, steps.c.kind != "compare", steps.c.evidence.is_not(None))
        .order_by(steps.c.id)
    )
    tests: dict[int, dict[str, Measure]] = defaultdict(dict)
    with site.database.read() as connection:
        rows = connection.execute(query).all()
    for *columns, person, version_id in rows:
        step = Stored(*columns)
        for response in kind_of(load_version(site, version_id), step).responses(step):
            if response.is_check:
                title = response.name.partition("_")[0].capitalize()
                passed = bool(response.value)
                tests[person][response.name] = Measure(
                    response.name,
                    title,
                    float(passed),
                    "Passed the check." if passed else "Failed the check.",
                    not passed,
                )
    return tests


def _usual_seconds(site: Site, everyone: ColumnElement[bool]) -> float | None:
    # The first hundred settle it, so that one person's page costs the same in a study of any size.
    first = select(participants.c.id).where(
        everyone, participants.c.n_comparisons >= 5, participants.c.arrival >= 0
    )
    with site.database.read() as connection:
        ids = (
            connection.execute(first.order_by(participants.c.id).limit(_PEOPLE_FOR_USUAL_SPEED))
            .scalars()
            .all()
        )
    sample = _trials(site, participants.c.id.in_(ids) & (steps.c.position <= 30))
    typical = [seconds for _, trials in sample if (seconds := typical_seconds(trials)) is not None]
    return median(typical) if len(typical) >= _FEWEST_FOR_USUAL_SPEED else None
