"""Accounts: where the user's money is. An entry may name any account; one that was given a balance keeps it."""

import datetime
import re
from collections import defaultdict
from decimal import Decimal
from typing import ClassVar

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import Boolean, Column, Date, Integer, Numeric, Subquery, Text, case, func, select, union_all
from sqlalchemy.dialects.postgresql import ARRAY

from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.unit_of_work import UnitOfWork
from .categories import key_of
from .entries import Entry, checked_amount, entries
from .finding import mine

money_accounts = record_table(
    "money_accounts",
    Column("name", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("stated", Numeric),
    Column("since", Date, nullable=False),
    Column("opening", Numeric, nullable=False),
    Column("aliases", ARRAY(Text), nullable=False, server_default="{}"),
    Column("is_default", Boolean, nullable=False, server_default="false"),
    Column("closed", Boolean, nullable=False, server_default="false"),
    Column("due_day", Integer),
)


class Account(Record, frozen=True):
    table: ClassVar = money_accounts
    noun: ClassVar = "account"
    domain: ClassVar = "ledger"

    name: str
    currency: str
    stated: Decimal | None
    """The balance that was given on the day `since`, if any has been. Negative for a debt."""
    since: datetime.date
    opening: Decimal
    """The balance as that day began. Earlier entries are already in it, even those that are recorded later."""
    aliases: tuple[str, ...]
    """Its cards' last digits, and the names that it has had."""
    is_default: bool
    closed: bool
    due_day: int | None = None
    """The day of the month by which a card is to be paid."""

    @property
    def label(self) -> str:
        return self.name

    @property
    def digits(self) -> list[str]:
        return [*filter(str.isdigit, self.aliases), *re.findall(r"\d*(\d{4})", self.name)]

    def details(self, voice: Localizer) -> list[str]:
        given = ("", "") if self.stated is None else (voice.money(self.stated, self.currency), voice.day(self.since))
        cards = voice.listing([voice.say("account.card", digits=each) for each in self.aliases if each.isdigit()])
        due = voice.say("account.due_day", day=self.due_day) if self.due_day else ""
        flags = {"default": self.is_default, "closed": self.closed}
        marks = (voice.say(f"account.marks.{key}") if on else "" for key, on in flags.items())
        return [f"{self.name} {given[0]}".strip(), given[1], cards, due, *marks]

    def line(self, voice: Localizer) -> str:
        return " · ".join(filter(None, self.details(voice)))

    def title(self, voice: Localizer) -> str:
        """Without the balance that it started from, which would be taken for what it holds now."""
        return " · ".join(filter(None, [self.name, *self.details(voice)[2:]]))


class Balance(BaseModel):
    account: str
    amount: Decimal
    currency: str


def open_accounts(unit: UnitOfWork) -> list[Account]:
    return [each for each in unit.every(Account) if not each.closed]


def balances(unit: UnitOfWork, words: str = "") -> list[Balance]:
    """Of each account whose name holds the words, one for each currency that has passed through it."""
    found, wanted = [], "".join(key_of(words))
    for account in open_accounts(unit):
        if wanted in "".join(key_of(account.name)):
            found += balances_of(unit, account)
    return found


def balances_after(unit: UnitOfWork, changed: list[Entry]) -> list[Balance]:
    """Of the accounts that these entries passed through, in their currencies."""
    used = {
        (name.lower(), currency)
        for each in changed
        for name in filter(None, (each.account, each.to_account))
        for currency in (each.currency, each.billed_currency)
    }
    accounts = [each for each in unit.every(Account) if each.name.lower() in dict(used)] if used else []
    return [
        each
        for account in accounts
        for each in balances_of(unit, account)
        if (each.account.lower(), each.currency) in used
    ]


def checked_balance(amount: Decimal, currency: str) -> Decimal:
    """Unlike an entry's amount, it may be nothing or less."""
    if amount.is_zero():
        return Decimal(0).scaleb(-get_currency_precision(currency))
    return checked_amount(amount.copy_abs(), currency).copy_sign(amount)


def balances_of(unit: UnitOfWork, account: Account) -> list[Balance]:
    amounts = defaultdict(Decimal, {account.currency: account.opening})
    for currency, moved in moved_since(unit, account.name, account.since).items():
        amounts[currency] += moved
    return [Balance(account=account.name, amount=amount, currency=code) for code, amount in amounts.items()]


def balance_on(unit: UnitOfWork, account: Account, day: datetime.date = datetime.date.max) -> Decimal:
    """In its own currency, as that day ended. Before `since` it is worked out backwards."""
    moved = movements(unit, account.name).c
    until, before = (
        func.coalesce(func.sum(moved.amount).filter(each), 0)
        for each in (moved.date <= day, moved.date < account.since)
    )
    return (
        account.opening
        + unit.connection.execute(select(until - before).where(moved.currency == account.currency)).scalar_one()
    )


def moved_since(unit: UnitOfWork, name: str, since: datetime.date) -> dict[str, Decimal]:
    """What came in less what went out, by currency."""
    moved = movements(unit, name).c
    query = select(moved.currency, func.sum(moved.amount).label("moved")).where(moved.date >= since)
    rows = unit.connection.execute(query.group_by(moved.currency).order_by(moved.currency))
    return {row.currency: row.moved for row in rows}


def movements(unit: UnitOfWork, name: str) -> Subquery:
    """Each entry's `id` and `date`, with the signed `amount` and the `currency` by which it moved this account."""
    row = entries.c
    billed, billed_in = func.coalesce(row.billed_amount, row.amount), func.coalesce(row.billed_currency, row.currency)
    sent = (row.kind == "transfer") & row.loan.is_(None)
    arrives = row.kind.in_(["income", "refund"]) | row.loan.in_(["borrowed", "collected"])
    amount = case((sent, -row.amount), (arrives, billed), else_=-billed)
    near = select(
        row.id, row.date, amount.label("amount"), case((sent, row.currency), else_=billed_in).label("currency")
    )
    far = select(row.id, row.date, billed, billed_in)
    ends = ((near, row.account), (far, row.to_account))
    return union_all(*(query.where(mine(unit), func.lower(end) == func.lower(name)) for query, end in ends)).subquery()
