"""Actions for the rules in `dates.toml` that place a date by today or by another date."""

from dataclasses import replace
from datetime import date
from itertools import count, islice

from .date_rules import any_unit, matching
from .days import DAY, DAYS_IN, MONTHS_IN, Dated, Days, fixed, moved, one_day, unit_around
from .length_rules import Length
from .when import Direction

_MOST_COUNTED_DAYS = 400
_FRIDAY = 4


def relative_unit(offset: int, today: date, unit: str = "day") -> Dated | None:
    """Tomorrow, this week, last year."""
    if unit not in DAYS_IN and unit not in MONTHS_IN:
        return None
    found = fixed(unit_around(moved(today, unit, offset), unit), unit)
    return replace(found, is_tomorrow=(unit, offset) == ("day", 1))


def relative_cycle(offset: int, dated: Dated, today: date) -> Dated | None:
    """By the calendar: 下周五 and "next Friday" are in next week, "this June" is in this year."""
    cycle = dated.cycle
    return Dated(lambda _: dated.at(moved(today, cycle, offset)), dated.grain) if cycle else None


def this_one(dated: Dated, today: date, direction: Direction) -> Dated | None:
    """English "this Monday", said on a Saturday, is the coming one in a reminder and the past one in an expense."""
    return Dated(lambda _: dated.pick(today, direction), dated.grain) if dated.cycle else None


def nearest(sign: int, dated: Dated, today: date) -> Dated | None:
    """The first one wholly after today, or the last wholly before: "next Christmas", "this past Friday"."""

    def at(_: date) -> Days | None:
        found = dated.candidates(today, Direction(sign))
        return next((days for days in found if (days.start > today if sign > 0 else days.end <= today)), None)

    return Dated(at, dated.grain) if dated.cycle else None


def days_away(shift: Length, today: date) -> Dated | None:
    return None if shift.is_elapsed else replace(fixed(one_day(shift.from_day(today))), roughly=shift.unit)


def same_day(offset: int, unit: str, today: date) -> Dated | None:
    """Today's date in another week, month or year: 去年的今天."""
    return fixed(one_day(moved(today, unit, offset))) if unit in MONTHS_IN or unit in DAYS_IN else None


def run_of_days(first: int, last: int, today: date) -> Dated:
    return fixed(Days(today + DAY * first, today + DAY * (last + 1)), "days")


def these_days(length: Length, today: date, direction: Direction) -> Dated | None:
    """这两天 looks ahead in a reminder and back in a question about spending."""
    return running(direction.value, length, today)


def _as_base(dated: Dated, sign: int, today: date, direction: Direction) -> Dated:
    """A date to count from is settled first: "a week from Friday" starts at the coming one.

    The exception is a yearly date that the count leads away from, so that December 26 is "the day after Christmas".
    """
    if dated.cycle == "year" and sign == direction.value:
        return dated
    return Dated(lambda _: dated.pick(today, direction), dated.grain)


def shifted(dated: Dated, sign: int, today: date, direction: Direction, length: Length | None = None) -> Dated | None:
    """Some days before the start of a date, or after its last day."""
    step = length or Length(days=1)
    if step.is_elapsed:
        return None
    dated = _as_base(dated, sign, today, direction)
    if sign < 0:
        return dated.then(lambda days: one_day((-step).from_day(days.start)))
    return dated.then(lambda days: one_day(step.from_day(days.last)))


def counted_days(
    kind: int | str, today: date, direction: Direction, sign: int = 1, number: int = 1, dated: Dated | None = None
) -> Dated | None:
    """The n-th day of a kind after or before a date: "in 3 business days", "the Friday before Christmas"."""

    def find(days: Days) -> Days | None:
        origin = days.last if sign > 0 else days.start
        onwards = (origin + DAY * sign * step for step in count(1))
        return one_day(next(islice(matching(onwards, kind), number - 1, None)))

    base = _as_base(dated, sign, today, direction) if dated else fixed(one_day(today))
    return base.then(find) if 0 < number <= _MOST_COUNTED_DAYS else None


def unit_of(unit: str, dated: Dated, offset: int = 0) -> Dated | None:
    """The week of a date, or the one before or after it."""
    if unit not in MONTHS_IN and unit != "week":
        return None
    return dated.then(lambda days: unit_around(moved(days.start, unit, offset), unit), unit)


def weekend_of(dated: Dated) -> Dated:
    """The weekend nearest a day, with that day if it makes it a long one."""

    def weekend(days: Days) -> Days:
        saturday = unit_around(days.start - DAY * 2, "week").start + DAY * 5
        start, end = min(saturday, days.start), max(saturday + DAY * 2, days.end)
        return Days(start, end) if (end - start).days <= 4 else Days(saturday, saturday + DAY * 2)

    return dated.then(weekend, "days")


def edge(place: str, period: Dated, direction: Direction) -> Dated | None:
    """The start, middle or end of a period: a day for a reminder, but a stretch when looking back at spending."""
    if period.grain == "day":
        return period if place == "end" else None
    if direction is Direction.BACKWARD:
        return portion(place, period)

    def day(days: Days) -> Days | None:
        last = days.start + DAY * _FRIDAY if period.grain == "week" else days.last
        middle = days.start + DAY * {"month": 14, "year": 181}.get(period.grain, (last - days.start).days // 2)
        return one_day({"start": days.start, "middle": middle, "end": last}[place])

    return period.then(day)


def portion(place: str, period: Dated) -> Dated | None:
    """A third or a half of a period: 上旬, "late March", "the first half of next year"."""
    index, parts = {"start": (0, 3), "middle": (1, 3), "end": (2, 3), "first_half": (0, 2), "second_half": (1, 2)}[
        place
    ]

    def cut(days: Days, step: int) -> date:
        if step == parts:
            return days.end
        months = MONTHS_IN.get(period.grain, 0)
        if months and months % parts == 0:
            return moved(days.start, "month", months // parts * step)
        length = 30 if period.grain == "month" else (days.end - days.start).days
        return days.start + DAY * (length * step // parts)

    def stretch(days: Days) -> Days | None:
        start, end = cut(days, index), cut(days, index + 1)
        return Days(start, end) if start < end else None

    return None if period.grain == "day" else period.then(stretch, "days")


def first_or_last(sign: int, length: Length, period: Dated) -> Dated | None:
    """The first three months of a year, the last ten days of a month."""

    def stretch(days: Days) -> Days | None:
        start, end = (days.start, length.from_day(days.start)) if sign > 0 else ((-length).from_day(days.end), days.end)
        return Days(start, end) if days.start <= start < end <= days.end else None

    several = not length.is_elapsed and length != Length(days=1)
    return period.then(stretch, "days") if several and period.grain in MONTHS_IN else None


def portion_of_month(place: str) -> Dated | None:
    month = any_unit("month")
    return month and portion(place, month)


def running(sign: int, length: Length, today: date) -> Dated | None:
    """The past or the coming few days. Both hold today: spending so far, or what is still to do."""
    if length.is_elapsed or not (length.days or length.months):
        return None
    start, last = (today, length.from_day(today)) if sign > 0 else ((-length).from_day(today) + DAY, today)
    return fixed(Days(start, last + DAY), "days")


def so_far(dated: Dated, today: date) -> Dated:
    """From the latest such date up to and including today."""

    def at(_: date) -> Days | None:
        found = dated.pick(today, Direction.BACKWARD)
        return Days(found.start, today + DAY) if found and found.start <= today else None

    return Dated(at, "days")


def rest_of(period: Dated, today: date) -> Dated:
    def at(_: date) -> Days | None:
        found = period.pick(today, Direction.FORWARD)
        return Days(today, found.end) if found and found.start <= today < found.end else None

    return Dated(at, "days")
