"""The profile, and the switches for what Daykeeper does unasked."""

from datetime import time
from typing import Annotated, get_args

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ....domain.memory.learning.consent import may_learn
from ....domain.people import users
from ....domain.schedule.briefings import Kind, subscribed
from ....language.times.describe import describe_repeat
from ...people.defaults import defaults_in
from ..dependencies import Keeper, Visitor
from ..rows import Body
from ..writes import Receipt, Writer, Written

router = APIRouter(tags=["Settings"])

Short = Annotated[str, Field(max_length=60)]
Filled = Annotated[str, Field(min_length=1, max_length=60)]


class Profile(BaseModel):
    name: str | None
    assistant_name: str
    assistant_emoji: str
    language: str | None = Field(description="Null while replies follow the language that the user last wrote in.")
    timezone: str
    currency: str
    default_hour: time = Field(description="For a reminder that names a day but no hour.")
    revision: int


class ProfileChange(Body):
    """Only the fields given are changed. An empty `name`, `assistant_emoji` or `language` is unset."""

    name: Short | None = None
    assistant_name: Filled | None = None
    assistant_emoji: Annotated[str, Field(max_length=16)] | None = None
    language: Short | None = None
    timezone: Filled | None = None
    currency: Filled | None = None
    default_hour: time | None = None


class ChangedProfile(Written[Profile]):
    reminders_left_behind: bool = Field(
        description="Whether some follow the old zone's clock. They keep their moments; `schedule_rezone` moves them."
    )


class Suggestion(BaseModel):
    timezone: str
    currency: str


class Switch(Body):
    on: bool


class BriefingChange(Switch):
    when: Annotated[str, Field(max_length=100)] = Field("", description='In words, such as "weekdays at 7:30".')


class Briefing(BaseModel):
    kind: Kind
    on: bool
    when: str | None


@router.get("/profile")
def show_profile(visitor: Visitor) -> Profile:
    return _shown(visitor.user.profile)


@router.patch("/profile")
def change_profile(body: ProfileChange, visitor: Visitor, writer: Writer) -> ChangedProfile:
    words = body.model_dump(mode="json", exclude_none=True)
    changes = {"default_hour": words.pop("default_hour", None), "words": words}
    outcome = writer.change(users.Profile, visitor.user.profile.id, "profile_update", lambda _: changes)
    with writer.keeper.unit(visitor.context) as unit:
        item, asks = _shown(unit.user.profile), outcome.question is not None
    return ChangedProfile(receipt=outcome.text, change_id=outcome.change_id, item=item, reminders_left_behind=asks)


@router.get("/profile/suggestion")
def suggest_profile(timezone: Annotated[str, Query(max_length=60)], visitor: Visitor) -> Suggestion:
    """The zone and currency to offer on a device in this time zone. Nothing is changed."""
    profile = visitor.user.profile
    local = defaults_in(timezone, users.Defaults(profile.language, profile.timezone, profile.currency))
    return Suggestion(timezone=local.timezone, currency=local.currency)


@router.get("/briefings")
def list_briefings(visitor: Visitor, keeper: Keeper) -> list[Briefing]:
    """Each kind, whether or not it is on."""
    with keeper.unit(visitor.context) as unit:
        times = {each.kind: describe_repeat(each.repeat, unit.voice.language) for each in subscribed(unit)}
    return [Briefing(kind=kind, on=kind in times, when=times.get(kind)) for kind in get_args(Kind)]


@router.put("/briefings/{kind}")
def switch_briefing(kind: Kind, body: BriefingChange, writer: Writer) -> Receipt:
    if body.on:
        return Receipt.of(writer.write("briefing_update", {"kind": kind, "when": body.when}))
    return Receipt.of(writer.write("briefing_delete", {"kind": kind}))


@router.get("/learning")
def show_learning(visitor: Visitor, keeper: Keeper) -> Switch:
    """Whether memories are picked up from chat unasked."""
    with keeper.unit(visitor.context) as unit:
        return Switch(on=may_learn(unit))


@router.put("/learning")
def switch_learning(body: Switch, writer: Writer) -> Receipt:
    return Receipt.of(writer.write("memory_learning", {"on": body.on}))


def _shown(profile: users.Profile) -> Profile:
    return Profile.model_validate(dict(profile) | {"language": profile.language if profile.language_chosen else None})
