"""Whether this server is alive, and whether it can work."""

from fastapi import APIRouter

from antiphon.web.dependencies import ThisSite

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
def ready(site: ThisSite) -> dict[str, str]:
    site.database.ping()
    return {"status": "ok"}
