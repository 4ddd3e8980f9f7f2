"""When something on the schedule happens, and when it fires."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from ...language import Repeat
from .calendars.series import Series, is_repeating
from .events import TICK, Event
from .recurrence import fire_times

MOST_EVENTS = 20_000
"""Of one reminder, in answer to one question."""

Stretch = tuple[datetime, datetime]
"""From the first moment up to, but without, the second."""


class Timing(BaseModel, frozen=True):
    """One time, a repetition, an imported event, or for a to-do none of these."""

    zone: str
    """Repetition follows this zone's wall clock."""
    start: datetime | None = None
    """The event's time, or else a moment that all occurrences come after and that a repetition counts from."""
    repeat: Repeat | None = None
    notice: timedelta = timedelta(0)
    """How long before the event it fires. An imported event has alarms of its own."""
    calendar: str | None = Field(default=None, exclude=True)
    """An imported event, as iCalendar text."""
    last: datetime | None = Field(default=None, exclude=True)
    """A moment that all of an imported event's occurrences have ended by."""
    hour: time = Field(default=time(9), exclude=True)
    """When something that has a day but no time fires."""
    skipped: tuple[Stretch, ...] = Field(default=(), exclude=True)
    """Occurrences that begin in one of these do not happen."""

    @property
    def repeats(self) -> bool:
        return is_repeating(self.calendar) if self.calendar else self.repeat is not None

    @property
    def is_frequent(self) -> bool:
        """Like "stand up every hour", which is no appointment."""
        return bool(self.repeat and self.repeat.within_day)

    def events(self, start: datetime, end: datetime) -> list[Event]:
        """The occurrences that begin from `start` up to `end`."""
        start, end = start.astimezone(UTC), end.astimezone(UTC)
        if self.calendar:
            return [each for each in self._series().between(start, end) if not self._skip_over(each)]
        return list(islice(takewhile(lambda each: each.start < end, self.events_after(start - TICK)), MOST_EVENTS))

    def events_around(self, start: datetime, end: datetime) -> list[Event]:
        """Of an imported event, which alone has a length, also those that began earlier and some just beside."""
        if not self.calendar:
            return self.events(start, end)
        return [each for each in self._series().around(start, end) if not self._skip_over(each)]

    def events_after(self, after: datetime) -> Iterator[Event]:
        """Not for an imported event."""
        starts = self._starts(after)
        while start := next(starts, None):
            event = Event(start, (start - self.notice,))
            if skip := self._skip_over(event):
                starts = self._starts(skip[1] - TICK)
            else:
                yield event

    def firings(self, after: datetime) -> Iterator[tuple[datetime, Event]]:
        """Each time later than `after` at which it fires, with the occurrence that it fires for."""
        after = after.astimezone(UTC)
        if not (self.calendar and self.start):
            return ((event.alarms[0], event) for event in self.events_after(after + self.notice))
        if self.last and after - self.last > timedelta(days=366):  # Most of a calendar, so spare it the parsing.
            return iter(())
        found = self._series().firings(after, self.start.astimezone(UTC), self.last)
        return ((at, event) for at, event in found if not self._skip_over(event))

    def fires(self, after: datetime) -> Iterator[datetime]:
        return (at for at, _ in self.firings(after))

    def next_fire(self, after: datetime, again_at: datetime | None = None) -> datetime | None:
        """`again_at` is a snooze or a nag, which comes on top of its own times."""
        return min(filter(None, (next(self.fires(after), None), again_at)), default=None)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Timing.model_fields} | {
            "repeat": self.repeat and self.repeat.model_dump(mode="json", exclude_defaults=True),
            "skipped": [[moment.isoformat() for moment in stretch] for stretch in self.skipped],
        }

    def _starts(self, after: datetime) -> Iterator[datetime]:
        if self.start and self.repeat:
            zone = ZoneInfo(self.zone)
            found = fire_times(self.repeat, created=self.start, zone=zone, default_time=self.hour, after=after)
            return (each.astimezone(UTC) for each in found)
        start = self.start and self.start.astimezone(UTC)
        return iter([start] if start and start > after else [])

    def _skip_over(self, event: Event) -> Stretch | None:
        return next((stretch for stretch in self.skipped if stretch[0] <= event.start < stretch[1]), None)

    def _series(self) -> Series:
        assert self.calendar
        return Series(self.calendar, ZoneInfo(self.zone), self.hour)
