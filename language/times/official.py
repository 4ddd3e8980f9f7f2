"""Mainland China's official working days, with the weekends that are swapped for holidays (调休)."""

from datetime import date
from functools import lru_cache


def is_workday(day: date) -> bool:
    """In a year with no published calendar: Monday to Friday, less the statutory holidays."""
    days_off, swapped = _calendar(day.year)
    return day in swapped or (day.weekday() < 5 and day not in days_off)


def calendar_published(year: int) -> bool:
    """Whether the installed `holidays` knows that year's swapped days, which are announced late the year before."""
    return bool(_calendar(year)[1])


@lru_cache(maxsize=64)
def _calendar(year: int) -> tuple[frozenset[date], frozenset[date]]:
    from holidays.countries.china import China  # Slow to import, and most messages never need it.

    # A swap for New Year's Day can fall in the December before.
    calendar = China(years=(year, year + 1))
    return frozenset(calendar), frozenset(day for day in calendar.weekend_workdays if day.year == year)
