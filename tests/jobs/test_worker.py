import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from antiphon.errors import InputError
from antiphon.jobs.handlers import HANDLERS
from antiphon.jobs.worker import run_pending
from antiphon.storage import queue
from antiphon.storage.tables import jobs

pytestmark = pytest.mark.both_databases


@pytest.fixture
def submit(site, monkeypatch):
    def submit(run, **arguments):
        monkeypatch.setitem(HANDLERS, "trial", lambda job, **_: run(job))
        with site.database.write() as connection:
            return queue.enqueue(site.database, connection, "trial", study_id=None, arguments=arguments)

    return submit


def lapse(site):
    with site.database.write() as connection:
        connection.execute(update(jobs).values(lease_until=0))


def test_equal_requests_share_a_job_until_it_starts(site, submit):
    first = submit(lambda job: job.arguments, n=1)
    assert submit(lambda job: job.arguments, n=1) == first
    run_pending(site)
    assert queue.find_job(site.database, first).result == {"n": 1}
    assert submit(None, n=1) != first


def test_one_worker_gets_a_job(site, submit):
    submit(None)
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda _: queue.claim(site.database, "slow"), range(6)))
    assert sum(claim is not None for claim in claims) == 1


def test_a_dead_workers_job_runs_again_and_its_late_result_is_ignored(site, submit):
    job_id = submit(lambda job: "second")
    dead = queue.claim(site.database, "slow")
    run_pending(site)
    assert queue.find_job(site.database, job_id).state == "running"
    lapse(site)
    run_pending(site)
    assert not queue.record(site.database, dead, result="first")
    assert queue.find_job(site.database, job_id).result == "second"


def test_a_job_that_kills_every_worker_fails_in_the_end(site, submit):
    job_id = submit(None)
    for _ in range(5):
        queue.claim(site.database, "slow")
        lapse(site)
    run_pending(site)
    assert "worker died" in queue.find_job(site.database, job_id).error


def test_cancelling_stops_the_handler(site, submit):
    reached = []

    def run(job):
        queue.cancel(site.database, job.id)
        for done in range(1000):
            job.progress("Waiting", done, 1000)
            time.sleep(0.01)
        reached.append("the end")

    job_id = submit(run)
    run_pending(site)
    assert (queue.find_job(site.database, job_id).state, reached) == ("cancelled", [])


def test_a_failure_keeps_its_message(site, submit):
    def run(job):
        raise InputError("song.mp3 is silent.")

    job_id = submit(run)
    run_pending(site)
    job = queue.find_job(site.database, job_id)
    assert (job.state, job.error) == ("failed", "song.mp3 is silent.")
