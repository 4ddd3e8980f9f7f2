"""A reminder and its table. A to-do is one with no time, and an imported event one whose times a calendar gives."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from heapq import merge
from itertools import groupby, islice
from typing import ClassVar, Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field, computed_field, field_serializer
from sqlalchemy import Boolean, Column, ColumnElement, DateTime, Index, Interval, Text, Time, Uuid, func
from sqlalchemy.dialects.postgresql import JSONB

from ...language.times.describe import describe_repeat
from ...language.times.leads import Lead
from ...language.times.official import calendar_published
from ...language.wording import Localizer
from ..core.records import Record, record_table
from .events import TICK, Event
from .timing import Stretch, Timing

Status = Literal["active", "paused", "todo", "fired", "done"]
"""Only an active one has a time at which it will fire."""

Priority = Literal["high", "low"]

END_OF_DAY = time(23, 59, 59)

_MOST_SKIPS = 5
_CALENDAR_WARNING = timedelta(days=60)

reminders = record_table(
    "reminders",
    Column("text", Text, nullable=False),
    Column("list_name", Text),
    Column("deadline", DateTime(timezone=True)),
    Column("priority", Text),
    Column("source_uid", Uuid),
    Column("zone", Text, nullable=False),
    Column("start", DateTime(timezone=True)),
    Column("repeat", JSONB(none_as_null=True)),
    Column("notice", Interval, nullable=False),
    Column("next_at", DateTime(timezone=True)),
    Column("calendar", Text),
    Column("last", DateTime(timezone=True)),
    Column("hour", Time, nullable=False, server_default="09:00"),
    Column("skipped", JSONB, nullable=False, server_default="[]"),
    Column("paused", Boolean, nullable=False, server_default="false"),
    Column("nag", Interval),
    Column("again_at", DateTime(timezone=True)),
    Column("fired_at", DateTime(timezone=True)),
    Column("done_at", DateTime(timezone=True)),
    Column("length", Interval, nullable=False, server_default="00:00:00"),
    Column("all_day", Boolean, nullable=False, server_default="false"),
    Column("place", Text, nullable=False, server_default=""),
    Column("alerts", JSONB, nullable=False, server_default="[]"),
    Column("breaks", JSONB, nullable=False, server_default="[]"),
    Column("series_uid", Uuid),
    Column("moved_from", DateTime(timezone=True)),
    Column("fired_for", DateTime(timezone=True)),
    Column("snoozed_to", DateTime(timezone=True)),
    Column("last_done_at", DateTime(timezone=True)),
    Index("reminders_due", "next_at", postgresql_where="next_at IS NOT NULL"),
)

ACTIVE = reminders.c.next_at.is_not(None)
PENDING = ACTIVE | reminders.c.paused
TODO = reminders.c.start.is_(None) & reminders.c.done_at.is_(None)


def overdue_at(now: datetime) -> ColumnElement[bool]:
    """It fired, its time has come, and it was never marked done. An imported event just passes."""
    row = reminders.c
    due = func.greatest(func.coalesce(row.fired_for + row.length, row.fired_at + row.notice), row.snoozed_to)
    return row.fired_at.is_not(None) & (due <= now) & row.calendar.is_(None) & ~row.paused


class Reminder(Record, Timing, frozen=True):
    table: ClassVar = reminders
    noun: ClassVar = "reminder"
    referable: ClassVar = True
    domain: ClassVar = "schedule"

    text: str
    list_name: str | None = None
    """The list that a to-do is on. None for the to-do list itself."""
    deadline: datetime | None = None
    """Of a to-do. For one that is due on a day, that day's last second."""
    priority: Priority | None = None
    source_uid: UUID | None = Field(default=None, exclude=True)
    """Of the calendar that it came from."""
    next_at: datetime | None
    """The sooner of its own next time and `again_at`. None once it will not fire again."""
    paused: bool = Field(default=False, exclude=True)
    nag: timedelta | None = None
    """Once it has fired, it fires again this often until it is marked done."""
    again_at: datetime | None = Field(default=None, exclude=True)
    """The end of a snooze, or the next nag."""
    fired_at: datetime | None = Field(default=None, exclude=True)
    """When it last fired, until it is marked done."""
    done_at: datetime | None = Field(default=None, exclude=True)
    """When it was finished for good, which a repeating one never is."""
    last_done_at: datetime | None = Field(default=None, exclude=True)
    fired_for: datetime | None = Field(default=None, exclude=True)
    """The start of the occurrence that it last fired for."""
    snoozed_to: datetime | None = Field(default=None, exclude=True)
    """Where a snooze has put that occurrence, until it is done or another fires."""
    place: str = Field(default="", exclude=True)
    series_uid: UUID | None = Field(default=None, exclude=True)
    """The series that this one occurrence was moved out of."""
    moved_from: datetime | None = Field(default=None, exclude=True)
    """Its start in that series."""

    @computed_field
    @property
    def status(self) -> Status:
        if self.next_at or self.paused:
            return "active" if self.next_at else "paused"
        if self.breaks and self.series_uid and not (self.fired_at or self.done_at):
            return "paused"
        return "done" if self.done_at else "fired" if self.start else "todo"

    @field_serializer("start", "next_at", "deadline", when_used="json-unless-none")
    def _in_own_zone(self, moment: datetime) -> str:
        return moment.astimezone(ZoneInfo(self.zone)).isoformat()

    @property
    def label(self) -> str:
        return self.text

    @cached_property
    def next_event(self) -> Event | None:
        """The soonest occurrence that it has yet to fire for, leaving a snooze or a nag aside."""
        return self.soonest_event(self.next_at - TICK) if self.next_at else None

    @cached_property
    def shown_event(self) -> Event | None:
        """Its next occurrence, or its only one even if that has begun."""
        if self.repeats or self.start is None:
            return self.next_event
        plain = self.model_copy(update={"skipped": (), "breaks": ()})
        return next(iter(plain.events(self.start, self.last or self.start + TICK)), self.next_event)

    def upcoming(self, count: int) -> list[datetime]:
        if not self.next_at:
            return []
        extra = sorted(each.astimezone(UTC) for each in (self.next_at, self.again_at) if each)
        return [moment for moment, _ in islice(groupby(merge(extra, self.fires(self.next_at))), count)]

    def details(self, voice: Localizer) -> list[str]:
        return [self.text or voice.say("reminder.untitled"), self.timing(voice)]

    def cells(self, voice: Localizer) -> dict[str, str]:
        return dict(zip(("text", "when"), self.details(voice), strict=True))

    def differences(self, before: Record, voice: Localizer) -> list[tuple[str, str]]:
        """Part by part, since its timing is long. The next time follows from the rest, so the old one is left out."""
        assert isinstance(before, Reminder)
        skips, old_skips = {*self.skipped, *self.breaks}, {*before.skipped, *before.breaks}
        upcoming = self._next_note(voice)
        pairs = [
            (before.details(voice)[0], self.details(voice)[0]),
            (before._rule_or_time(voice), self._rule_or_time(voice)),
            *zip(before._alarm_notes(voice), self._alarm_notes(voice), strict=True),
            (before._skip_note(voice, old_skips - skips), self._skip_note(voice, skips - old_skips)),
            ("", "" if upcoming == before._next_note(voice) else upcoming),
            ("", "" if self._calendar_note(voice) == before._calendar_note(voice) else self._calendar_note(voice)),
        ]
        return [(old, new) for old, new in pairs if old != new]

    def timing(self, voice: Localizer) -> str:
        words, upcoming = self._rule_or_time(voice), self._next_note(voice)
        if upcoming:
            words = voice.say("reminder.rule_and_next", rule=words, next=upcoming)
        notes = [
            *self._alarm_notes(voice),
            self.status in ("paused", "fired", "done") and voice.say(f"reminder.status.{self.status}"),
            self._skip_note(voice, (*self.skipped, *self.breaks)),
            self._calendar_note(voice),
        ]
        said = voice.listing([note for note in notes if isinstance(note, str) and note])
        return voice.say("reminder.noted", timing=words, notes=said) if said else words

    @property
    def due(self) -> date | datetime | None:
        """A to-do's deadline as it was given: a day, or a moment."""
        local = self.deadline and self.deadline.astimezone(ZoneInfo(self.zone))
        return local.date() if local and local.time() == END_OF_DAY else local

    def urgency(self, voice: Localizer) -> list[str]:
        """A to-do's deadline and priority in words, if it has them."""
        due = self.due
        when = due and (voice.moment(due) if isinstance(due, datetime) else voice.day(due, weekday=True))
        notes = (when and voice.say("todo.due", when=when), self.priority and voice.say(f"todo.{self.priority}"))
        return [note for note in notes if note]

    def _rule_or_time(self, voice: Localizer) -> str:
        if self.start is None:
            place = voice.say("todo.named.list", name=self.list_name) if self.list_name else ""
            return " · ".join([place or voice.say("reminder.status.todo"), *self.urgency(voice)])
        if self.calendar:
            return voice.say("reminder.series") if self.repeats else self._next(voice) or voice.say("reminder.event")
        if not self.repeat:
            return self._span(self.start, voice) if self.length else voice.moment(self.start - self.notice)
        rule = describe_repeat(self.repeat, voice.language)
        if self.zone != str(voice.now.tzinfo) and (self.repeat.times or self.repeat.between):
            rule = voice.say("reminder.in_zone", rule=rule, zone=self.zone)
        return rule

    def _span(self, start: datetime, voice: Localizer) -> str:
        if self.all_day:
            first = start.astimezone(ZoneInfo(self.zone)).date()
            return voice.period(first, first + self.length)
        start, end = (each.astimezone(voice.now.tzinfo) for each in (start, start.astimezone(UTC) + self.length))
        last = f"{end:%H:%M}" if end.date() == start.date() else voice.moment(end)
        return voice.say("format.range", first=voice.moment(start), last=last)

    def _next(self, voice: Localizer) -> str:
        if not (event := self.next_event):
            return ""
        if not self.calendar:
            return self._span(event.start, voice) if self.length else voice.moment(event.start - self.notice)
        day = event.start.astimezone(ZoneInfo(self.zone)).date()
        return voice.day(day, weekday=True) if event.all_day else voice.moment(event.start)

    def _next_note(self, voice: Localizer) -> str:
        moment = self._next(voice) if self.repeats else ""
        return moment and voice.say("reminder.next", moment=moment)

    def _alarm_notes(self, voice: Localizer) -> list[str]:
        nag, again = (self.nag, self.again_at) if self.next_at else (None, None)
        alerts = [_describe_lead(each, voice) for each in self.alerts]
        if again and self.deadline and again <= self.deadline and not self.fired_at:
            again = None  # It is the deadline's own alert.
        return [
            voice.say("reminder.place", place=self.place) if self.place and self.place not in self.text else "",
            self._notice_note(voice) if self.notice else "",
            voice.say("reminder.also", alerts=voice.listing(alerts)) if alerts else "",
            voice.say("reminder.nagging", every=voice.duration(nag)) if nag else "",
            voice.say("reminder.again", moment=voice.moment(again)) if again else "",
        ]

    def _notice_note(self, voice: Localizer) -> str:
        """The line shows when it fires, so an event that is days later needs its own date."""
        notice, event = voice.duration(self.notice), self.next_event
        start = event.start if event else None if self.repeats else self.start
        if start is None or self.calendar or self.length or self.notice < timedelta(days=1):
            return voice.say("reminder.ahead", notice=notice)
        return voice.say("reminder.ahead_of", notice=notice, day=voice.day(start.astimezone(voice.now.tzinfo).date()))

    def _skip_note(self, voice: Localizer, skipped: Iterable[Stretch]) -> str:
        zone = voice.now.tzinfo
        days = (
            voice.period(start.astimezone(zone).date(), (end - TICK).astimezone(zone).date() + timedelta(days=1))
            for start, end in sorted(skipped)
            if end > voice.now
        )
        named = list(dict.fromkeys(days))[:_MOST_SKIPS]
        return voice.say("reminder.skipping", days=voice.listing(named)) if named and self.next_at else ""

    def _calendar_note(self, voice: Localizer) -> str:
        if not (self.repeat and self.repeat.official and self.next_at):
            return ""
        years = (self.next_at.astimezone(ZoneInfo(self.zone)).year, (self.next_at + _CALENDAR_WARNING).year)
        year = next((year for year in years if not calendar_published(year)), None)
        return voice.say("reminder.unpublished", year=year) if year else ""


def _describe_lead(lead: Lead, voice: Localizer) -> str:
    if lead.at:
        key = "reminder.days_before" if lead.before else "reminder.same_day"
        return voice.say(key, count=lead.before.days, clock=f"{lead.at:%H:%M}")
    return (
        voice.say("reminder.ahead", notice=voice.duration(lead.before))
        if lead.before
        else voice.say("reminder.on_time")
    )
