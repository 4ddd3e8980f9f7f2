"""Sorting a file's transactions into new ones, duplicates and likely matches, and adding them.

An imported entry's uid is derived from its row, so a row is a duplicate exactly while its entry exists.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from sqlalchemy import func, select, union_all

from ...core.unit_of_work import UnitOfWork
from ..balances import Account
from ..categories import Categories, OwnCategory, built_in_named, key_of, learned_categories
from ..entries import BUILT_IN, EARNED, Entry, entries
from ..loans import debts
from ..statements import Transaction
from .counting import likely_pairs, waiting
from .likeness import Likeness, Payment, Witness, note_shared_bills
from .matches import Match, has_entry, matches, note_sources, sources

_BATCH = 5000
MAX_NEW_CATEGORIES = 100


@dataclass
class Plan:
    new: dict[UUID, Transaction] = field(default_factory=dict)
    matched: dict[UUID, tuple[Transaction, UUID, Likeness]] = field(default_factory=dict)
    """Each with the uid of the entry that it resembles."""
    known: dict[UUID, Transaction] = field(default_factory=dict)
    """The duplicates, by the uid that an earlier file gave them."""
    duplicates: int = 0


def plan(unit: UnitOfWork, transactions: Sequence[Transaction]) -> Plan:
    """Changes nothing. Each lookup is by key, so the time is linear in the file and in the ledger."""
    made, known, loans = Plan(), _known(unit) if transactions else {}, _loans(unit, transactions)
    for each in transactions:
        uid, *aliases = (uuid5(NAMESPACE_URL, name) for name in (each.identity, *each.aliases))
        if _is_another_accounts(known.get(uid, ""), each.source):
            uid, aliases = uuid5(uid, each.source), []
        if uid in made.new or not known.keys().isdisjoint([uid, *aliases]):
            made.duplicates += 1
            made.known[next((name for name in aliases if name in known and uid not in known), uid)] = each
        elif each.loan and loans[_loan_key(each)] > 0:
            loans[_loan_key(each)] -= 1
            made.duplicates += 1
        else:
            made.new[uid] = each
    rows = [Payment(uid, each, each.source, Witness.of(each.source)) for uid, each in made.new.items()]
    note_shared_bills(rows)
    for uid, pair in likely_pairs(unit, [each for each in rows if not each.row.loan]).items():
        made.matched[uid] = (made.new.pop(uid), *pair)
    made.matched = dict(sorted(made.matched.items(), key=lambda each: each[1][0].line))
    return made


def _known(unit: UnitOfWork) -> dict[UUID, str]:
    """The source of every entry, and of every row that stands behind one, by its uid."""
    user, own = unit.user.id, (sources.c.user_id == entries.c.user_id) & (sources.c.entry_uid == entries.c.uid)
    booked = select(entries.c.uid, func.coalesce(sources.c.source, "")).outerjoin(sources, own)
    held = select(matches.c.row_uid, matches.c.source).where(has_entry(matches.c.entry_uid, user))
    query = union_all(booked.where(entries.c.user_id == user), held.where(matches.c.user_id == user))
    return {row[0]: row[1] for row in unit.connection.execute(query)}


def _is_another_accounts(earlier: str, source: str) -> bool:
    """Two accounts at one bank can have equal rows, such as a monthly fee."""
    return "/" in earlier and "/" in source and earlier != source


def _loans(unit: UnitOfWork, transactions: Sequence[Transaction]) -> Counter[tuple[Any, ...]]:
    """Those recorded elsewhere. A loan names its person, so an equal one is the same one, and is not asked about."""
    own = {uuid5(NAMESPACE_URL, each.identity) for each in transactions if each.loan}
    found = unit.newest(Entry, entries.c.loan.is_not(None), limit=None) if own else []
    return Counter(_loan_key(each) for each in found if each.uid not in own)


def _loan_key(row: Entry | Transaction) -> tuple[Any, ...]:
    return row.loan, key_of(row.person), row.amount, row.currency, row.date


def is_booked(unit: UnitOfWork, identity: str) -> bool:
    uid = uuid5(NAMESPACE_URL, identity)
    held = (matches.c.row_uid == uid, has_entry(matches.c.entry_uid, unit.user.id))
    return bool(unit.newest(Entry, entries.c.uid == uid, limit=1) or unit.newest(Match, *held, limit=1))


def book(
    unit: UnitOfWork, made: Plan, advance: Callable[[int], None] = lambda rows: None
) -> tuple[list[Entry], list[Match]]:
    rows = [*made.new.values(), *(each for each, *_ in made.matched.values())]
    filing, new, added = _Filing(unit, rows), list(made.new.items()), []
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        added += unit.journal.add(Entry, [filing.columns(each) | {"uid": uid} for uid, each in batch])
        note_sources(unit, [(uid, each.source) for uid, each in batch])
        advance(len(batch))
    held = [
        waiting(filing.columns(row), uid, row.source, entry, how) for uid, (row, entry, how) in made.matched.items()
    ]
    return added, unit.journal.add(Match, held)


def give_accounts(unit: UnitOfWork, made: Plan) -> int:
    """Entries that an earlier import left with no account get the one that their rows now have. Returns how many."""
    placed = {uid: each for uid, each in made.known.items() if "/" in each.source}
    by_ends: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in unit.newest(Entry, entries.c.account == "", entries.c.to_account == "", limit=None) if placed else ():
        if (row := placed.get(entry.uid)) and (row.account or row.to_account) and row.kind == entry.kind:
            by_ends[row.account, row.to_account].append(entry)
    with unit.journal.side_effects():
        for (account, to_account), found in by_ends.items():
            unit.journal.change_all(found, account=account, to_account=to_account)
    return sum(map(len, by_ends.values()))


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
