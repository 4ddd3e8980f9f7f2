"""The Chinese lunar calendar and the solar terms."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

from .days import DAY, YEARS

_JULIAN_DAY_OF_ORDINAL_ZERO = 1_721_425
_A_NEW_MOON = date(2000, 1, 7)
_MEAN_MONTH_DAYS = 29.530589


class LunarMonth(NamedTuple):
    number: int
    """Negative for a leap month."""
    first: date
    length: int

    @property
    def serial(self) -> int:
        """Consecutive months have consecutive serials, leap months included."""
        return round((self.first - _A_NEW_MOON).days / _MEAN_MONTH_DAYS)

    def day(self, number: int) -> date:
        """Counting from 1, or back from -1. The 30th of a short month is its last day."""
        return self.first + DAY * (min(number, self.length) - 1 if number > 0 else max(self.length + number, 0))


def months_of(year: int) -> tuple[LunarMonth, ...]:
    """The months of the lunar year that begins in this year; none outside the years that can be read."""
    return _year(year)[0] if year in YEARS else ()


def months_numbered(serial: int) -> list[LunarMonth]:
    """The month with this serial, if it is within the years that can be read."""
    year = (_A_NEW_MOON + DAY * (serial * _MEAN_MONTH_DAYS + 15)).year
    return [month for month in months_of(year - 1) + months_of(year) if month.serial == serial]


def month_holding(day: date) -> tuple[int, LunarMonth]:
    """The lunar year and month of a date."""
    year = day.year if day >= months_of(day.year)[0].first else day.year - 1
    return year, next(month for month in reversed(months_of(year)) if month.first <= day)


def lunar_date(year: int, month: int, day: int) -> date | None:
    """None if that year has no such month, or the month no such day."""
    return next(
        (found.day(day) for found in months_of(year) if found.number == month and 0 < day <= found.length), None
    )


def solar_term(year: int, index: int) -> date | None:
    """The day of one of the 24 terms, counting from 小寒 in early January as 1."""
    return _year(year)[1][index - 1] if year in YEARS else None


@lru_cache(maxsize=len(YEARS))
def _year(year: int) -> tuple[tuple[LunarMonth, ...], tuple[date, ...]]:
    from lunar_python import LunarYear  # Slow to import, and most messages never need it.

    found = LunarYear(year)
    months = tuple(
        LunarMonth(month.getMonth(), _from_julian(month.getFirstJulianDay()), month.getDayCount())
        for month in found.getMonths()
        if month.getYear() == year
    )
    return months, tuple(map(_from_julian, found.getJieQiJulianDays()[2:26]))


def _from_julian(day: float) -> date:
    return date.fromordinal(int(day + 0.5) - _JULIAN_DAY_OF_ORDINAL_ZERO)
