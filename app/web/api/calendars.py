"""The calendars that were imported or subscribed to."""

from datetime import datetime
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.calendars.following import item_counts
from ....domain.schedule.calendars.sources import CalendarSource
from ..dependencies import Keeper, Visitor
from ..rows import Body, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/calendars", tags=["Schedule"])


class CalendarRow(Row):
    name: str
    host: str | None = Field(description="Null for a file. The rest of an address is a secret.")
    item_count: int
    checked_at: datetime | None
    problem: str | None = Field(description="Why the last refresh failed.")

    @classmethod
    def of(cls, unit: UnitOfWork, record: CalendarSource) -> Self:
        return cls.model_validate(dict(record) | {"host": record.host, "item_count": item_counts(unit)[record.uid]})


class Calendars(BaseModel):
    items: list[CalendarRow]


class NewSubscription(Body):
    url: str = Field(min_length=1, examples=["webcal://calendar.example/team.ics"])
    name: str = Field(default="", description="By default the calendar's own.")


@router.get("")
def list_calendars(keeper: Keeper, visitor: Visitor) -> Calendars:
    with keeper.unit(visitor.context) as unit:
        return Calendars(items=[CalendarRow.of(unit, each) for each in unit.every(CalendarSource)])


@router.post("", status_code=201)
def subscribe_to_calendar(new: NewSubscription, writer: Writer) -> Written[CalendarRow]:
    """It is fetched now, and then every hour."""
    return writer.written(writer.write("calendar_subscribe", new.model_dump()), CalendarSource, CalendarRow.of)


@router.post("/{id}/refresh")
def refresh_calendar(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(CalendarSource, id, "calendar_refresh"))


@router.delete("/{id}")
def remove_calendar(id: RowId, writer: Writer) -> Receipt:
    """With all its events and to-dos, so it is a proposal."""
    return Receipt.of(writer.change(CalendarSource, id, "calendar_delete"))
