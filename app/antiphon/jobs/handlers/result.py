"""Work out something that an admin page shows: a model, a plan, an evaluation."""

from antiphon.jobs.job import Job
from antiphon.studies.lookup import study_by_id
from antiphon.studies.results.cache import ResultRequest, refresh


def run(job: Job) -> None:
    refresh(ResultRequest(job.site, study_by_id(job.site, job.study_id), **job.arguments), job.progress)
