"""Rows that may be entries the user already has. Such a row is not counted until the user keeps it."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, ClassVar
from uuid import UUID

from pydantic import Field
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Date,
    Index,
    Numeric,
    Table,
    Text,
    Uuid,
    any_,
    exists,
    func,
    literal,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert

from ....language.wording import Localizer
from ....storage.schema import metadata
from ...core.records import Record, owner, record_table
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..entries import Entry, Kind, Loan, entries
from .likeness import Likeness

ENTRY_FIELDS = ("kind", "amount", "currency", "date", "category", "note", "merchant", "tags", "account", "to_account")
ENTRY_FIELDS += ("person", "loan", "billed_amount", "billed_currency")

# An entry with no row here was typed.
# Not journaled: a row here means nothing while its entry is gone, and is right again when undo brings it back.
sources = Table(
    "entry_sources",
    metadata,
    owner(),
    Column("entry_uid", Uuid, primary_key=True),
    Column("source", Text, nullable=False),
)

matches = record_table(
    "import_matches",
    Column("entry_uid", Uuid, nullable=False),
    Column("row_uid", Uuid, nullable=False),
    Column("source", Text, nullable=False),
    Column("merged", Boolean, nullable=False),
    Column("kind", Text, nullable=False),
    Column("amount", Numeric, nullable=False),
    Column("currency", Text, nullable=False),
    Column("date", Date, nullable=False),
    Column("category", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("merchant", Text, nullable=False),
    Column("tags", ARRAY(Text), nullable=False, server_default="{}"),
    Column("account", Text, nullable=False, server_default=""),
    Column("to_account", Text, nullable=False, server_default=""),
    Column("person", Text, nullable=False, server_default=""),
    Column("loan", Text),
    Column("billed_amount", Numeric),
    Column("billed_currency", Text),
    Column("likeness", Text, nullable=False, server_default="same"),
    Column("replaced", JSONB, nullable=False, server_default="{}"),
    Index("import_matches_by_entry", "user_id", "entry_uid"),
)


class Match(Record, frozen=True):
    table: ClassVar = matches
    noun: ClassVar = "match"
    domain: ClassVar = "ledger"

    entry_uid: UUID = Field(exclude=True)
    row_uid: UUID = Field(exclude=True)
    """The uid that the row would have as an entry."""
    source: str = Field(exclude=True)
    merged: bool
    kind: Kind
    amount: Decimal
    currency: str
    date: datetime.date
    category: str
    note: str
    merchant: str
    tags: tuple[str, ...]
    account: str
    to_account: str
    person: str
    loan: Loan | None
    billed_amount: Decimal | None
    billed_currency: str | None
    likeness: Likeness
    replaced: dict[str, tuple[Any, Any]] = Field(exclude=True)
    """The entry's fields that merging changed, each as it was and as it became."""

    @property
    def label(self) -> str:
        return self.note

    def details(self, voice: Localizer) -> list[str]:
        what = f"{self.note} {voice.money(self.amount, self.currency)}".strip()
        return [what, voice.day(self.date), voice.say("match.merged" if self.merged else "match.open")]


def has_entry(uid: ColumnElement[UUID], user_id: str) -> ColumnElement[bool]:
    return exists().where(entries.c.user_id == user_id, entries.c.uid == uid)


def note_sources(unit: UnitOfWork, found: Sequence[tuple[UUID, str]]) -> None:
    uids, names = [uid for uid, _ in found], [source for _, source in found]
    rows = func.unnest(literal(uids, ARRAY(Uuid)), literal(names, ARRAY(Text))).table_valued("uid", "source")
    given = rows.render_derived().select().add_columns(literal(unit.user.id))
    unit.connection.execute(
        insert(sources).from_select(["entry_uid", "source", "user_id"], given).on_conflict_do_nothing()
    )


def open_matches(
    unit: UnitOfWork, ids: Sequence[int] = (), *, newest: int | None = None
) -> list[tuple[Match, Entry | None]]:
    """Each with the entry that it resembles, or None if that has been deleted since."""
    waiting = [~matches.c.merged, ~has_entry(matches.c.row_uid, unit.user.id)]
    found = unit.newest(Match, *waiting, *([matches.c.id.in_(ids)] if ids else []), limit=newest)[::-1]
    if missing := set(ids) - {each.id for each in found}:
        raise Refusal("match.no_such_id", id=min(missing))
    uids = literal([each.entry_uid for each in found], ARRAY(Uuid))
    theirs = {each.uid: each for each in unit.newest(Entry, entries.c.uid == any_(uids), limit=None)}
    latest = {each.row_uid: each for each in found}
    return [(each, theirs.get(each.entry_uid)) for each in latest.values()]
