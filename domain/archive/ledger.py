"""The ledger's part of an archive."""

import datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..accounts import checked_currency
from ..ledger.entries import EARLIEST_DAY, MAX_NOTE, MAX_TAGS, Category, Entry, Kind, Loan, checked_amount
from ..text import Storable
from ..unit import Unit
from .rows import Importer, Saved, Short, every, written


class SavedEntry(Saved):
    kind: Kind = "expense"
    amount: Decimal
    currency: Short
    date: Annotated[datetime.date, Field(ge=EARLIEST_DAY)]
    category: Category = "other"
    note: Annotated[Storable, Field(max_length=MAX_NOTE)] = ""
    merchant: Short = ""
    tags: Annotated[tuple[Short, ...], Field(max_length=MAX_TAGS)] = ()
    account: Short = ""
    to_account: Short = ""
    person: Short = ""
    loan: Loan | None = None


class Part(BaseModel):
    ledger: list[SavedEntry] = []


def export(unit: Unit) -> dict[str, Any]:
    fields = SavedEntry.model_fields.keys() - Saved.model_fields.keys()
    return {"ledger": [written(unit, entry, *fields) for entry in every(unit, Entry)]}


def restore(importer: Importer, part: Part) -> None:
    importer.add(Entry, part.ledger, _entry)


def _entry(saved: SavedEntry) -> dict[str, Any]:
    currency = checked_currency(saved.currency)
    money = {"amount": checked_amount(saved.amount, currency), "currency": currency}
    return saved.model_dump(exclude={"uid", "created_at"}) | money
