"""Time zones by the names that people give them, and the region and currency that go with one."""

from collections import defaultdict
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from .lexicon import LANGUAGES, load
from .normalise import fold


def read_zone(text: str) -> str | None:
    """The IANA zone named by its key, a city or a one-zone country: "asia/tokyo", "东京", "Japan time"."""
    name = fold(text).strip()
    if name in _zones():
        return _zones()[name]
    for language in LANGUAGES:
        for suffix in load(language, "places")["suffixes"]:
            name = name.removesuffix(suffix).strip()
    return _places().get(name)


@cache
def region_of(zone: str) -> str | None:
    canonical = get_global("zone_aliases").get(zone, zone)
    region = get_global("zone_territories").get(zone) or get_global("zone_territories").get(canonical)
    return region if region not in ("001", "ZZ") else None


def currency_of(region: str | None) -> str | None:
    return next(iter(get_territory_currencies(region)), None) if region else None


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}


@cache
def _places() -> dict[str, str]:
    zones = sorted(_zones().values())
    by_region: dict[str | None, list[str]] = defaultdict(list)
    for zone in zones:
        by_region[get_global("zone_territories").get(zone)].append(zone)

    places = {zone.rpartition("/")[2].replace("_", " "): zone for zone in zones if region_of(zone)}
    for language in LANGUAGES:
        locale = Locale.parse(language)
        places |= {names["city"]: zone for zone, names in locale.time_zones.items() if "city" in names}
        places |= {name: by_region[code][0] for code, name in locale.territories.items() if len(by_region[code]) == 1}
        places |= {name: zone for zone, names in load(language, "places")["zones"].items() for name in names}
    return {fold(name): zone for name, zone in places.items() if zone.lower() in _zones()}
