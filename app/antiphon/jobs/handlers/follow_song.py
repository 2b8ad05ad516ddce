"""Work out an uploaded song's trajectory. The song itself is not kept."""

import json
from typing import Any

from antiphon.analysis.av_space import default_axes
from antiphon.audio.source import excerpt_id
from antiphon.jobs.job import Job
from antiphon.jobs.uploads import uploaded
from antiphon.judgements.facets import Facet
from antiphon.storage.results import save_result, stamp_of
from antiphon.studies.authoring.preparation import stored_audio
from antiphon.studies.lookup import study_by_id
from antiphon.studies.results.showing import shown
from antiphon.studies.results.trackers import study_follower
from antiphon.tracking.following import follow_audio, trajectory_blocks


def run(job: Job) -> dict[str, Any]:
    site, name, source = job.site, job.arguments["name"], job.arguments["source"]
    study, stamp = study_by_id(site, job.study_id), stamp_of(site.database, job.study_id)
    with uploaded(job) as key:
        song = stored_audio(site, excerpt_id(name), name, key)
        [trajectory] = follow_audio(study_follower(site, study, source), [song], progress=job.progress)
    content = {
        "name": name,
        "blocks": shown(trajectory_blocks(trajectory), source == "simulated"),
        "path": {
            "times": trajectory.times.tolist(),
            "axes": default_axes(map(Facet, trajectory.means)),
            "curves": [
                {"name": each, "mean": mean.tolist(), "high": trajectory.band(each)[1].tolist()}
                for each, mean in trajectory.means.items()
            ],
        },
    }
    save_result(site.database, stamp, result_name(job.arguments["staff"]), json.dumps(content).encode())
    return {}


def result_name(staff_id: int) -> str:
    """Each staff member's latest trajectory replaces their last."""
    return f"trajectory {staff_id}"
