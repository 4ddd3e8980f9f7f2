"""Settling the rows that wait: each becomes an entry, or gives its entry what it knows better."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID, uuid5

from sqlalchemy import Text, select

from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..account_names import default_account, find_account
from ..balances import Account
from ..entries import MAX_NOTE, MAX_TAGS, Entry, entries
from .likeness import TYPED, Witness, is_plain_transfer, sides
from .matches import ENTRY_FIELDS, Match, matches, note_sources, open_matches, sources

_LOAN = "loan/"
"""In `Match.replaced`, before the uid of a loan whose account was changed too."""
_MONEY = ("amount", "currency", "billed_amount", "billed_currency")


def settle(unit: UnitOfWork, ids: Sequence[int], *, merge: bool) -> tuple[list[Entry], list[Entry]]:
    """The entries that rows were merged into, and those that were added. With no ids, all are settled."""
    found = open_matches(unit, ids)
    if not found:
        raise Refusal("match.none")
    merged: dict[UUID, Entry] = {}
    kept, rests = [], []
    for match, entry in found:
        if not (merge and entry):
            kept.append(match)
            continue
        entry = merged.get(entry.uid, entry)
        if match.likeness == "prepaid":
            merged[entry.uid] = _as_top_up(unit, entry, match.account)
            kept.append(match)
        else:
            merged[entry.uid], rest = merge_into(unit, entry, match)
            rests += rest
    return list(merged.values()), [*keep_apart(unit, kept), *rests]


def keep_apart(unit: UnitOfWork, rows: Sequence[Match]) -> list[Entry]:
    if rows:
        unit.journal.remove(rows)
        note_sources(unit, [(each.row_uid, each.source) for each in rows])
    kept = [
        each.model_dump(include=set(ENTRY_FIELDS)) | {"uid": each.row_uid, "tags": list(each.tags)} for each in rows
    ]
    return unit.journal.add(Entry, kept)


def merge_into(unit: UnitOfWork, entry: Entry, match: Match) -> tuple[Entry, list[Entry]]:
    """The entry as it then is, and any transfer for the others' part of a shared bill."""
    witness, theirs = _witness(unit, entry), Witness.of(match.source)
    # Of a wallet and a card, the one whose statement names the other is where the money really left.
    is_behind = theirs == witness and entry.account != "" and entry.account.lower() in match.note.lower()
    best, other = (match, entry) if theirs > witness or is_behind else (entry, match)
    values = _words(entry, match, witness) | _route(unit, best, other, max(witness, theirs))
    loans = _loans(unit, other) or _loans(unit, best) if match.likeness in ("near", "share") else []
    lent = sum((each.amount for each in loans), Decimal(0))
    values |= _money(best, other, match, lent, max(witness, theirs))
    account = find_account(unit, values["account"] or values["to_account"])
    if account and (entry.date < account.since) != (best.date < account.since):
        values["date"] = best.date  # Which side of the opening balance it falls on is the bank's to say.

    wanted = Entry.model_validate(dict(entry) | values)
    if wanted.kind == "transfer" or wanted.currency != entry.currency or wanted.parts[0].amount <= 0:
        values["splits"], wanted = None, wanted.model_copy(update={"splits": None})  # Its parts no longer fit it.
    values = {name: value for name, value in values.items() if getattr(wanted, name) != getattr(entry, name)}
    was, now = (each.model_dump(mode="json", include=set(values)) for each in (entry, wanted))
    replaced = {name: [was[name], now[name]] for name in values}
    loans = [each for each in loans if each.account != wanted.account]
    replaced |= {f"{_LOAN}{each.uid}": [each.account, wanted.account] for each in loans}
    unit.journal.change(match, merged=True, replaced=replaced)
    with unit.journal.side_effects():
        unit.journal.change_all(loans, account=wanted.account)
        changed = unit.journal.change(entry, **values) if values else entry
    rest = abs(entry.amount - match.amount) - lent if match.likeness == "share" else Decimal(0)
    return changed, _others_part(unit, changed, match, rest) if rest > 0 else []


def unmerge(unit: UnitOfWork, entry: Entry, match: Match) -> Entry:
    """Put back what merging replaced, except where the user has changed it since."""
    for name, (was, set_to) in match.replaced.items():
        if name.startswith(_LOAN):
            loan = (entries.c.uid.cast(Text) == name.removeprefix(_LOAN), entries.c.account == str(set_to))
            unit.journal.change_all(unit.newest(Entry, *loan, limit=1), account=str(was))
    now = entry.model_dump(mode="json")
    old = {name: was for name, (was, set_to) in match.replaced.items() if name in ENTRY_FIELDS and now[name] == set_to}
    restored = Entry.model_validate(dict(entry) | old).model_dump(include=set(old))
    restored |= {"tags": list(restored["tags"])} if "tags" in restored else {}
    return unit.journal.change(entry, **restored) if old else entry


def rest_uid(match: Match) -> UUID:
    """Of the transfer that `merge_into` adds for the others' part of a bill."""
    return uuid5(match.row_uid, "rest")


def _witness(unit: UnitOfWork, entry: Entry) -> Witness:
    user = unit.user.id
    own = select(sources.c.source).where(sources.c.user_id == user, sources.c.entry_uid == entry.uid)
    held = select(matches.c.source).where(matches.c.user_id == user, matches.c.entry_uid == entry.uid, matches.c.merged)
    return Witness.of(unit.connection.scalar(own) or TYPED, *unit.connection.scalars(held))


def _words(entry: Entry, match: Match, witness: Witness) -> dict[str, Any]:
    """The user's own words and filing go before a file's."""
    values = {"tags": list(dict.fromkeys((*entry.tags, *match.tags)))[:MAX_TAGS]}
    values |= {"merchant": entry.merchant or match.merchant, "note": entry.note or match.note}
    is_users = Witness.of(match.source) <= Witness.TYPED < witness
    if is_users and match.note:
        values["note"] = match.note
    if entry.category == "other" or (is_users and match.category != "other"):
        values["category"] = match.category
    return values


def _route(unit: UnitOfWork, best: Entry | Match, other: Entry | Match, witness: Witness) -> dict[str, Any]:
    """Whichever knows that it was a loan, a transfer or a refund says so. Each fills in the other's accounts."""
    knowing = max(other, best, key=lambda each: (bool(each.loan), each.kind == "transfer", each.kind == "refund"))
    default = default_account(unit)
    assumed = default.name if default and witness < Witness.STATEMENT else ""
    ends = {}
    for side in sides(knowing):
        names = [sides(each).get(side, "") for each in (best, other)]
        ends[side] = min(names, key=lambda name: (not name, name == assumed))
    values = {"kind": knowing.kind, "person": knowing.person, "loan": knowing.loan}
    values |= {"category": "other"} if knowing.kind == "transfer" else {}
    if is_plain_transfer(knowing):
        return values | {"account": ends["out"], "to_account": ends["in"]}
    return values | {"account": next(iter(ends.values())), "to_account": ""}


def _money(best: Entry | Match, other: Entry | Match, match: Match, lent: Decimal, witness: Witness) -> dict[str, Any]:
    if whole := next((each for each in (best, other) if each.billed_amount), None):
        return {name: getattr(whole, name) for name in _MONEY}
    if best.currency != other.currency:
        return dict(zip(_MONEY, (other.amount, other.currency, best.amount, best.currency), strict=True))
    if match.likeness == "share":
        return {"amount": min(best.amount, other.amount)}
    if witness == Witness.PICTURE:  # A receipt is printed before the tip.
        return {"amount": max(best.amount - lent, other.amount)}
    return {"amount": best.amount - lent if best.amount > lent else other.amount}


def _loans(unit: UnitOfWork, bill: Entry | Match) -> list[Entry]:
    """The rest of a shared bill, which left the same account."""
    same = (entries.c.date == bill.date, entries.c.note == bill.note, entries.c.currency == bill.currency)
    return unit.newest(Entry, entries.c.loan == "lent", *same, limit=None) if bill.kind == "expense" else []


def _others_part(unit: UnitOfWork, entry: Entry, match: Match, amount: Decimal) -> list[Entry]:
    """It left the account, and is not the user's spending."""
    row = {"kind": "transfer", "amount": amount, "currency": entry.currency, "date": entry.date, "category": "other"}
    note = unit.voice.say("match.others_part", note=entry.label)[:MAX_NOTE]
    return unit.journal.add(Entry, [row | {"note": note, "account": entry.account, "uid": rest_uid(match)}])


def _as_top_up(unit: UnitOfWork, entry: Entry, card: str) -> Entry:
    """The card becomes an account, so that from now on what is used counts, and what is left is known."""
    account = find_account(unit, card)
    if not account:
        values = {"name": card, "currency": entry.currency, "stated": None, "since": entry.date, "opening": 0}
        [account] = unit.journal.add(Account, [values])
    with unit.journal.side_effects():
        return unit.journal.change(entry, kind="transfer", category="other", splits=None, to_account=account.name)
