"""Read a text that is wholly a time, a duration or a repetition."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from .. import number_rules
from ..grammar import Grammar, Parse, phrase_tokens
from ..numerals import TERMINALS
from ..tokens import Token
from . import clock_rules, date_rules, length_rules, relative_rules, repeat_rules, repetition, time_rules
from .days import DAY, YEARS, Days
from .moments import wall_time, whole_days
from .repeat import Repeat
from .when import Direction, When

GRAMMAR = Grammar(
    ["numbers", "lengths", "dates", "festivals", "clocks", "zones", "times", "repeats"],
    [number_rules, length_rules, date_rules, relative_rules, clock_rules, time_rules, repeat_rules, repetition],
    TERMINALS,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?", re.ASCII)


def read_time(
    text: str, now: datetime, direction: Direction = Direction.FORWARD, region: str | None = None
) -> When | None:
    """The time that a text names, in `now`'s zone; None if it holds anything else or there is no such time.

    `region` is a country code. It settles 3/4, and festivals whose date depends on the country.
    """
    return _time(text, now, parse_times(phrase_tokens(text), now, direction, region, whole=True))


def read_duration(text: str) -> timedelta | None:
    """A length of time, negative for "-30 minutes" or "an hour earlier". Months and years have none."""
    length = Parse(GRAMMAR, phrase_tokens(text), whole=True).all_as("length_alone")
    return length and length.as_timedelta()


def read_repeat(text: str, now: datetime, region: str | None = None) -> Repeat | None:
    """The repetition that a text describes, its pieces in any order."""
    return _repeat(parse_times(phrase_tokens(text), now, Direction.FORWARD, region, whole=True))


def read_timing(text: str, now: datetime, region: str | None = None) -> Repeat | When | None:
    """What `read_repeat` gives, or else `read_time`, for the cost of one of them."""
    parse = parse_times(phrase_tokens(text), now, Direction.FORWARD, region, whole=True)
    return _repeat(parse) or _time(text, now, parse)


def narrow_repeat(repeat: Repeat, text: str, now: datetime, region: str | None = None) -> Repeat | None:
    """The repetition without the days of a text such as "except weekends". None for any other text, or no days left."""
    said = parse_times(phrase_tokens(text), now, Direction.FORWARD, region, whole=True).all_as("exception")
    if not said or repeat.after_done or repeat.lunar or repeat.dates:
        return None
    values = {name: (*getattr(repeat, name), *said.get(name, ())) for name in ("except_months", "except_dates")}
    if "skipped" in said:
        values["weekdays"] = tuple(day for day in repeat.weekdays or range(7) if day not in said["skipped"])
        if not values["weekdays"] or not (repeat.weekdays or repeat.within_day or repeat.unit == "day"):
            return None
    return Repeat.model_validate(dict(repeat) | values)


def zone_in(text: str) -> str:
    """The words of a time that name its zone, if any do."""
    parse = Parse(GRAMMAR, phrase_tokens(text), whole=True)
    found = ((at, end) for at in range(1, len(parse)) for end in parse.read("zone", at))
    return next((text.strip()[parse[at].start : parse[end - 1].end] for at, end in found), "")


def parse_times(tokens: list[Token], now: datetime, direction: Direction, region: str | None, *, whole: bool) -> Parse:
    return Parse(GRAMMAR, tokens, whole=whole, now=now, today=now.date(), direction=direction, region=region)


def may_repeat(parse: Parse) -> bool:
    """A repetition's other pieces can be any day or clock, which is slow to find out. One must be a `recurrence`."""
    return any(parse.read("recurrence", at) for at in range(len(parse)))


def _repeat(parse: Parse) -> Repeat | None:
    reading = parse.all_as("repeat") if may_repeat(parse) else None
    return reading and reading()


def _time(text: str, now: datetime, parse: Parse) -> When | None:
    ends = text.strip().upper().split("/")
    if len(ends) <= 2 and all(map(_ISO.fullmatch, ends)):
        return _iso(ends, now)
    reading = parse.all_as("time") or parse.all_as("time_alone")  # The first is quicker, and mostly enough.
    return reading and reading()


def _iso(ends: list[str], now: datetime) -> When | None:
    """As `When.isoformat` writes it, so the end of a range is excluded."""
    try:
        start, end = (_iso_point(text, now) for text in (ends[0], ends[-1]))
    except ValueError:
        return None
    if len(ends) == 1:
        return start
    if end.start.timestamp() <= start.start.timestamp():
        return None
    return replace(start, end=end.start, has_clock=start.has_clock or end.has_clock)


def _iso_point(text: str, now: datetime) -> When:
    day = date.fromisoformat(text[:10])
    if day.year not in YEARS:
        raise ValueError("the year is out of range")
    if len(text) == 10:
        return whole_days(Days(day, day + DAY), now.tzinfo)
    written = datetime.fromisoformat(text)
    if written.tzinfo:
        instant = written.astimezone(now.tzinfo)
    else:
        instant = wall_time(day, written - written.replace(hour=0, minute=0, second=0, microsecond=0), now.tzinfo)
    return When(instant, instant, has_clock=True)
