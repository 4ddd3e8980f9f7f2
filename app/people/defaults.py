"""A new user's language, time zone and currency: their browser's, the settings', or else this machine's."""

import os
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfoNotFoundError

from babel.core import parse_locale
from tzlocal import get_localzone_name

from ...domain.core.refusals import Refusal
from ...domain.people.users import Defaults, Profile, checked_profile
from ...language.lexicon import LANGUAGES
from ...language.places import currency_of, read_zone, region_of
from ...language.wording import Localizer
from ...settings import Settings


def defaults_from(settings: Settings) -> Defaults:
    try:
        chosen = checked_profile(settings.model_dump(include={"language", "timezone", "currency"}, exclude_none=True))
    except Refusal as refusal:
        raise ValueError(
            f"A DAYKEEPER_ setting is wrong. {refusal.worded(Localizer('en', datetime.now(UTC)))}"
        ) from None
    language, region = _locale("LC_MESSAGES")
    zone = chosen.get("timezone") or _zone()
    # The zone comes before the locale, because many people everywhere leave their locale at en_US.
    currency = currency_of(region_of(zone) or _locale("LC_MONETARY")[1] or region) or "USD"
    language = language if language in LANGUAGES else "en"
    return Defaults(chosen.get("language", language), zone, chosen.get("currency", currency))


def _zone() -> str:
    try:
        return read_zone((get_localzone_name() or "").removeprefix("Etc/")) or "UTC"
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"


def _locale(category: str) -> tuple[str, str | None]:
    name = os.environ.get("LC_ALL") or os.environ.get(category) or os.environ.get("LANG") or ""
    try:
        language, region, *_ = parse_locale(name)
    except ValueError:
        return "en", None
    return language, region


def defaults_in(timezone: str, usual: Defaults) -> Defaults:
    """For a browser in this zone. One that is unknown, or is the server's own, leaves the server's defaults."""
    zone = read_zone(timezone) or usual.timezone
    currency = None if zone == usual.timezone else currency_of(region_of(zone))
    return replace(usual, timezone=zone, currency=currency or usual.currency)


def ask_time_zone(profile: Profile, settings: Settings, voice: Localizer) -> str:
    """For a greeting, where no browser can tell the zone. Empty unless the user is on a UTC that no setting chose."""
    if profile.timezone != "UTC" or settings.timezone:
        return ""
    return voice.say("profile.unplaced", currency=profile.currency)
