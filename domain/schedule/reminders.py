"""A reminder and its table."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, computed_field, field_serializer
from sqlalchemy import Column, DateTime, Index, Interval, Text
from sqlalchemy.dialects.postgresql import JSONB

from ...language import Repeat
from ...language.times.describe import describe_repeat
from ...language.wording import Voice
from ..records import Record, record_table
from .recurrence import fire_times

MAX_TEXT = 500

reminders = record_table(
    "reminders",
    Column("text", Text, nullable=False),
    Column("zone", Text, nullable=False),
    Column("start", DateTime(timezone=True), nullable=False),
    Column("repeat", JSONB(none_as_null=True)),
    Column("notice", Interval, nullable=False),
    Column("next_at", DateTime(timezone=True)),
    Index("reminders_due", "next_at", postgresql_where="next_at IS NOT NULL"),
)


class Timing(BaseModel, frozen=True):
    """When a reminder fires."""

    zone: str
    """Repetition follows this zone's wall clock."""
    start: datetime
    """The event's time, or for a repeating reminder the moment that its rule counts from."""
    repeat: Repeat | None = None
    notice: timedelta = timedelta(0)
    """How long before the event it fires."""

    def fires(self, after: datetime) -> Iterator[datetime]:
        # In UTC, because Python adds and compares within one zone by the wall clock, not by elapsed time.
        earliest = after.astimezone(UTC) + self.notice
        if self.repeat:
            zone = ZoneInfo(self.zone)
            created = self.start.astimezone(zone)
            events = fire_times(self.repeat, created=created, zone=zone, default_time=time(9), after=earliest)
        else:
            events = [self.start] if self.start > earliest else []
        return (event.astimezone(UTC) - self.notice for event in events)

    def columns(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in Timing.model_fields}
        return values | {"repeat": self.repeat and self.repeat.model_dump(mode="json", exclude_defaults=True)}


class Reminder(Record, Timing, frozen=True):
    table: ClassVar = reminders
    noun: ClassVar = "reminder"
    domain: ClassVar = "schedule"

    text: str
    next_at: datetime | None
    """None once it will not fire again."""

    @computed_field
    @property
    def status(self) -> str:
        return "active" if self.next_at else "fired"

    @field_serializer("start", "next_at", when_used="json-unless-none")
    def _in_own_zone(self, moment: datetime) -> str:
        return moment.astimezone(ZoneInfo(self.zone)).isoformat()

    @property
    def label(self) -> str:
        return self.text

    def upcoming(self, count: int) -> list[datetime]:
        return [self.next_at, *islice(self.fires(self.next_at), count - 1)] if self.next_at else []

    def details(self, voice: Voice) -> list[str]:
        return [self.text, self.timing(voice)]

    def cells(self, voice: Voice) -> dict[str, str]:
        return {"text": self.text, "when": self.timing(voice)}

    def timing(self, voice: Voice) -> str:
        if self.repeat:
            words = describe_repeat(self.repeat, voice.language)
            if self.next_at:
                words = voice.say("reminder.next", rule=words, moment=voice.moment(self.next_at))
        else:
            words = voice.moment(self.start - self.notice)
        if self.notice:
            words = voice.say("reminder.ahead", timing=words, notice=voice.duration(self.notice))
        return words if self.next_at else voice.say("reminder.over", timing=words)
