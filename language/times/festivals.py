"""The dates of named days, from the definitions in `data/festivals.toml`."""

from datetime import date
from typing import Any

from dateutil.easter import easter

from ..lexicon import load_shared
from .days import DAY, YEARS, calendar_date, nth, unit_around
from .lunar import lunar_date, solar_term


def definition(name: str, region: str | None) -> dict[str, Any]:
    general = load_shared("festivals")["dates"][name]
    return general.get("in", {}).get((region or "").upper(), general)


def festival_date(name: str, year: int, region: str | None) -> date | None:
    rule = definition(name, region)
    day = _base(rule, year) if year in YEARS else None
    return day and day + DAY * rule.get("plus", 0)


def _base(rule: dict[str, Any], year: int) -> date | None:
    if "term" in rule:
        return solar_term(year, rule["term"])
    if "easter" in rule:
        return easter(year)
    if "lunar" in rule:
        return lunar_date(year, rule["month"], rule["day"])
    if "weekday" in rule:
        month = unit_around(date(year, rule["month"], 1), "month")
        return nth((day for day in month if day.weekday() == rule["weekday"]), rule["position"])
    return calendar_date(year, rule["month"], rule["day"])
