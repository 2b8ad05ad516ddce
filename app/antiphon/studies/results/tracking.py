"""A study's emotion over time: how its raters agree, its trackers, and the songs that they follow."""

import json
from collections import defaultdict
from dataclasses import asdict, replace

import numpy as np

from antiphon.analysis.av_space import default_axes
from antiphon.analysis.prediction import Model
from antiphon.audio.source import AudioSource, excerpt_id
from antiphon.errors import ConflictError, InputError, NotFoundError
from antiphon.judgements.facets import Cohort, Facet
from antiphon.progress import Progress, silent
from antiphon.storage.results import load_result, save_result, stamp_of
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies import Json
from antiphon.studies.clips import heard_clip, stored_audio
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import mean_curves, passages
from antiphon.studies.collected.roster import excluded_labels
from antiphon.studies.results.fitted import everyone
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown
from antiphon.studies.versions import newest_version
from antiphon.tracking.following import follow_audio, trajectory_blocks
from antiphon.tracking.ratings import agreement
from antiphon.tracking.songs import RatedSongs, matched, songs_from_audio
from antiphon.tracking.training import TrackerSet, evaluate_trackers, train_trackers

FEWEST_TO_SCORE = 5
_TRACKERS, _SUMMARY = "trackers", "trackers summary"


def train_study_trackers(site: Site, study: Study, method: str, progress: Progress = silent) -> None:
    """Learn the included participants' mean curves from the clips that they heard, and cross-validate."""
    stamp = stamp_of(site.database, study.id)
    rated = passages(site, included(study.id))
    if not rated:
        raise InputError("Nobody has rated an excerpt to its end yet, so there is nothing to learn from.")
    clips = [
        replace(AudioSource.of_path(heard_clip(site, study.id, each.clip), f"{each.name}.flac"), id=each.name)
        for each in rated
    ]
    loudness = newest_version(site, study).design.loudness
    songs = matched(songs_from_audio(clips, loudness, progress), mean_curves(rated))
    trackers = train_trackers(songs, method, progress=progress)
    enough = {name: curves for name, curves in songs.curves.items() if len(curves) >= FEWEST_TO_SCORE}
    tables = evaluate_trackers(RatedSongs(songs.songs, enough), [method], progress=progress)
    summary = {
        "method": method,
        "n_excerpts": len(rated),
        "raters": sorted({label for each in rated for curves in each.scored.values() for label in curves}),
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
    summary, excluded = json.loads(row.content), excluded_labels(site, study_id)
    # Trackers that do not name their raters may have learnt from anyone.
    holds_excluded = not is_fresh and bool(excluded & set(summary.get("raters", excluded)))
    return {**summary, "created_at": row.created_at, "is_fresh": is_fresh, "holds_excluded": holds_excluded}


def trackers_file(site: Site, study_id: int) -> bytes:
    row, summary = load_result(site.database, study_id, _TRACKERS), trackers_summary(site, study_id)
    if row is None or summary is None:
        raise NotFoundError("This study has no trackers yet, or an erasure has removed them. Train them.")
    if summary["holds_excluded"]:
        raise ConflictError("The trackers learnt from someone who is now excluded. Train them again.")
    return bytes(row.content)


def _follower(site: Site, study: Study, source: str, progress: Progress) -> TrackerSet | Model:
    """`source` is "trackers", or "comparisons" or "simulated" for the consensus of those answers."""
    if source == "trackers":
        if (summary := trackers_summary(site, study.id)) and summary["holds_excluded"]:
            train_study_trackers(site, study, summary["method"], progress)
        return TrackerSet.from_bytes(trackers_file(site, study.id))
    models = everyone(site, stamp_of(site.database, study.id), Cohort(source == "simulated"))
    if not models.dataset.dimensions:
        raise InputError("This study has no comparisons yet.")
    return Model.of(models.dataset, {name: models.fit(name) for name in models.dataset.dimensions})


def rater_agreement(wanted: ResultRequest, progress: Progress) -> Json:
    """By excerpt, and by participant."""
    rated = passages(wanted.site, included(wanted.study.id, wanted.cohort))
    excerpts = []
    people: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for done, passage in enumerate(rated):
        progress("Comparing raters", done, len(rated))
        for dimension, curves in sorted(passage.scored.items()):
            found = agreement(list(curves.values()))
            excerpts.append(
                {
                    "item": passage.item,
                    "name": passage.name,
                    "dimension": dimension,
                    "raters": len(curves),
                    "level": float(np.nanmean(passage.mean(dimension))),
                    "alpha": _mean([found.alpha]),
                    "spread": _mean([found.spread]),
                }
            )
            for (label, curve), correlation in zip(curves.items(), found.with_others, strict=True):
                people[label].append((correlation, bool(np.nanmin(curve) == np.nanmax(curve))))
    raters = [
        {
            "label": label,
            "curves": len(own),
            "with_others": _mean([correlation for correlation, _ in own]),
            "still": sum(still for _, still in own),
        }
        for label, own in sorted(people.items())
    ]
    return {"excerpts": excerpts, "raters": raters, "n_excerpts": len(rated)}


def _mean(values: list[float]) -> float | None:
    known = [value for value in values if not np.isnan(value)]
    return float(np.mean(known)) if known else None


def save_trajectory(
    site: Site, study: Study, name: str, key: str, source: str, staff_id: int, progress: Progress
) -> None:
    """Follow the song that is stored under `key`. A staff member's trajectory replaces their last."""
    stamp, song = stamp_of(site.database, study.id), stored_audio(site, excerpt_id(name), name, key)
    [trajectory] = follow_audio(_follower(site, study, source, progress), [song], progress=progress)
    content = {
        "name": name,
        "blocks": shown(trajectory_blocks(trajectory), trajectory.cohort),
        "path": {
            "times": trajectory.times.tolist(),
            "axes": default_axes(map(Facet, trajectory.means)),
            "curves": [
                {"name": each, "mean": mean.tolist(), "high": trajectory.band(each)[1].tolist()}
                for each, mean in trajectory.means.items()
            ],
        },
    }
    save_result(site.database, stamp, f"trajectory {staff_id}", json.dumps(content).encode())


def last_trajectory(site: Site, study_id: int, staff_id: int) -> Json:
    if row := load_result(site.database, study_id, f"trajectory {staff_id}"):
        return dict(json.loads(row.content))
    raise NotFoundError("You have not followed a song in this study yet.")
