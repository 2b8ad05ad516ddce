"""A dataset's answers by system and source, for each scale that they give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.dataset import Dataset
from antiphon.arrays import Integers
from antiphon.engine.crossed.systems import Occasions
from antiphon.engine.observations import Observations
from antiphon.errors import LimitError
from antiphon.judgements.origins import Origin
from antiphon.judgements.table import MUSHRA, POOLED, Judgements

AnswerForm = Literal["comparisons", "ratings", "ABX trials"]
_MOSTLY_NEW = 0.95
_ACRONYMS = ("mos", "dmos", "cmos", "mushra", "abx")
_UNNAMED = ("preference", "rating", "abx")


@dataclass(frozen=True, eq=False)
class SystemAnswers:
    """Answers of one form on one facet. Where no sources are known, each excerpt is a system of its own."""

    dimension: str
    form: AnswerForm
    table: Judgements
    systems: tuple[str, ...]
    sources: tuple[str, ...]
    sides: Integers
    """The systems of A and, unless it was rated, of B: (sides, answers)."""
    source: Integers
    ends: tuple[float, float] = (-np.inf, np.inf)
    """Of a scale of ratings, where they are known."""

    @property
    def title(self) -> str:
        return self.dimension.upper() if self.dimension in _ACRONYMS else self.dimension

    @property
    def is_named(self) -> bool:
        """Whether the title says more than the form of the answers does."""
        return self.dimension not in _UNNAMED

    @property
    def on_title(self) -> str:
        return f" on {self.title}" * self.is_named

    @property
    def is_graded(self) -> bool:
        return self.form == "comparisons" and self.table.scale == "graded"

    @property
    def asked_as(self) -> str:
        """Its name in the study's procedure."""
        return self.table.facets[0]._replace(split="").name

    @property
    def occasions(self) -> Occasions:
        """Sources or listeners that hardly ever recur are part of the noise."""
        every = self.source, self.table.who
        return Occasions(*(own * (own.max() + 1 <= _MOSTLY_NEW * len(own)) for own in every))

    @property
    def pairs(self) -> Observations:
        return Observations(self.sides[0], self.sides[1], self.table.grade)

    @property
    def listeners(self) -> int | None:
        """None if the file did not name them."""
        return None if self.table.participants == (POOLED,) else len(self.table.participants)

    @property
    def is_mushra(self) -> bool:
        return bool(self.table.asked_for(MUSHRA).all())

    @property
    def excerpts(self) -> Integers:
        """Like `sides`."""
        return np.array([self.table.a, self.table.b][: len(self.sides)])

    def distinct(self, groups: Integers) -> Integers:
        """For each system, how many of these groups of the answers it is in."""
        return np.asarray(pd.Series(np.tile(groups, len(self.sides))).groupby(self.sides.ravel()).nunique())


def origins_of(dataset: Dataset) -> dict[str, Origin]:
    """Of every excerpt, in their order."""
    return {item: dataset.origins.get(item) or Origin(item, "") for item in dataset.items}


def system_answers(dataset: Dataset) -> Iterator[SystemAnswers]:
    table = dataset.judgements
    known = pd.DataFrame(origins_of(dataset).values(), columns=list(Origin._fields), dtype=object)
    (system_of, systems), (source_of, sources) = (pd.factorize(known[column], sort=True) for column in known)
    # One system heard twice is a check on the listener.
    is_pair = table.b >= 0
    is_pair[is_pair] = system_of[table.a[is_pair]] != system_of[table.b[is_pair]]
    forms: dict[AnswerForm, np.ndarray] = {
        "comparisons": table.compared & is_pair,
        "ratings": table.rated,
        "ABX trials": table.abx & is_pair,
    }
    for number, facet in enumerate(table.facets):
        own = {form: rows for form, every in forms.items() if (rows := every & (table.facet == number)).any()}
        for position, (form, rows) in enumerate(own.items()):
            kept = table.narrowed(rows)
            heard, sides = np.unique(
                system_of[kept.a if form == "ratings" else np.append(kept.a, kept.b)], return_inverse=True
            )
            used, source = np.unique(source_of[kept.a], return_inverse=True)
            _refuse_too_many(dataset, form, len(heard), len(kept))
            name = f"{facet.name}/{form}" if position else facet.name
            found = SystemAnswers(
                name,
                form,
                kept,
                tuple(systems[heard]),
                tuple(sources[used]),
                sides.reshape(-1, len(kept)),
                source,
            )
            yield replace(found, ends=_ends(dataset, found)) if form == "ratings" else found


def _ends(dataset: Dataset, ratings: SystemAnswers) -> tuple[float, float]:
    """A file does not name them, but MUSHRA's and the five points of P.800 are known by sight."""
    if dataset.design and ratings.asked_as in dataset.design.scales:
        return dataset.design.scales[ratings.asked_as]
    if ratings.is_mushra:
        return 0, 100
    return (1, 5) if np.isin(ratings.table.score, np.arange(1, 5.5, 0.5)).all() else ratings.ends


def _refuse_too_many(dataset: Dataset, form: AnswerForm, systems: int, answers: int) -> None:
    name, noun = dataset.name, "systems" if dataset.origins else "excerpts"
    if systems > limits.RANKED_SYSTEMS:
        way = (
            "`antiphon fit` scores them." if form == "comparisons" and not dataset.origins else "Take a part."
        )
        way = "Export the ratings instead." if form == "ratings" and dataset.design else way
        raise LimitError(
            f"{name} has {form} of {systems:,} {noun}, and a ranking takes {limits.RANKED_SYSTEMS}. {way}"
        )
    if systems * answers > limits.RANKED_CELLS:
        raise LimitError(
            f"{name} has {answers:,} answers about {systems} {noun}. Their product may be "
            f"{limits.RANKED_CELLS:,}: take a part, or --split them."
        )
