"""Accounts: where the user's money is. An entry may name any account; one that was given a balance keeps it."""

import datetime
from collections import defaultdict
from decimal import Decimal
from typing import ClassVar

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import Boolean, Column, Date, Integer, Numeric, Text, case, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .categories import key_of
from .entries import Entry, checked_amount, entries
from .finding import mine
from .words import known_spelling, unchecked_amount_from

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
    stated: Decimal
    """The balance that the user gave on the day `since`. Negative for a debt."""
    since: datetime.date
    opening: Decimal
    """The balance as that day began. Earlier entries are already in it, even those that are recorded later."""

    @property
    def label(self) -> str:
        return self.name

    def details(self, voice: Localizer) -> list[str]:
        return [f"{self.name} {voice.money(self.stated, self.currency)}", voice.day(self.since)]

    def line(self, voice: Localizer) -> str:
        return " · ".join(self.details(voice))


class Balance(BaseModel):
    account: str
    amount: Decimal
    currency: str


def account_named(unit: UnitOfWork, words: str) -> str:
    return known_spelling(words, (each.name for each in unit.every(Account)))


def set_balance(unit: UnitOfWork, name: str, words: str, currency: str, *, owed: bool) -> Account:
    old = _account(unit, name)
    amount, code = unchecked_amount_from(words, currency, old.currency if old else unit.user.profile.currency)
    stated, today = checked_balance(-abs(amount) if owed else amount, code), unit.now.date()
    moved_today = _moved(unit, old.name if old else name, today).get(code, 0)
    values = {"currency": code, "stated": stated, "since": today, "opening": stated - moved_today}
    return unit.journal.change(old, **values) if old else unit.journal.add(Account, [values | {"name": name}])[0]


def close_account(unit: UnitOfWork, name: str) -> Account:
    """Its entries stay, and keep its name."""
    if not (account := _account(unit, name)):
        raise Refusal("account.no_match", words=name)
    unit.journal.remove([account])
    return account


def balances(unit: UnitOfWork, words: str = "") -> list[Balance]:
    """Of each account whose name holds the words, one for each currency that has passed through it."""
    found, wanted = [], "".join(key_of(words))
    for account in unit.every(Account):
        if wanted in "".join(key_of(account.name)):
            found += balances_of(unit, account)
    return found


def balances_after(unit: UnitOfWork, changed: list[Entry]) -> list[Balance]:
    """Of the accounts that these entries passed through, in their currencies."""
    used = {(name.lower(), each.currency) for each in changed for name in (each.account, each.to_account) if name}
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


def _account(unit: UnitOfWork, words: str) -> Account | None:
    accounts = {each.name: each for each in unit.every(Account)}
    return accounts.get(known_spelling(words, accounts))


def balances_of(unit: UnitOfWork, account: Account) -> list[Balance]:
    amounts = defaultdict(Decimal, {account.currency: account.opening})
    for currency, moved in _moved(unit, account.name, account.since).items():
        amounts[currency] += moved
    return [Balance(account=account.name, amount=amount, currency=code) for code, amount in amounts.items()]


def _moved(unit: UnitOfWork, name: str, since: datetime.date) -> dict[str, Decimal]:
    """What came in less what went out, by currency."""
    near, far = (func.lower(column) == func.lower(name) for column in (entries.c.account, entries.c.to_account))
    arrives = far | entries.c.kind.in_(["income", "refund"]) | entries.c.loan.in_(["borrowed", "collected"])
    moved = func.sum(case((arrives, entries.c.amount), else_=-entries.c.amount))
    query = select(entries.c.currency, moved.label("moved")).where(mine(unit), entries.c.date >= since, near | far)
    rows = unit.connection.execute(query.group_by(entries.c.currency).order_by(entries.c.currency))
    return {row.currency: row.moved for row in rows}
