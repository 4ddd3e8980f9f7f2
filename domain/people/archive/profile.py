"""The profile's part of an archive."""

from datetime import time
from typing import Any, get_args

from pydantic import BaseModel
from sqlalchemy import exists, or_, select

from ...conversation.conversations import Conversation
from ...core.changes import UNDONE, changes
from ...core.records import Record
from ...core.unit_of_work import UnitOfWork
from ..users import Profile, ProfileField, checked_profile
from .rows import Importer, Short

_UNSET = {"name": None, "assistant_name": "Daykeeper", "assistant_emoji": "", "default_hour": time(9)}


class SavedProfile(BaseModel):
    name: Short | None = None
    assistant_name: Short | None = None
    assistant_emoji: Short | None = None
    language: Short | None = None
    language_chosen: bool = False
    timezone: Short | None = None
    currency: Short | None = None
    default_hour: time | None = None


class ProfileSection(BaseModel):
    profile: SavedProfile = SavedProfile()


def export(unit: UnitOfWork) -> dict[str, Any]:
    return {"profile": unit.user.profile.model_dump(mode="json")}


def restore(importer: Importer, part: ProfileSection) -> None:
    """An account that has not been used takes the whole profile. Any other takes only what it has left unset."""
    unit, unchosen = importer.unit, set() if part.profile.language_chosen else {"language"}
    values = checked_profile(part.profile.model_dump(exclude_none=True, exclude={"language_chosen", *unchosen}))
    own = unit.user.profile
    differing = {name: value for name, value in values.items() if getattr(own, name) != value}
    kept = _settled(own) if _is_used(unit) else set()
    if changed := {name: value for name, value in differing.items() if name not in kept}:
        unit.change_profile(**changed)
    if shown := [own.detail(name, unit.voice) for name in get_args(ProfileField) if name in kept & differing.keys()]:
        importer.remarks.append(unit.voice.say("import.kept_profile", details=" · ".join(shown)))


def _settled(profile: Profile) -> set[str]:
    """The fields that are the user's own. The zone and the currency always are: their rows were made by them."""
    chosen = {"language", "language_chosen"} if profile.language_chosen else set()
    return {"timezone", "currency", *chosen} | {name for name in _UNSET if getattr(profile, name) != _UNSET[name]}


def _is_used(unit: UnitOfWork) -> bool:
    """Whether the user has set anything in the profile, or holds anything but conversations."""
    user = unit.user
    standing = (changes.c.user_id == user.id) & ~changes.c.batch.startswith(UNDONE)
    traces = [exists().where(standing, changes.c.table_name == Profile.table.name)]
    kinds = {*Record.kinds.values()} - {Profile, Conversation}
    traces += [exists().where(kind.table.c.user_id == user.id) for kind in kinds]
    return bool(_settled(user.profile) - {"timezone", "currency"} or unit.connection.scalar(select(or_(*traces))))
