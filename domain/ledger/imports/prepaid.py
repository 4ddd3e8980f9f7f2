"""Spending from a stored-value card whose top-up was already booked as spending."""

from datetime import timedelta
from typing import Any, NamedTuple

from ...core.unit_of_work import UnitOfWork
from ..account_names import find_account
from ..categories import key_of
from ..entries import MAX_NAME, Entry, entries
from ..statements.words import has, is_just, plain

_LASTS = timedelta(days=365)


class Prepaid(NamedTuple):
    top_up: Entry
    card: str
    """What to call its account."""


def top_up_behind(unit: UnitOfWork, row: Any) -> Prepaid | None:
    """The latest top-up of the card that paid. "The card" alone is any that was topped up."""
    if row.kind != "expense" or not _is_stored(row.account) or find_account(unit, row.account):
        return None
    telling = {word for word in key_of(row.account) if not is_just(word, "accounts.any_card")}
    could_be = (entries.c.kind == "expense", entries.c.currency == row.currency, entries.c.amount >= row.amount)
    for entry in unit.newest(Entry, *could_be, entries.c.date.between(row.date - _LASTS, row.date), limit=None):
        words = f"{entry.merchant} {entry.note}".strip()
        tops_up = _is_stored(words) or (telling and has(plain(words), "accounts.top_up"))
        if tops_up and telling <= set(key_of(words)) and key_of(entry.account) != key_of(row.account):
            return Prepaid(entry, row.account if telling else entry.label[:MAX_NAME])
    return None


def _is_stored(words: str) -> bool:
    return has(plain(words), "accounts.stored_card") and not has(plain(words), "accounts.bank_card")
