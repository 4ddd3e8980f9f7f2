"""Dates with no year, as on a card's monthly statement. They get a stand-in year until their order is known."""

import re
from calendar import monthrange
from datetime import date, timedelta

from .dates import read_date
from .statement import Line
from .words import has, plain_heading

_STAND_IN = 1972  # A leap year, older than any statement.
_DAY_AND_MONTH = re.compile(r"\d\d?([-/.])\d\d?\.?|\d\d?[- ]?[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? ?\d\d?")
_CHINESE = re.compile(r"\d\d?月\d\d?日?(?: [\d:]+)?")
_DATES = re.compile(r"(?=(?<![\d/.-])(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d? \w{3,9} \d{4}|\b\w{3,9} \d\d?,? \d{4}))")
_MONTHS = re.compile(r"(?<!\d)(20\d\d) ?[-/.年] ?(0?[1-9]|1[0-2])(?!\d)")
_NAMED_MONTHS = re.compile(r"[^\W\d]{3,9} 20\d\d(?!\d)")
_YEARS = re.compile(r"(?<![\d.,*])20\d\d(?![\d.,])")
_POSTED_WITHIN = timedelta(days=20)


def with_year(text: str) -> str:
    """Unchanged unless it is a day and a month."""
    if _CHINESE.fullmatch(text):
        return f"{_STAND_IN}年{text}"
    if found := _DAY_AND_MONTH.fullmatch(text):
        full = f"{text.rstrip('.')}{found[1] or ' '}{_STAND_IN}"
        return full if read_date(full) else text
    return text


def with_years(header: list[str], lines: list[Line]) -> tuple[list[Line], bool]:
    """The lines, and whether any needed a year. Among whole dates, one with no year is a fault and stays one."""
    columns = []
    for at, heading in enumerate(map(plain_heading, header)):
        if has(heading, "headings.date") and not any(has(heading, f"headings.{n}") for n in ("amount", "fee")):
            values = [line.cells[at] for line in lines[:100] if at < len(line.cells)]
            if sum(with_year(each) != each for each in values) > sum(bool(read_date(each)) for each in values):
                columns.append(at)
    if not columns:
        return lines, False
    return [
        Line(line.number, [with_year(each) if at in columns else each for at, each in enumerate(line.cells)])
        for line in lines
    ], True


def last_day(titles: list[Line]) -> date | None:
    """The latest day that a statement can hold, going by the dates, the month or the year above its table."""
    text = " ; ".join(" ".join(line.cells) for line in titles[:100])
    days = [day for found in filter(None, map(read_date, _DATES.findall(text))) for day in found.days.values()]
    months = [(int(year), int(month)) for year, month in _MONTHS.findall(text)]
    named = filter(None, (read_date(f"1 {each}") for each in _NAMED_MONTHS.findall(text)))
    months += [(found.days["dmy"].year, found.days["dmy"].month) for found in named]
    days += [date(year, month, monthrange(year, month)[1]) for year, month in months]
    if days:
        return max(days) + _POSTED_WITHIN
    return max((date(int(year), 12, 31) for year in _YEARS.findall(text)), default=None)


def dated(day: date, until: date) -> date:
    """With a stand-in year, the latest such day up to `until`."""
    if day.year != _STAND_IN:
        return day
    year = until.year - ((day.month, day.day) > (until.month, until.day))
    return date(year, day.month, min(day.day, monthrange(year, day.month)[1]))
