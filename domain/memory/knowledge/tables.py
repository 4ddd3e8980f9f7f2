"""A source is what the user added, and can undo. Documents and passages are what was read from it."""

from typing import ClassVar

from pydantic import Field
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Identity, Index, Integer, Table, Text, Uuid
from sqlalchemy.dialects.postgresql import ARRAY

from ....language.wording import Localizer
from ....storage.schema import metadata
from ...core.records import Record, owner, record_table

sources = record_table(
    "knowledge_sources",
    Column("base", Text, nullable=False),
    Column("path", Text, nullable=False),
    # No tool and no import can set this, so neither can make Daykeeper read a file.
    Column("watched", Boolean, nullable=False, server_default="false"),
)

documents = Table(
    "knowledge_documents",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("source_uid", Uuid, nullable=False),
    Column("name", Text, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("problem", Text),
    Index("knowledge_documents_by_source", "user_id", "source_uid"),
)

passages = Table(
    "knowledge_passages",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("document_id", BigInteger, ForeignKey(documents.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("unit", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("heading", Text, nullable=False),
    Column("content", Text, nullable=False),
    Column("terms", ARRAY(Text), nullable=False),
    Column("digest", Uuid, nullable=False),
    Index("knowledge_passages_by_digest", "user_id", "digest"),
)


class Source(Record, frozen=True):
    """A file or a folder in a knowledge base."""

    table: ClassVar = sources
    noun: ClassVar = "source"
    domain: ClassVar = "memory"

    base: str
    path: str
    watched: bool = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.path

    def details(self, voice: Localizer) -> list[str]:
        return [self.base, self.path]
