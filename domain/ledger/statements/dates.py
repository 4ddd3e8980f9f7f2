"""Dates as statements spell them, and the order of day and month that fits a whole column."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import NamedTuple, get_args

from babel import Locale
from babel.core import get_global
from babel.dates import get_month_names

from .statement import DateOrder
from .words import plain

_CLOCK = re.compile(
    r"[\sT,]+(?:上午|下午)?\s*(\d{1,2})[:：](\d\d)(?:[:：]\d\d(?:[.,]\d+)?)?\s*([ap]\.?m\.?)?"
    r"\s*(?:Z|[A-Z]{3,4})?\s*(?:[+-]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.年년 ]) ?(\d{1,2}) ?[-/.'月월 ] ?(\d{1,4}) ?[.日일]?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?: ?(\d\d)(\d\d)(?:\d\d)?(?:\.\d+)?)?(?: ?\[.*\])?")
_PARTS = re.compile(r"\d+|[^\W\d]+")
_FILLERS = {"st", "nd", "rd", "th", "de", "of", "mon", "tue", "wed", "thu", "fri", "sat", "sun"}
_MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "ru", "tr")
_EXCEL_EPOCH = date(1899, 12, 30)


class Spelled(NamedTuple):
    """The days that a cell can mean, by order. A cell that leaves nothing open has the same day for each."""

    days: dict[DateOrder, date]
    clock: str = ""
    dotted: bool = False


@lru_cache(maxsize=4096)
def read_date(cell: str, *, loosely: bool = False) -> Spelled | None:
    """`loosely`, for a column known to hold dates, also takes Excel's day numbers and runs of six or eight digits."""
    if not 5 <= len(cell) <= 45:
        return None
    text, clock = cell if cell.isascii() else unicodedata.normalize("NFKC", cell), ""
    if found := _CLOCK.search(text):
        hour = int(found[1])
        if found[3] or "下午" in found[0]:
            hour = hour % 12 + (0 if (found[3] or "p")[0] in "aA" else 12)
        text, clock = text[: found.start()], f"{hour:02}:{found[2]}"
    if (found := _COMPACT.fullmatch(text)) and (days := _fixed(*found.groups()[:3])):
        return Spelled(days, f"{found[4]}:{found[5]}" if found[4] else clock)
    days = _days(text) or (_digits(text) if loosely else {})
    return Spelled(days, clock, dotted="." in text) if days else None


def possible_orders(dates: Collection[Spelled], today: date) -> list[DateOrder]:
    """The orders that fit the most dates. One that puts fewer of them in the future goes first."""

    def misfits(order: DateOrder) -> tuple[int, int]:
        days = [each.days.get(order) for each in dates]
        return days.count(None), sum(day > today + timedelta(days=7) for day in days if day)

    counts = {order: misfits(order) for order in get_args(DateOrder)}
    orders: list[DateOrder] = [order for order, count in counts.items() if count == min(counts.values())]
    # Nobody writes the month first with dots.
    open_ = [each for each in dates if len(set(each.days.values())) > 1]
    return ["dmy"] if "dmy" in orders and open_ and all(each.dotted for each in open_) else orders


def usual_orders(region: str | None) -> list[DateOrder]:
    """How a region writes dates, and then what its people make of other spellings."""
    tag = get_global("likely_subtags").get(f"und_{region}", "en_US" if region == "US" else "en_GB")
    pattern = Locale.parse(tag).date_formats["short"].pattern.lower()
    if pattern.index("y") < pattern.index("d"):
        return ["ymd", "mdy", "dmy"]
    return ["mdy", "dmy", "ymd"] if pattern.index("m") < pattern.index("d") else ["dmy", "mdy", "ymd"]


def _days(text: str) -> dict[DateOrder, date]:
    if found := _NUMERIC.fullmatch(text):
        first, mark, second, third = found.groups()
        if len(first) == 4 or mark in "年년":
            return _fixed(first, second, third)
        return _open(first, second, third.zfill(2) if "'" in text else third)
    parts = [part for part in _PARTS.findall(plain(text)) if part not in _FILLERS]
    numbers, names = [part for part in parts if part.isdecimal()], [part for part in parts if not part.isdecimal()]
    if len(numbers) != 2 or not 1 <= len(names) <= 2 or not (month := _months().get(names[-1])):
        return {}
    day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return _fixed(year, str(month), day)


def _digits(text: str) -> dict[DateOrder, date]:
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):
        return dict.fromkeys(get_args(DateOrder), _EXCEL_EPOCH + timedelta(days=int(text[:5])))
    return _open(text[:2], text[2:4], text[4:]) if re.fullmatch(r"\d{6}|\d{8}", text) else {}


def _open(first: str, second: str, third: str) -> dict[DateOrder, date]:
    days: dict[DateOrder, date | None] = {
        "dmy": _day(third, second, first),
        "mdy": _day(third, first, second),
        "ymd": _day(first, second, third),
    }
    return {order: day for order, day in days.items() if day}


def _fixed(year: str, month: str, day: str) -> dict[DateOrder, date]:
    found = _day(year, month, day)
    return dict.fromkeys(get_args(DateOrder), found) if found else {}


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    number = int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= 70 else 2000)
    with suppress(ValueError):
        return date(number, int(month), int(day)) if 1970 <= number < 2200 else None
    return None


@cache
def _months() -> dict[str, int]:
    names = {
        plain(name): number
        for language in reversed(_MONTH_LANGUAGES)
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
    return {name[:3]: number for name, number in names.items() if name[:3] != "jui"} | names | {"mrz": 3}
