"""Setting, moving and cancelling reminders."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import func, select

from ...language import Direction, Repeat, When, read_duration, read_time
from ...language.times.read import read_timing
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import Selection, UnitOfWork
from .events import TICK, Event
from .finding import Finder
from .reminders import ACTIVE, Reminder, reminders
from .skipping import skip
from .timing import Timing

FURTHEST = timedelta(days=366 * 100)
SHORTEST_INTERVAL = timedelta(minutes=1)
USUAL_NAG = timedelta(minutes=15)


@dataclass(frozen=True)
class Schedule:
    unit: UnitOfWork

    @property
    def _finder(self) -> Finder:
        return Finder(self.unit)

    def add(self, text: str, when: str, before: str, nag: str = "") -> Reminder:
        if not when:
            raise Unclear("reminder.when_for" if text else "reminder.when", slot="when", text=text)
        hour = self.unit.user.profile.default_hour
        reading = self._read(when)
        if isinstance(reading, Repeat):
            start, repeat = self.unit.now, _with_clock(reading, hour)
        else:
            start, repeat = self._instant(reading, hour), None
        notice = abs(duration(before)) if before else timedelta(0)
        row = {"text": text or self.unit.voice.say("reminder.untitled"), "nag": self._nag(nag)}
        return self.unit.journal.add(Reminder, [row | self._timed(start, repeat, notice)])[0]

    def update(
        self, selection: Selection, *, text: str, when: str, shift: str, before: str = "", nag: str = ""
    ) -> list[Reminder]:
        if not (text or when or shift or before or nag):
            raise Refusal("reminder.nothing_to_change")
        changed = []
        for reminder in self._finder.select(selection, *self._finder.open):
            named = self._finder.occurrences(reminder, selection.period)
            if len(named) == 1 and (shift or (when and not isinstance(self._read(when), Repeat))):
                changed.append(self._move_one(reminder, named[0], text, when, shift, before, nag))
                continue
            values = self._retimed(reminder, when, shift, abs(duration(before)) if before else reminder.notice)
            if nag:
                values |= self._nagging(reminder, self._nag(nag), retimed=bool(values))
            changed.append(self.unit.journal.change(reminder, text=text or reminder.text, **values))
        return changed

    def cancel(self, selection: Selection) -> list[Reminder]:
        """Where a period singles out occurrences of a repeating reminder, only those go."""
        found, whole = self._finder.select(selection, *self._finder.open), []
        for reminder in found:
            if named := self._finder.occurrences(reminder, selection.period):
                skip(self.unit, reminder, (named[0].start, named[-1].start + TICK))
            else:
                whole.append(reminder)
        if whole:
            self.unit.journal.remove(whole)
        return found

    def recent(self, limit: int) -> list[Reminder]:
        """The reminders set last, fired or not, newest first."""
        return self.unit.newest(Reminder, limit=limit)

    def pending(self, period: str = "", match: str = "") -> list[Reminder]:
        """Reminders that will fire, the soonest first, and then paused ones. A name finds a to-do too."""
        kinds = (ACTIVE,) if period else self._finder.open
        order = [reminders.c.next_at, reminders.c.id]
        return self.unit.find(Reminder, *self._finder.filters(period, match, *kinds), order=order, limit=None)

    def count_active(self) -> int:
        mine = reminders.c.user_id == self.unit.user.id
        return self.unit.connection.execute(select(func.count()).where(mine, ACTIVE)).scalar_one()

    def has(self, match: str) -> bool:
        return bool(self.unit.newest(Reminder, *self._finder.filters("", match, *self._finder.open), limit=1))

    def _move_one(
        self, reminder: Reminder, event: Event, text: str, when: str, shift: str, before: str, nag: str
    ) -> Reminder:
        """One occurrence of a series becomes a reminder of its own."""
        skip(self.unit, reminder, (event.start, event.start + TICK))
        start = event.alarms[-1] if event.all_day else event.start
        timing = Timing(zone=reminder.zone, start=start, notice=_notice_of(event))
        row = {"text": text or event.text or reminder.text, "nag": self._nag(nag) if nag else reminder.nag}
        own = Reminder.model_validate(dict(reminder) | dict(timing) | {"next_at": start - timing.notice})
        notice = abs(duration(before)) if before else timing.notice
        return self.unit.journal.add(Reminder, [row | self._retimed(own, when, shift, notice)])[0]

    def _retimed(self, reminder: Reminder, when: str, shift: str, notice: timedelta) -> dict[str, Any]:
        if not (when or shift or notice != reminder.notice):
            return {}
        if reminder.calendar and not (when and isinstance(self._read(when), Repeat)):
            if reminder.repeats:
                raise Refusal("reminder.imported", line=reminder.line(self.unit.voice))
            notice = notice or (_notice_of(reminder.next_event) if reminder.next_event else notice)
        if when:
            values = self._moved(reminder, when, notice)
        elif reminder.start is None:
            raise Unclear("reminder.when_for", slot="when", text=reminder.text)
        elif shift:
            values = self._shifted(reminder, shift, notice)
        else:
            start = reminder.start if reminder.repeat else self._next_event(reminder)
            values = self._timed(start, reminder.repeat, notice, reminder, zone=reminder.zone)
        return values | {"paused": False, "again_at": None, "fired_at": None, "done_at": None}

    def _nagging(self, reminder: Reminder, every: timedelta | None, *, retimed: bool) -> dict[str, Any]:
        """One that has already fired starts, or stops, nagging now. So does a to-do."""
        if retimed or reminder.paused or not (reminder.fired_at or reminder.start is None):
            return {"nag": every}
        again_at = self.unit.moment + every if every else None
        return {"nag": every, "again_at": again_at, "next_at": reminder.next_fire(self.unit.moment, again_at)}

    def _moved(self, reminder: Reminder, words: str, notice: timedelta) -> dict[str, Any]:
        """What the words leave out stays as it was: a new day keeps the clock time, a new clock time the day."""
        event = self._next_event(reminder)
        reading = self._read(words)
        if isinstance(reading, Repeat):
            return self._timed(self.unit.now, _with_clock(reading, event.time()), notice)
        if reminder.repeat:
            if reading.has_day or not reading.has_clock:
                raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
            return self._at_clock(reminder, _nearer_clock(reading, event).time(), notice)
        reading = self._in_week_of(event, words) or reading
        anew = reading.has_day or reminder.start is None
        start = self._instant(reading, event.time()) if anew else _nearer_clock(reading, event)
        if start <= self.unit.now and not anew:
            start = self._instant(reading, event.time())
        return self._timed(start, None, notice)

    def _in_week_of(self, event: datetime, words: str) -> When | None:
        """A weekday alone is the one in the event's own week, unless that is past."""
        monday = datetime.combine(event.date() - timedelta(days=event.weekday()), time.min, event.tzinfo)
        days = [monday + timedelta(days=number) for number in range(-1, 6)]
        readings = [
            read_time(words, day.replace(hour=23, minute=59), Direction.FORWARD, self.unit.voice.region) for day in days
        ]
        ahead = {
            (each.start.weekday(), 0 <= (each.start.date() - day.date()).days <= 7)
            for each, day in zip(readings, days, strict=True)
            if each
        }
        own = next((each for each in readings if each and each.start >= monday), None)
        is_weekday = (
            len(ahead) == 1
            and all(near for _, near in ahead)
            and len({each and each.start.date() for each in readings}) > 1
        )
        return own if is_weekday and own and not own.is_period and own.end > self.unit.now else None

    def _shifted(self, reminder: Reminder, words: str, notice: timedelta) -> dict[str, Any]:
        event, shift = self._next_event(reminder), duration(words)
        whole_days = not shift % timedelta(days=1)  # Days keep the clock time; hours are elapsed time.
        moved = event + shift if whole_days else (event.astimezone(UTC) + shift).astimezone(event.tzinfo)
        if not reminder.repeat:
            return self._timed(moved, None, notice)
        if moved.date() != event.date():
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        return self._at_clock(reminder, moved.time(), notice)

    def _at_clock(self, reminder: Reminder, clock: time, notice: timedelta) -> dict[str, Any]:
        repeat, zone = reminder.repeat, self.unit.user.zone
        if repeat is None or reminder.start is None or repeat.within_day or len(repeat.times) > 1:
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        # A day that was skipped stays skipped at the new time.
        days = [
            (first.astimezone(zone).date(), (end - TICK).astimezone(zone).date()) for first, end in reminder.skipped
        ]
        skipped = [
            (datetime.combine(first, time.min, zone), datetime.combine(last, time.max, zone)) for first, last in days
        ]
        kept = reminder.model_copy(update={"skipped": tuple(skipped)})
        return self._timed(reminder.start, repeat.model_copy(update={"times": (clock,)}), notice, kept)

    def _timed(
        self, start: datetime, repeat: Repeat | None, notice: timedelta, like: Timing | None = None, zone: str = ""
    ) -> dict[str, Any]:
        """The columns for this timing, which must fire at least once. It skips what `like` does."""
        now, zone = self.unit.now, zone or self.unit.user.profile.timezone
        if start - now > FURTHEST:
            raise Refusal("reminder.too_far")
        start, skipped = start.astimezone(UTC), like.skipped if like else ()
        timing = Timing(zone=zone, start=start, repeat=repeat, notice=notice, skipped=skipped)
        fires = timing.fires(after=now)
        first, second = next(fires, None), next(fires, None)
        if first is None:
            moment = self.unit.voice.moment(start - notice)
            raise Refusal("reminder.never") if repeat else Unclear("reminder.past", slot="when", moment=moment)
        if second and second - first < SHORTEST_INTERVAL:
            raise Refusal("reminder.too_often")
        return timing.columns() | {"next_at": first}

    def _read(self, words: str) -> When | Repeat:
        if timing := read_timing(words, self.unit.now, self.unit.voice.region):
            return timing
        raise Refusal("time.unreadable", words=words)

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
        """For a to-do, today at the default hour."""
        usual = datetime.combine(self.unit.now.date(), self.unit.user.profile.default_hour, self.unit.user.zone)
        own = None if reminder.repeats or reminder.calendar else reminder.start
        event = reminder.next_event.start if reminder.next_event else own or reminder.next_fire(self.unit.now) or usual
        return event.astimezone(self.unit.user.zone)

    def _nag(self, words: str) -> timedelta | None:
        """None for "off". Any other words that are not a length, such as "yes", ask for the usual one."""
        if words.lower() in ("", "off", "no", "false", "never", "0"):
            return None
        every = read_duration(words) or USUAL_NAG
        if not SHORTEST_INTERVAL <= every <= FURTHEST:
            raise Refusal("reminder.too_often")
        return every


def duration(words: str) -> timedelta:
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


def _notice_of(event: Event) -> timedelta:
    return timedelta(0) if event.all_day else max(event.start - event.alarms[-1], timedelta(0))
