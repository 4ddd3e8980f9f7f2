"""The calendars that items came from: files that were imported, and addresses that are subscribed to."""

from datetime import datetime
from typing import ClassVar
from urllib.parse import urlsplit

from pydantic import Field, computed_field
from sqlalchemy import Column, DateTime, Text
from sqlalchemy.dialects.postgresql import JSONB

from ....language.wording import Localizer
from ...core.records import Record, record_table

sources = record_table(
    "calendar_sources",
    Column("name", Text, nullable=False),
    Column("url", Text),
    Column("digests", JSONB, nullable=False, server_default="{}"),
    Column("checked_at", DateTime(timezone=True)),
    Column("problem", Text),
)


class CalendarSource(Record, frozen=True):
    table: ClassVar = sources
    noun: ClassVar = "calendar_source"
    domain: ClassVar = "schedule"

    name: str
    url: str | None = Field(exclude=True, repr=False)
    """None for a file. It is a secret, since whoever has it can read the calendar."""
    digests: dict[str, str] = Field(exclude=True, repr=False)
    """Of each item as it was last fetched, by its reminder's uid."""
    checked_at: datetime | None
    problem: str | None
    """Why the last refresh failed, in the user's language."""

    @computed_field
    @property
    def host(self) -> str | None:
        return urlsplit(self.url).hostname if self.url else None

    @property
    def label(self) -> str:
        return self.name

    def details(self, voice: Localizer) -> list[str]:
        return [self.name, self.host or voice.say("calendar_source.file")]
