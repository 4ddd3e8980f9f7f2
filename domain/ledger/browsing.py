"""The ledger as a page shows it: narrowed while the user types, and read a screenful at a time."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from sqlalchemy import ColumnElement, and_, func, tuple_

from ...language import read_money
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import Entry, entries
from .finding import Filter, Where, filed_under, is_named
from .words import Period

_MOST_WORDS = 8


@dataclass(frozen=True)
class Search(Filter):
    text: str = ""
    """Unlike `match`, it finds part of a word, and means the same whatever the ledger holds."""
    currency: str = ""
    person: str = ""

    def where(self, unit: UnitOfWork, period: Period | None = None) -> Where:
        where = super().where(unit, period)
        if self.text.strip():
            where.append(_containing(unit, self.text))
        if self.currency:
            where.append(entries.c.currency == self.currency.upper())
        if self.person:
            where.append(entries.c.loan.is_not(None) & is_named(entries.c.person, self.person))
        return where


def browse(unit: UnitOfWork, search: Search, period: Period, after: tuple[date, int] | None, limit: int) -> list[Entry]:
    """The latest day first. `after` is the day and the id of the last entry that was seen."""
    where = search.where(unit, period)
    if after:
        where += [entries.c.date <= after[0], tuple_(entries.c.date, entries.c.id) < after]
    return unit.find(Entry, *where, order=[entries.c.date.desc(), entries.c.id.desc()], limit=limit)


def _containing(unit: UnitOfWork, text: str) -> ColumnElement[bool]:
    """Each of the words somewhere in the entry, or all of them as its amount or its category."""
    row = entries.c
    names = (row.note, row.merchant, row.account, row.to_account, row.person, func.array_to_string(row.tags, " "))
    written = func.lower(func.concat_ws(" ", *names))
    words = [word.lstrip("#＃") or word for word in text.split()[:_MOST_WORDS]]
    found = and_(*(func.strpos(written, func.lower(word)) > 0 for word in words))
    if (money := read_money(text)) and abs(money.amount) < Decimal(10**15):
        found |= row.amount == money.amount
    if category := learned_categories(unit).named(text):
        found |= filed_under(category)
    return found
