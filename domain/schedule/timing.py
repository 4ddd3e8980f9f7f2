"""When something on the schedule happens, and when it fires."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from heapq import merge
from itertools import groupby, islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from ...language import Repeat
from ...language.times.leads import Lead
from .calendars.series import Series, is_repeating
from .events import TICK, Event
from .recurrence import fire_times

MOST_EVENTS = 20_000
"""Of one reminder, in answer to one question."""

Stretch = tuple[datetime, datetime]
"""From the first moment up to, but without, the second."""


def stored(stretches: Iterable[Stretch]) -> list[list[str]]:
    return [[moment.isoformat() for moment in stretch] for stretch in stretches]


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
    breaks: tuple[Stretch, ...] = Field(default=(), exclude=True)
    """Pauses with an end. They work as skips do, but resuming ends them."""
    length: timedelta = Field(default=timedelta(0), exclude=True)
    all_day: bool = Field(default=False, exclude=True)
    """It begins at midnight and lasts whole days. Its notice and alerts count from `hour`."""
    alerts: tuple[Lead, ...] = Field(default=(), exclude=True)
    """It fires at each of these as well."""

    @property
    def repeats(self) -> bool:
        return is_repeating(self.calendar) if self.calendar else self.repeat is not None

    @property
    def is_frequent(self) -> bool:
        """Like "stand up every hour", which is no appointment."""
        return bool(self.repeat and self.repeat.within_day)

    @property
    def is_routine(self) -> bool:
        """It happens on every day, or on every working day."""
        rule = self.repeat
        if rule is None or rule.within_day:
            return rule is not None
        if rule.every > 1 or rule.unit not in ("day", "week"):
            return False
        return len(rule.weekdays) >= 5 if rule.weekdays else rule.unit == "day" and rule.official != "days_off"

    def events(self, start: datetime, end: datetime) -> list[Event]:
        """The occurrences that begin from `start` up to `end`."""
        start, end = start.astimezone(UTC), end.astimezone(UTC)
        if self.calendar:
            return [each for each in self._series().between(start, end) if not self._skip_over(each)]
        return list(islice(takewhile(lambda each: each.start < end, self.events_after(start - TICK)), MOST_EVENTS))

    def events_around(self, start: datetime, end: datetime) -> list[Event]:
        """Also those that began earlier and are still under way, and some just beside."""
        if not self.calendar:
            return self.events(start - self.length, end)
        return [each for each in self._series().around(start, end) if not self._skip_over(each)]

    def events_after(self, after: datetime) -> Iterator[Event]:
        """Not for an imported event."""
        starts = self._starts(after)
        while start := next(starts, None):
            event = Event(start, tuple(sorted(set(self._alarms(start)))), self.length, self.all_day)
            if skip := self._skip_over(event):
                starts = self._starts(skip[1] - TICK)
            else:
                yield event

    def firings(self, after: datetime) -> Iterator[tuple[datetime, Event]]:
        """Each time later than `after` at which it fires, with the occurrence that it fires for."""
        after = after.astimezone(UTC)
        if not (self.calendar and self.start):
            each_alert = (self._firings_by(place, after) for place in range(len(self.alerts) + 1))
            return (next(same) for _, same in groupby(merge(*each_alert, key=_moment), _moment))
        if self.last and after - self.last > timedelta(days=366):  # Most of a calendar, so spare it the parsing.
            return iter(())
        found = self._series().firings(after, self.start.astimezone(UTC), self.last)
        return ((at, event) for at, event in found if not self._skip_over(event))

    def soonest_event(self, after: datetime) -> Event | None:
        """Of those that it has yet to fire for. An early alert for a later one may come first."""
        timings = (self, self.model_copy(update={"alerts": ()})) if self.alerts else (self,)
        found = (event for each in timings for _, event in islice(each.firings(after), 1))
        return min(found, key=lambda event: event.start, default=None)

    def fires(self, after: datetime) -> Iterator[datetime]:
        return (at for at, _ in self.firings(after))

    def next_fire(self, after: datetime, again_at: datetime | None = None) -> datetime | None:
        """`again_at` is a snooze or a nag, which comes on top of its own times."""
        return min(filter(None, (next(self.fires(after), None), again_at)), default=None)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Timing.model_fields} | {
            "repeat": self.repeat and self.repeat.model_dump(mode="json", exclude_defaults=True),
            "skipped": stored(self.skipped),
            "breaks": stored(self.breaks),
            "alerts": [each.model_dump(mode="json", exclude_defaults=True) for each in self.alerts],
        }

    def whole_days(self, stretch: Stretch) -> Stretch:
        """A skip widened to its days, so that it holds at another clock time, unless that would take in more."""
        zone, (start, end) = ZoneInfo(self.zone), stretch
        first = datetime.combine(start.astimezone(zone), time(), zone)
        after = datetime.combine((end - TICK).astimezone(zone), time(), zone) + timedelta(days=1)
        plain = self.model_copy(update={"skipped": (), "breaks": ()})
        return start if plain.events(first, start) else first, end if plain.events(end, after) else after

    def _alarms(self, start: datetime) -> list[datetime]:
        """By the notice, and then by each alert."""
        zone = ZoneInfo(self.zone)
        if self.all_day:
            start = datetime.combine(start.astimezone(zone), self.hour, zone).astimezone(UTC)
        return [start - self.notice, *(each.alarm(start, zone) for each in self.alerts)]

    def _firings_by(self, place: int, after: datetime) -> Iterator[tuple[datetime, Event]]:
        lead = self.alerts[place - 1] if place else None
        slack = timedelta(days=2 if self.all_day or (lead and lead.at) else 0)
        events = self.events_after(after + (lead.before if lead else self.notice) - slack)
        return ((at, event) for event in events if (at := self._alarms(event.start)[place]) > after)

    def _starts(self, after: datetime) -> Iterator[datetime]:
        if self.start and self.repeat:
            zone = ZoneInfo(self.zone)
            found = fire_times(self.repeat, created=self.start, zone=zone, default_time=self.hour, after=after)
            return (each.astimezone(UTC) for each in found)
        start = self.start and self.start.astimezone(UTC)
        return iter([start] if start and start > after else [])

    def _skip_over(self, event: Event) -> Stretch | None:
        return next((each for each in (*self.skipped, *self.breaks) if each[0] <= event.start < each[1]), None)

    def _series(self) -> Series:
        assert self.calendar
        return Series(self.calendar, ZoneInfo(self.zone), self.hour)


def _moment(firing: tuple[datetime, Event]) -> datetime:
    return firing[0]
