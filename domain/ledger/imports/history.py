"""The statements that were imported."""

import datetime
from typing import ClassVar
from uuid import UUID

from pydantic import Field
from sqlalchemy import Column, Date, Integer, Text, Uuid
from sqlalchemy.dialects.postgresql import ARRAY

from ....language.wording import Localizer
from ...core.records import Record, record_table

imports = record_table(
    "imports",
    Column("name", Text, nullable=False),
    Column("layout", Text, nullable=False),
    Column("account", Text, nullable=False),
    Column("first_day", Date, nullable=False),
    Column("last_day", Date, nullable=False),
    Column("row_count", Integer, nullable=False),
    Column("row_uids", ARRAY(Uuid), nullable=False),
)


class Import(Record, frozen=True):
    table: ClassVar = imports
    noun: ClassVar = "past_import"
    domain: ClassVar = "ledger"

    name: str
    layout: str = Field(exclude=True)
    account: str
    first_day: datetime.date
    last_day: datetime.date
    row_count: int
    """How many of its rows were new, or waited as possible duplicates."""
    row_uids: list[UUID] = Field(exclude=True, repr=False)
    """Of all its rows, including those that an earlier file had brought."""

    @property
    def label(self) -> str:
        return self.name

    def details(self, voice: Localizer) -> list[str]:
        days = " – ".join(dict.fromkeys(map(voice.day, (self.first_day, self.last_day))))
        return [self.name, self.account, days, voice.say("past_import.rows", count=self.row_count)]
