"""What is on: each occurrence of each reminder and event, and what can be done about it."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ....domain.core.refusals import Refusal
from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.agenda import Item, agenda, folded
from ....domain.schedule.almanac import look_up
from ....domain.schedule.free_time import free_time
from ....language.times.days import DAY, YEARS, Days
from ..dependencies import Keeper, Visitor
from ..rows import Day

router = APIRouter(tags=["Schedule"])

LONGEST = timedelta(days=366)

Action = Literal["done", "snooze", "skip"]


class AgendaItem(BaseModel):
    reminder_id: int
    text: str
    start: datetime | date = Field(description="A date if it lasts all day.")
    end: datetime | None
    last_day: date = Field(description="An event of several days is listed once, even if it began before the period.")
    state: Literal["overdue", "done"] | None
    place: str
    repeats: bool
    routine: bool = Field(description="It happens every day, or every working day.")
    imported: bool
    times: int = Field(description="What repeats within a day is listed once a day, with this many times.")
    actions: list[Action] = Field(description="The reminder's routes that would act on this very occurrence.")


class Holiday(BaseModel):
    date: date
    name: str = Field(description="Empty for a weekend day that is worked in exchange for a holiday.")
    workday: bool


class Agenda(BaseModel):
    items: list[AgendaItem]
    holidays: list[Holiday] = Field(description="Of the country of your time zone.")


class FreeTime(BaseModel):
    start: datetime
    end: datetime


@router.get("/agenda")
def read_agenda(
    keeper: Keeper,
    visitor: Visitor,
    start: Annotated[Day | None, Query(description="By default today.")] = None,
    end: Annotated[Day | None, Query(description="The day after the last, at most 366 days on.")] = None,
) -> Agenda:
    with keeper.unit(visitor.context) as unit:
        start = start or unit.now.date()
        end = end or start + DAY
        if not timedelta(0) < end - start <= LONGEST:
            raise Refusal("agenda.bad_span", days=LONGEST.days)
        items = [_shown(unit, group) for group in folded(agenda(unit, start, end))]
        return Agenda(items=items, holidays=_holidays(unit, start, end))


@router.get("/agenda/free")
def read_free_time(keeper: Keeper, visitor: Visitor, day: Day) -> list[FreeTime]:
    """What is left of a day's 08:00 to 22:00. An appointment with no end takes an hour, and a routine no time."""
    with keeper.unit(visitor.context) as unit:
        return [FreeTime(start=start, end=end) for each in free_time(unit, day, day + DAY) for start, end in each.free]


def _shown(unit: UnitOfWork, group: list[Item]) -> AgendaItem:
    item = next((each for each in group if each.state or each.start > unit.moment), group[0])
    event = item.event
    return AgendaItem(
        reminder_id=item.reminder.id,
        text=item.text or unit.voice.say("reminder.untitled"),
        start=item.start.date() if event.all_day else item.start,
        end=item.end if event.length and not event.all_day else None,
        last_day=item.last_day,
        state=item.state,
        place=item.place,
        routine=item.reminder.is_routine,
        repeats=item.reminder.repeats,
        imported=bool(item.reminder.calendar),
        times=len(group),
        actions=_actions(unit, item),
    )


def _actions(unit: UnitOfWork, item: Item) -> list[Action]:
    """Done and snooze take no occurrence, so they are offered only on the one that they would answer."""
    reminder, event = item.reminder, item.event
    if item.state == "done":
        return []
    if not reminder.repeats:
        return [] if reminder.calendar and event.start <= unit.moment else ["done", "snooze"]
    if reminder.fired_at or reminder.again_at:
        is_latest = reminder.fired_at in event.alarms or event.start in (reminder.fired_for, reminder.snoozed_to)
        answers = is_latest and not reminder.calendar
    else:
        any_day = reminder.repeat is not None and reminder.repeat.after_done
        answers = reminder.next_event == event and (any_day or item.start.date() <= unit.now.date())
    actions: list[Action] = ["done", "snooze"] if answers else []
    return [*actions, "skip"] if event.start > unit.moment and event.start != reminder.snoozed_to else actions


def _holidays(unit: UnitOfWork, start: date, end: date) -> list[Holiday]:
    country = unit.voice.region
    if not country or start.year not in YEARS[1:-4]:
        return []
    try:
        days = [look_up(day, country, unit.voice) for day in Days(start, end)]
    except Refusal:  # A country with no known calendar.
        return []
    return [Holiday(date=d.date, name=d.holiday or "", workday=d.workday) for d in days if d.holiday or d.swapped]
