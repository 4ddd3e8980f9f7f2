"""The export format. A later release may add keys, but must still read every file that this one writes."""

import datetime
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field

from ...language import Repeat
from ..ledger.entries import EARLIEST_DAY, MAX_NOTE, Category, Kind
from ..memory import MAX_CONTENT
from ..schedule.reminders import MAX_TEXT
from ..text import Storable


def _within_reach(moment: datetime.datetime) -> datetime.datetime:
    if not 1900 <= moment.year <= 9000:
        raise ValueError("the year is out of range")
    return moment


Moment = Annotated[AwareDatetime, AfterValidator(_within_reach)]
Short = Annotated[Storable, Field(max_length=200)]


class Saved(BaseModel):
    uid: UUID | None = None
    """What a second import knows the row by. A row without one is known by its content."""
    created_at: Moment | None = None


class SavedProfile(BaseModel):
    name: Short | None = None
    assistant_name: Short | None = None
    assistant_emoji: Short | None = None
    language: Short | None = None
    language_chosen: bool = False
    timezone: Short | None = None
    currency: Short | None = None
    default_hour: datetime.time | None = None


class SavedEntry(Saved):
    kind: Kind = "expense"
    amount: Decimal
    currency: Short
    date: Annotated[datetime.date, Field(ge=EARLIEST_DAY)]
    category: Category = "other"
    note: Annotated[Storable, Field(max_length=MAX_NOTE)] = ""


class SavedReminder(Saved):
    text: Annotated[Storable, Field(max_length=MAX_TEXT)]
    status: Literal["active", "fired"] = "active"
    repeats: bool = False
    upcoming: list[Moment] = []
    zone: Short | None = None
    start: Moment | None = None
    repeat: Repeat | None = None
    notice_seconds: Annotated[int, Field(ge=0, le=10**10)] = 0


class SavedMemory(Saved):
    content: Annotated[Storable, Field(min_length=1, max_length=MAX_CONTENT)]
    status: Literal["current"] = "current"


class SavedNotification(Saved):
    text: Annotated[Storable, Field(max_length=MAX_TEXT)]
    due: Moment
    late: bool = False
    reminder_uid: UUID | None = None


class SavedTurn(BaseModel):
    at: Moment
    text: Storable
    reply: Storable


class SavedConversation(Saved):
    title: Short = ""
    turns: list[SavedTurn] = []


class Archive(BaseModel):
    format: Literal[1]
    profile: SavedProfile = SavedProfile()
    ledger: list[SavedEntry] = []
    reminders: list[SavedReminder] = []
    memories: list[SavedMemory] = []
    notifications: list[SavedNotification] = []
    conversations: list[SavedConversation] = []
