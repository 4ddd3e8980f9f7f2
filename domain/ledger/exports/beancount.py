"""Beancount: two postings for each entry, and every account opened on the first day."""

import re
from collections.abc import Sequence

from ....language.wording import Localizer
from ..entries import Entry

_UNNAMED = "Assets:Unassigned"


def as_beancount(entries: Sequence[Entry], voice: Localizer) -> bytes:
    """The entries must be in date order."""
    accounts = sorted({account for entry in entries for account in _accounts(entry)})
    opening = [f"{entries[0].date} open {account}" for account in accounts]
    blocks = [f'option "title" {_quoted(voice.say("exports.sheet"))}', "\n".join(opening), *map(_transaction, entries)]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _transaction(entry: Entry) -> str:
    to, from_ = _accounts(entry)
    # Beancount's own tags are ASCII only, so the others are kept as metadata.
    plain = [tag for tag in entry.tags if re.fullmatch(r"[A-Za-z0-9_/.-]+", tag)]
    other = " ".join(tag for tag in entry.tags if tag not in plain)
    said = [_quoted(text) for text in ([entry.merchant] if entry.merchant else []) + [entry.note]]
    lines = [
        " ".join([f"{entry.date} *", *said, *(f"#{tag}" for tag in plain)]),
        f"  entry: {entry.id}",
        f"  labels: {_quoted(other)}" if other else "",
        *_postings(entry, to, from_),
    ]
    return "\n".join(filter(None, lines))


def _postings(entry: Entry, to: str, from_: str) -> tuple[str, str]:
    """What was billed stands on the account that it moved, and is the other posting's total price."""
    plain = f"{entry.amount:f} {entry.currency}"
    if not entry.billed_amount:
        return f"  {to}  {plain}", f"  {from_}  -{plain}"
    billed = f"{entry.billed_amount:f} {entry.billed_currency}"
    if entry.kind == "expense" or entry.loan in ("lent", "repaid"):
        return f"  {to}  {plain} @@ {billed}", f"  {from_}  -{billed}"
    return f"  {to}  {billed}", f"  {from_}  -{plain} @@ {billed}"


def _accounts(entry: Entry) -> tuple[str, str]:
    """Where the money went, and where it came from."""
    own = _account("Assets", entry.account) if entry.account else _UNNAMED
    if entry.loan:
        person = _account("Assets:People", entry.person)
        return (person, own) if entry.loan in ("lent", "repaid") else (own, person)
    if entry.kind == "transfer":
        return _account("Assets", entry.to_account or "Transfers"), own
    if entry.kind == "income":
        return own, _account("Income", entry.category)
    spent = _account("Expenses", entry.category)
    return (spent, own) if entry.kind == "expense" else (own, spent)


def _account(parent: str, name: str) -> str:
    """A part of an account's name starts with a capital or a digit, and has only letters, digits and hyphens."""
    part = re.sub(r"[\W_]+", "-", name).strip("-")
    part = part[:1].upper() + part[1:]
    return f"{parent}:{part if re.match('[A-Z0-9]', part) else f'X-{part}'}"


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'
