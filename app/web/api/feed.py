"""A private address at which a calendar app can subscribe to the schedule."""

from datetime import datetime

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ....domain.people.access.logins import is_disabled
from ....domain.people.access.secrets import new_secret
from ....domain.schedule.calendars.feeds import digest_of, feed_owner, feed_since
from ....domain.schedule.calendars.writing import write_calendar
from ....tools.runtime.call import Context
from ..dependencies import InPerson, Keeper, ThisSite, Visitor
from ..errors import Problem
from ..transfers import Download
from ..writes import Writer

router = APIRouter(prefix="/calendar", tags=["Schedule"])
open_router = APIRouter(tags=["Schedule"])


class Feed(BaseModel):
    since: datetime | None = Field(description="Null while there is no feed.")


class NewFeed(BaseModel):
    url: str = Field(description="It is shown only this once.")


@router.get("/feed")
def read_feed(keeper: Keeper, visitor: Visitor) -> Feed:
    with keeper.unit(visitor.context) as unit:
        return Feed(since=feed_since(unit))


@router.post("/feed", status_code=201)
def open_feed(request: Request, site: ThisSite, writer: Writer, _: InPerson) -> NewFeed:
    """Each request makes a new address and ends the one before, whatever its `Idempotency-Key`."""
    secret = new_secret()
    writer.write("calendar_feed_save", {"digest": digest_of(secret)}, keyed=False)
    return NewFeed(url=site.url(request, f"/feeds/{secret}.ics"))


@router.delete("/feed", status_code=204)
def revoke_feed(writer: Writer) -> None:
    writer.write("calendar_feed_delete")


@router.get("/export", response_class=Download)
def export_calendar(keeper: Keeper, visitor: Visitor) -> Response:
    with keeper.unit(visitor.context) as unit:
        return Download(write_calendar(unit).encode(), "daykeeper.ics")


@open_router.get("/feeds/{secret}.ics", response_class=Response)
def serve_feed(secret: str, keeper: Keeper) -> Response:
    """The secret is the only credential, since a calendar app can send no other."""
    with keeper.database.transaction() as connection:
        owner = feed_owner(connection, secret)
        if owner is None or is_disabled(connection, owner):
            raise Problem(404, "http.not_found")
    with keeper.unit(Context.of_existing(owner)) as unit:
        return Response(write_calendar(unit), media_type="text/calendar", headers={"Cache-Control": "no-store"})
