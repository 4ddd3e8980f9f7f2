"""A note and its versions.

Only the note's own row goes through the journal. It names its latest version, so an undo hides the later ones.
"""

import re
from datetime import datetime
from typing import ClassVar, Literal

from pydantic import BaseModel
from sqlalchemy import Column, Connection, DateTime, Integer, Table, Text, delete, exists
from sqlalchemy.dialects.postgresql import JSONB

from ....language.wording import Localizer
from ....storage.schema import metadata
from ...core.changes import changes
from ...core.records import Record, owner, record_table
from ...core.text import Storable

MAX_TITLE = 120
MAX_TEXT = 100_000

Author = Literal["user", "assistant"]

notes = record_table(
    "notes",
    Column("title", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("final_version", Integer),
    Column("changed_at", DateTime(timezone=True), nullable=False),
)

# By the note's number, which is never given out again and which an undo brings back.
versions = Table(
    "note_versions",
    metadata,
    owner(),
    Column("note_id", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("snapshot", JSONB(none_as_null=True)),
    Column("made_at", DateTime(timezone=True), nullable=False),
)


class Note(Record, frozen=True):
    table: ClassVar = notes
    noun: ClassVar = "note"
    domain: ClassVar = "conversation"

    title: str
    version: int
    final_version: int | None
    """The version that the user last finalised."""
    changed_at: datetime

    @property
    def label(self) -> str:
        return self.title

    @property
    def file_name(self) -> str:
        """The title, less what some file system would refuse. Sixty characters of any script fit in a name."""
        name = " ".join(re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', " ", self.title).split())[:60].strip(". ")
        return f"{name or f'note-{self.id}'}.md"

    def details(self, voice: Localizer) -> list[str]:
        key = "note.final" if self.final_version == self.version else "note.final_earlier"
        final = voice.say(key, number=self.final_version) if self.final_version else ""
        return [self.title, voice.say("note.version", number=self.version), final]

    def cells(self, voice: Localizer) -> dict[str, str]:
        title, *state = self.details(voice)
        day = voice.day(self.changed_at.astimezone(voice.now.tzinfo).date())
        return {"title": title, "version": " · ".join(filter(None, state)), "date": day}


class Quoted(BaseModel, frozen=True):
    """A note as it stood when a draft drew on it."""

    title: Storable
    version: int
    text: Storable


class Snapshot(BaseModel, frozen=True):
    """All that the model knew when it wrote a draft."""

    brief: Storable
    today: Storable = ""
    writer: Storable = ""
    notes: list[Quoted] = []
    memories: list[Storable] = []
    conversation: list[Storable] = []


class Edition(BaseModel, frozen=True):
    """A version as a list shows it."""

    number: int
    author: Author
    characters: int
    made_at: datetime


class Version(Edition, frozen=True):
    text: str
    snapshot: Snapshot | None


def drop_unused_versions(connection: Connection) -> None:
    """Erase the versions that were undone, and those of deleted notes, once no undo or redo can bring them back."""
    shown = exists().where(
        notes.c.user_id == versions.c.user_id, notes.c.id == versions.c.note_id, notes.c.version >= versions.c.number
    )
    restorable = exists().where(
        changes.c.user_id == versions.c.user_id,
        changes.c.table_name == notes.name,
        changes.c.row_id == versions.c.note_id,
    )
    connection.execute(delete(versions).where(~shown, ~restorable))
