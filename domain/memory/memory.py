"""One memory: its row, and how it is worded."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import Column, ColumnElement, DateTime, Float, Index, SmallInteger, Text, Uuid, func
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from ...language.facts import Fact, Type
from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal
from .search.query import digest_of, index_terms

MAX_CONTENT = 4000
IMPORTANCE: dict[Type, int] = {"constraint": 5, "goal": 4, "preference": 3, "fact": 3, "event": 2}

Origin = Literal["told", "learned", "imported"]
Status = Literal["current", "replaced", "expired"]

memories = record_table(
    "memories",
    Column("content", Text, nullable=False),
    Column("type", Text, nullable=False, server_default="fact"),
    Column("key", Text),
    Column("importance", SmallInteger, nullable=False, server_default="3"),
    Column("confidence", Float, nullable=False, server_default="1"),
    Column("origin", Text, nullable=False, server_default="told"),
    Column("source", Text, nullable=False, server_default=""),
    Column("held_from", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("expires_at", DateTime(timezone=True)),
    Column("replaced_at", DateTime(timezone=True)),
    Column("replaced_by", Uuid),
    Column("facts", JSONB, nullable=False, server_default="[]"),
    Column("entities", ARRAY(Text), nullable=False, server_default="{}"),
    Column("terms", ARRAY(Text), nullable=False),
    Column("digest", Uuid, nullable=False, server_default=func.gen_random_uuid()),
    Index("memories_by_term", "terms", postgresql_using="gin"),
    Index("memories_by_entity", "entities", postgresql_using="gin"),
    Index("memories_by_digest", "user_id", "digest"),
)


class Memory(Record, frozen=True):
    table: ClassVar = memories
    noun: ClassVar = "memory"
    referable: ClassVar = True
    domain: ClassVar = "memory"

    content: str
    type: Type
    key: str | None
    """What it settles, such as "me/home". A later memory with the same key may replace it."""
    importance: int
    confidence: float
    origin: Origin
    held_from: datetime
    expires_at: datetime | None
    replaced_at: datetime | None
    source: str = Field(exclude=True)
    """The user's message, or the name of the file, that it came from."""
    replaced_by: UUID | None = Field(exclude=True)
    facts: list[Fact] = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.content

    @property
    def is_deleted(self) -> bool:
        return self.replaced_at is not None

    def status(self, now: datetime) -> Status:
        return (
            "replaced" if self.replaced_at else "expired" if self.expires_at and self.expires_at <= now else "current"
        )

    def details(self, voice: Localizer) -> list[str]:
        notes = [self.content]
        if self.expires_at:
            notes.append(voice.say("memory.until", day=_day(voice, self.expires_at - timedelta(seconds=1))))
        if self.origin == "learned":
            notes.append(voice.say("memory.learned"))
        return [" · ".join(notes)]

    def when(self, voice: Localizer) -> str:
        """The time in which it held."""
        end = self.replaced_at or (self.expires_at and self.expires_at - timedelta(seconds=1))
        if not end:
            return voice.say("memory.since", day=_day(voice, self.held_from))
        first, last = _day(voice, self.held_from), _day(voice, end)
        return first if first == last else voice.say("format.range", first=first, last=last)

    def provenance(self, voice: Localizer) -> str:
        way = self.origin if self.source else f"{self.origin}_unquoted"
        moment, percent = voice.moment(self.created_at.replace(second=0)), round(100 * self.confidence)
        return voice.say(f"memory.because.{way}", moment=moment, source=self.source, percent=percent)


def is_current(now: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    return memories.c.replaced_at.is_(None) & (memories.c.expires_at.is_(None) | (memories.c.expires_at > now))


def indexed(content: str, facts: Sequence[Fact]) -> dict[str, Any]:
    """The columns that follow from what a memory says."""
    if len(content) > MAX_CONTENT:
        raise Refusal("memory.too_long", limit=MAX_CONTENT)
    return {
        "content": content,
        "key": facts[-1].key if facts else None,
        "facts": [fact.model_dump(exclude_defaults=True) for fact in facts],
        "entities": sorted({name for fact in facts for name in (fact.subject, fact.object)}),
        "terms": index_terms(content, [fact.relation for fact in facts]),
        "digest": digest_of(content),
    }


def _day(voice: Localizer, moment: datetime) -> str:
    return voice.day(moment.astimezone(voice.now.tzinfo).date())
