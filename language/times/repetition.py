"""Make a `Repeat` of everything that its pieces said."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import TypeVar

from pydantic import ValidationError

from .clock_rules import Clock, DayPart
from .date_rules import part_of_year
from .days import DAY, Dated, calendar_date
from .length_rules import Length
from .moments import Moment
from .repeat import SECONDS_IN, Repeat
from .repeat_rules import Fields, joined
from .when import Direction

_LEAP_YEAR = 2000
Found = TypeVar("Found")


class _Impossible(Exception):
    """The words have the shape of a repetition, but no rule says what they say."""


def repetition(pieces: tuple[Fields, ...], now: datetime) -> Callable[[], Repeat | None] | None:
    """None if nothing in the pieces recurs. The result gives None if they do but no rule fits them."""
    said = joined(pieces)
    if said is None or not ("unit" in said or "recurs" in said):
        return None

    def read() -> Repeat | None:
        try:
            return _build(dict(said), now)
        except (_Impossible, ValidationError):
            return None

    return read


def _build(rule: Fields, now: datetime) -> Repeat:
    rule.pop("recurs", None)
    _settle_days(rule)
    _settle_times(rule)
    _settle_dates(rule, now.date())
    _settle_count(rule, now)
    return Repeat(**rule)


def _settle_days(rule: Fields) -> None:
    if rule.pop("by_month", None):
        rule.setdefault("unit", "month")
    if "unit" not in rule and rule.get("positions") == (2,) and "months" not in rule:
        # With no month named, "every second Tuesday" is every other one.
        del rule["positions"]
        rule["every"] = 2
    by_month = "month_days" in rule or "positions" in rule
    if len(rule.get("months", ())) == 1 and not by_month and ("weekdays" in rule or rule.get("unit", "year") != "year"):
        rule["during"] = part_of_year(rule.pop("months")[0])
    implied = (
        "year"
        if "months" in rule or "dates" in rule
        else "month"
        if by_month
        else "week"
        if "weekdays" in rule
        else "day"
    )
    rule.setdefault("unit", implied)
    if skipped := rule.pop("skipped", ()):
        rule["weekdays"] = tuple(day for day in rule.get("weekdays", range(7)) if day not in skipped)
        _require(rule["weekdays"])
    if rule["unit"] == "day" and rule.get("every", 1) == 1 and "weekdays" in rule:
        rule["unit"] = "week"
    if "months" in rule and rule["unit"] == "year":
        rule.setdefault("month_days", () if "weekdays" in rule or "official" in rule else (1,))
    for month, day in (*rule.get("dates", ()), *rule.get("except_dates", ())):
        _require(calendar_date(_LEAP_YEAR, month, day))
    for day in rule.get("month_days", ()):
        _require(not rule.get("lunar") or day <= 30)
        if day > 0 and len(rule.get("months", ())) == 1 and not rule.get("lunar"):
            _require(calendar_date(_LEAP_YEAR, rule["months"][0], day))


def _settle_times(rule: Fields) -> None:
    clocks: tuple[Clock, ...] = rule.pop("clocks", ())
    parts: tuple[DayPart, ...] = rule.pop("parts", ())
    within_day = rule["unit"] in SECONDS_IN
    if not clocks:
        _require(not (within_day and parts))
        rule["times"] = tuple(part.usual for part in parts)
        return
    pairs = zip(clocks, parts, strict=True) if len(clocks) == len(parts) else None
    stretches = [clock.stretches(part) for clock, part in pairs or [(c, p) for c in clocks for p in parts or [None]]]
    _require(all(stretches))
    starts = [options[0][0] for options in stretches]
    if within_day and clocks[0].until:
        rule["between"] = _time(starts[0]), _time(stretches[0][0][1])
        return
    rule["times"] = tuple(map(_time, starts))
    rule["lasting"] = stretches[0][0][1] - starts[0]
    if any(start >= DAY for start in starts) and rule["unit"] != "day":
        # Friday night at one is on Saturday.
        _require(rule["unit"] == "week" and all(start >= DAY for start in starts))
        rule["weekdays"] = tuple((day + 1) % 7 for day in rule.get("weekdays", ()))


def _settle_dates(rule: Fields, today: date) -> None:
    during: Dated | None = rule.pop("during", None)
    if start := rule.get("start", during):
        days = start.pick(today, Direction.FORWARD)
        rule["start"] = _require(days).start
        if during and (during.grain != "day" or rule["unit"] in SECONDS_IN):
            rule.setdefault("until", during)
    if until := rule.get("until"):
        first = max(today, rule.get("start", today))
        rule["until"] = _require(until.pick(first, Direction.FORWARD)).last
        _require(rule["until"] >= first)


def _settle_count(rule: Fields, now: datetime) -> None:
    step = SECONDS_IN.get(rule["unit"], 0) * rule.get("every", 1)
    if stop := rule.pop("stop", None):
        _require(step)
        if rule.get("times"):
            first = rule.pop("times")[0]
            rule["between"] = first, _time(_require(stop.ending(timedelta(hours=first.hour, minutes=first.minute))))
        else:
            end = _require(Moment(clock=stop).resolve(now, Direction.FORWARD)).start
            rule["count"] = int(end.timestamp() - now.timestamp()) // step
    if each := rule.pop("each", None):
        # "Twice a day" is a rule only once it says when.
        _require(each == _fires_per_unit(rule))
    if lasts := rule.pop("lasts", None):
        _last_for(rule, lasts, step, now.date())


def _last_for(rule: Fields, lasts: Length, step: int, today: date) -> None:
    """As a count where that is exact, so that "daily for 7 days" fires seven times even if today's time has passed."""
    units = {"day": lasts.days, "week": lasts.days / 7, "month": lasts.months, "year": lasts.months / 12}
    count = 0 if lasts.months and lasts.days else units.get(rule["unit"], 0) / rule.get("every", 1)
    if lasts.is_elapsed:
        _require(step and "between" not in rule)
        rule["count"] = (lasts.days * 86_400 + lasts.seconds) // step
    elif count and count % 1 == 0 and "official" not in rule:
        rule["count"] = int(count) * _fires_per_unit(rule)
    else:
        rule["until"] = lasts.from_day(rule.get("start", today)) - DAY * ("start" in rule)


def _fires_per_unit(rule: Fields) -> int:
    days = rule.get("dates") or rule.get("positions") or rule.get("month_days") or rule.get("weekdays", ())
    return (len(days) or 1) * (len(rule.get("months", ())) or 1) * (len(rule.get("times", ())) or 1)


def _time(after_midnight: timedelta) -> time:
    minutes, second = divmod(after_midnight.seconds, 60)
    return time(*divmod(minutes, 60), second)


def _require(value: Found | None) -> Found:
    if not value:
        raise _Impossible
    return value
