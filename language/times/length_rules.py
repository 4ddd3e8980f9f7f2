"""A length of time, and the actions for the rules in `lengths.toml` that build one."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from .days import DAY, DAYS_IN, MONTHS_IN, moved
from .repeat import SECONDS_IN

_DAY_SECONDS = 86_400
_LONGEST_DAYS = 150 * 366
_SECONDS = {**SECONDS_IN, "quarter_hour": 900}
_DAYS = {**DAYS_IN, "fortnight": 14}
_MONTHS = {**MONTHS_IN, "decade": 120}
_LONG_FIRST = (
    "decade",
    "year",
    "quarter",
    "month",
    "fortnight",
    "week",
    "day",
    "hour",
    "quarter_hour",
    "minute",
    "second",
)


@dataclass(frozen=True)
class Length:
    """Months and days move the calendar and keep the clock; seconds are elapsed time."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    unit: str = "day"
    """The smallest unit that was named."""

    @property
    def is_elapsed(self) -> bool:
        return bool(self.seconds) or self.unit in _SECONDS

    def __neg__(self) -> "Length":
        return Length(-self.months, -self.days, -self.seconds, self.unit)

    def from_day(self, day: date) -> date:
        return moved(day, "month", self.months) + DAY * self.days

    def from_instant(self, instant: datetime) -> datetime:
        same_clock = datetime.combine(self.from_day(instant.date()), instant.timetz())
        return (same_clock.astimezone(UTC) + timedelta(seconds=self.seconds)).astimezone(instant.tzinfo)

    def as_timedelta(self) -> timedelta | None:
        """None for months and years, which have no fixed length."""
        return None if self.months else timedelta(days=self.days, seconds=self.seconds)


def length(unit: str, count: Decimal | int = 1, halves: int = 0) -> Length | None:
    amount = count + Decimal(halves) / 2
    months = amount * _MONTHS.get(unit, 0)
    days = amount * _DAYS.get(unit, 0) + months % 1 * 30
    seconds = amount * _SECONDS.get(unit, 0) + days % 1 * _DAY_SECONDS
    return _bounded(Length(int(months), int(days), int(seconds), unit))


def total_length(lengths: tuple[Length, ...], minutes: int | None = None) -> Length | None:
    """Units must get smaller. A bare number can follow hours, as in "1h30"."""
    if minutes is not None:
        if lengths[-1].unit != "hour" or minutes >= 60:
            return None
        lengths = (*lengths, Length(seconds=minutes * 60, unit="minute"))
    ranks = [_LONG_FIRST.index(part.unit) for part in lengths]
    if ranks != sorted(set(ranks)):
        return None
    months, days, seconds = (sum(getattr(part, name) for part in lengths) for name in ("months", "days", "seconds"))
    return _bounded(Length(months, days, seconds, lengths[-1].unit))


def signed(length: Length, sign: int = 1) -> Length:
    return length if sign > 0 else -length


def _bounded(length: Length) -> Length | None:
    return length if length.months * 31 + length.days + length.seconds // _DAY_SECONDS <= _LONGEST_DAYS else None
