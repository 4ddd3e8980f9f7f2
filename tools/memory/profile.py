"""The user's profile."""

from datetime import time
from typing import Annotated, Any, get_args

from pydantic import Field

from ...domain.core.refusals import Refusal
from ...domain.people.users import ProfileField, checked_profile
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Currency, Phrase, Words, Zone
from ..runtime.views import View
from .keeping import retired

Name = Annotated[Words, Field(max_length=60)]


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Update the profile", tags=("profile",))
def update_user_profile(
    call: Call,
    name: Name = "",
    assistant_name: Name = "",
    assistant_emoji: Annotated[str, Field(max_length=16)] = "",
    language: Phrase = "",
    timezone: Zone = "",
    currency: Currency = "",
) -> View:
    """Set the user's name, your own name or emoji, language (zh, en), IANA time zone or ISO currency."""
    given = {"name": name, "assistant_name": assistant_name, "assistant_emoji": assistant_emoji}
    given |= {"language": language, "timezone": timezone, "currency": currency}
    if not (words := {field: value for field, value in given.items() if value}):
        raise Refusal("profile.nothing_to_change")
    return _change(call, checked_profile(words))


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Edit the profile", tags=("profile",))
def profile_update(
    call: Call,
    words: dict[ProfileField, Name],
    default_hour: time | None = None,
) -> View:
    """For a form, which can also empty a field: no name, no emoji, or whichever language the user writes in."""
    values = checked_profile({str(field): value for field, value in words.items()})
    if any(words.get(field) == "" for field in ("assistant_name", "timezone", "currency")):
        raise Refusal("faults.missing")
    if words.get("name") == "":
        values["name"] = None
    if words.get("language") == "":
        values |= {"language": call.unit.user.language, "language_chosen": False}
    if default_hour is not None:
        values["default_hour"] = time(default_hour.hour, default_hour.minute)
    if not values:
        raise Refusal("profile.nothing_to_change")
    return _change(call, values)


@tool(Toolset.MEMORY, risk=Risk.READ, title="Read the profile", tags=("profile",))
def query_user_profile(call: Call, field: ProfileField | None = None) -> View:
    """The user's profile."""
    profile = call.unit.user.profile
    return View(profile, profile.detail(field, call.voice) if field else "\n".join(profile.details(call.voice)))


def _change(call: Call, values: dict[str, Any]) -> View:
    profile = call.unit.change_profile(**values)
    details = (profile.detail(field, call.voice) for field in get_args(ProfileField) if field in values)
    changed = f"{call.voice.say('profile.changed')} {' · '.join(details)}".strip()
    return View(profile, "\n".join([changed, *retired(call, call.memories.follow_profile(list(values)))]))
