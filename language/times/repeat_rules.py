"""Actions for the rules in `repeats.toml`. Each piece of a repetition gives some fields."""

from dataclasses import replace
from datetime import time, timedelta
from itertools import product
from typing import Any

from .clock_rules import PARTS, Clock, DayPart
from .date_rules import month_and_day
from .days import Dated
from .festivals import definition
from .length_rules import Length
from .repeat import SECONDS_IN

Fields = dict[str, Any]


def fields(**given: Any) -> Fields:
    return given


def joined(pieces: tuple[Fields, ...], **more: Any) -> Fields | None:
    """None if two pieces say different things about one field."""
    found: Fields = {}
    for piece in (*pieces, more):
        for name, value in piece.items():
            if found.setdefault(name, value) != value:
                return None
    return found


def interval(length: Length, times: int = 1) -> Fields | None:
    """In the largest unit that measures it: every hour and a half is every 90 minutes."""
    months, days, seconds = length.months * times, length.days * times, length.seconds * times
    if months:
        unit, every = ("year", months // 12) if months % 12 == 0 else ("month", months)
        return None if days or seconds else {"unit": unit, "every": every}
    if not length.is_elapsed:
        weeks = length.unit in ("week", "fortnight")
        return {"unit": "week", "every": days // 7} if weeks else {"unit": "day", "every": days}
    seconds += days * 86_400
    unit = next(unit for unit in ("hour", "minute", "second") if seconds % SECONDS_IN[unit] == 0)
    return {"unit": unit, "every": seconds // SECONDS_IN[unit]}


def with_gap(length: Length) -> Fields | None:
    """每隔一天 skips a day, though 每隔一小时 and 每隔三天 are commonly just the interval."""
    found = interval(length)
    return {**found, "every": 2} if found and found["every"] == 1 and not length.is_elapsed else found


def weekday_run(first: int, last: int | None = None) -> tuple[int, ...]:
    return tuple((first + step) % 7 for step in range(1 if last is None else (last - first) % 7 + 1))


def on_weekdays(runs: tuple[tuple[int, ...], ...]) -> Fields:
    return {"weekdays": tuple(sorted({weekday for run in runs for weekday in run}))}


def except_weekdays(days: Fields) -> Fields | None:
    return {"skipped": days["weekdays"]} if "weekdays" in days else None


def on_dates(days: tuple[Fields, ...]) -> Fields:
    """Several days of the year. Where they share their day of the month, a plainer rule says it."""
    dates = tuple((each["months"][0], each["month_days"][0]) for each in days)
    months, numbers = zip(*dates, strict=True)
    if len(set(months)) == 1 or len(set(numbers)) == 1:
        return {"months": tuple(sorted(set(months))), "month_days": tuple(sorted(set(numbers)))}
    return {"dates": dates}


def except_dates(days: Fields) -> Fields | None:
    """Whole months, or some days of the year."""
    if "lunar" in days or "weekdays" in days or min(days.get("month_days", (1,))) < 1:
        return None
    if "dates" in days or "month_days" in days:
        return {"except_dates": days.get("dates") or tuple(product(days["months"], days["month_days"]))}
    return {"except_months": days["months"]}


def after_done(length: Length) -> Fields | None:
    found = interval(length)
    return found and {**found, "after_done": True}


def at_meals() -> Fields:
    return {"parts": tuple(PARTS[name] for name in ("early_morning", "midday", "night")), "recurs": 1}


def lead(
    days: int = 1, length: Length | None = None, part: DayPart | None = None, clock: Clock | None = None
) -> tuple[timedelta, time | None] | None:
    """How many days before an event an alert comes, and at what time if the words say."""
    if length and (length.is_elapsed or length.months):
        return None
    before = timedelta(days=length.days if length else days)
    if clock is None:
        return before, part and part.usual
    times = [each for each in clock.readings(part) if timedelta(0) <= each < timedelta(days=1)]
    return (before, time(*divmod(times[0].seconds // 60, 60))) if times else None


def at_positions(positions: tuple[int, ...], days: Fields | None = None) -> Fields:
    """The first and third Monday; with no kind of day, the first and third day."""
    return {**days, "positions": positions} if days else {"month_days": positions}


def numeric_day_of_year(first: int, second: int, region: str | None) -> Fields:
    month, day = month_and_day(first, second, region)
    return {"months": (month,), "month_days": (day,)}


def on_festival(name: str, region: str | None) -> Fields | None:
    """Only a festival that a rule can say: Easter and the solar terms are not."""
    rule = definition(name, region)
    if rule.get("lunar") and rule.get("plus") == -1:
        return {"lunar": True, "months": (12,), "month_days": (-1,)}
    if "month" not in rule or "plus" in rule:
        return {"months": (0,)}  # No such month, so the whole repetition is refused.
    if "weekday" in rule:
        return {"months": (rule["month"],), "weekdays": (rule["weekday"],), "positions": (rule["position"],)}
    return {"months": (rule["month"],), "month_days": (rule["day"],)} | ({"lunar": True} if "lunar" in rule else {})


def at_clocks(clocks: tuple[Clock, ...]) -> Fields:
    """A part of the day carries on to later clocks (下午2点和4点), and am or pm back to earlier ones ("2 and 4pm")."""
    found = list(clocks)
    for index in range(1, len(found)):
        carried = replace(found[index], part=found[index].part or found[index - 1].part)
        found[index] = carried if carried.readings() else found[index]
    for index in reversed(range(len(found) - 1)):
        clock, following = found[index : index + 2]
        if not (clock.half or clock.part) and following.half in ("am", "pm") and clock.hour % 12 < following.hour % 12:
            found[index] = replace(clock, half=following.half)
    return {"clocks": tuple(found)}


def during(dated: Dated) -> Fields | None:
    """A date with no word such as "from": only one that cannot be part of the rule itself."""
    return None if dated.cycle else {"during": dated}


def hourly_at(minute: int = 0) -> Fields:
    return {"clocks": (Clock(0, minute, until=Clock(23, 59)),)}
