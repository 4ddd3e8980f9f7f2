"""Actions for the rules in `dates.toml` that name a date by the calendar."""

from collections.abc import Iterator
from datetime import date

from ..lexicon import load_shared
from .days import DAY, MONTHS_IN, YEARS, Dated, Days, calendar_date, fixed, moved, nest, nth, one_day, unit_around
from .festivals import festival_date
from .lunar import lunar_date, months_of
from .official import is_workday
from .when import Direction

# In a sentence, a bare number further than this from the present year is more likely a price: "rent march 1950".
_NEAR_YEARS = 15
_SEASON_MONTHS = 3


def nested(dates: tuple[Dated, ...]) -> Dated | None:
    return nest(dates)


def likely_year(year: int, today: date, whole: bool) -> int | None:
    return year if year in YEARS and (whole or abs(year - today.year) <= _NEAR_YEARS) else None


def written_year(digits: str | int, today: date) -> int | None:
    """Two digits are the nearest such year, leaning to the past."""
    year = int(digits)
    if year < 100 and (isinstance(digits, int) or len(digits) == 2):
        return today.year + (year - today.year + 70) % 100 - 70
    return year if year in YEARS else None


def between_1_and(value: int, most: int) -> int | None:
    return value if 1 <= value <= most else None


def whole_year(year: int) -> Dated:
    return fixed(unit_around(date(year, 1, 1), "year"), "year")


def decade(digits: str, today: date) -> Dated | None:
    year = written_year(digits, today)
    return fixed(Days(date(year, 1, 1), date(year + 10, 1, 1)), "days") if year and year % 10 == 0 else None


def part_of_year(index: int, unit: str = "month", last: int | None = None) -> Dated:
    """The n-th month, quarter or half of a year, or several of them."""
    size, final = MONTHS_IN[unit], last or index

    def at(day: date) -> Days | None:
        if not (1 <= index <= 12 // size and 1 <= final <= 12 // size):
            return None
        start = date(day.year, (index - 1) * size + 1, 1)
        return Days(start, moved(start, unit, (final - index) % (12 // size) + 1))

    # 上半年 is this year's even in autumn.
    return Dated(at, "months" if last else unit, "year", reach=0 if unit == "half" else 1)


def season(first_month: int, region: str | None) -> Dated:
    southern = (region or "").upper() in load_shared("dates")["southern"]
    first = (first_month + 5) % 12 + 1 if southern else first_month
    return part_of_year(first, last=(first + _SEASON_MONTHS - 2) % 12 + 1)


def day_of_month(day: int, month: int | None = None, year: int | None = None) -> Dated:
    if year is not None and month is not None:
        return fixed(one_day(calendar_date(year, month, day)))
    if month is not None:
        return Dated(lambda near: one_day(calendar_date(near.year, month, day)), cycle="year")
    return Dated(lambda near: one_day(calendar_date(near.year, near.month, day)), cycle="month")


def days_of_month(first: int, last: int, month: int | None = None) -> Dated | None:
    def at(near: date) -> Days | None:
        start, final = (calendar_date(near.year, month or near.month, day) for day in (first, last))
        return start and final and Days(start, final + DAY)

    return Dated(at, "days", "year" if month else "month") if first < last else None


def month_and_day(first: int, second: int, region: str | None) -> tuple[int, int]:
    """Day and month in either order. Where both fit, the region decides."""
    month_first = region is None or region.upper() in load_shared("dates")["month_first"]
    return (first, second) if second > 12 or (month_first and first <= 12) else (second, first)


def numeric_date(first: int, second: int, region: str | None, year: int | None = None) -> Dated | None:
    month, day = month_and_day(first, second, region)
    return day_of_month(day, month, year) if year or (1 <= month <= 12 and 1 <= day <= 31) else None


def compact_date(digits: str) -> Dated | None:
    """20270315."""
    day = calendar_date(int(digits[:4]), int(digits[4:6]), int(digits[6:])) if len(digits) == 8 else None
    return day and fixed(one_day(day))


def day_of_week(weekday: int, last: int | None = None) -> Dated:
    def at(near: date) -> Days:
        start = near + DAY * (weekday - near.weekday())
        return Days(start, start + DAY * (1 if last is None else (last - weekday) % 7 + 1))

    return Dated(at, "day" if last is None else "days", "week")


def matching(days: Iterator[date] | Days, kind: int | str) -> Iterator[date]:
    """The days of a kind: a weekday's number, "day", "weekday" or the official "workday"."""
    for day in days:
        by_week = kind in (day.weekday(), "day") or (kind == "weekday" and day.weekday() < 5)
        if by_week or (kind == "workday" and is_workday(day)):
            yield day


def nth_day(position: int, kind: int | str, period: Dated | None = None) -> Dated | None:
    """The second Friday, or the last working day, of a period or else of any month."""
    period = period or any_unit("month")
    if period is None or period.grain == "day":
        return None
    return period.then(lambda days: one_day(nth(matching(days, kind), position)))


def nth_week(position: int, period: Dated) -> Dated | None:
    """A week belongs to the period that holds its Thursday, as in ISO 8601."""

    def week(days: Days) -> Days | None:
        thursday = nth(matching(days, 3), position)
        return thursday and unit_around(thursday, "week")

    return period.then(week, "week") if period.grain in MONTHS_IN else None


def nth_weekend(position: int, period: Dated) -> Dated | None:
    saturday = nth_day(position, 5, period)
    return saturday and saturday.then(lambda days: Days(days.start, days.end + DAY), "days")


def nth_months(position: int, period: Dated, unit: str = "month") -> Dated | None:
    """The n-th month or quarter of a longer period."""

    def months(days: Days) -> Days | None:
        first = nth((day for day in days if day.day == 1 and (day.month - 1) % MONTHS_IN[unit] == 0), position)
        return first and unit_around(first, unit)

    return period.then(months, unit) if MONTHS_IN.get(period.grain, 0) > MONTHS_IN[unit] else None


def any_unit(unit: str) -> Dated | None:
    """The unit in "the end of the month": this one, or the next if that part of it is over."""
    return Dated(lambda near: unit_around(near, unit), unit, unit) if unit in (*MONTHS_IN, "week") else None


def festival(name: str, region: str | None, year: int | None = None) -> Dated:
    if year:
        return fixed(one_day(festival_date(name, year, region)))
    return Dated(lambda near: one_day(festival_date(name, near.year, region)), cycle="year", reach=2)


def holiday_around(dated: Dated) -> Dated:
    """The official days off that run together with a festival: 国庆假期."""

    def days_off(days: Days) -> Days:
        start, end = days.start, days.end
        while not is_workday(start - DAY):
            start -= DAY
        while not is_workday(end):
            end += DAY
        return days if is_workday(days.start) else Days(start, end)

    return dated.then(days_off, "days")


def lunar_day(day: int, month: int, leap: str = "", year: int | None = None) -> Dated:
    number = -month if leap else month
    if year:
        return fixed(one_day(lunar_date(year, number, day)))
    return Dated(lambda near: one_day(lunar_date(near.year, number, day)), cycle="year")


def lunar_month(month: int, leap: str = "") -> Dated:
    def at(near: date) -> Days | None:
        found = (each for each in months_of(near.year) if each.number == (-month if leap else month))
        return next((Days(each.first, each.first + DAY * each.length) for each in found), None)

    return Dated(at, "days", "year")


def lunar_day_of_any_month(day: int, today: date, direction: Direction) -> Dated:
    def at(_: date) -> Days | None:
        months = (month for year in range(today.year - 1, today.year + 2) for month in months_of(year))
        days = [month.day(day) for month in months if 0 < day <= month.length]
        ahead = [found for found in days if (found - today).days * direction.value >= 0]
        return one_day(min(ahead, key=lambda found: abs(found - today), default=None))

    return Dated(at)


def spoken_year(year: int, century: int | None = None) -> int | None:
    """Two thousand and five, or twenty twenty-seven."""
    if century is not None:
        year = century * 100 + year if year < 100 else 0
    return year if year in YEARS else None


def numbered_week(position: int, today: date, period: Dated | None = None) -> Dated | None:
    return nth_week(position, period or whole_year(today.year))
