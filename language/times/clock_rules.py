"""Times of day, and the actions for the rules in `clocks.toml` that build them."""

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class DayPart:
    """A part of the day. Hours from 24 on are the small hours of the next day: 今晚1点."""

    usual: time
    first_hour: int
    last_hour: int


PARTS = {
    "small_hours": DayPart(time(5), 0, 7),
    "dawn": DayPart(time(6), 3, 9),
    "early_morning": DayPart(time(8), 0, 11),
    "morning": DayPart(time(9), 1, 12),
    "midday": DayPart(time(12), 10, 15),
    "afternoon": DayPart(time(15), 12, 20),
    "dusk": DayPart(time(18), 16, 21),
    "evening": DayPart(time(19), 16, 26),
    "night": DayPart(time(20), 17, 28),
    "late_night": DayPart(time(23), 20, 29),
}


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0
    second: int = 0
    early_by: int = 0
    """Minutes, as in "ten to five"."""
    half: str | None = None
    """Whether it is "am", "pm", or "exact" for the 24-hour clock."""
    wakes_at: int = 7
    """Given a day and no half, an hour before this one is taken for the afternoon."""
    part: DayPart | None = None
    until: "Clock | None" = None

    def readings(self, part: DayPart | None = None) -> list[timedelta]:
        """The times after midnight that it can mean, the likeliest first; none if it is impossible."""
        if not (self.hour <= 24 and self.minute < 60 and self.second < 60 and self.early_by < 60):
            return []
        rest = timedelta(minutes=self.minute - self.early_by, seconds=self.second)
        return [timedelta(hours=hour) + rest for hour in self._hours(self.part or part)]

    def _hours(self, part: DayPart | None) -> list[int]:
        hour = self.hour
        if self.half == "am":
            hours = [hour % 12] if hour <= 12 else []
        elif self.half == "pm":
            hours = [hour % 12 + 12] if 0 < hour < 24 else []
        elif hour > 12 or hour == 0 or (self.half == "exact" and part is None):
            hours = [hour] if hour < 24 or not (self.minute or self.second) else []
        elif hour == 12 or hour < self.wakes_at:
            hours = [hour % 12 + 12, hour % 12]
        else:
            hours = [hour, hour + 12]
        if part is None:
            return hours
        options = [*hours, *(hour + 24 for hour in hours), *(hour - 24 for hour in hours)]
        return [hour for hour in options if part.first_hour <= hour <= part.last_hour][:1]

    def ending(self, start: timedelta) -> timedelta | None:
        """Its first reading after a start, on that day or the next."""
        options = [reading + timedelta(days=days) for reading in self.readings() for days in (0, 1)]
        return min((option for option in options if option > start), default=None)

    def stretches(self, part: DayPart | None = None) -> list[tuple[timedelta, timedelta]]:
        """Each reading with its end, which for an instant is the same."""
        if self.until is None:
            return [(reading, reading) for reading in self.readings(part)]
        found = [(start, end) for start in self.readings(part) if (end := self.until.ending(start)) is not None]
        # In "3 to 5pm" the end settles the start.
        shortest = min((end - start for start, end in found), default=None)
        return [(start, end) for start, end in found if end - start == shortest]


def part_of_day(name: str) -> DayPart:
    return PARTS[name]


def clock(
    hour: int | str, minute: int = 0, second: int = 0, early_by: int = 0, half: str | None = None, wakes_at: int = 7
) -> Clock | None:
    """An hour in digits keeps its leading zero, which marks the 24-hour clock."""
    padded = isinstance(hour, str) and hour.startswith("0")
    found = Clock(int(hour), minute, second, early_by, half or ("exact" if padded else None), wakes_at)
    return found if found.hour < 100 else None


def possible_clock(
    hour: int | str, minute: int = 0, early_by: int = 0, half: str | None = None, wakes_at: int = 7
) -> Clock | None:
    """For forms that are a time only if they can be one: "at 45" is not a mistaken time but something else."""
    found = clock(hour, minute, early_by=early_by, half=half, wakes_at=wakes_at)
    return found if found and found.readings() else None


def compact_clock(digits: str, half: str = "exact") -> Clock | None:
    """1530, or 730 in "730pm"."""
    return possible_clock(int(digits[:-2]), int(digits[-2:]), half=half) if len(digits) in (3, 4) else None


def with_half(clock: Clock, half: str) -> Clock:
    return replace(clock, half=half)


def with_part(clock: Clock, part: DayPart | None = None) -> Clock:
    return replace(clock, part=part or clock.part)


def clock_range(first: Clock, last: Clock) -> Clock:
    return replace(first, until=last)


def present_clock(now: datetime) -> Clock:
    return Clock(now.hour, now.minute, half="exact")


def named_zone(name: str) -> tzinfo:
    return ZoneInfo(name)


def offset_zone(sign: int, hours: int, minutes: int = 0) -> tzinfo | None:
    return timezone(sign * timedelta(hours=hours, minutes=minutes)) if hours <= 14 and minutes < 60 else None
