"""Finding the reminders that a user points at, and the occurrences of them that a period names."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, false, select

from ...language import Direction, read_repeat
from ..core.matching import has_words, is_within
from ..core.unit_of_work import Selection, UnitOfWork
from .events import TICK, Event
from .reminders import PENDING, TODO, Reminder, reminders
from .timing import Stretch

RECENT = timedelta(days=7)
"""For this long, a reminder that fired and was not marked done still answers to its name."""

Filter = ColumnElement[bool]


@dataclass(frozen=True)
class Finder:
    unit: UnitOfWork

    @property
    def open(self) -> tuple[Filter, ...]:
        """What a name can mean, the likeliest first."""
        return PENDING, TODO, reminders.c.fired_at > self.unit.moment - RECENT

    def select(self, selection: Selection, *kinds: Filter, as_series: bool = False) -> list[Reminder]:
        """From the first of these kinds in which the name finds any. With no name, from the first kind.

        `as_series` lets a series that is found stand for its moved occurrences too.
        """
        filters = self.filters(selection.period, selection.match, *kinds)
        if as_series:
            found = select(reminders.c.uid).where(reminders.c.user_id == self.unit.user.id, *filters).correlate(None)
            filters.append(reminders.c.series_uid.is_(None) | reminders.c.series_uid.not_in(found))
        chosen = self.unit.choose(Reminder, selection, *filters)
        uids = {each.uid for each in chosen}
        return [each for each in chosen if not (as_series and each.series_uid in uids)]

    def filters(self, period: str, match: str, *kinds: Filter) -> list[Filter]:
        filters: list[Filter] = [kinds[0]]
        if match:
            names = (has_words(reminders.c.text, match), is_within(reminders.c.text, match))
            readings = (kind & name for name in names for kind in kinds)
            filters[0] = next((each for each in readings if self.unit.newest(Reminder, each, limit=1)), false())
        if period:
            start, end = self.stretch(period)
            begun = (reminders.c.next_at < end) | (reminders.c.start < end)
            found = self.unit.newest(Reminder, *filters, begun, ~reminders.c.paused, limit=None)
            filters.append(reminders.c.id.in_([each.id for each in found if _falls_in(each, start, end)]))
        return filters

    def stretch(self, period: str) -> Stretch:
        when = self.unit.time(period, Direction.FORWARD)
        start = when.start.astimezone(UTC)
        return start, max(when.end.astimezone(UTC), start + TICK)

    def occurrences(self, reminder: Reminder, period: str) -> list[Event]:
        """Those of a repeating reminder that the period singles out.

        There are none where it only describes the series, as in "the 8am reminder", or "the Friday one" of one that
        repeats every Friday.
        """
        if not (period and reminder.repeats and self.unit.time(period, Direction.FORWARD).has_day):
            return []
        now, own = self.unit.now, reminder.repeat
        for word in ("every ", "每", "每月"):
            named = read_repeat(word + period, now)
            days = named and (named.weekdays, named.month_days)
            if own and days and any(days) and days == (own.weekdays, own.month_days):
                return []
        start, end = self.stretch(period)
        return reminder.events(max(start, now), end)


def _falls_in(reminder: Reminder, start: datetime, end: datetime) -> bool:
    """Whether it fires, or the event that it gives notice of happens, from `start` up to `end`."""
    if any(moment and start <= moment < end for moment in (reminder.next_at, reminder.fired_at)):
        return True
    since = max(start, reminder.next_at or start)
    if reminder.calendar:
        return bool(reminder.events(since, end))
    event, fire = next(reminder.events_after(since - TICK), None), reminder.next_fire(since - TICK)
    return bool((event and event.start < end) or (fire and fire < end))
