"""A new user's language, time zone and currency: the settings', or else this machine's."""

import os
from datetime import UTC, datetime
from zoneinfo import ZoneInfoNotFoundError

from babel.core import parse_locale
from tzlocal import get_localzone_name

from ..domain.accounts import Defaults, checked_profile
from ..domain.refusals import Refusal
from ..language.lexicon import LANGUAGES
from ..language.places import currency_of, read_zone, region_of
from ..language.wording import Voice
from ..settings import Settings


def defaults_from(settings: Settings) -> Defaults:
    try:
        chosen = checked_profile(settings.model_dump(include={"language", "timezone", "currency"}, exclude_none=True))
    except Refusal as refusal:
        raise ValueError(f"A DAYKEEPER_ setting is wrong. {refusal.worded(Voice('en', datetime.now(UTC)))}") from None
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
