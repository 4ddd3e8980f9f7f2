"""Counting a payment once. Every new row passes here, and waits as a `Match` if the ledger may have it already."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import cache
from types import SimpleNamespace
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import bindparam, func, insert, select

from ....storage.announcements import announce
from ...core.changes import reserve_ids
from ...core.records import revisions
from ...core.unit_of_work import UnitOfWork
from ..account_names import default_account
from ..categories import learned_categories
from ..entries import Entry, entries
from ..notices import warn_once
from ..statements import Transaction
from .likeness import DAYS_FROM_PLAN, RECURRING, TYPED, Likeness, Pairing, Payment, Witness, note_shared_bills
from .matches import ENTRY_FIELDS, Match, matches, note_sources, sources
from .prepaid import top_up_behind

_BLANK = {"tags": [], "account": "", "to_account": "", "person": "", "merchant": ""}
_BLANK |= dict.fromkeys(("loan", "billed_amount", "billed_currency"))

_SOURCE = select(sources.c.source).where(sources.c.user_id == entries.c.user_id, sources.c.entry_uid == entries.c.uid)
_HELD = select(matches.c.source).where(matches.c.user_id == entries.c.user_id, matches.c.entry_uid == entries.c.uid)
_AROUND = (
    select(
        *(entries.c[name] for name in ("uid", *ENTRY_FIELDS)),
        func.coalesce(_SOURCE.scalar_subquery(), TYPED).label("source"),
        func.array(_HELD.scalar_subquery()).label("others"),
        func.array(_HELD.where(matches.c.merged).scalar_subquery()).label("merged"),
    )
    .where(entries.c.user_id == bindparam("user"), entries.c.date.between(bindparam("first"), bindparam("last")))
    .order_by(entries.c.id.desc())
)
_NOT_TYPED = _AROUND.where(_SOURCE.exists())


def likely_pairs(
    unit: UnitOfWork, rows: Sequence[Payment], days: int = DAYS_FROM_PLAN
) -> dict[UUID, tuple[UUID, Likeness]]:
    """For each row that the ledger may have: the uid of that entry, and how they are alike. Changes nothing."""
    if not rows:
        return {}
    dates, reach = [each.row.date for each in rows], timedelta(days=days)
    span = {"user": unit.user.id, "first": min(dates) - reach, "last": max(dates) + reach}
    found = unit.connection.execute(_NOT_TYPED if rows[0].source == TYPED else _AROUND, span)
    existing = [Payment(row.uid, row, row.source, Witness.of(row.source, *row.merged), row.others) for row in found]
    if not existing:
        return {}
    note_shared_bills(existing)
    categories, default = learned_categories(unit), default_account(unit)
    guess = cache(categories.guess)

    def category_of(row: Any) -> str:
        return guess(row.note, row.kind, row.merchant) if isinstance(row, Transaction) else row.category

    pairs = {}
    for source in dict.fromkeys(each.source for each in rows):
        own = [each for each in rows if each.source == source]
        pairs |= Pairing(category_of, default.name if default else "", days).pair(own, existing)
    return pairs


def add_once(unit: UnitOfWork, rows: Sequence[Mapping[str, Any]]) -> list[Entry | Match]:
    """Add one typed payment: an entry, or a shared bill's own share and then its loans."""
    payments = [_payment(uuid4(), row, TYPED) for row in rows]
    note_shared_bills(payments)
    first, (row, *rest) = payments[0], rows
    pair = None if any(each.get("loan") == "borrowed" for each in rest) else likely_pairs(unit, [first]).get(first.uid)
    if pair:
        held = waiting(row, first.uid, TYPED, *pair)
    elif prepaid := top_up_behind(unit, first.row):
        held = waiting({**row, "account": prepaid.card}, first.uid, TYPED, prepaid.top_up.uid, "prepaid")
    else:
        return [*unit.journal.add(Entry, rows)]
    return [*unit.journal.add(Match, [held]), *unit.journal.add(Entry, rest)]


def not_yet_counted(unit: UnitOfWork, rows: Sequence[dict[str, Any]], days: int) -> list[dict[str, Any]]:
    """Those of a recurring entry's rows that should be posted. Like posting, it goes around the journal."""
    pairs = likely_pairs(unit, [_payment(row["uid"], row, RECURRING) for row in rows], min(days, DAYS_FROM_PLAN))
    pairs = {uid: pair for uid, pair in pairs.items() if pair[0] != uid}  # Another copy of the ledger posted it.
    if held := [waiting(row, row["uid"], RECURRING, *pairs[row["uid"]]) for row in rows if row["uid"] in pairs]:
        first = reserve_ids(unit.connection, unit.user.id, matches, len(held))
        adding = insert(matches).values(user_id=unit.user.id, revision=revisions.next_value(), created_at=unit.moment)
        unit.connection.execute(adding, [row | {"id": number} for number, row in enumerate(held, first)])
        announce(unit.connection, unit.user.id, matches.name)
        voice, last = unit.voice, held[-1]
        facts = {
            "note": last["note"],
            "amount": voice.money(last["amount"], last["currency"]),
            "day": voice.day(last["date"]),
        }
        warn_once(unit, last["row_uid"], voice.say("match.not_posted", **facts))
    new = [row for row in rows if row["uid"] not in pairs]
    note_sources(unit, [(row["uid"], RECURRING) for row in new])
    return new


def waiting(row: Mapping[str, Any], uid: UUID, source: str, entry_uid: UUID, likeness: Likeness) -> dict[str, Any]:
    """The columns of the `Match` for a row."""
    fields = {name: value for name, value in {**_BLANK, **row}.items() if name in ENTRY_FIELDS}
    return fields | {"row_uid": uid, "entry_uid": entry_uid, "source": source, "likeness": likeness, "merged": False}


def _payment(uid: UUID, row: Mapping[str, Any], source: str) -> Payment:
    return Payment(uid, SimpleNamespace(**{**_BLANK, **row}), source, Witness.of(source))
