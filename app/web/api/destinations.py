"""Where reminders go besides the inbox, and the hours in which they wait."""

from datetime import time
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.delivery import destinations, outbox
from ....tools.schedule.delivery import standing
from ..dependencies import InPerson, Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(tags=["Settings"])


class LastSend(BaseModel):
    status: outbox.Status
    error: str | None
    text: str


class Destination(BaseModel):
    """Its URL holds a secret, and is never given back."""

    id: int
    name: str
    service: str
    last: LastSend | None


class NewDestination(Body):
    url: Annotated[str, Field(min_length=1, max_length=2000)]
    name: Annotated[str, Field(max_length=60)] = ""


class QuietHours(Body):
    on: bool
    start: time = time(22)
    end: time = time(7)


@router.get("/destinations")
def list_destinations(visitor: Visitor, keeper: Keeper, paging: Paging) -> Page[Destination]:
    with keeper.unit(visitor.context) as unit:
        return paging.cut([_shown(unit, each) for each in destinations.Destinations(unit).listed()])


@router.post("/destinations", status_code=201)
def add_destination(body: NewDestination, _: InPerson, writer: Writer) -> Written[Destination]:
    """Add an Apprise URL. A token may not, since every reminder would go on arriving there after it was revoked."""
    return writer.written(writer.write("destination_insert", body.model_dump()), destinations.Destination, _shown)


@router.delete("/destinations/{id}")
def remove_destination(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(destinations.Destination, id, "destination_delete"))


@router.post("/destinations/{id}/test")
def send_test(id: RowId, writer: Writer) -> Receipt:
    """Queue a test message. The destination's `last` tells what became of it."""
    return Receipt.of(writer.change(destinations.Destination, id, "destination_test"))


@router.get("/quiet-hours")
def show_quiet_hours(visitor: Visitor, keeper: Keeper) -> QuietHours:
    with keeper.unit(visitor.context) as unit:
        hours = destinations.Destinations(unit).quiet_hours()
    return QuietHours(on=True, start=hours.start, end=hours.end) if hours else QuietHours(on=False)


@router.put("/quiet-hours")
def set_quiet_hours(body: QuietHours, writer: Writer) -> Receipt:
    """A time that is left out stays as it is."""
    times = body.model_dump(exclude={"on"}, exclude_unset=True)
    # With am or pm, because the tool takes a bare "9:00" to mean the evening.
    words = {name: f"{each:%I:%M} {'am' if each.hour < 12 else 'pm'}" for name, each in times.items()}
    return Receipt.of(writer.write("quiet_hours_update", words | {"off": not body.on}))


def _shown(unit: UnitOfWork, destination: destinations.Destination) -> Destination:
    sends = outbox.latest(unit, 1, to=destination)
    last = next((LastSend(status=e.status, error=e.error, text=standing(e, unit.voice)) for e in sends), None)
    return Destination(id=destination.id, name=destination.name, service=destination.service, last=last)
