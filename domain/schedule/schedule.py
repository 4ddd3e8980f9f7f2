"""Setting, finding, moving and cancelling reminders."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement

from ...language import Direction, Repeat, When, read_duration, read_repeat
from ..matching import has_words, is_within
from ..refusals import Refusal, Unclear
from ..unit import Selection, Unit
from .reminders import Reminder, Timing, reminders

FURTHEST = timedelta(days=366 * 100)
SHORTEST_INTERVAL = timedelta(minutes=1)

_ACTIVE = reminders.c.next_at.is_not(None)
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Schedule:
    unit: Unit

    def add(self, text: str, when: str, before: str) -> Reminder:
        if not when:
            raise Unclear("reminder.when_for" if text else "reminder.when", slot="when", text=text)
        hour = self.unit.user.profile.default_hour
        reading = self._read(when)
        if isinstance(reading, Repeat):
            start, repeat = self.unit.now, _with_clock(reading, hour)
        else:
            start, repeat = self._instant(reading, hour), None
        notice = abs(self._duration(before)) if before else timedelta(0)
        row = {"text": text or self.unit.voice.say("reminder.untitled")} | self._timed(start, repeat, notice)
        return self.unit.journal.add(Reminder, [row])[0]

    def update(self, selection: Selection, *, text: str, when: str, shift: str) -> list[Reminder]:
        if not (text or when or shift):
            raise Refusal("reminder.nothing_to_change")
        changed = []
        for reminder in self._select(selection):
            values = self._moved(reminder, when) if when else self._shifted(reminder, shift) if shift else {}
            changed.append(self.unit.journal.change(reminder, text=text or reminder.text, **values))
        return changed

    def cancel(self, selection: Selection) -> list[Reminder]:
        found = self._select(selection)
        self.unit.journal.remove(found)
        return found

    def recent(self, limit: int) -> list[Reminder]:
        """The reminders set last, fired or not, newest first."""
        return self.unit.newest(Reminder, limit=limit)

    def pending(self, period: str = "", match: str = "") -> list[Reminder]:
        """Active reminders, the soonest first."""
        order = [reminders.c.next_at, reminders.c.id]
        return self.unit.find(Reminder, *self._filters(period, match), order=order, limit=None)

    def has(self, match: str) -> bool:
        return bool(self.pending(match=match))

    def _select(self, selection: Selection) -> list[Reminder]:
        return self.unit.choose(Reminder, selection, *self._filters(selection.period, selection.match))

    def _filters(self, period: str, match: str) -> list[ColumnElement[bool]]:
        filters: list[ColumnElement[bool]] = [_ACTIVE]
        if match:
            named = has_words(reminders.c.text, match)
            found = self.unit.newest(Reminder, _ACTIVE, named, limit=1)
            filters.append(named if found else is_within(reminders.c.text, match))
        if period:
            when = self.unit.time(period, Direction.FORWARD)
            end = max(when.end, when.start + _TICK)
            begun = self.unit.newest(Reminder, *filters, reminders.c.next_at < end, limit=None)
            filters.append(reminders.c.id.in_([each.id for each in begun if _falls_in(each, when.start, end)]))
        return filters

    def _moved(self, reminder: Reminder, words: str) -> dict[str, Any]:
        """What the words leave out stays as it was: a new day keeps the clock time, a new clock time the day."""
        event = self._next_event(reminder)
        reading = self._read(words)
        if isinstance(reading, Repeat):
            return self._timed(self.unit.now, _with_clock(reading, event.time()), reminder.notice)
        if reminder.repeat:
            if reading.has_day or not reading.has_clock:
                raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
            return self._at_clock(reminder, _nearer_clock(reading, event).time())
        start = self._instant(reading, event.time()) if reading.has_day else _nearer_clock(reading, event)
        if start <= self.unit.now and not reading.has_day:
            start = self._instant(reading, event.time())
        return self._timed(start, None, reminder.notice)

    def _shifted(self, reminder: Reminder, words: str) -> dict[str, Any]:
        event, shift = self._next_event(reminder), self._duration(words)
        whole_days = not shift % timedelta(days=1)  # Days keep the clock time; hours are elapsed time.
        moved = event + shift if whole_days else (event.astimezone(UTC) + shift).astimezone(event.tzinfo)
        if not reminder.repeat:
            return self._timed(moved, None, reminder.notice)
        if moved.date() != event.date():
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        return self._at_clock(reminder, moved.time())

    def _at_clock(self, reminder: Reminder, clock: time) -> dict[str, Any]:
        repeat = reminder.repeat
        if repeat is None or repeat.within_day or len(repeat.times) > 1:
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        return self._timed(reminder.start, repeat.model_copy(update={"times": (clock,)}), reminder.notice)

    def _timed(self, start: datetime, repeat: Repeat | None, notice: timedelta) -> dict[str, Any]:
        """The columns for this timing, which must fire at least once."""
        now, zone = self.unit.now, self.unit.user.profile.timezone
        if start - now > FURTHEST:
            raise Refusal("reminder.too_far")
        timing = Timing(zone=zone, start=start.astimezone(UTC), repeat=repeat, notice=notice)
        fires = timing.fires(after=now)
        first, second = next(fires, None), next(fires, None)
        if first is None:
            moment = self.unit.voice.moment(timing.start - notice)
            raise Refusal("reminder.never") if repeat else Unclear("reminder.past", slot="when", moment=moment)
        if second and second - first < SHORTEST_INTERVAL:
            raise Refusal("reminder.too_often")
        return timing.columns() | {"next_at": first}

    def _read(self, words: str) -> When | Repeat:
        return read_repeat(words, self.unit.now, self.unit.voice.region) or self.unit.time(words, Direction.FORWARD)

    def _instant(self, when: When, hour: time) -> datetime:
        if when.has_clock:
            return when.start
        if when.is_period:
            period = self.unit.voice.period(when.start.date(), when.end.date())
            raise Unclear("reminder.which_day", slot="when", period=period)
        moment = datetime.combine(when.start.date(), when.usual_time or hour, self.unit.user.zone)
        if moment <= self.unit.now < when.end:  # "Today", said after the usual hour.
            raise Unclear("reminder.what_time", slot="when")
        return moment

    def _next_event(self, reminder: Reminder) -> datetime:
        event = reminder.next_at + reminder.notice if reminder.next_at else reminder.start
        return event.astimezone(self.unit.user.zone)

    def _duration(self, words: str) -> timedelta:
        length = read_duration(words)
        if length is None or abs(length) > FURTHEST:
            raise Refusal("time.not_a_duration", words=words)
        return length


def _with_clock(repeat: Repeat, clock: time) -> Repeat:
    return repeat if repeat.times or repeat.within_day else repeat.model_copy(update={"times": (clock,)})


def _nearer_clock(reading: When, event: datetime) -> datetime:
    """A bare clock time, on the event's day. An hour with no am or pm is the one nearer to the event's."""
    clock = reading.start.time() if reading.has_clock else reading.usual_time or event.time()
    hours = (clock.hour % 12, clock.hour % 12 + 12) if reading.half_day_guessed else (clock.hour,)
    moments = (datetime.combine(event.date(), clock.replace(hour=hour), event.tzinfo) for hour in hours)
    return min(moments, key=lambda moment: abs(moment - event))


def _falls_in(reminder: Reminder, start: datetime, end: datetime) -> bool:
    """Whether it fires, or the event that it gives notice of happens, from `start` up to `end`."""
    assert reminder.next_at
    for lead in {timedelta(0), reminder.notice}:
        first = next(reminder.fires(after=max(start - lead, reminder.next_at) - _TICK), None)
        if first and first + lead < end:
            return True
    return False
