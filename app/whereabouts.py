"""Where a user lives. A server in a container runs on UTC, and so do its users until they or their browser say."""

from dataclasses import replace

from ..domain.accounts import Defaults, Profile
from ..language.places import currency_of, read_zone, region_of
from ..language.wording import Voice
from ..settings import Settings


def defaults_in(timezone: str, usual: Defaults) -> Defaults:
    """For a browser in this zone. One that is unknown, or is the server's own, leaves the server's defaults."""
    zone = read_zone(timezone) or usual.timezone
    currency = None if zone == usual.timezone else currency_of(region_of(zone))
    return replace(usual, timezone=zone, currency=currency or usual.currency)


def ask_whereabouts(profile: Profile, settings: Settings, voice: Voice) -> str:
    """For a greeting, where no browser can tell the zone. Empty unless the user is on a UTC that no setting chose."""
    if profile.timezone != "UTC" or settings.timezone:
        return ""
    return voice.say("profile.unplaced", currency=profile.currency)
