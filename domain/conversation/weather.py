"""What an hourly forecast says of a day or a part of one, and where the user is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import or_

from ...language import Direction, read_time
from ...language.lexicon import LANGUAGES, load
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from ..memory.memory import Memory, is_current, memories

DAYS_AHEAD = 14
LIKELY = 50
"""The chance, in percent, from which rain is expected though the sky's code shows none."""

_HOUR = timedelta(hours=1)
# The WMO codes that Open-Meteo uses, each kind from its first code on.
_SKIES = {0: "clear", 2: "partly_cloudy", 3: "overcast", 45: "fog", 51: "drizzle", 56: "freezing_rain"}
_SKIES |= {61: "light_rain", 63: "rain", 65: "heavy_rain", 66: "freezing_rain", 71: "snow", 80: "showers"}
_SKIES |= {85: "snow", 95: "thunderstorm"}
_DRY = ("clear", "partly_cloudy", "overcast", "fog")


class Hour(NamedTuple):
    at: datetime
    temperature: float
    code: int
    chance: int | None
    wind: float | None

    @property
    def sky(self) -> str:
        return _SKIES[max((first for first in _SKIES if first <= self.code), default=0)]

    @property
    def is_rainy(self) -> bool:
        likely = (self.chance or 0) >= LIKELY and self.temperature > 0
        return self.sky != "snow" and (self.sky not in _DRY or likely)


@dataclass(frozen=True)
class Stretch:
    """Hours on the place's own clock, with the end excluded."""

    start: datetime
    end: datetime
    is_part_of_day: bool = False

    @property
    def last_day(self) -> date:
        return (self.end - _HOUR).date()


@dataclass(frozen=True)
class Outlook:
    """One day's share of a stretch, in °C and km/h."""

    day: date
    sky: str
    low: float
    high: float
    chance: int | None
    wind: float | None
    rain_from: datetime | None
    snow_from: datetime | None


def stretch_of(words: str, now: datetime, region: str | None) -> Stretch:
    """`now` is on the place's clock. No words mean the rest of today, and hours that are over are left out."""
    when = read_time(words or "today", now, Direction.FORWARD, region)
    if when is None:
        raise Refusal("weather.unreadable_time", words=words)
    start, end = (each.replace(tzinfo=None, minute=0, second=0, microsecond=0) for each in (when.start, when.end))
    if when.usual_time:
        middle = start.replace(hour=when.usual_time.hour)
        start, end = middle - 3 * _HOUR, middle + 4 * _HOUR
        start, end = max(start, middle.replace(hour=0)), min(end, middle.replace(hour=23) + _HOUR)
    elif when.has_clock:
        end += _HOUR
    this_hour = now.replace(tzinfo=None, minute=0, second=0, microsecond=0)
    horizon = this_hour.replace(hour=0) + timedelta(days=DAYS_AHEAD + 1)
    if end <= this_hour or start >= horizon:
        raise Refusal("weather.out_of_range", days=DAYS_AHEAD)
    return Stretch(max(start, this_hour), min(end, horizon), when.has_clock or bool(when.usual_time))


def outlooks(hours: Sequence[Hour], stretch: Stretch) -> list[Outlook]:
    """Today's low and high are those of the whole day, but only the hours still to come can bring rain."""
    found = []
    for day, group in groupby(hours, lambda each: each.at.date()):
        whole = list(group)
        if asked := [each for each in whole if stretch.start <= each.at < stretch.end]:
            temperatures = [each.temperature for each in (asked if stretch.is_part_of_day else whole)]
            found.append(
                Outlook(
                    day=day,
                    sky=_prevailing(asked),
                    low=min(temperatures),
                    high=max(temperatures),
                    chance=max((each.chance for each in asked if each.chance is not None), default=None),
                    wind=max((each.wind for each in asked if each.wind is not None), default=None),
                    rain_from=next((each.at for each in asked if each.is_rainy), None),
                    snow_from=next((each.at for each in asked if each.sky == "snow"), None),
                )
            )
    return found


def usual_place(unit: UnitOfWork) -> str | None:
    """The city or home that the user last told of. An address with a number in it is not for a geocoder's eyes."""
    openings = [load(language, "weather")["remembered"].format(place="") for language in LANGUAGES]
    of_home = memories.c.facts.contains([{"subject": "me", "relation": "home"}])
    telling = or_(of_home, *map(memories.c.content.istartswith, openings))
    for memory in unit.newest(Memory, is_current(unit.moment), telling, limit=None):
        homes = [each.value for each in memory.facts if each.key == "me/home" and not each.denied]
        cities = [memory.content[len(each) :] for each in openings if memory.content.lower().startswith(each.lower())]
        if place := next((each for each in (*homes, *cities) if not any(map(str.isdigit, each))), None):
            return place[:200]
    return None


def _prevailing(hours: Sequence[Hour]) -> str:
    """The worst that falls from the sky; on a dry day, the middle one of its hours."""
    ranked = sorted(hours, key=lambda each: each.code)
    return ranked[len(ranked) // 2].sky if ranked[-1].sky in _DRY else ranked[-1].sky
