"""Sorting a file's transactions into new ones, duplicates and likely matches, and adding them.

An imported entry's uid is derived from its row, so a row is a duplicate exactly while its entry exists.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from sqlalchemy import select

from ...core.unit_of_work import UnitOfWork
from ..balances import Account
from ..categories import Categories, OwnCategory, built_in_named, key_of, learned_categories
from ..entries import BUILT_IN, EARNED, Entry, entries
from ..loans import debts
from ..statements import Transaction
from .matches import ENTRY_FIELDS, Match, has_entry, matches, note_sources, sources

# A card posts a weekend's purchases up to three days later.
_DAYS_APART = (0, -1, 1, -2, 2, -3, 3)
_BATCH = 5000
MAX_NEW_CATEGORIES = 100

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
    loans = _loans(unit, transactions)
    for each in transactions:
        uid, *aliases = (uuid5(NAMESPACE_URL, name) for name in (each.identity, *each.aliases))
        if uid in made.new or not known.isdisjoint([uid, *aliases]):
            made.duplicates += 1
        elif each.loan and loans[_loan_key(each)] > 0:
            loans[_loan_key(each)] -= 1
            made.duplicates += 1
        else:
            made.new[uid] = each
            if not each.loan:
                by_source[each.source][uid] = each
    for source, rows in by_source.items():
        # One source lists a payment once, so its rows never match each other, nor two of them one entry.
        free: dict[_Key, list[UUID]] = defaultdict(list)
        for row in existing:
            if (row.uid, source) not in taken:
                free[_key(row, 0)].append(row.uid)
        _match(made, rows, free)
    return made


def _loans(unit: UnitOfWork, transactions: Sequence[Transaction]) -> Counter[tuple[Any, ...]]:
    """Those recorded elsewhere. A waiting row holds no person, so a loan is its equal's duplicate, or new."""
    own = {uuid5(NAMESPACE_URL, each.identity) for each in transactions if each.loan}
    found = unit.newest(Entry, entries.c.loan.is_not(None), limit=None) if own else []
    return Counter(_loan_key(each) for each in found if each.uid not in own)


def _loan_key(row: Entry | Transaction) -> tuple[Any, ...]:
    return row.loan, key_of(row.person), row.amount, row.currency, row.date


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
    rows = [*made.new.values(), *(each for each, _ in made.matched.values())]
    filing, new, added = _Filing(unit, rows), list(made.new.items()), []
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        added += unit.journal.add(Entry, [filing.columns(each) | {"uid": uid} for uid, each in batch])
        note_sources(unit, [(uid, each.source) for uid, each in batch])
        advance(len(batch))
    held = [
        {name: value for name, value in filing.columns(each).items() if name in ENTRY_FIELDS}
        | {"row_uid": uid, "entry_uid": entry_uid, "source": each.source, "merged": False}
        for uid, (each, entry_uid) in made.matched.items()
    ]
    return added, unit.journal.add(Match, held)


def new_categories(categories: Categories, transactions: Iterable[Transaction]) -> list[str]:
    """The file's own categories that the user lacks, the most used first."""
    counts = Counter(each.kept_category for each in transactions if each.kept_category not in ("", *BUILT_IN))
    names = {key_of(name): name for name, _ in reversed(counts.most_common())}
    taken = {(), *map(key_of, categories.own)}
    wanted = (name for name, _ in counts.most_common() if names[key_of(name)] == name and not built_in_named(name))
    return [name for name in wanted if key_of(name) not in taken][:MAX_NEW_CATEGORIES]


class _Filing:
    """Files transactions under the user's categories, accounts and people. It adds the categories that they bring."""

    def __init__(self, unit: UnitOfWork, transactions: Sequence[Transaction]) -> None:
        self._categories = learned_categories(unit)
        self._own = {key_of(name): name for name in self._categories.own}
        added = unit.journal.add(OwnCategory, [{"name": n} for n in new_categories(self._categories, transactions)])
        self._own |= {key_of(each.name): each.name for each in added}
        accounts = unit.every(Account) if any(each.account or each.to_account for each in transactions) else []
        self._accounts = {key_of(each.name): each.name for each in accounts}
        people = debts(unit) if any(each.person for each in transactions) else []
        self._people = {key_of(each.person): each.person for each in people}

    def columns(self, each: Transaction) -> dict[str, Any]:
        return {
            "kind": each.kind,
            "amount": each.amount,
            "currency": each.currency,
            "date": each.date,
            "category": self._category(each),
            "note": each.note,
            "merchant": each.merchant,
            "tags": list(each.tags),
            "account": _spelled(each.account, self._accounts),
            "to_account": _spelled(each.to_account, self._accounts),
            "person": _spelled(each.person, self._people),
            "loan": each.loan,
        }

    def _category(self, each: Transaction) -> str:
        """As the user filed it. A bank's category is only a hint."""
        categories, kept = self._categories, each.kept_category
        if kept and each.kind != "transfer":
            if own := self._own.get(key_of(each.category)) or self._own.get(key_of(kept)):
                return own
            if kept in BUILT_IN and (each.kind != "income" or kept in (*EARNED, "gifts", "other")):
                return kept
        named = categories.named(each.category) if each.category and each.kind != "income" else None
        category = categories.guess(each.note, each.kind, each.merchant, otherwise=None if named == "other" else named)
        return categories.guess(each.category, each.kind) if category == "other" and each.category else category


def _spelled(name: str, known: dict[tuple[str, ...], str]) -> str:
    """As it was first spelled."""
    return known.setdefault(key, name) if name and (key := key_of(name)) else name


def _key(row: Any, days: int) -> _Key:
    """A bank cannot always tell a refund from income, so the two can match."""
    kind = "income" if row.kind == "refund" else row.kind
    return kind, row.amount, row.currency, row.date + timedelta(days=days)
