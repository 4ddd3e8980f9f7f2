"""Turn a date, a part of the day, a clock time and a zone, any of them missing, into a `When`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from .clock_rules import PARTS, Clock, DayPart
from .days import DAY, Dated, Days
from .when import Direction, When

SMALL_HOURS_END = time(4)
_NOON = 12


@dataclass(frozen=True)
class Moment:
    dated: Dated | None = None
    part: DayPart | None = None
    clock: Clock | None = None
    zone: tzinfo | None = None

    def resolve(self, now: datetime, direction: Direction) -> When | None:
        if self.clock:
            return self._by_clock(self.clock, now, direction)
        days = self._days(now, direction)
        if days is None:
            return None
        when = whole_days(days, now.tzinfo)
        return replace(when, has_day=self.dated is not None, usual_time=self.part and self.part.usual)

    def _days(self, now: datetime, direction: Direction) -> Days | None:
        today, forward = now.date(), direction is Direction.FORWARD
        if self.dated is None:
            assert self.part
            if forward:
                day = today + DAY if now.hour >= self.part.last_hour else today
            else:
                day = today - DAY if now.time() < SMALL_HOURS_END and self.part.first_hour > now.hour else today
            return Days(day, day + DAY)
        if self.dated.cycle is None:
            return self._fixed_days(self.dated, now)
        # Said on a Friday afternoon, a bare "Friday" is the next one, but "Friday evening" is still to come.
        over = (self.part or PARTS["morning"]).usual <= now.time()
        skip = forward and over and self.dated.cycle == "week" and self.dated.grain == "day"
        return self.dated.pick(today + DAY if skip else today, direction)

    def _fixed_days(self, dated: Dated, now: datetime) -> Days | None:
        today = now.date()
        days = dated.at(today)
        if days and dated.is_tomorrow and _in_small_hours(now) and self._is_coming_morning(now):
            return Days(today, today + DAY)
        return days

    def _is_coming_morning(self, now: datetime) -> bool:
        part = self.part or (self.clock and self.clock.part)
        if part is None or part.last_hour > _NOON:
            return False
        readings = self.clock.readings(part) if self.clock else []
        return all(wall_time(now.date(), reading, now.tzinfo) > now for reading in readings)

    def _by_clock(self, clock: Clock, now: datetime, direction: Direction) -> When | None:
        local = now.astimezone(self.zone) if self.zone else now
        stretches = clock.stretches(self.part)
        options = [
            (wall_time(day, start, local.tzinfo), wall_time(day, end, local.tzinfo))
            for day, (start, end) in self._days_with(stretches, local, direction)
        ]
        ahead = [option for option in options if _lies(direction, option[0], now)]
        if not options:
            return None
        start, end = ahead[0] if ahead else options[-1 if self.dated and self.dated.cycle else 0]
        guessed = len(stretches) > 1
        return When(start.astimezone(now.tzinfo), end.astimezone(now.tzinfo), bool(self.dated), True, None, guessed)

    def _days_with(
        self, stretches: list[tuple[timedelta, timedelta]], now: datetime, direction: Direction
    ) -> Iterable[tuple[date, tuple[timedelta, timedelta]]]:
        """The days and times that could be meant, in the order in which to try them."""
        today = now.date()
        if self.dated is None:
            options = [(today + DAY * step, stretch) for step in (-2, -1, 0, 1) for stretch in stretches]
            return sorted(options, reverse=direction is Direction.BACKWARD)
        if self.dated.grain != "day":
            return self._first_of_period(self.dated, stretches[:1], today, direction)
        if self.dated.cycle:
            found = self.dated.candidates(today, direction)
            return [(days.start, stretch) for days in found for stretch in stretches[:1]]
        days = self._fixed_days(self.dated, now)
        if days is None:
            return []
        if days.start == today and _in_small_hours(now) and stretches and stretches[0][0] >= DAY:
            # At one in the morning, "tonight at 2" is an hour away.
            return [(today - DAY, stretches[0]), (today, stretches[0])]
        # "Today at 8" is this evening once the morning is over.
        return [(days.start, stretch) for stretch in (stretches if days.start == today else stretches[:1])]

    def _first_of_period(
        self, dated: Dated, stretches: list[tuple[timedelta, timedelta]], today: date, direction: Direction
    ) -> Iterable[tuple[date, tuple[timedelta, timedelta]]]:
        """A clock time picks a day out of a weekend, but says too little about a longer period."""
        days = dated.pick(today, direction)
        if days is None or (days.end - days.start).days > 2:
            return []
        return [(day, stretch) for day in days for stretch in stretches]


def whole_days(days: Days, zone: tzinfo | None) -> When:
    return When(wall_time(days.start, timedelta(), zone), wall_time(days.end, timedelta(), zone))


def wall_time(day: date, after_midnight: timedelta, zone: tzinfo | None) -> datetime:
    """A time that the clocks skip becomes the same time after the change; one they repeat is the first."""
    return (datetime.combine(day, time(), zone) + after_midnight).astimezone(UTC).astimezone(zone)


def _lies(direction: Direction, instant: datetime, now: datetime) -> bool:
    # Datetimes in one zone compare by wall clock, which runs twice through an hour in autumn.
    return (instant.timestamp() > now.timestamp()) == (direction is Direction.FORWARD)


def _in_small_hours(now: datetime) -> bool:
    """Midnight exactly is left out: that is how a caller with only a date says "today"."""
    return time() < now.time() < SMALL_HOURS_END
