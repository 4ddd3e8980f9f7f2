"""For load balancers and Prometheus."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel, Field
from sqlalchemy import Connection, func, select

from ....domain.people.users import users
from ....domain.schedule.delivery.backlog import overdue_since
from ....storage.jobs import Status, jobs
from ..dependencies import Admin, ThisSite
from ..errors import Problem
from ..identity import voice_of
from . import PREFIX

open_router = APIRouter(tags=["Health"])
admin_router = APIRouter(tags=["Health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    warning: str | None = Field(default=None, exclude_if=lambda value: value is None)


@open_router.head("/healthz", include_in_schema=False)
@open_router.get("/healthz")
async def is_alive() -> Health:
    """The process answers. It does not look at the database, which a restart would not mend."""
    return Health()


@open_router.head("/readyz", include_in_schema=False)
@open_router.get("/readyz")
def is_ready(site: ThisSite, request: Request) -> Health:
    """The database answers and has room, due reminders are delivered, and the server is not stopping. Otherwise 503."""
    if site.closing.is_set():
        raise Problem(503, "http.unavailable")
    if (disk := site.keeper.database.disk).is_full():
        raise Problem(503, "disk.no_room")
    with site.keeper.database.transaction() as connection:
        if overdue_since(connection, site.keeper.clock()):
            raise Problem(503, "http.overdue")
    free = disk.megabytes_if_low()
    return Health(warning=None if free is None else voice_of(request).say("disk.low", free=free))


@open_router.get(f"{PREFIX}/openapi.json", include_in_schema=False)
def describe(request: Request) -> object:
    """A LangGraph server keeps /openapi.json and /metrics for itself, so ours are under the API's prefix too."""
    return request.app.openapi()


@open_router.get("/metrics", include_in_schema=False)
@admin_router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def show_metrics(_: Admin, site: ThisSite) -> Response:
    """In Prometheus's text format. Also at /metrics."""
    with site.keeper.database.transaction() as connection:
        shared = _shared(connection, site.keeper.clock())
    free = Gauge("daykeeper_disk_free_bytes", "Infinite for a named server.", registry=shared)
    free.set(site.keeper.database.disk.free_megabytes() * 2**20)
    text = generate_latest(site.metrics.registry) + generate_latest(shared)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _shared(connection: Connection, now: datetime) -> CollectorRegistry:
    """What is in the database, and so the same from every process."""
    registry = CollectorRegistry()
    Gauge("daykeeper_users", "Users.", registry=registry).set(
        connection.execute(select(func.count()).select_from(users)).scalar_one()
    )
    counts = Gauge("daykeeper_jobs", "Background jobs.", ["kind", "status"], registry=registry)
    for kind, status, count in connection.execute(
        select(jobs.c.kind, jobs.c.status, func.count()).group_by(jobs.c.kind, jobs.c.status)
    ):
        counts.labels(kind, status).set(count)
    oldest = connection.scalar(select(func.min(jobs.c.run_at)).where(jobs.c.status == Status.WAITING)) or now
    delay = Gauge("daykeeper_job_delay_seconds", "How long the oldest due job has waited.", registry=registry)
    delay.set(max((now - oldest).total_seconds(), 0))
    return registry
