"""Holidays, working days, lunar dates and solar terms, all worked out offline."""

from datetime import date
from functools import lru_cache

from pydantic import BaseModel

from ...language.lexicon import load
from ...language.times.lunar import month_holding, solar_term
from ...language.times.official import calendar_published, is_workday
from ...language.wording import Localizer
from ..core.refusals import Refusal

CHINA = "CN"


class Day(BaseModel, frozen=True):
    date: date
    workday: bool
    holiday: str | None
    swapped: bool
    """A weekend day that is worked in exchange for a holiday (调休)."""
    published: bool
    """False where China has not announced the year's calendar, so that only statutory holidays are known."""
    lunar_month: int
    """Negative for a leap month."""
    lunar_day: int
    solar_term: str | None

    def lunar(self, voice: Localizer) -> str:
        words = load(voice.language, "repeat_wording")
        month = words["lunar_months"][abs(self.lunar_month) - 1]
        day = words["lunar_days"][self.lunar_day - 1] if words["lunar_days"] else self.lunar_day
        return voice.say("almanac.leap_lunar" if self.lunar_month < 0 else "almanac.lunar", month=month, day=day)


def look_up(day: date, country: str, voice: Localizer) -> Day:
    holidays, weekend = _holidays(country, day.year, voice.language)
    workday = is_workday(day) if country == CHINA else day.weekday() not in weekend and day not in holidays
    _, month = month_holding(day)
    # Each month holds two terms.
    term = next((n for n in (day.month * 2 - 1, day.month * 2) if solar_term(day.year, n) == day), None)
    return Day(
        date=day,
        workday=workday,
        holiday=holidays.get(day),
        swapped=workday and day.weekday() in weekend,
        published=country != CHINA or calendar_published(day.year),
        lunar_month=month.number,
        lunar_day=(day - month.first).days + 1,
        solar_term=voice.say("almanac.terms").split(",")[term - 1].strip() if term else None,
    )


@lru_cache(maxsize=64)
def _holidays(country: str, year: int, language: str) -> tuple[dict[date, str], set[int]]:
    from holidays import country_holidays  # Slow to import.

    try:
        supported = country_holidays(country).supported_languages
    except NotImplementedError:
        raise Refusal("almanac.unknown_country", country=country) from None
    named = next((each for wanted in (language, "en") for each in supported if each.startswith(wanted)), None)
    found = country_holidays(country, years=(year, year + 1), language=named)
    return dict(found), set(found.weekend)
