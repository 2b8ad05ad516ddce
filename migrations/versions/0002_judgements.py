"""Judgements move from `steps` to a table of their own, and the state of runs gets named fields."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_MOVED = ("dimension", "item_a", "item_b", "reason", "evoi", "probability", "panel_fit_id")
_GRADES = {"a": -1, "b": 1}

_steps = sa.table(
    "steps",
    *map(sa.column, ("participant_id", "position", "choice", *_MOVED)),
    sa.column("evidence", sa.JSON),
)
_participants = sa.table(
    "participants", *map(sa.column, ("id", "outcome", "arrival")), sa.column("memory", sa.JSON)
)


def upgrade() -> None:
    _move_judgements()
    _name_state()
    _drop_erased_imports()


def _drop_erased_imports() -> None:
    """Erasing an imported participant used to leave the row of someone who had come and withdrawn."""
    erased = (_participants.c.outcome == "withdrawn", _participants.c.arrival < 0)
    op.execute(
        _steps.delete().where(_steps.c.participant_id.in_(sa.select(_participants.c.id).where(*erased)))
    )
    op.execute(_participants.delete().where(*erased))


def _move_judgements() -> None:
    judgements = op.create_table(
        "judgements",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("item_a", sa.Text()),
        sa.Column("item_b", sa.Text()),
        sa.Column("grade", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("evoi", sa.Double()),
        sa.Column("probability", sa.Double()),
        sa.Column("panel_fit_id", sa.Integer()),
        sa.Column("correct", sa.Boolean()),
        sa.Column("sides_known", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name=op.f("fk_judgements_participant_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant_id", "position", "number", name=op.f("pk_judgements")),
        sqlite_with_rowid=False,
    )
    values = {
        **{name: _steps.c[name] for name in ("participant_id", "position", *_MOVED)},
        "number": sa.literal(0),
        "grade": sa.case(_GRADES, value=_steps.c.choice),
        "correct": _steps.c.evidence["correct"].as_boolean(),
        "sides_known": sa.func.coalesce(_steps.c.evidence["sides_known"].as_boolean(), sa.true()),
    }
    answered = _steps.c.choice.is_not(None)
    op.execute(judgements.insert().from_select(list(values), sa.select(*values.values()).where(answered)))
    imported = sa.select(_participants.c.id).where(_participants.c.outcome == "imported")
    op.execute(_steps.delete().where(_steps.c.participant_id.in_(imported)))
    op.execute(_steps.update().where(answered, _steps.c.evidence.is_not(None)).values(evidence=sa.null()))
    # In place, since rebuilding the table on SQLite would delete the rows of `parts` that refer to it.
    for name in (*_MOVED, "choice"):
        op.drop_column("steps", name)


def _name_state() -> None:
    connection = op.get_bind()
    under_way = sa.select(_participants.c.id, _participants.c.memory).where(_participants.c.outcome.is_(None))
    for key, memory in connection.execute(under_way).all():
        if memory:
            connection.execute(
                _participants.update().where(_participants.c.id == key).values(memory=_named(memory))
            )


def _named(memory: dict[str, Any]) -> dict[str, Any]:
    if memory.get("over"):  # at the end of a sitting, past the last of at most 20 blocks
        return {"block": {"number": 20, "dimension": "", "fit": None}, "trial": None}
    number, dimension, fit, answered, asked, choices = memory["block"]
    block = {"number": number, "dimension": dimension, "fit": fit, "answered": answered}
    return {
        "block": block | {"a": asked[::2], "b": asked[1::2], "grades": [_GRADES[side] for side in choices]},
        "trial": _trial(memory["trial"]),
        "following": {_GRADES[side]: _trial(trial) for side, trial in memory.get("next", {}).items()},
    }


def _trial(values: list[Any] | None) -> dict[str, Any] | None:
    fields = ("reason", "a", "b", "evoi", "probability", "fit")
    return dict(zip(fields, values, strict=True)) if values else None
