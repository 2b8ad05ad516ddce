"""The kinds of job. A handler's keywords and outcome are stored with its job. It may run again after a crash.

What is slow to import is imported on use, which keeps it out of the server's start.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from antiphon.audio.source import notes_on_names
from antiphon.errors import ConflictError
from antiphon.formats.audio_sources import list_audio
from antiphon.formats.layout import Layout
from antiphon.jobs.job import Job, uploaded
from antiphon.judgements.facets import Cohort
from antiphon.storage.audit import log_action
from antiphon.studies import Json
from antiphon.studies.authoring import library, lifecycle
from antiphon.studies.collected.turnout import ImportSummary
from antiphon.studies.losses import check_every_excerpt
from antiphon.studies.results.cache import refresh
from antiphon.studies.results.request import ResultScope
from antiphon.studies.version_features import intact_features
from antiphon.studies.versions import load_version

_MOST_LISTED = 500


@dataclass(frozen=True)
class AudioAdded:
    counts: Counter[str]
    files: list[library.FileResult]
    notes: Sequence[str]


@dataclass(frozen=True)
class DraftPrepared:
    version_id: int
    notices: Sequence[str]


@dataclass(frozen=True)
class WorkbookMade:
    file_name: str


def add_audio(
    job: Job, *, name: str, actor: str, upload: str | None = None, item: str | None = None
) -> AudioAdded:
    site = job.site
    with uploaded(job) as key:
        sources = list_audio(site.store.path(key), name=name, unique=False)
        if item and not name.lower().endswith(".zip"):
            sources = [replace(sources[0], id=item)]
        results = library.add_audio(site, job.study_id, sources, progress=job.progress)
    counts = Counter[str](each.outcome for each in results)
    if counts["added"]:
        detail = name if len(results) == 1 else f"{counts['added']:,} from {name}"
        log_action(site.database, actor, "added audio", job.study_id, detail)
    refused_first = sorted(results, key=lambda each: each.outcome != "refused")
    return AudioAdded(counts, refused_first[:_MOST_LISTED], notes_on_names(sources))


def measure_audio(job: Job, *, ids: list[int]) -> None:
    library.measure_originals(job.site, job.study_id, ids, progress=job.progress)


def check_audio(job: Job) -> None:
    check_every_excerpt(job.site, job.study_id, job.progress)


def remake_features(job: Job, *, version_id: int) -> None:
    intact_features(job.site, load_version(job.site, version_id), job.progress)


def prepare(job: Job) -> DraftPrepared:
    version = lifecycle.prepare(job.site, job.study_id, progress=job.progress)
    return DraftPrepared(version.id, version.notices)


def open_draft(
    job: Job, *, actor: str, approved: str, stops: int = 0, same_meaning: Sequence[str] = ()
) -> dict[str, str]:
    approval = lifecycle.Approval(approved, stops, same_meaning)
    version = lifecycle.open_study(
        job.site, job.study_id, approval=approval, actor=actor, progress=job.progress
    )
    return {"fingerprint": version.fingerprint}


def refit(job: Job) -> None:
    from antiphon.studies.refit import refit_panels
    from antiphon.studies.target import heed_target

    with suppress(ConflictError):  # the erasure that overtook this fit has queued another
        refit_panels(job.site, job.study_id)
        heed_target(job.site, job.study_id)


def result(
    job: Job,
    *,
    kind: str,
    simulated: bool,
    options: Json,
    condition: str | None = None,
    group: str | None = None,
) -> None:
    from antiphon.studies.results.makers import RESULTS

    scope = ResultScope(job.site, job.study, Cohort(simulated, condition, group), job.progress)
    refresh(RESULTS[kind].of(scope, **options))


def train_trackers(job: Job, *, method: str) -> None:
    from antiphon.studies.results.tracking import train_study_trackers

    train_study_trackers(job.site, job.study, method, job.progress)


def follow_song(job: Job, *, name: str, source: str, staff: int, upload: str | None = None) -> None:
    from antiphon.studies.results.tracking import save_trajectory

    with uploaded(job) as key:
        save_trajectory(job.site, job.study, name, key, source, staff, job.progress)


def import_file(
    job: Job, *, name: str, actor: str, layout: Json, dimension: str, prefix: str, upload: str | None = None
) -> ImportSummary:
    from antiphon.formats.tables import Upload
    from antiphon.studies.collected.importing import import_answers

    site, study = job.site, job.study
    with uploaded(job) as key:
        added = import_answers(
            site,
            study,
            Upload(name, site.store.path(key).read_bytes()),
            layout=Layout(**layout),
            dimension=dimension or None,
            prefix=prefix,
            progress=job.progress,
        )
    log_action(
        site.database, actor, "imported answers", study.id, f"{name}: {added.comparisons:,} comparisons"
    )
    return added


def make_workbook(job: Job, *, table: str | None, actor: str, cohort: Cohort) -> WorkbookMade:
    from antiphon.studies.exports.workbook import keep_workbook

    name = keep_workbook(job.site, job.study, table, actor=actor, cohort=cohort, progress=job.progress)
    return WorkbookMade(name)


HANDLERS: dict[str, Callable[..., object]] = {
    handler.__name__: handler
    for handler in (
        add_audio,
        measure_audio,
        check_audio,
        remake_features,
        prepare,
        open_draft,
        refit,
        result,
        train_trackers,
        follow_song,
        import_file,
        make_workbook,
    )
}
