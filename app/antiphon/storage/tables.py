"""Every table. Times are seconds since the epoch; a change here needs a migration."""

import re
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Words(TypeDecorator[str]):
    """Text from anywhere: NUL and lone surrogates, which databases refuse, become U+FFFD."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", value)


Document = JSON(none_as_null=True)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _owner(name: str, table: str, *, nullable: bool = False, **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with."""
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options)


def _numbered(name: str, *parts: Any) -> Table:
    # Ids are never reused, so they are safe in links and as cache keys.
    return Table(name, metadata, Column("id", Integer, primary_key=True), *parts, sqlite_autoincrement=True)


secrets = Table("secrets", metadata, Column("name", Words, primary_key=True), _required("value", LargeBinary))

studies = _numbered(
    "studies",
    _required("slug", Words, unique=True),
    _required("state", Words),  # draft, open, paused or closed
    _required("draft", Document),  # the settings being edited, without defaults filled in
    Column("own_features", Words),  # store key of the study's own feature table
    Column("version_id", Integer),  # the version that newcomers get
    _required("arrivals", Integer, default=0),
    _required("erasures", Integer, default=0),
    _required("stops", Integer, server_default="0"),  # pauses and closings, which overrule an earlier Open
    _required("created_at", Double),
)

originals = _numbered(
    "originals",
    _owner("study_id", "studies"),
    _required("item", Words),
    _required("file_name", Words),
    _required("sha256", Words, index=True),
    Column("start_s", Double),  # overrides the study's start
    _required("overview", Document),
    _required("details", Document),
    UniqueConstraint("study_id", "item"),
)

# Files to predict for, which no participant hears: audio, or a table of features.
new_music = _numbered(
    "new_music",
    _owner("study_id", "studies"),
    _required("item", Words),
    _required("file_name", Words),
    _required("sha256", Words),
    UniqueConstraint("study_id", "item"),
)

versions = _numbered(
    "versions",
    _owner("study_id", "studies"),
    Column("number", Integer),  # given on opening; until then it serves previews only
    _required("source_hash", Words),  # of the draft and library that it was prepared from
    _required("fingerprint", Words),
    _required("software", Words),
    _required("settings", Document),  # with every default resolved
    _required("cuts", Document),  # the rendered excerpts, by length
    Column("features", Words),  # store key
    _required("created_at", Double),
    Column("opened_at", Double),
    Column("same_meaning", Document),  # names of the reworded questions whose answers are pooled
    UniqueConstraint("study_id", "number"),
)

participants = _numbered(
    "participants",
    _owner("study_id", "studies"),
    _owner("version_id", "versions"),
    _required("kind", Words),  # real, preview or simulated
    _required("label", Words),  # the name in pages and exports
    _required("token_hash", Words, unique=True),
    _required("arrival", Integer),
    _required("seed", BigInteger),
    _required("position", Integer),  # of the step in hand; 0 before the first
    _required("entry", Integer),  # that step's place in the study's list
    _required("memory", Document),  # what that entry carries from step to step
    _required("sitting", Integer),
    _required("progress", Double),
    _required("n_comparisons", Integer),
    Column("outcome", Words),  # none while under way
    Column("exclusion", Words),  # the reason; none while included
    _required("created_at", Double),
    _required("seen_at", Double),
    UniqueConstraint("study_id", "label"),
    Index(None, "study_id", "arrival"),
)

# Who a participant is to a recruiter. Kept apart, and out of research exports.
identities = Table(
    "identities",
    metadata,
    _owner("participant_id", "participants", primary_key=True),
    _owner("study_id", "studies"),
    Column("recruiter_hash", Words),  # outlives erasure, so that one id still gets one run
    Column("recruiter_id", Words),
    _required("parameters", Document),
    UniqueConstraint("study_id", "recruiter_hash"),
)

invitations = _numbered(
    "invitations",
    _owner("study_id", "studies", index=True),
    _required("token_hash", Words, unique=True),
    _required("created_at", Double),
    Column("used_at", Double),
)

steps = _numbered(
    "steps",
    _owner("participant_id", "participants"),
    _required("study_id", Integer, index=True),
    _required("version_id", Integer),
    _required("position", Integer),
    _required("entry", Integer),
    _required("kind", Words),
    _required("sitting", Integer),
    _required("progress", Double),
    _required("content", Document),
    _required("issued_at", Double),
    Column("answered_at", Double),
    Column("answer", Document),  # as the browser sent it
    Column("evidence", Document),  # what the server made of the answer
    UniqueConstraint("participant_id", "position"),
)

# What the models learn from. A judgement made here has a step at its position; an imported one has none.
judgements = Table(
    "judgements",
    metadata,
    _owner("participant_id", "participants", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),  # within its step, from 0
    _required("dimension", Words),
    Column("item_a", Words),  # none in a catch trial
    Column("item_b", Words),
    _required("grade", Integer),  # positive favours B, 0 is a tie, and a plain choice is ±1
    _required("reason", Words),  # why this was asked
    Column("evoi", Double),
    Column("probability", Double),  # of favouring A, predicted before the answer
    Column("panel_fit_id", Integer),
    Column("correct", Boolean),  # where there is a right answer
    _required("sides_known", Boolean),  # not if a file gave only winners and losers
    sqlite_with_rowid=False,
)

# Pieces of an answer that are saved while the step is under way.
parts = Table(
    "parts",
    metadata,
    _owner("step_id", "steps", primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _required("content", Document),
)

problems = Table(
    "problems",
    metadata,
    _owner("participant_id", "participants", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    _required("text", Words),
    _required("reported_at", Double),
)

panel_fits = _numbered(
    "panel_fits",
    _owner("version_id", "versions"),
    _required("dimension", Words),
    _required("members", Document),  # participants' ids
    _required("n_comparisons", Integer),
    _required("panel", LargeBinary),
    _required("created_at", Double),
    Index(None, "version_id", "dimension"),
)

jobs = _numbered(
    "jobs",
    _owner("study_id", "studies", nullable=True, index=True),
    _required("kind", Words),
    _required("arguments", Document),
    _required("lane", Words),
    Column("waiting_key", Words, unique=True),  # set while queued, so that equal requests share a job
    _required("state", Words, index=True),  # queued, running, done, failed or cancelled
    _required("attempts", Integer),
    Column("lease_until", Double),
    Column("what", Words),
    _required("done", Integer),
    _required("total", Integer),
    Column("result", Document),
    Column("error", Words),
    _required("created_at", Double),
    Column("finished_at", Double),
)

# Whatever was worked out from a study's answers. Erasing a participant empties it for that study.
results = Table(
    "results",
    metadata,
    _owner("study_id", "studies", primary_key=True),
    Column("name", Words, primary_key=True),
    _required("stamp", Words),  # the state of the data that it was made from
    _required("content", LargeBinary),
    _required("created_at", Double),
)

staff = _numbered(
    "staff",
    _required("name", Words, unique=True),
    _required("password_hash", Words),
    _required("manages_site", Boolean),
    _required("created_at", Double),
)

staff_tokens = _numbered(
    "staff_tokens",
    _owner("staff_id", "staff", nullable=True, index=True),
    _required("purpose", Words),
    _required("name", Words),
    _required("token_hash", Words, unique=True),
    _required("created_at", Double),
    Column("expires_at", Double),
)

sign_in_attempts = _numbered(
    "sign_in_attempts", _required("name_hash", Words, index=True), _required("attempted_at", Double)
)

roles = Table(
    "roles",
    metadata,
    _owner("study_id", "studies", primary_key=True),
    _owner("staff_id", "staff", primary_key=True),
    _required("role", Words),
)

audit_log = _numbered(
    "audit_log",
    Column("study_id", Integer, index=True),  # no reference, so that the record outlives the study
    _required("actor", Words),
    _required("action", Words),
    _required("detail", Words),
    _required("logged_at", Double),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Words, primary_key=True),
    _required("seen_at", Double),
    _required("starved", Boolean),  # it gets almost none of the processor's time
)

# Excerpts that were asked for when neither their clip nor their original was intact.
lost_clips = Table(
    "lost_clips",
    metadata,
    _owner("study_id", "studies", primary_key=True),
    Column("item", Words, primary_key=True),
    _required("clip", Words),
    _required("original", Words),
)
