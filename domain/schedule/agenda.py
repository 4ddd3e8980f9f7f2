"""What is on in a period: every occurrence of every reminder and imported event."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, select

from ...language.wording import Localizer
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .events import TICK, Event
from .reminders import Reminder, reminders

LONGEST = timedelta(days=366 * 50)
MOST_ITEMS = 100_000

_ANY_ZONE = timedelta(days=2)
_MINUTE = timedelta(minutes=1)
_MAY_BE_ON = (
    select(reminders)
    .where(
        reminders.c.user_id == bindparam("user"),
        reminders.c.start < bindparam("latest"),
        reminders.c.repeat.is_not(None)
        | reminders.c.calendar.is_not(None)
        | (reminders.c.start + reminders.c.length > bindparam("once_from")) & (reminders.c.length > timedelta(0))
        | reminders.c.snoozed_to.is_not(None)
        | reminders.c.start.between(bindparam("once_from"), bindparam("once_to")),
        reminders.c.last.is_(None) | (reminders.c.last >= bindparam("earliest")),
        ~reminders.c.paused,
    )
    .order_by(reminders.c.id)
)


@dataclass(frozen=True)
class Item:
    reminder: Reminder
    event: Event
    start: datetime
    """In the user's zone. An all-day event keeps its date in any zone."""
    day: date
    """The first day of the period that it is on."""
    state: Literal["overdue", "done"] | None

    @property
    def text(self) -> str:
        return self.event.text or self.reminder.text

    @property
    def place(self) -> str:
        return self.reminder.place or self.event.place

    @property
    def last_day(self) -> date:
        """One that ends at midnight is not on the day that begins then."""
        event = self.event
        if event.all_day:  # A change of the clocks makes its length an hour more or less than its days.
            return self.start.date() + timedelta(days=max(round(event.length / timedelta(days=1)) - 1, 0))
        return (event.start + max(event.length - TICK, timedelta(0))).astimezone(self.start.tzinfo).date()

    @property
    def began_earlier(self) -> bool:
        return self.start.date() < self.day

    @property
    def end(self) -> datetime:
        return (self.event.start + self.event.length).astimezone(self.start.tzinfo)

    def data(self) -> dict[str, Any]:
        start = self.start.date() if self.event.all_day else self.start
        state = {"state": self.state} if self.state else {}
        lasting = {"last_day": self.last_day.isoformat()} if self.last_day > self.start.date() else {}
        lasting |= {"end": self.end.isoformat()} if self.event.length and not self.event.all_day else {}
        place = {"place": self.place} if self.place else {}
        return {"id": self.reminder.id, "text": self.text, "start": start.isoformat()} | lasting | place | state

    def clock(self, voice: Localizer) -> str:
        if self.event.all_day:
            return voice.say("agenda.all_day")
        if self.began_earlier:
            return voice.say("agenda.continues")
        ends_that_day = self.event.length and self.last_day == self.start.date()
        return f"{self.start:%H:%M}–{self.end:%H:%M}" if ends_that_day else f"{self.start:%H:%M}"

    def name(self, voice: Localizer) -> str:
        text = self.text or voice.say("reminder.untitled")
        if self.place not in text:
            text = f"{text} · {self.place}"
        if self.last_day > self.start.date():
            end = voice.day(self.last_day, weekday=True) if self.event.all_day else voice.moment(self.end)
            text = voice.say("agenda.until", text=text, end=end)
        return voice.say(f"agenda.{self.state}", text=text) if self.state else text


def agenda(unit: UnitOfWork, first: date, end: date) -> list[Item]:
    """From the first day up to, but without, `end`, in order. What lasts several days is there once."""
    if not timedelta(0) < end - first <= LONGEST:
        raise Refusal("agenda.bad_period", years=LONGEST.days // 366)
    return _items(unit, first, end)


def folded(items: Sequence[Item], *, routines: bool = False) -> list[list[Item]]:
    """What repeats within a day as one group a day, and everything else alone. Or each routine as one group in all."""
    groups: dict[object, list[Item]] = {}
    for place, item in enumerate(items):
        reminder = item.reminder
        if routines and reminder.is_routine and not item.state:
            groups.setdefault((reminder.id,), []).append(item)
        else:
            groups.setdefault((reminder.id, item.day) if reminder.is_frequent else place, []).append(item)
    return list(groups.values())


def _items(unit: UnitOfWork, first: date, end: date, *, minute: datetime | None = None) -> list[Item]:
    """With a `minute`, plain one-off reminders at other times are not read: they have no length."""
    start, stop = (datetime.combine(day, time(), unit.user.zone) for day in (first, end))
    period: dict[str, Any] = {"earliest": start - _ANY_ZONE, "latest": stop + _ANY_ZONE}
    period["once_from"], period["once_to"] = (minute, minute + _MINUTE) if minute else (start, stop + _ANY_ZONE)
    items = []
    for reminder in unit.read(Reminder, _MAY_BE_ON, **period):
        found = (_item(unit, reminder, event, first) for event in _occurrences(reminder, start, stop))
        items += [item for item in found if item.start.date() < end and first <= item.last_day]
        if len(items) > MOST_ITEMS:
            raise Refusal("agenda.too_full")
    return sorted(items, key=lambda item: (item.start.timestamp(), not item.event.all_day))


def _occurrences(reminder: Reminder, start: datetime, end: datetime) -> list[Event]:
    """One that was snoozed past its time is at the snooze's end instead. An appointment stays where it is."""
    events, to, was = reminder.events_around(start, end), reminder.snoozed_to, reminder.fired_for
    was = was or (None if reminder.repeats or reminder.calendar else reminder.start)
    if to is None or (was and (to <= was or reminder.calendar or reminder.length)):
        return events
    return [*(each for each in events if each.start != was), Event(to.astimezone(UTC), (to,))]


def clashes(unit: UnitOfWork, reminder: Reminder) -> list[Item]:
    """What else begins in the same minute as its next occurrence, or overlaps it."""
    event = reminder.next_event
    if event is None or event.all_day or reminder.is_frequent:
        return []
    day = event.start.astimezone(unit.user.zone).date()
    minute = event.start.replace(second=0, microsecond=0)
    until = minute + max(event.length, _MINUTE)
    return [
        item
        for item in _items(unit, day, day + timedelta(days=1), minute=None if event.length else minute.astimezone(UTC))
        if item.reminder.id != reminder.id
        and not (item.event.all_day or item.state or item.reminder.is_frequent)
        and minute - max(item.event.length - TICK, timedelta(0)) <= item.event.start < until
    ]


def _item(unit: UnitOfWork, reminder: Reminder, event: Event, first: date) -> Item:
    zone, fired_at = unit.user.zone, reminder.fired_at
    start = event.start.astimezone(zone)
    if event.all_day:
        start = datetime.combine(event.start.astimezone(ZoneInfo(reminder.zone)), time(), zone)
    is_latest = fired_at in event.alarms or event.start in (reminder.fired_for, reminder.snoozed_to)
    owed = fired_at and not reminder.calendar and (not reminder.repeats or is_latest)
    overdue = owed and event.start + event.length <= unit.moment
    state = "done" if reminder.done_at else "overdue" if overdue else None
    return Item(reminder, event, start, max(start.date(), first), state)
