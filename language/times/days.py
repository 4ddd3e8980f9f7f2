"""Stretches of whole days, and dates that leave something open, such as "Friday" or "March 5"."""

from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from .when import Direction

DAY = timedelta(days=1)
YEARS = range(1900, 2200)
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS_IN = {"day": 1, "week": 7}
_JUST_BEHIND = timedelta(days=366)
_COARSE_FIRST = ("year", "half", "quarter", "months", "month", "week", "days", "day")


@dataclass(frozen=True)
class Days:
    start: date
    end: date
    """Excluded."""

    @property
    def last(self) -> date:
        return self.end - DAY

    def __iter__(self) -> Iterator[date]:
        return (self.start + DAY * n for n in range((self.end - self.start).days))


@dataclass(frozen=True)
class Dated:
    """What some words say about a date. With a cycle they fit once in every such unit; without, just once."""

    at: Callable[[date], Days | None]
    """Its days in the cycle that holds a date; None where it does not exist, as February 29 in most years."""
    grain: str = "day"
    """The unit that it fills; "days" and "months" stand for several."""
    cycle: str | None = None
    reach: int = 8
    """How many cycles away to look: leap days can be eight years apart."""
    roughly: str | None = None
    """A unit that it stands for beside a finer date: "in two weeks" is a day, but a week in "Friday in two weeks"."""
    is_tomorrow: bool = False
    """In the small hours, the morning of "tomorrow" is the coming one."""

    def then(self, change: Callable[[Days], Days | None], grain: str = "day") -> "Dated":
        def at(day: date) -> Days | None:
            found = self.at(day)
            return found and change(found)

        return replace(self, at=at, grain=grain, roughly=None, is_tomorrow=False)

    def candidates(self, today: date, direction: Direction) -> Iterator[Days]:
        """Its occurrences in one direction, from two cycles before: lunar dates and offsets spill out of theirs."""
        steps = range(-2, self.reach + 1) if self.cycle else (0,)
        for step in steps:
            if found := self.at(moved(today, self.cycle or "day", step * direction.value)):
                yield found

    def pick(self, today: date, direction: Direction) -> Days | None:
        """The nearest occurrence in a direction, counting one that holds today; failing that, one just behind."""
        found = None
        for found in self.candidates(today, direction):
            if found.end > today if direction is Direction.FORWARD else found.start <= today:
                return found
        return found if found and (self.cycle is None or abs(found.start - today) <= _JUST_BEHIND) else None


def fixed(days: Days | None, grain: str = "day") -> Dated:
    return Dated(lambda _: days, grain)


def one_day(day: date | None) -> Days | None:
    return day and Days(day, day + DAY)


def calendar_date(year: int, month: int, day: int) -> date | None:
    exists = year in YEARS and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    return date(year, month, day) if exists else None


def moved(day: date, unit: str, count: int) -> date:
    """A date some units away. A day that the new month lacks becomes its last."""
    if unit in DAYS_IN:
        return day + DAY * DAYS_IN[unit] * count
    year, month = divmod(day.year * 12 + day.month - 1 + MONTHS_IN[unit] * count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def unit_around(day: date, unit: str) -> Days:
    """The day, week (from Monday), month, quarter, half-year or year that holds a date."""
    if unit in DAYS_IN:
        start = day - DAY * day.weekday() if unit == "week" else day
    else:
        start = date(day.year, day.month - (day.month - 1) % MONTHS_IN[unit], 1)
    return Days(start, moved(start, unit, 1))


def nth(days: Iterable[date], position: int) -> date | None:
    """Counting from 1, or back from -1."""
    listed = list(days)
    return listed[position - 1 if position > 0 else position] if 0 < abs(position) <= len(listed) else None


def nest(dates: Iterable[Dated]) -> Dated | None:
    """One date from parts in any order, such as a year, a month, a day and a weekday; None if they do not combine."""
    outer, *rest = sorted(dates, key=lambda dated: (_COARSE_FIRST.index(dated.grain), dated.cycle == "week"))
    for inner in rest:
        if inner.roughly and inner.roughly == outer.cycle:
            inner, outer = outer, inner
        if inner.cycle and inner.cycle in (outer.grain, outer.roughly):
            outer = outer.then(lambda days, inner=inner: inner.at(days.start), inner.grain)
        elif outer.grain == inner.grain == "day" and _may_restate(inner, outer):
            outer = outer.then(lambda days, inner=inner: days if inner.at(days.start) == days else None)
            # A weekday that disagrees is more likely a slip than a date far away.
            outer = replace(outer, reach=1)
        else:
            return None
    return outer


def _may_restate(inner: Dated, outer: Dated) -> bool:
    """Whether two days can be one said twice: "Friday March 5", "tomorrow the 11th"."""
    return inner.cycle is not None and inner.cycle != outer.cycle
