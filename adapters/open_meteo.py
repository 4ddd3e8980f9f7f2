"""Places and forecasts from Open-Meteo (open-meteo.com): keyless, open source, and its data is CC BY 4.0."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel, FiniteFloat, NaiveDatetime

from ..settings import OPEN_METEO, Settings
from .downloads import ask_service
from .pages import one_line

SECONDS = 8
_GEOCODER = "https://geocoding-api.open-meteo.com"
_HOME_ADVANTAGE = 10
"""A place in the user's own country wins over a namesake up to this many times its size."""


class Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    timezone: ZoneInfo | None = None
    country_code: str = ""
    country: str = ""
    admin1: str = ""
    population: int = 0

    @property
    def names(self) -> list[str]:
        """From the town to the country."""
        return list(dict.fromkeys(one_line(each)[:60] for each in (self.name, self.admin1, self.country) if each))


class _Places(BaseModel):
    results: list[Place] = []  # Left out when nothing is found.


class _Hourly(BaseModel):
    time: list[NaiveDatetime]
    temperature_2m: list[FiniteFloat | None]
    weather_code: list[int | None]
    precipitation_probability: list[int | None]
    wind_speed_10m: list[FiniteFloat | None]


class _Forecast(BaseModel):
    hourly: _Hourly


Reading = tuple[datetime, float, int, int | None, float | None]
"""An hour on the place's clock, °C, the WMO weather code, the chance of rain or snow in percent, and wind in km/h."""


@dataclass(frozen=True)
class OpenMeteo:
    """A request holds a place's name, or its coordinates and some days. Each method raises NotDownloaded."""

    settings: Settings

    def find(self, name: str, language: str, region: str | None) -> Place | None:
        found = [each for wording in _wordings(name) for each in self._search(wording, language) if each.timezone]
        exact = [each for each in found if each.name.casefold().removesuffix("市") == name.casefold()]

        def weight(place: Place) -> int:
            return (place.population + 1) * (_HOME_ADVANTAGE if place.country_code == region else 1)

        # A near match must be far larger to win: "New York" for "NYC" does, but not "Yorktown" for "York".
        return max(found, key=lambda each: weight(each) * (100 if each in exact else 1), default=None)

    def hours(self, place: Place, first: date, last: date) -> list[Reading]:
        query = {"latitude": place.latitude, "longitude": place.longitude, "timezone": str(place.timezone)}
        query |= {"start_date": str(first), "end_date": str(last), "hourly": ",".join(list(_Hourly.model_fields)[1:])}
        url = f"{self.settings.weather_url.rstrip('/')}/v1/forecast"
        hourly = ask_service(url, _Forecast, seconds=SECONDS, params=query).hourly
        rows = zip(*dict(hourly).values(), strict=False)
        return [
            (at, warmth, code, chance, wind) for at, warmth, code, chance, wind in rows if None not in (warmth, code)
        ]

    def _search(self, name: str, language: str) -> list[Place]:
        # Whoever moves the forecasts elsewhere must not find that names still go to Open-Meteo.
        own = self.settings.weather_url.rstrip("/")
        server = self.settings.geocoding_url or (_GEOCODER if own == OPEN_METEO else own)
        query = {"name": name, "count": 10, "language": language}
        return ask_service(f"{server.rstrip('/')}/v1/search", _Places, seconds=SECONDS, params=query).results


def _wordings(name: str) -> list[str]:
    """Two characters are matched exactly, and some cities are listed only with 市: 北京 alone finds villages."""
    if not re.fullmatch("[\u4e00-\u9fff]+", name):
        return [name]
    city = re.sub("^.{2,3}省(?=..)|(?<=..)市.*", "", name)
    return [city, f"{city}市"]
