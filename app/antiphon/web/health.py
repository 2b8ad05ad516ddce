"""Whether this server is alive, and whether it can work."""

import shutil

import anyio
from fastapi import APIRouter

from antiphon.errors import UnavailableError
from antiphon.limits import MIB
from antiphon.storage.workers import worker_health
from antiphon.web.dependencies import ThisSite

router = APIRouter(tags=["health"])

_PATIENCE_SECONDS = 3
_LEAST_FREE_BYTES = 16 * MIB


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
async def ready(site: ThisSite) -> dict[str, str]:
    """Fails without the database. Without a worker it is degraded, since participants can still be served."""
    with anyio.move_on_after(_PATIENCE_SECONDS):
        # A thread of its own, because a frozen database holds up all those that requests share.
        worker = await anyio.to_thread.run_sync(
            worker_health, site.database, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
        )
        if shutil.disk_usage(site.settings.home).free < _LEAST_FREE_BYTES:
            return {"status": "degraded", "worker": worker, "disk": "full"}
        return {"status": "ok" if worker == "ok" else "degraded", "worker": worker}
    raise UnavailableError(f"The database has not answered in {_PATIENCE_SECONDS} s.")
