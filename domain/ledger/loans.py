"""What people owe the user and are owed. Loans, shared bills and reimbursements are transfers with a person."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Decimal
from typing import Any

from pydantic import BaseModel
from sqlalchemy import case, func, select

from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .categories import key_of
from .entries import MAX_NOTE, Entry, Loan, entries
from .finding import mine
from .imports.counting import add_once
from .imports.matches import Match
from .words import known_spelling

_NO_LOAN = {"person": "", "loan": None}


class Debt(BaseModel):
    person: str
    amount: Decimal
    """What they owe the user; negative where the user owes them."""
    currency: str

    @property
    def settled_by(self) -> Loan:
        return "collected" if self.amount > 0 else "repaid"


def debts(unit: UnitOfWork, person: str = "") -> list[Debt]:
    """The balances that are still open, one for each person and currency."""
    return [each for each in _debts(unit) if each.amount and (not person or _is_same(each.person, person))]


def person_named(unit: UnitOfWork, words: str) -> str:
    return known_spelling(words, (each.person for each in _debts(unit)))


def add_loan(unit: UnitOfWork, row: dict[str, Any], person: str, loan: Loan) -> Entry | Match:
    """`row` is a transfer. Paying back a loan that was never recorded opens no debt the other way."""
    open_ones = {(each.currency, each.settled_by) for each in debts(unit, person)}
    if loan in ("lent", "borrowed") or (row["currency"], loan) in open_ones:
        return add_once(unit, [_loan(unit, row, person, loan)])[0]
    note = " ".join(filter(None, (unit.voice.say(f"loans.{loan}", person=person), row["note"])))
    ends = {"account": "", "to_account": row["account"]} if loan == "collected" else {}
    return add_once(unit, [row | ends | {"note": note[:MAX_NOTE]}])[0]


def to_settle(unit: UnitOfWork, person: str, loan: Loan | None) -> list[Debt]:
    """The balances that paying in full would close: in one direction, or with no `loan` in both."""
    found = [each for each in debts(unit, person) if loan in (None, each.settled_by)]
    if not found:
        raise Refusal("debt.nothing_to_settle", person=person)
    return found


def split_bill(unit: UnitOfWork, bill: dict[str, Any], people: Sequence[str], payer: str) -> list[Entry | Match]:
    """Equal shares among the user, `people` and the payer. Only the user's share is spending.

    Whoever paid bears what does not divide.
    """
    others = list({key_of(name) or name: name for name in (*people, payer) if name}.values())
    if not others:
        raise Refusal("debt.nobody")
    total = bill["amount"]
    share = (total / (len(others) + 1)).quantize(total, ROUND_DOWN)
    if not share:
        raise Refusal("entry.not_positive")
    if payer:
        own = bill | {"amount": share, "account": ""}
        return add_once(unit, [own | _NO_LOAN, _loan(unit, own, payer, "borrowed")])
    lent = [_loan(unit, bill | {"amount": share}, name, "lent") for name in others]
    return add_once(unit, [bill | _NO_LOAN | {"amount": total - share * len(others)}, *lent])


def _loan(unit: UnitOfWork, row: dict[str, Any], person: str, loan: Loan) -> dict[str, Any]:
    return row | {"kind": "transfer", "category": "other", "person": person_named(unit, person), "loan": loan}


def _is_same(person: str, words: str) -> bool:
    return known_spelling(words, [person]) == person


def _debts(unit: UnitOfWork) -> list[Debt]:
    owed = func.sum(case((entries.c.loan.in_(["lent", "repaid"]), entries.c.amount), else_=-entries.c.amount))
    groups = (entries.c.person, entries.c.currency)
    query = select(*groups, owed.label("amount")).where(mine(unit), entries.c.loan.is_not(None))
    return [Debt(**row) for row in unit.connection.execute(query.group_by(*groups).order_by(*groups)).mappings()]
