"""Setting, moving and cancelling reminders."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from ...language import Direction, Repeat, When, read_duration, read_time
from ...language.times.read import narrow_repeat, read_timing
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import Selection, UnitOfWork
from . import moved
from .details import NO_DETAILS, Details, as_own
from .events import TICK, Event
from .finding import Finder
from .reminders import ACTIVE, Reminder, reminders
from .skipping import skip, skip_within
from .timing import Stretch, Timing

FURTHEST = timedelta(days=366 * 100)
SHORTEST_INTERVAL = timedelta(minutes=1)
USUAL_NAG = timedelta(minutes=15)

_AFRESH = {"paused": False} | dict.fromkeys(("again_at", "fired_at", "fired_for", "snoozed_to", "done_at"))
_EARLIEST_HOUR = 6


@dataclass(frozen=True)
class Schedule:
    unit: UnitOfWork

    @property
    def _finder(self) -> Finder:
        return Finder(self.unit)

    def add(self, text: str, when: str, before: str, nag: str = "", details: Details = NO_DETAILS) -> Reminder:
        if not when:
            raise Unclear("reminder.when_for" if text else "reminder.when", slot="when", text=text)
        profile, reading = self.unit.user.profile, self._read(when)
        like = Timing(zone=profile.timezone, hour=profile.default_hour)
        if isinstance(reading, Repeat):
            start, repeat = self.unit.now, _with_clock(reading, like.hour)
        elif details.is_whole_days(self.unit, reading):
            start, repeat, like = reading.start, None, like.model_copy(update={"all_day": True})
        else:
            start, repeat = self._instant(reading, like.hour), None
        notice = abs(duration(before)) if before else timedelta(0)
        like = like.model_copy(update={"length": _length_of(reading)})
        timing = details.applied(self.unit, self._timing(start, repeat, notice, like))
        row = {"text": text or self.unit.voice.say("reminder.untitled"), "nag": self._nag(nag)} | details.place_column
        return self.unit.journal.add(Reminder, [row | self._columns(timing)])[0]

    def update(
        self,
        selection: Selection,
        *,
        text: str,
        when: str,
        shift: str,
        before: str = "",
        nag: str = "",
        details: Details = NO_DETAILS,
    ) -> list[Reminder]:
        if not (text or when or shift or before or nag or details != NO_DETAILS):
            raise Refusal("reminder.nothing_to_change")
        changed = []
        for reminder in self._finder.select(selection, *self._finder.open, as_series=not selection.period):
            named = self._finder.occurrences(reminder, selection.period)
            is_moved = shift or details.end or (named and when and not isinstance(self._read(when, reminder), Repeat))
            alone = self._alone(reminder, named[0]) if len(named) == 1 and is_moved else None
            values = {"text": text or (alone or reminder).text} | details.place_column
            timing = self._retimed(alone or reminder, when, shift, before, details)
            if alone:
                skip(self.unit, reminder, (named[0].start, named[0].start + TICK))
                own = {"series_uid": reminder.uid, "moved_from": named[0].start, "place": alone.place}
                own |= {"nag": self._nag(nag) if nag else reminder.nag} | self._columns(timing or alone)
                changed += self.unit.journal.add(Reminder, [own | values])
                continue
            if timing:
                values = _AFRESH | self._columns(timing) | values
                if reminder.paused and not (when or shift):
                    values |= {"paused": True, "next_at": None}
                if reminder.calendar and (event := reminder.shown_event):
                    values = {"place": reminder.place or event.place} | values
                if timing.repeat:
                    values |= {"series_uid": None, "moved_from": None}
            if nag:
                values |= self._nagging(reminder, self._nag(nag), retimed=bool(timing))
            changed.append(moved.change(self.unit, reminder, **values))
        return changed

    def cancel(self, selection: Selection) -> list[Reminder]:
        """Where a period singles out occurrences of a repeating reminder, only those go."""
        found, whole = self._finder.select(selection, *self._finder.open, as_series=True), []
        for reminder in found:
            if self._finder.occurrences(reminder, selection.period):
                start, end = self._finder.stretch(selection.period)
                skip_within(self.unit, reminder, max(start, self.unit.moment), end)
            else:
                whole.append(reminder)
        moved.remove(self.unit, whole)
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

    def _alone(self, reminder: Reminder, event: Event) -> Reminder:
        """One occurrence as if it were a reminder of its own, with its length, its place and its alerts."""
        own: dict[str, Any] = {"start": event.start, "repeat": None, "calendar": None, "last": None}
        own |= {"skipped": (), "breaks": (), "next_at": None}
        own |= {"text": event.text or reminder.text, "place": reminder.place or event.place}
        if reminder.calendar:
            own |= as_own(event, ZoneInfo(reminder.zone))
        return Reminder.model_validate(dict(reminder) | own)

    def _retimed(self, reminder: Reminder, when: str, shift: str, before: str, details: Details) -> Timing | None:
        """None if its timing stays as it is."""
        notice = abs(duration(before)) if before else None
        if not (when or shift or details.end or details.alerts or notice not in (None, reminder.notice)):
            return None
        if reminder.calendar and (event := reminder.shown_event):
            if reminder.repeats and not (when and isinstance(self._read(when), Repeat)):
                raise Refusal("reminder.imported", line=reminder.line(self.unit.voice))
            skips = {"skipped": _whole_days(reminder), "breaks": reminder.breaks} if reminder.repeats else {}
            reminder = self._alone(reminder, event).model_copy(update=skips)
        elif reminder.calendar and reminder.repeats and not (when and isinstance(self._read(when), Repeat)):
            raise Refusal("reminder.imported", line=reminder.line(self.unit.voice))
        notice = reminder.notice if notice is None else notice
        if when:
            timing = self._moved(reminder, when, notice)
        elif reminder.start is None:
            raise Unclear("reminder.when_for", slot="when", text=reminder.text)
        elif shift:
            timing = self._shifted(reminder, shift, notice)
        else:
            timing = self._timing(reminder.start, reminder.repeat, notice, reminder, zone=reminder.zone)
        return details.applied(self.unit, timing)

    def _nagging(self, reminder: Reminder, every: timedelta | None, *, retimed: bool) -> dict[str, Any]:
        """One that has already fired starts, or stops, nagging now. So does a to-do."""
        if retimed or reminder.paused or not (reminder.fired_at or reminder.start is None):
            return {"nag": every}
        again_at = self.unit.moment + every if every else None
        return {"nag": every, "again_at": again_at, "next_at": reminder.next_fire(self.unit.moment, again_at)}

    def _moved(self, reminder: Reminder, words: str, notice: timedelta) -> Timing:
        """What the words leave out stays as it was: a new day keeps the clock time, a new clock time the day."""
        event = self._next_event(reminder)
        reading = self._read(words, reminder)
        if length := _length_of(reading):
            reminder = reminder.model_copy(update={"length": length, "all_day": False})
        if reminder.all_day and (
            reading.times or reading.within_day if isinstance(reading, Repeat) else reading.has_clock
        ):
            # Given a clock time, it still ends with its last day.
            clock = next(iter(reading.times), time()) if isinstance(reading, Repeat) else reading.start.time()
            left = reminder.length - timedelta(hours=clock.hour, minutes=clock.minute)
            length = left if reminder.length > timedelta(days=1) else timedelta(0)
            reminder = reminder.model_copy(update={"length": length, "all_day": False})
        if isinstance(reading, Repeat):
            return self._repeating(reminder, _with_clock(reading, event.time()), notice)
        if reminder.repeat:
            if reading.has_day or not reading.has_clock:
                raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
            return self._at_clock(reminder, _nearer_clock(reading, event).time(), notice)
        reading = self._in_week_of(event, words) or reading
        anew = reading.has_day or reminder.start is None
        if reminder.all_day and not reading.is_period:
            return self._timing(reading.start, None, notice, reminder)
        start = self._instant(reading, event.time()) if anew else _nearer_clock(reading, event)
        if anew and reading.half_day_guessed and start.hour % 12 == event.hour % 12:
            start = start.replace(hour=event.hour)  # "Friday, still at 7" keeps the evening.
        if start <= self.unit.now and not anew:
            start = self._instant(reading, event.time())
        return self._timing(start, None, notice, reminder)

    def _repeating(self, reminder: Reminder, repeat: Repeat, notice: timedelta) -> Timing:
        """What was skipped or moved stays so. The same days chosen again still count from the old start."""
        old, start = reminder.repeat, self.unit.now
        if old and reminder.start and not old.within_day and repeat.model_copy(update={"times": old.times}) == old:
            start = reminder.start
        skipped = _whole_days(reminder) if old else reminder.skipped
        if old and len(old.times) == len(repeat.times) > 1:
            skipped = (*skipped, *_at_new_clocks(reminder, dict(zip(old.times, repeat.times, strict=True))))
        return self._timing(start, repeat, notice, reminder.model_copy(update={"skipped": skipped}))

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

    def _shifted(self, reminder: Reminder, words: str, notice: timedelta) -> Timing:
        event, shift = self._next_event(reminder), duration(words)
        whole_days = not shift % timedelta(days=1)  # Days keep the clock time; hours are elapsed time.
        shifted = event + shift if whole_days else (event.astimezone(UTC) + shift).astimezone(event.tzinfo)
        if not reminder.repeat:
            like = reminder if whole_days else reminder.model_copy(update={"all_day": False})
            return self._timing(shifted, None, notice, like)
        if shifted.date() != event.date():
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        return self._at_clock(reminder, shifted.time(), notice)

    def _at_clock(self, reminder: Reminder, clock: time, notice: timedelta) -> Timing:
        repeat = reminder.repeat
        if repeat is None or repeat.within_day or len(repeat.times) > 1:
            raise Refusal("reminder.repeats", line=reminder.line(self.unit.voice))
        return self._repeating(reminder, repeat.model_copy(update={"times": (clock,)}), notice)

    def _timing(
        self, start: datetime, repeat: Repeat | None, notice: timedelta, like: Timing, zone: str = ""
    ) -> Timing:
        """It has the length and the alerts of `like`, and if it repeats, its skips and breaks."""
        if start - self.unit.now > FURTHEST:
            raise Refusal("reminder.too_far")
        kept = ("length", "all_day", "alerts", "hour", *(("skipped", "breaks") if repeat else ()))
        values = {name: getattr(like, name) for name in kept}
        zone = zone or self.unit.user.profile.timezone
        return Timing(zone=zone, start=start.astimezone(UTC), repeat=repeat, notice=notice, **values)

    def _columns(self, timing: Timing) -> dict[str, Any]:
        """For a timing that must fire at least once."""
        assert timing.start
        now = self.unit.now
        if (first := timing.next_fire(now)) is None:
            if timing.repeat:
                raise Refusal("reminder.never")
            if not timing.length or timing.start + timing.length <= now:  # One that is under way can still be edited.
                raise Unclear("reminder.past", slot="when", moment=self.unit.voice.moment(timing.start - timing.notice))
        starts = [each.start for each in islice(timing.events_after(now), 2)]
        if len(starts) == 2 and starts[1] - starts[0] < SHORTEST_INTERVAL:
            raise Refusal("reminder.too_often")
        return timing.columns() | {"next_at": first}

    def _read(self, words: str, old: Reminder | None = None) -> When | Repeat:
        """Words that only leave days out, such as "except weekends", narrow the old repetition."""
        if old and old.repeat and (narrowed := narrow_repeat(old.repeat, words, self.unit.now, self.unit.voice.region)):
            return narrowed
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
    if len(hours) > 1 and hours[0] < _EARLIEST_HOUR < event.hour:
        hours = hours[1:]  # From 9 in the morning, "make it 3" is no move into the night.
    moments = (datetime.combine(event.date(), clock.replace(hour=hour), event.tzinfo) for hour in hours)
    return min(moments, key=lambda moment: abs(moment - event))


def _length_of(reading: When | Repeat) -> timedelta:
    """Of a range of clock times, such as "10:30 to 11:30"."""
    if isinstance(reading, Repeat):
        return reading.lasting
    return reading.end.astimezone(UTC) - reading.start.astimezone(UTC) if reading.has_clock else timedelta(0)


def _whole_days(reminder: Reminder) -> tuple[Stretch, ...]:
    return tuple(map(reminder.whole_days, reminder.skipped))


def _at_new_clocks(reminder: Reminder, clocks: dict[time, time]) -> list[Stretch]:
    """Of several times a day, the second stays skipped when it comes at another clock time."""
    zone = ZoneInfo(reminder.zone)
    single = (start.astimezone(zone) for start, end in reminder.skipped if end - start == TICK)
    starts = (datetime.combine(each, clocks[each.time()], zone) for each in single if each.time() in clocks)
    return [(start, start + TICK) for start in starts]
