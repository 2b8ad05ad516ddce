"""A study's trackers: trained on its continuous ratings, and kept with its other results."""

import json
from dataclasses import asdict

from antiphon.analysis.prediction import Model
from antiphon.errors import InputError, NotFoundError
from antiphon.progress import Progress, silent
from antiphon.storage.database import Record
from antiphon.storage.results import load_result, save_result, stamp_of
from antiphon.storage.site import Site
from antiphon.studies import Json
from antiphon.studies.authoring.preparation import stored_audio
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import mean_curves, passages
from antiphon.studies.results.cache import ResultRequest
from antiphon.studies.results.fitted import fitted
from antiphon.studies.versions import newest_version
from antiphon.tracking.songs import RatedSongs, matched, songs_from_audio
from antiphon.tracking.training import TrackerSet, evaluate_trackers, train_trackers

FEWEST_TO_SCORE = 5
_TRACKERS, _SUMMARY = "trackers", "trackers summary"


def train_study_trackers(site: Site, study: Record, method: str, progress: Progress = silent) -> None:
    """Learn the included participants' mean curves from the clips that they heard, and cross-validate."""
    stamp = stamp_of(site.database, study.id)
    rated = passages(site, included(study.id))
    if not rated:
        raise InputError("Nobody has rated an excerpt to its end yet, so there is nothing to learn from.")
    clips = [stored_audio(site, passage.name, f"{passage.name}.flac", passage.clip) for passage in rated]
    loudness = newest_version(site, study).design.loudness
    songs = matched(songs_from_audio(clips, loudness, progress), mean_curves(rated))
    trackers = train_trackers(songs, method, progress=progress)
    enough = {name: curves for name, curves in songs.curves.items() if len(curves) >= FEWEST_TO_SCORE}
    tables = evaluate_trackers(RatedSongs(songs.songs, enough), [method], progress=progress)
    summary = {
        "method": method,
        "n_excerpts": len(rated),
        "scores": {name: {m: asdict(row) for m, row in rows.items()} for name, rows in tables.items()},
    }
    progress("Saving", 0, 1)  # a cancelled job stops here
    save_result(site.database, stamp, _TRACKERS, trackers.to_bytes())
    save_result(site.database, stamp, _SUMMARY, json.dumps(summary).encode())


def trackers_summary(site: Site, study_id: int) -> Json | None:
    row = load_result(site.database, study_id, _SUMMARY)
    if row is None:
        return None
    is_fresh = row.stamp == stamp_of(site.database, study_id).text
    return {**json.loads(row.content), "created_at": row.created_at, "is_fresh": is_fresh}


def trackers_file(site: Site, study_id: int) -> bytes:
    row = load_result(site.database, study_id, _TRACKERS)
    if row is None:
        raise NotFoundError("This study has no trackers yet, or an erasure has removed them. Train them.")
    return bytes(row.content)


def study_follower(site: Site, study: Record, source: str) -> TrackerSet | Model:
    """`source` is "trackers", or "comparisons" or "simulated" for the consensus of those answers."""
    if source == "trackers":
        return TrackerSet.from_bytes(trackers_file(site, study.id))
    models = fitted(ResultRequest(site, study, "trajectory", source == "simulated"))
    if not models.dataset.dimensions:
        raise InputError("This study has no comparisons yet.")
    return Model.of(models.dataset, {name: models.fit(name) for name in models.dataset.dimensions})
