"""What an export covers, and the shape of its tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, get_args

from sqlalchemy import select

from antiphon.errors import LostFileError
from antiphon.judgements.facets import CONDITION, PEOPLE, Cohort
from antiphon.judgements.origins import Origin
from antiphon.progress import Progress, silent
from antiphon.storage.rows import Study, columns_of
from antiphon.storage.site import Site
from antiphon.storage.tables import participants, versions
from antiphon.studies import Json
from antiphon.studies.collected.answers import PastStep, of_cohort
from antiphon.studies.collected.roster import Person, state
from antiphon.studies.design.recruiters import Outcome
from antiphon.studies.design.schema import Design
from antiphon.studies.design.version import Version
from antiphon.studies.feature_table import load_feature_table
from antiphon.studies.versions import condition_names, every_cell, newest_version

_STEPS_PER_BATCH, _PEOPLE_PER_BATCH = 1000, 200


class Column(NamedTuple):
    name: str
    description: str


@dataclass(frozen=True)
class ExportTable:
    columns: Sequence[Column]
    rows: Iterable[Sequence[Any]]
    """Lazy, and good for one pass."""

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]


SHARED_COLUMNS = {
    "participant": "The participant's code, or the name that an imported file gave.",
    "outcome": f"unfinished, imported, {', '.join(get_args(Outcome))}.",
    CONDITION: "The condition that the participant was assigned to.",
    "excluded": "Whether the participant is excluded.",
    "simulated": "Whether the row comes from simulated listeners, not from people.",
    "seed": "The seed of the participant's random choices.",
    "version": "The number of the study's version. Empty for one that never opened.",
    "step": "The kind of step.",
    "sitting": "The participant's visit, from 1.",
    "position": "The step's place in the participant's run, from 1.",
    "issued_at_utc": "When the server issued the step (ISO 8601).",
    "answered_at_utc": "When the server received the answer (ISO 8601).",
    "system": "The system that made the excerpt.",
    "system_a": "The system played as A.",
    "system_b": "The system played as B.",
    "source": "The sentence or piece that was played.",
}
"""`Scope.cells` and `origin_cells` fill these, so a table only names them."""


def shared(name: str) -> Column:
    return Column(name, SHARED_COLUMNS[name])


def table_of(columns: Iterable[Column | str], rows: Iterable[Json]) -> ExportTable:
    """From rows whose cells go by their columns' names."""
    described = [shared(each) if isinstance(each, str) else each for each in columns]
    return ExportTable(described, map(itemgetter(*(each.name for each in described)), rows))


@dataclass(frozen=True, eq=False)
class Scope:
    """People or simulated listeners, never both, and never previews.

    Answers never change, so noting how far each participant had come gives every table the same moment,
    and a slow download holds no transaction open.
    """

    site: Site
    study: Study
    cohort: Cohort = PEOPLE
    progress: Progress = silent

    @cached_property
    def people(self) -> list[Person]:
        """Excluded and withdrawn ones too."""
        query = columns_of(Person, participants, state()).where(of_cohort(self.study.id, self.cohort))
        return self.site.database.rows(Person, query.order_by(participants.c.id))

    @property
    def simulated(self) -> bool:
        return self.cohort.simulated

    @property
    def has_ties(self) -> bool:
        return self.version.design.answers != "binary"

    @cached_property
    def has_conditions(self) -> bool:
        return bool(condition_names(self.site, self.study))

    def with_conditions(self, table: ExportTable) -> ExportTable:
        """Every table about participants ends with their condition, in a study that has any."""
        header = table.header
        if not self.has_conditions or CONDITION in header or "participant" not in header:
            return table
        theirs, who = (
            {each.label: each.condition or None for each in self.people},
            header.index("participant"),
        )
        rows = ((*row, theirs.get(row[who])) for row in table.rows)
        return ExportTable([*table.columns, shared(CONDITION)], rows)

    @cached_property
    def version(self) -> Version:
        return newest_version(self.site, self.study)

    @cached_property
    def damage(self) -> str | None:
        """Why the features cannot be read. They are the one stored file that a table needs."""
        try:
            if self.version.features_key:
                load_feature_table(self.site, self.version.features_key)
        except LostFileError as error:
            return str(error)
        return None

    @cached_property
    def version_numbers(self) -> dict[int, int | None]:
        """By id: the versions that opened, and any other that these participants had."""
        used = {self.version.id, *(person.version_id for person in self.people)}
        query = select(versions.c.id, versions.c.number).filter_by(study_id=self.study.id)
        found = self.site.database.all(query.order_by(versions.c.id))
        return {key: number for key, number in found if number or key in used}

    def cells(self, person: Person, step: PastStep | None = None) -> Json:
        cells = {
            "participant": person.label,
            "outcome": person.outcome or "unfinished",
            "excluded": person.exclusion is not None,
            "simulated": self.simulated,
            "seed": None if person.outcome == "imported" else person.seed,
            "version": self.version_numbers.get(person.version_id),
        }
        if step:
            answered = utc(step.answered_at if step.position < person.position else None)
            cells.update(step=step.kind, sitting=step.sitting, position=step.position)
            cells.update(issued_at_utc=utc(step.issued_at), answered_at_utc=answered)
        return cells

    @cached_property
    def cells_of(self) -> dict[str, Origin]:
        """Each excerpt's system and source, if the study has systems."""
        return every_cell(self.site, self.study)

    def origin_cells(self, item_a: str | None, item_b: str | None) -> Json:
        a, b = (self.cells_of.get(item or "") for item in (item_a, item_b))
        return {"system_a": a and a.system, "system_b": b and b.system, "source": a and a.source}

    def batches(self) -> Iterator[dict[int, Person]]:
        """The participants by id, a few at a time."""
        batch: dict[int, Person] = {}
        size = 0
        for done, person in enumerate(self.people, 1):
            batch[person.id] = person
            size += person.position
            if size >= _STEPS_PER_BATCH or len(batch) == _PEOPLE_PER_BATCH or done == len(self.people):
                yield batch
                batch, size = {}, 0
                self.progress("Exporting participants", done, len(self.people))


@dataclass(frozen=True)
class TableSpec:
    name: str
    title: str
    about: str
    make: Callable[[Scope], ExportTable | None]
    applies: Callable[[Design], bool]
    """Whether a study of this design has the table."""


def table_spec(
    title: str, about: str, applies: Callable[[Design], bool] = lambda design: True
) -> Callable[[Callable[[Scope], ExportTable | None]], TableSpec]:
    """Turn a function NAME_table into a table for `formats.TABLES`."""

    def spec(make: Callable[[Scope], ExportTable | None]) -> TableSpec:
        def whole(scope: Scope) -> ExportTable | None:
            return (table := make(scope)) and scope.with_conditions(table)

        return TableSpec(make.__name__.removesuffix("_table"), title, about, whole, applies)

    return spec


def utc(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
