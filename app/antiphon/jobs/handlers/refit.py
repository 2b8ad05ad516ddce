"""Refit a study's panel."""

from typing import Any

from antiphon.errors import ConflictError
from antiphon.jobs.job import Job
from antiphon.studies.results.refit import refit_panels


def run(job: Job) -> dict[str, Any]:
    try:
        return {"fits": refit_panels(job.site, job.study_id)}
    except ConflictError:
        return {"fits": []}  # the erasure that overtook this fit has queued another
