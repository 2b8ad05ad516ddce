"""Reading a study's judgements, for every analysis, export, quality measure and refit."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVarTuple

from sqlalchemy import ColumnElement, Select, select

from antiphon.engine.observations import AnswerScale
from antiphon.judgements.table import UNCOUNTED, Judgement, Judgements
from antiphon.storage.site import Site
from antiphon.storage.tables import judgements, participants, steps
from antiphon.studies.collected.answers import OF_ITS_STEP
from antiphon.studies.design.wording import DIMENSION
from antiphon.studies.meanings import namer

OF_EXCERPTS = judgements.c.item_a.is_not(None)
"""Leaves out catch trials, which no model sees."""
COMPARED = judgements.c.item_b.is_not(None) & judgements.c.correct.is_(None)
"""Leaves out ratings and ABX trials too."""
ON_PAIRS = COMPARED | ~OF_EXCERPTS
"""Comparisons and the catch trials among them."""
IS_RATING = judgements.c.score.is_not(None)
IS_ABX = judgements.c.item_b.is_not(None) & judgements.c.correct.is_not(None)
_ASKED_BY = {"mushra": "mushra", "abx": "abx"} | dict.fromkeys(("rating", *UNCOUNTED), "rating")


def asked_by(reason: str) -> str:
    """The kind of step that words a judgement's question, unless it is one of the study's dimensions."""
    return _ASKED_BY.get(reason, DIMENSION)


Details = TypeVarTuple("Details")


class Recorded(NamedTuple, Generic[*Details]):
    table: Judgements
    ids: dict[str, int]
    """The participants' ids, by their codes."""
    details: Iterator[tuple[*Details]]
    """For each row of the table, what `more` selected."""


def read_judgements(
    site: Site, whose: ColumnElement[bool], scale: AnswerScale, more: Select[*Details] | None = None
) -> Recorded[*Details]:
    """In each participant's order. `more` may select other columns, of the judgements or of their steps."""
    own = [column for column in judgements.c if column.name in ("participant_id", *Judgement._fields)]
    query = select(
        participants.c.label.label("participant"), *participants.c["version_id", "condition"], *own
    )
    query, usual = query.join_from(participants, judgements), len(query.selected_columns)
    if more is not None:
        query = query.add_columns(*more.selected_columns).outerjoin(steps, OF_ITS_STEP)
    with site.database.read() as connection:
        found = connection.execute(
            query.where(whose).order_by(participants.c.id, *judgements.c["position", "number"])
        )
        names, rows = list(found.keys()), found.all()
    columns = dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))
    named, sorts = namer(site), map(asked_by, columns["reason"])
    columns["dimension"] = tuple(
        map(named, columns["version_id"], sorts, columns["dimension"], columns["condition"])
    )
    ids = dict(zip(columns["participant"], columns["participant_id"], strict=True))
    return Recorded(Judgements.from_columns(columns, scale), ids, (row[usual:] for row in rows))
