"""The profile's part of an archive."""

from datetime import time
from typing import Any

from pydantic import BaseModel

from ...core.unit_of_work import UnitOfWork
from ..users import checked_profile
from .rows import Importer, Short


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
    unit, unchosen = importer.unit, set() if part.profile.language_chosen else {"language"}
    values = checked_profile(part.profile.model_dump(exclude_none=True, exclude={"language_chosen", *unchosen}))
    if changed := {name: value for name, value in values.items() if getattr(unit.user.profile, name) != value}:
        unit.change_profile(**changed)
