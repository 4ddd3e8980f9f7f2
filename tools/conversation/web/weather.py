"""The weather, worded without a model."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, Literal

from ....adapters.downloads import NotDownloaded
from ....adapters.open_meteo import OpenMeteo, Place
from ....domain.conversation.weather import Hour, Outlook, Stretch, outlooks, stretch_of, usual_place
from ....domain.core.refusals import Refusal, Unclear
from ....language.wording import Localizer
from ...errand import Errand
from ...runtime.declaration import Risk, Toolset, tool
from ...runtime.parameters import Phrase
from ...runtime.views import View
from .pages import reason_for

_IN_FAHRENHEIT = ("US", "PR", "BS", "BZ", "KY", "PW")


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Check the weather", tags=("web",), timeout=30, waits=True)
def maps_weather(
    errand: Errand, place: Phrase = "", when: Phrase = "", about: Literal["rain", "snow"] | None = None
) -> View:
    """The forecast. Omit place for the user's own city; when is in their words."""
    voice, service = errand.voice, OpenMeteo(errand.outside.settings)
    try:
        found = _located(errand, service, place)
        voice = replace(voice, now=voice.now.astimezone(found.timezone))
        stretch = stretch_of(when, voice.now, voice.region)
        hours = [Hour(*each) for each in service.hours(found, stretch.start.date(), stretch.last_day)]
        if not (days := outlooks(hours, stretch)):
            raise NotDownloaded("garbled")
    except NotDownloaded as error:
        raise Refusal("weather.unavailable", reason=reason_for(error, voice)) from None

    this_hour = voice.now.replace(tzinfo=None, minute=0, second=0, microsecond=0)
    now = next((_degrees(each.temperature, voice) for each in hours if each.at == this_hour == stretch.start), None)
    rain, snow = any(each.rain_from for each in days), any(each.snow_from for each in days)
    name, shown = voice.listing(found.names), [_shown(each, stretch, voice) for each in days]
    lines = [voice.say("weather.now", place=name, temperature=now) if now else name, *map(_line, shown)]
    verdict = _verdict(about, days, voice) if about else None
    credit = voice.say("weather.credit")
    data = {"place": name, "now": now, "verdict": verdict, "days": shown, "rain": rain, "snow": snow, "dry": not rain}
    card = {"kind": "weather", "place": name, "now": now, "verdict": verdict, "days": shown, "credit": credit}
    return View(data, "\n".join(filter(None, [verdict, *lines, credit])), footnote=credit, card=card)


def _located(errand: Errand, service: OpenMeteo, named: str) -> Place:
    with errand.reading() as unit:
        name = named or usual_place(unit)
    if found := name and service.find(name, errand.voice.language, errand.voice.region):
        return found
    if named:
        raise Refusal("weather.no_such_place", place=named)
    raise Unclear("weather.where", slot="place")


def _shown(outlook: Outlook, stretch: Stretch, voice: Localizer) -> dict[str, Any]:
    when = voice.day(outlook.day, weekday=True)
    if stretch.is_part_of_day:
        hours = dict.fromkeys(f"{each:%H:%M}" for each in (stretch.start, stretch.end - timedelta(hours=1)))
        when = f"{when} {'–'.join(hours)}"
    wind = outlook.wind and round(outlook.wind / (1.609 if voice.region in (*_IN_FAHRENHEIT, "GB") else 1))
    unit = "mph" if voice.region in (*_IN_FAHRENHEIT, "GB") else "km/h"
    temperatures = dict.fromkeys(_degrees(each, voice) for each in (outlook.low, outlook.high))
    return {
        "when": when,
        "kind": outlook.sky,
        "sky": voice.say(f"weather.skies.{outlook.sky}"),
        "temperature": voice.say("weather.to").join(temperatures),
        "chance": "" if outlook.chance is None else voice.say("weather.chance", percent=outlook.chance),
        "wind": voice.say("weather.wind", speed=wind, unit=unit) if wind else "",
    }


def _line(day: dict[str, Any]) -> str:
    return " · ".join(value for name, value in day.items() if value and name != "kind")


def _verdict(about: str, days: list[Outlook], voice: Localizer) -> str:
    first = next(filter(None, (each.rain_from if about == "rain" else each.snow_from for each in days)), None)
    if first is None:
        return voice.say(f"weather.no_{about}")
    return voice.say(f"weather.{about}", moment=voice.moment(first.replace(tzinfo=voice.now.tzinfo)))


def _degrees(celsius: float, voice: Localizer) -> str:
    return f"{round(celsius * 1.8 + 32)}°F" if voice.region in _IN_FAHRENHEIT else f"{round(celsius)}°C"
