"""Metrics for Prometheus. It signs in with an API token."""

from types import SimpleNamespace

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily

from antiphon.storage.queue import UNFINISHED, count_jobs
from antiphon.storage.workers import worker_health
from antiphon.web.admin.access import SignedIn
from antiphon.web.dependencies import ThisSite
from antiphon.web.observer import request_metrics

router = APIRouter(tags=["admin"])


@router.get("/api/admin/metrics", response_class=Response)
def metrics(site: ThisSite, staff: SignedIn) -> Response:
    waiting = GaugeMetricFamily("antiphon_jobs", "Unfinished jobs.", labels=["state"])
    for state in UNFINISHED:
        waiting.add_metric([state], count_jobs(site.database, state))
    is_well = worker_health(site.database) == "ok"
    worker = GaugeMetricFamily("antiphon_worker_ok", "1 while a worker runs and is not starved.", is_well)
    queue = generate_latest(SimpleNamespace(collect=lambda: [waiting, worker]))
    return Response(request_metrics() + queue, media_type=CONTENT_TYPE_LATEST)
