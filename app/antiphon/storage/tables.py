"""Every table. Times are seconds since the epoch; a change here needs a migration."""

import re
from typing import Any, TypeVar

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Named,
    Table,
    Text,
    TypedColumns,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.schema import SchemaItem
from sqlalchemy.types import TypeEngine

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

_Columns = TypeVar("_Columns", bound=TypedColumns)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Words(TypeDecorator[str]):
    """Text from anywhere: NUL and lone surrogates, which databases refuse, become U+FFFD."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", value)


Document: TypeEngine[Any] = JSON(none_as_null=True)


def _owner(table: str, **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with."""
    return Column(Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def _table(name: str, columns: type[_Columns], *parts: SchemaItem, **options: Any) -> Table[_Columns]:
    # Ids are never reused, so they are safe in links and as cache keys.
    numbered = issubclass(columns, _Numbered)
    return Table(name, metadata, columns, *parts, sqlite_autoincrement=numbered, **options)


class _Numbered(TypedColumns):
    id: Named[int] = Column(primary_key=True)


class _SecretsColumns(TypedColumns):
    name: Named[str] = Column(Words, primary_key=True)
    value: Named[bytes]


class _StudiesColumns(_Numbered):
    slug: Named[str] = Column(Words, unique=True)
    state: Named[str] = Column(Words)  # draft, open, paused or closed
    draft: Named[dict[str, Any]] = Column(Document)  # the settings being edited, without defaults filled in
    own_features: Named[str | None] = Column(Words)  # store key of the study's own feature table
    version_id: Named[int | None]  # the version that newcomers get
    arrivals: Named[int] = Column(Integer, default=0)
    erasures: Named[int] = Column(Integer, default=0)
    stops: Named[int] = Column(server_default="0")  # pauses and closings, which overrule an earlier Open
    reached_on: Named[int | None]  # the version that last reached its target
    paused_because: Named[str | None] = Column(Words)  # if it paused itself
    created_at: Named[float]


class _OriginalsColumns(_Numbered):
    study_id: Named[int] = _owner("studies")
    item: Named[str] = Column(Words)
    file_name: Named[str] = Column(Words)
    sha256: Named[str] = Column(Words, index=True)
    start_s: Named[float | None]  # overrides the study's start
    overview: Named[dict[str, Any]] = Column(Document)
    details: Named[dict[str, str]] = Column(Document)


class _NewMusicColumns(_Numbered):
    """Files to predict for, which no participant hears: audio, or a table of features."""

    study_id: Named[int] = _owner("studies")
    item: Named[str] = Column(Words)
    file_name: Named[str] = Column(Words)
    sha256: Named[str] = Column(Words)


class _VersionsColumns(_Numbered):
    study_id: Named[int] = _owner("studies")
    number: Named[int | None]  # given on opening; until then it serves previews only
    source_hash: Named[str] = Column(Words)  # of the draft and library that it was prepared from
    fingerprint: Named[str] = Column(Words)
    software: Named[str] = Column(Words)
    settings: Named[dict[str, Any]] = Column(Document)  # with every default resolved
    cuts: Named[dict[str, Any]] = Column(Document)  # the rendered excerpts, by length
    features: Named[str | None] = Column(Words)  # store key
    created_at: Named[float]
    opened_at: Named[float | None]
    same_meaning: Named[list[str] | None] = Column(Document)  # reworded questions whose answers are pooled


class _ParticipantsColumns(_Numbered):
    study_id: Named[int] = _owner("studies")
    version_id: Named[int] = _owner("versions")
    kind: Named[str] = Column(Words)  # real, preview or simulated
    label: Named[str] = Column(Words)  # the name in pages and exports
    token_hash: Named[str] = Column(Words, unique=True)
    arrival: Named[int]
    seed: Named[int] = Column(BigInteger)
    position: Named[int]  # of the step in hand; 0 before the first
    entry: Named[int]  # that step's place in the study's list
    memory: Named[dict[str, Any]] = Column(Document)  # what that entry carries from step to step
    sitting: Named[int]
    progress: Named[float]
    n_comparisons: Named[int]
    n_ratings: Named[int] = Column(Integer, server_default="0")  # their other judgements, ABX trials too
    outcome: Named[str | None] = Column(Words)  # none while under way
    exclusion: Named[str | None] = Column(Words)  # the reason; none while included
    created_at: Named[float]
    seen_at: Named[float]
    condition: Named[str] = Column(Words, server_default="")  # empty in a version that has none


class _IdentitiesColumns(TypedColumns):
    """Who a participant is to a recruiter. Kept apart, and out of research exports."""

    participant_id: Named[int] = _owner("participants", primary_key=True)
    study_id: Named[int] = _owner("studies")
    recruiter_hash: Named[str | None] = Column(Words)  # outlives erasure, so that one id still gets one run
    recruiter_id: Named[str | None] = Column(Words)
    parameters: Named[dict[str, str]] = Column(Document)


class _InvitationsColumns(_Numbered):
    study_id: Named[int] = _owner("studies", index=True)
    token_hash: Named[str] = Column(Words, unique=True)
    created_at: Named[float]
    used_at: Named[float | None]


class _StepsColumns(_Numbered):
    participant_id: Named[int] = _owner("participants")
    study_id: Named[int] = Column(Integer, index=True)
    version_id: Named[int]
    position: Named[int]
    entry: Named[int]
    kind: Named[str] = Column(Words)
    sitting: Named[int]
    progress: Named[float]
    content: Named[dict[str, Any]] = Column(Document)
    issued_at: Named[float]
    answered_at: Named[float | None]
    answer: Named[dict[str, Any] | None] = Column(Document)  # as the browser sent it
    evidence: Named[dict[str, Any] | None] = Column(Document)  # what the server made of the answer


class _JudgementsColumns(TypedColumns):
    """What the models learn from. Only a judgement made here, not imported, has a step at its position."""

    participant_id: Named[int] = _owner("participants", primary_key=True)
    position: Named[int] = Column(Integer, primary_key=True, autoincrement=False)
    number: Named[int] = Column(Integer, primary_key=True, autoincrement=False)  # within its step, from 0
    dimension: Named[str] = Column(Words)
    item_a: Named[str | None] = Column(Words)  # none in a catch trial
    item_b: Named[str | None] = Column(Words)  # none in a rating either
    grade: Named[int]  # positive favours B, 0 is a tie, and a plain choice is ±1
    reason: Named[str] = Column(Words)  # why this was asked
    evoi: Named[float | None]
    probability: Named[float | None]  # of favouring A, predicted before the answer
    panel_fit_id: Named[int | None]
    correct: Named[bool | None]  # where there is a right answer
    sides_known: Named[bool]  # not if a file gave only winners and losers
    score: Named[float | None]  # A's rating


class _PartsColumns(TypedColumns):
    """Pieces of an answer that are saved while the step is under way."""

    step_id: Named[int] = _owner("steps", primary_key=True)
    number: Named[int] = Column(Integer, primary_key=True, autoincrement=False)
    content: Named[dict[str, Any]] = Column(Document)


class _ProblemsColumns(TypedColumns):
    participant_id: Named[int] = _owner("participants", primary_key=True)
    position: Named[int] = Column(Integer, primary_key=True, autoincrement=False)
    text: Named[str] = Column(Words)
    reported_at: Named[float]


class _PanelFitsColumns(_Numbered):
    version_id: Named[int] = _owner("versions")
    dimension: Named[str] = Column(Words)
    members: Named[list[int]] = Column(Document)  # participants' ids
    n_comparisons: Named[int]
    panel: Named[bytes]
    created_at: Named[float]
    condition: Named[str] = Column(Words, server_default="")


class _JobsColumns(_Numbered):
    study_id: Named[int | None] = _owner("studies", index=True)
    kind: Named[str] = Column(Words)
    arguments: Named[dict[str, Any]] = Column(Document)
    lane: Named[str] = Column(Words)
    waiting_key: Named[str | None] = Column(Words, unique=True)  # while queued: equal requests share a job
    state: Named[str] = Column(Words, index=True)  # queued, running, done, failed or cancelled
    attempts: Named[int]
    lease_until: Named[float | None]
    what: Named[str | None] = Column(Words)
    done: Named[int]
    total: Named[int]
    result: Named[dict[str, Any] | None] = Column(Document)
    error: Named[str | None] = Column(Words)
    created_at: Named[float]
    finished_at: Named[float | None]


class _ResultsColumns(TypedColumns):
    """Whatever was worked out from a study's answers. Erasing a participant empties it for that study."""

    study_id: Named[int] = _owner("studies", primary_key=True)
    name: Named[str] = Column(Words, primary_key=True)
    stamp: Named[str] = Column(Words)  # the state of the data that it was made from
    content: Named[bytes]
    created_at: Named[float]


class _StaffColumns(_Numbered):
    name: Named[str] = Column(Words, unique=True)
    password_hash: Named[str] = Column(Words)
    manages_site: Named[bool]
    created_at: Named[float]


class _StaffTokensColumns(_Numbered):
    staff_id: Named[int | None] = _owner("staff", index=True)
    purpose: Named[str] = Column(Words)
    name: Named[str] = Column(Words)
    token_hash: Named[str] = Column(Words, unique=True)
    created_at: Named[float]
    expires_at: Named[float | None]


class _SignInAttemptsColumns(_Numbered):
    name_hash: Named[str] = Column(Words, index=True)
    attempted_at: Named[float]


class _RolesColumns(TypedColumns):
    study_id: Named[int] = _owner("studies", primary_key=True)
    staff_id: Named[int] = _owner("staff", primary_key=True)
    role: Named[str] = Column(Words)


class _AuditLogColumns(_Numbered):
    study_id: Named[int | None] = Column(index=True)  # no reference, so that the record outlives the study
    actor: Named[str] = Column(Words)
    action: Named[str] = Column(Words)
    detail: Named[str] = Column(Words)
    logged_at: Named[float]


class _WorkersColumns(TypedColumns):
    name: Named[str] = Column(Words, primary_key=True)
    seen_at: Named[float]
    starved: Named[bool]  # it gets almost none of the processor's time


class _LostClipsColumns(TypedColumns):
    """Excerpts that were found with neither their clip nor their original intact."""

    study_id: Named[int] = _owner("studies", primary_key=True)
    item: Named[str] = Column(Words, primary_key=True)
    clip: Named[str] = Column(Words)
    original: Named[str] = Column(Words)


secrets = _table("secrets", _SecretsColumns)
studies = _table("studies", _StudiesColumns)
originals = _table("originals", _OriginalsColumns, UniqueConstraint("study_id", "item"))
new_music = _table("new_music", _NewMusicColumns, UniqueConstraint("study_id", "item"))
versions = _table("versions", _VersionsColumns, UniqueConstraint("study_id", "number"))
participants = _table(
    "participants",
    _ParticipantsColumns,
    UniqueConstraint("study_id", "label"),
    Index(None, "study_id", "arrival"),
)
identities = _table("identities", _IdentitiesColumns, UniqueConstraint("study_id", "recruiter_hash"))
invitations = _table("invitations", _InvitationsColumns)
steps = _table("steps", _StepsColumns, UniqueConstraint("participant_id", "position"))
judgements = _table("judgements", _JudgementsColumns, sqlite_with_rowid=False)
parts = _table("parts", _PartsColumns)
problems = _table("problems", _ProblemsColumns)
panel_fits = _table("panel_fits", _PanelFitsColumns, Index(None, "version_id", "dimension"))
jobs = _table("jobs", _JobsColumns)
results = _table("results", _ResultsColumns)
staff = _table("staff", _StaffColumns)
staff_tokens = _table("staff_tokens", _StaffTokensColumns)
sign_in_attempts = _table("sign_in_attempts", _SignInAttemptsColumns)
roles = _table("roles", _RolesColumns)
audit_log = _table("audit_log", _AuditLogColumns)
workers = _table("workers", _WorkersColumns)
lost_clips = _table("lost_clips", _LostClipsColumns)
