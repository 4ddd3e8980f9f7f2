"""Sorting a file's transactions into new ones, duplicates and likely matches, and adding them.

An imported entry's uid is derived from its row, so a row is a duplicate exactly while its entry exists.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from sqlalchemy import select

from ...core.unit_of_work import UnitOfWork
from ..categories import Categories, learned_categories
from ..entries import Entry, entries
from ..statements import Transaction
from .matches import Match, has_entry, matches, note_sources, sources

# A card posts a weekend's purchases up to three days later.
_DAYS_APART = (0, -1, 1, -2, 2, -3, 3)
_BATCH = 5000

_Key = tuple[str, Decimal, str, date]


@dataclass
class Plan:
    new: dict[UUID, Transaction] = field(default_factory=dict)
    matched: dict[UUID, tuple[Transaction, UUID]] = field(default_factory=dict)
    """Each with the uid of the entry that it resembles."""
    duplicates: int = 0


def plan(unit: UnitOfWork, transactions: Sequence[Transaction]) -> Plan:
    """Changes nothing. Each lookup is by key, so the time is linear in the file and in the ledger."""
    made = Plan()
    if not transactions:
        return made
    user = unit.user.id
    facts = select(entries.c.uid, entries.c.kind, entries.c.amount, entries.c.currency, entries.c.date)
    existing = unit.connection.execute(facts.where(entries.c.user_id == user).order_by(entries.c.id.desc())).all()
    known = {row.uid for row in existing}
    origins = select(sources.c.entry_uid, sources.c.source).where(sources.c.user_id == user)
    taken = {(uid, source) for uid, source in unit.connection.execute(origins)}
    earlier = select(matches.c.entry_uid, matches.c.source, matches.c.row_uid).where(matches.c.user_id == user)
    for entry_uid, source, row_uid in unit.connection.execute(earlier):
        if entry_uid in known:
            taken.add((entry_uid, source))
            known.add(row_uid)

    by_source: dict[str, dict[UUID, Transaction]] = defaultdict(dict)
    for each in transactions:
        if (uid := uuid5(NAMESPACE_URL, each.identity)) in known:
            made.duplicates += 1
        else:
            known.add(uid)
            made.new[uid] = by_source[each.source][uid] = each
    for source, rows in by_source.items():
        # One source lists a payment once, so its rows never match each other, nor two of them one entry.
        free: dict[_Key, list[UUID]] = defaultdict(list)
        for row in existing:
            if (row.uid, source) not in taken:
                free[_key(row, 0)].append(row.uid)
        _match(made, rows, free)
    return made


def _match(made: Plan, rows: dict[UUID, Transaction], free: dict[_Key, list[UUID]]) -> None:
    for days in _DAYS_APART if free else ():
        for uid, each in rows.items():
            if uid in made.new and (alike := free.get(_key(each, days))):
                made.matched[uid] = (made.new.pop(uid), alike.pop())


def is_booked(unit: UnitOfWork, identity: str) -> bool:
    uid = uuid5(NAMESPACE_URL, identity)
    held = (matches.c.row_uid == uid, has_entry(matches.c.entry_uid, unit.user.id))
    return bool(unit.newest(Entry, entries.c.uid == uid, limit=1) or unit.newest(Match, *held, limit=1))


def book(
    unit: UnitOfWork, made: Plan, advance: Callable[[int], None] = lambda rows: None
) -> tuple[list[Entry], list[Match]]:
    categories, new, added = learned_categories(unit), list(made.new.items()), []
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        added += unit.journal.add(Entry, [columns_of(each, categories) | {"uid": uid} for uid, each in batch])
        note_sources(unit, [(uid, each.source) for uid, each in batch])
        advance(len(batch))
    held = [
        columns_of(each, categories) | {"row_uid": uid, "entry_uid": entry_uid, "source": each.source, "merged": False}
        for uid, (each, entry_uid) in made.matched.items()
    ]
    return added, unit.journal.add(Match, held)


def columns_of(each: Transaction, categories: Categories) -> dict[str, Any]:
    named = categories.named(each.category) if each.category and each.kind != "income" else None
    category = categories.guess(each.note, each.kind, each.merchant, otherwise=None if named == "other" else named)
    if category == "other" and each.category:
        category = categories.guess(each.category, each.kind)
    money = {"kind": each.kind, "amount": each.amount, "currency": each.currency}
    return money | {"date": each.date, "category": category, "note": each.note, "merchant": each.merchant}


def _key(row: Any, days: int) -> _Key:
    """A bank cannot always tell a refund from income, so the two can match."""
    kind = "income" if row.kind == "refund" else row.kind
    return kind, row.amount, row.currency, row.date + timedelta(days=days)
