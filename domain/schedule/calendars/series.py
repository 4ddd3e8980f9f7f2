"""Expanding an imported event: all the components with one UID, kept as a small calendar of their own."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from ..events import MAX_PLACE, MAX_TEXT, TICK, Event

MOST_LEAD = timedelta(days=60)
"""An alarm further than this from its event is ignored."""
LAST_MOMENT = datetime(2200, 1, 1, tzinfo=UTC)

_SLACK = timedelta(days=2)  # The library takes dates and floating times to be in the zone of the question.


class Series:
    """Not for sharing between threads: dateutil's rules cache as they go."""

    def __init__(self, calendar: str, zone: ZoneInfo, hour: time = time(9)) -> None:
        """Floating times and dates are in `zone`. An all-day event with no alarm fires at `hour`."""
        import recurring_ical_events

        parsed = parse(calendar)
        self._query = recurring_ical_events.of(parsed)
        self._zone, self._hour = zone, hour
        self._name = summary(main_event(parsed))
        self._fixed_reach = timedelta(days=1) if is_repeating(calendar) else MOST_LEAD
        self._reach = max(map(_reach_of, parsed.walk("VEVENT")), default=timedelta(0))

    def between(self, start: datetime, end: datetime) -> list[Event]:
        """The occurrences that begin from `start` up to `end`, in order."""
        return sorted((event for event, _ in self.occurrences(start, end)), key=lambda event: event.start)

    def around(self, start: datetime, end: datetime) -> list[Event]:
        """The occurrences that are under way in this stretch or just beside it, however long ago they began."""
        return [event for event, _ in self._around(start, end)]

    def occurrences(self, start: datetime, end: datetime) -> Iterator[tuple[Event, Any]]:
        """Each with its component."""
        return ((event, component) for event, component in self._around(start, end) if start <= event.start < end)

    def firings(self, after: datetime, first: datetime, last: datetime | None) -> Iterator[tuple[datetime, Event]]:
        """Every alarm later than `after`, in order. No occurrence begins before `first` or after `last`."""
        low, step = max(after, first - self._reach - TICK), timedelta(days=8)
        while low < min(last or LAST_MOMENT, LAST_MOMENT) + self._reach + TICK:
            events = self.between(low - self._reach, low + step + self._reach + TICK)
            due = {at: event for event in events for at in event.alarms if low < at <= low + step}
            yield from sorted(due.items())
            low, step = low + step, min(step * 4, timedelta(days=1500))

    def _around(self, start: datetime, end: datetime) -> Iterator[tuple[Event, Any]]:
        found = self._query.between((start - _SLACK).astimezone(UTC), (end + _SLACK).astimezone(UTC))
        return ((self._event(component), component) for component in found if not is_cancelled(component))

    def _event(self, component: Any) -> Event:
        begins = component["DTSTART"].dt
        start, end = self._instant(begins), self._instant(component["DTEND"].dt)
        all_day = not isinstance(begins, datetime)
        usual = datetime.combine(begins, self._hour, self._zone).astimezone(UTC) if all_day else start
        alarms = sorted(set(self._alarms(component, start))) or [usual]
        name = summary(component)
        place = str(component.get("LOCATION", "")).strip()[:MAX_PLACE]
        return Event(start, tuple(alarms), end - start, all_day, name if name != self._name else "", place)

    def _alarms(self, component: Any, start: datetime) -> Iterator[datetime]:
        for trigger, from_end in _triggers(component):
            if isinstance(trigger, timedelta):
                if abs(trigger) <= MOST_LEAD:
                    yield self._shifted(component["DTEND" if from_end else "DTSTART"].dt, trigger)
            # In a series, a fixed time belongs only to the occurrence beside it.
            elif abs(self._instant(trigger) - start) <= self._fixed_reach:
                yield self._instant(trigger)

    def _shifted(self, moment: date, by: timedelta) -> datetime:
        """Whole days keep the clock time, and so does anything counted from a date; the rest is elapsed time."""
        if isinstance(moment, datetime) and by % timedelta(days=1):
            return self._instant(moment) + by
        return self._instant((moment if isinstance(moment, datetime) else datetime.combine(moment, time())) + by)

    def _instant(self, moment: date) -> datetime:
        return instant(moment, self._zone)


@lru_cache(maxsize=256)
def parse(calendar: str) -> Any:
    from icalendar import Calendar

    return Calendar.from_ical(calendar.encode())  # As bytes, since a string could be taken for a file's path.


def instant(moment: date, zone: ZoneInfo) -> datetime:
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def main_event(calendar: Any) -> Any:
    """The component that the others are exceptions to, or failing that the latest of them."""
    return max(calendar.walk("VEVENT"), key=lambda each: ("RECURRENCE-ID" not in each, each.get("SEQUENCE", -1)))


def summary(component: Any) -> str:
    return str(component.get("SUMMARY", "")).strip()[:MAX_TEXT]


def is_cancelled(component: Any) -> bool:
    return str(component.get("STATUS", "")).upper() == "CANCELLED"


def is_repeating(calendar: str) -> bool:
    return "\nRRULE" in calendar or "\nRDATE" in calendar or calendar.count("\nBEGIN:VEVENT") > 1


def _triggers(component: Any) -> Iterator[tuple[timedelta | datetime, bool]]:
    """Each alarm's trigger, and whether it counts from the end. Apple writes "no alarm" as ACTION:NONE."""
    for alarm in component.walk("VALARM"):
        if str(alarm.get("ACTION", "")).upper() != "NONE" and "TRIGGER" in alarm:
            yield alarm["TRIGGER"].dt, alarm["TRIGGER"].params.get("RELATED", "").upper() == "END"


def _reach_of(component: Any) -> timedelta:
    """How far from its start an occurrence can fire."""
    near = (isinstance(at, timedelta) and abs(at) <= timedelta(days=1) and not end for at, end in _triggers(component))
    return timedelta(days=2) if all(near) else 2 * MOST_LEAD
