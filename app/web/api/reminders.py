"""Reminders, to-dos and imported events."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import ColumnElement

from ....domain.core.matching import has_words
from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.calendars.series import LAST_MOMENT
from ....domain.schedule.reminders import ACTIVE, TODO, Reminder, Status, overdue_at, reminders
from ....domain.schedule.skipping import restorable
from ....language import Repeat
from ....language.times.describe import describe_repeat
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, Phrase, Row, RowId, get_row
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/reminders", tags=["Schedule"])

Which = Literal["active", "paused", "todo", "overdue", "done"]
When = Annotated[
    str,
    Field(
        description="An ISO date or time, or words in either language.",
        examples=["2027-03-11T15:00", "every weekday at 8:15", "明早8点"],
    ),
]
Occurrence = Annotated[Phrase, Field(description="The `start` of one occurrence, as the agenda gives it.")]


class ReminderRow(Row):
    text: str
    status: Status
    timing: str = Field(description="When it fires, in words.")
    start: datetime | date | None = Field(description="Of its next occurrence, or its only one.")
    next_at: datetime | None = Field(description="When it fires next.")
    fired_at: datetime | None = Field(description="When it last fired, until it is marked done.")
    repeats: bool
    repeat: Repeat | None
    rule: str = Field(description="The repetition in words.")
    imported: bool
    before_minutes: float
    nag_minutes: float | None
    end: datetime | date | None = Field(description="Of that occurrence. Of an all-day one, its last day.")
    place: str
    alerts: list[str] = Field(description="Those beside its own time, as `alerts` takes them.")
    last_done_at: datetime | None

    @classmethod
    def of(cls, unit: UnitOfWork, record: Reminder) -> Self:
        event, minute = record.shown_event, timedelta(minutes=1)
        start, end = event and event.start, event.start + event.length if event and event.length else None
        moments = {"start": start, "next_at": record.next_at, "fired_at": record.fired_at}
        moments |= {"end": end, "last_done_at": record.last_done_at or record.done_at}
        shown: dict[str, object] = {name: at and at.astimezone(unit.user.zone) for name, at in moments.items()}
        if event and event.all_day:
            shown["start"] = first = event.start.astimezone(ZoneInfo(record.zone)).date()
            shown["end"] = first + timedelta(days=max(round(event.length / timedelta(days=1)) - 1, 0))
        shown |= {
            "status": record.status,
            "timing": record.timing(unit.voice),
            "repeats": record.repeats,
            "rule": describe_repeat(record.repeat, unit.voice.language) if record.repeat else "",
            "imported": bool(record.calendar),
            "place": record.place or (event.place if event else ""),
            "alerts": [each.words() for each in record.alerts],
            "before_minutes": record.notice / minute,
            "nag_minutes": record.nag / minute if record.nag else None,
        }
        return cls.model_validate(dict(record) | shown)


class ReminderChange(Body):
    text: str = ""
    when: When = ""
    before: str = Field(default="", description='How long before to fire: "15 min", or "0 min".')
    nag: str = Field(default="", description='How often to fire again until it is done: "10 min", or "off".')
    end: str = Field(default="", description='A clock time, a last day, a length, or "off".')
    place: str = Field(default="", description='Or "off".')
    alerts: str = Field(default="", description='All further alerts: "1 hour, the night before", or "off".')
    occurrence: Occurrence = ""


class NewReminder(Body):
    text: str = Field(min_length=1)
    when: When = ""
    before: str = ""
    nag: str = ""
    end: str = ""
    place: str = ""
    alerts: str = ""


class Until(Body):
    until: str = Field(default="", description="A time, or a length of time.", examples=["1 hour"])


class Skip(Body):
    occurrence: Occurrence = ""


@router.get("")
def list_reminders(
    keeper: Keeper,
    visitor: Visitor,
    paging: Paging,
    status: Which | None = None,
    q: Annotated[Phrase, Query(description="Words of its text.")] = "",
) -> Page[ReminderRow]:
    """The one set last first."""
    with keeper.unit(visitor.context) as unit:
        where = [_having(unit, status)] if status else []
        where += [has_words(reminders.c.text, q)] if q else []
        where += [reminders.c.id < after] if (after := paging.after(int)) is not None else []
        found = unit.newest(Reminder, *where, limit=paging.limit + 1)
        return paging.page([ReminderRow.of(unit, each) for each in found], key=lambda row: row.id)


@router.post("", status_code=201)
def add_reminder(new: NewReminder, writer: Writer) -> Written[ReminderRow]:
    """With nothing but its text, it is a to-do."""
    given = new.model_dump(exclude_defaults=True)
    outcome = writer.write("todo_insert" if given.keys() == {"text"} else "schedule_insert", given)
    return writer.written(outcome, Reminder, ReminderRow.of)


@router.get("/{id}")
def get_reminder(id: RowId, keeper: Keeper, visitor: Visitor) -> ReminderRow:
    with keeper.unit(visitor.context) as unit:
        return ReminderRow.of(unit, get_row(unit, Reminder, id))


@router.patch("/{id}")
def change_reminder(id: RowId, change: ReminderChange, writer: Writer) -> Written[ReminderRow]:
    """With `occurrence` and `when`, that one of a series moves. It is returned with an id of its own."""
    return _changed(writer, id, "schedule_update", change.model_dump(exclude={"occurrence"}), period=change.occurrence)


@router.delete("/{id}")
def delete_reminder(id: RowId, writer: Writer) -> Receipt:
    """The whole series, if it repeats."""
    return Receipt.of(writer.change(Reminder, id, "schedule_delete"))


@router.post("/{id}/done")
def mark_reminder_done(id: RowId, writer: Writer) -> Written[ReminderRow]:
    """A series is done for the time that it last fired or, with none owed, for its next time today."""
    return _changed(writer, id, "schedule_done", {})


@router.post("/{id}/snooze")
def snooze_reminder(id: RowId, writer: Writer, body: Until | None = None) -> Written[ReminderRow]:
    """By default for 10 minutes."""
    return _changed(writer, id, "schedule_snooze", dict(body or {}))


@router.post("/{id}/skip")
def skip_reminder(id: RowId, writer: Writer, body: Skip | None = None) -> Written[ReminderRow]:
    """One occurrence of a series, by default the next. A date skips all of that day's."""
    return _changed(writer, id, "schedule_skip", {}, period=body.occurrence if body else "")


@router.get("/{id}/skipped")
def list_skipped(id: RowId, keeper: Keeper, visitor: Visitor) -> list[datetime]:
    """The next 20 skipped occurrences that can be brought back."""
    with keeper.unit(visitor.context) as unit:
        found = restorable(unit, get_row(unit, Reminder, id), unit.moment, LAST_MOMENT)
        return [each.astimezone(unit.user.zone) for each in found]


@router.post("/{id}/unskip")
def unskip_reminder(id: RowId, writer: Writer, body: Skip | None = None) -> Written[ReminderRow]:
    """Bring back one skipped occurrence, or by default all that are to come."""
    return _changed(writer, id, "schedule_unskip", {}, period=body.occurrence if body else "")


@router.post("/{id}/pause")
def pause_reminder(id: RowId, writer: Writer, body: Until | None = None) -> Written[ReminderRow]:
    return _changed(writer, id, "schedule_pause", dict(body or {}))


@router.post("/{id}/resume")
def resume_reminder(id: RowId, writer: Writer) -> Written[ReminderRow]:
    return _changed(writer, id, "schedule_resume", {})


def _changed(writer: Writer, id: int, tool: str, arguments: dict[str, str], **more: str) -> Written[ReminderRow]:
    return writer.written(writer.change(Reminder, id, tool, arguments | more), Reminder, ReminderRow.of)


def _having(unit: UnitOfWork, status: Which) -> ColumnElement[bool]:
    done, overdue = reminders.c.done_at.is_not(None), overdue_at(unit.moment)
    return {"active": ACTIVE, "paused": reminders.c.paused, "todo": TODO, "overdue": overdue, "done": done}[status]
