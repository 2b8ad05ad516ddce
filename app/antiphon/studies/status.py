"""Where a study stands, for its overview, `antiphon study status` and Python alike."""

from dataclasses import asdict, dataclass

from antiphon.phrases import counted
from antiphon.storage import queue
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.storage.tables import jobs
from antiphon.studies import Json
from antiphon.studies.authoring.duration import draft_minutes, minutes
from antiphon.studies.authoring.lifecycle import OPENING_JOB, prepared_version
from antiphon.studies.authoring.material import material_of
from antiphon.studies.authoring.opening import pending
from antiphon.studies.authoring.readiness import hold_up
from antiphon.studies.authoring.recruiting import exit_warnings, most_sittings
from antiphon.studies.collected.turnout import ConditionTurnout, condition_turnouts, turnouts
from antiphon.studies.feature_table import FEATURES_LOST, ask_for_features, is_known_lost
from antiphon.studies.losses import lost_excerpts
from antiphon.studies.meanings import Rewording, earlier_meanings
from antiphon.studies.running.quotas import QuotaFill, quota_fills
from antiphon.studies.standing import standing_of
from antiphon.studies.versions import condition_names, load_version, opened_versions


@dataclass(frozen=True)
class Status:
    """Of the version that newcomers get or, until the study opens, of its draft."""

    slug: str
    state: str
    paused_because: str | None
    """If it paused itself."""
    version: int | None
    fingerprint: str | None
    path: str
    """The participants' link on the server, with the placeholders that a recruiter fills in."""
    excerpts: int
    systems: list[str]
    sources: int
    """Of a study of systems, once its excerpts are cut."""
    minutes: int
    sittings: int
    places: int | None
    started: int
    completed: int
    unfinished: int
    imported: int
    comparisons: int
    ratings: int
    conditions: list[ConditionTurnout]
    quotas: list[QuotaFill]
    kept_apart: list[str]
    """The names under which answers to earlier wordings are kept."""
    warnings: list[str]
    lost: list[str]
    """The excerpts that could not be played, as their clip and its original are both damaged."""
    draft_changes: list[str]
    draft_rewordings: list[Rewording]
    draft_other_sounds: list[str]
    """The excerpts that people have heard, and that the draft plays differently."""
    draft_warnings: list[str]
    """Those that opening the draft would add."""
    hold_up: str | None
    """What keeps the draft from opening."""
    opening: int | None
    """The job that is opening the draft, or waiting to."""

    @property
    def rests_at_target(self) -> bool:
        """Applying the same file again must not reopen a study that has finished."""
        return self.paused_because is not None and not self.draft_changes


def status_json(site: Site, study: Study) -> Json:
    status, standing = study_status(site, study), standing_of(site, study)
    listed = {
        "draft_rewordings": [each._asdict() for each in status.draft_rewordings],
        "dimensions": list(map(asdict, standing.dimensions)),
    }
    return asdict(status) | asdict(standing) | listed


def study_status(site: Site, study: Study) -> Status:
    material, opened = material_of(site, study), opened_versions(site, study.id)
    live = load_version(site, opened[0].id) if opened else None
    design = live.design if live else material.design
    changes, reworded, other_sounds = pending(site, study, material)
    prepared = prepared_version(site, study) if changes or not live else None
    in_draft = most_sittings(material.design, len(material.originals))
    sittings = most_sittings(design, len(live.items), live.grid) if live else in_draft
    of_draft = [*exit_warnings(material.design, in_draft), *(prepared.notices if prepared else ())]
    warnings = [*exit_warnings(design, sittings), *live.notices] if live else of_draft
    turnout, apart = turnouts(site, [study.id])[study.id], earlier_meanings(site, study.id)
    if turnout.like_previews:
        warnings.append(
            f"Excluded for looking like Prolific’s preview: {counted(turnout.like_previews, 'run')}. "
            "The totals leave such runs out, but the answers are kept. "
            "If someone was paid for one, restore it under Participants."
        )
    if live and study.state != "closed" and is_known_lost(site, live):
        ask_for_features(site, live)
        warnings.append(FEATURES_LOST)
    waiting = queue.jobs_of(site.database, study.id, OPENING_JOB, jobs.c.state.in_(queue.UNFINISHED), most=1)
    cut = live or prepared
    grid = cut.grid.proper if cut and cut.grid else None
    return Status(
        slug=study.slug,
        state=study.state,
        paused_because=study.paused_because,
        version=opened[0].number if opened else None,
        fingerprint=live.fingerprint if live else None,
        path=f"/s/{study.slug}" + (f"?{design.recruiter.query()}" if design.recruiter else ""),
        excerpts=len(cut.items if cut else material.originals),
        systems=list(grid.systems) if grid else [],
        sources=len(grid.sources) if grid else 0,
        minutes=minutes(live.seconds) if live else draft_minutes(site, study.id, design),
        sittings=sittings,
        places=design.places,
        started=turnout.started,
        completed=turnout.completed,
        unfinished=turnout.unfinished,
        imported=turnout.imported,
        comparisons=turnout.comparisons,
        ratings=turnout.ratings,
        conditions=condition_turnouts(
            site, study.id, design, condition_names(site, study) if live else design.conditions
        ),
        quotas=quota_fills(site, live) if live else [],
        kept_apart=sorted({name for row in opened if row.started for name in apart[row.id].values()}),
        warnings=warnings,
        lost=lost_excerpts(site, study.id),
        draft_changes=changes,
        draft_rewordings=reworded if changes else [],
        draft_other_sounds=other_sounds,
        draft_warnings=[each for each in of_draft if each not in warnings],
        hold_up=hold_up(site, study, material.design) if changes or not live else None,
        opening=waiting[0].id if waiting else None,
    )
