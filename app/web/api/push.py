"""Turning Web Push on and off for the browser that is calling."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ....adapters.web_push import Browser
from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.delivery.destinations import Destination
from ....domain.schedule.delivery.subscriptions import Subscription, drop, subscriptions
from ...jobs.pushing import server_key
from ..browsers import browser_name
from ..dependencies import InPerson, Keeper, ThisSite
from ..errors import Problem
from ..writes import Receipt, Writer

router = APIRouter(prefix="/push", tags=["Live updates"])


class PushKeys(BaseModel):
    p256dh: Annotated[str, Field(max_length=100)]
    auth: Annotated[str, Field(max_length=100)]


class PushSubscription(BaseModel):
    """What a browser's `PushSubscription.toJSON()` gives."""

    endpoint: Annotated[str, Field(max_length=2000)]
    keys: PushKeys


class PushState(BaseModel):
    public_key: str = Field(description="The `applicationServerKey` to subscribe with.")
    session: UUID
    endpoint: str | None = Field(description="That of this session's subscription, if it has one.")


@router.get("")
def show_push(visitor: InPerson, keeper: Keeper) -> PushState:
    assert visitor.session
    with keeper.unit(visitor.context) as unit:
        endpoint = next((each.endpoint for _, each in _of_session(unit, visitor.session)), None)
        return PushState(public_key=server_key(unit.connection).public, session=visitor.session, endpoint=endpoint)


@router.put("")
def turn_push_on(
    body: PushSubscription, visitor: InPerson, writer: Writer, site: ThisSite, request: Request
) -> Receipt:
    """The browser becomes a destination until this session ends."""
    networks = site.keeper.settings.private_destinations
    if fault := Browser(body.endpoint, body.keys.p256dh, body.keys.auth, networks).fault():
        raise Problem(422, f"push.{fault}")
    about = {
        "session": str(visitor.session),
        "site": site.public_url or request.headers.get("origin", ""),
        "name": browser_name(request.headers.get("user-agent", "")),
    }
    return Receipt.of(writer.write("push_subscribe", {"endpoint": body.endpoint, **dict(body.keys), **about}))


@router.post("/test")
def send_test_push(visitor: InPerson, writer: Writer) -> Receipt:
    with writer.keeper.unit(visitor.context) as unit:
        if not (ids := [destination.id for destination, _ in _of_session(unit, visitor.session)]):
            raise Problem(409, "push.off")
    return Receipt.of(writer.write("destination_test", {"ids": ids}))


@router.delete("", status_code=204)
def turn_push_off(visitor: InPerson, keeper: Keeper) -> None:
    """There is no undo, since the browser ends its subscription too."""
    with keeper.unit(visitor.context, lock=True) as unit:
        for destination, _ in _of_session(unit, visitor.session):
            drop(unit, destination.uid)


def _of_session(unit: UnitOfWork, session: UUID | None) -> list[tuple[Destination, Subscription]]:
    return [(destination, each) for destination, each in subscriptions(unit) if each.session == str(session)]
