"""The ledger's part of an archive."""

import datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from ....language import Repeat
from ...core.records import Record
from ...core.refusals import Refusal
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from ...ledger.balances import Account, checked_balance
from ...ledger.budgets import Budget
from ...ledger.categories import Lesson, OwnCategory, built_in_named, key_of
from ...ledger.entries import EARLIEST_DAY, MAX_NOTE, MAX_TAGS, REPLACEABLE, Entry, Kind, Loan, checked_amount
from ...ledger.goals import Goal
from ...ledger.rates import Rate, checked_rate
from ...ledger.recurring import MAX_WARNING, Recurring, timing_of
from ...ledger.words import DAY
from ..users import checked_currency
from .rows import Importer, Rows, Saved, Short, every, written

Day = Annotated[datetime.date, Field(ge=EARLIEST_DAY, le=datetime.date(9000, 1, 1))]
Month = Annotated[Day, AfterValidator(lambda day: day.replace(day=1))]
Name = Annotated[Short, Field(min_length=1)]


class SavedMoney(Saved):
    kind: Kind = "expense"
    amount: Decimal
    currency: Short
    category: Name = "other"
    note: Annotated[Storable, Field(max_length=MAX_NOTE)] = ""
    merchant: Short = ""
    tags: Annotated[tuple[Short, ...], Field(max_length=MAX_TAGS)] = ()
    account: Short = ""
    to_account: Short = ""


class SavedSplit(BaseModel):
    category: Name
    amount: Decimal


class SavedEntry(SavedMoney):
    date: Day
    person: Short = ""
    loan: Loan | None = None
    billed_amount: Decimal | None = None
    billed_currency: Short | None = None
    splits: Annotated[list[SavedSplit] | None, Field(max_length=MAX_TAGS)] = None


class SavedRecurring(SavedMoney):
    repeat: Repeat
    since: Day
    next_date: Day | None = None
    warn_days: Annotated[int, Field(ge=1, le=MAX_WARNING)] | None = None
    total: Decimal | None = None


class SavedCategory(Saved):
    name: Name


class SavedLesson(Saved):
    words: Name
    category: Name
    instead_of: Short = ""


class SavedBudget(Saved):
    category: Short = ""
    amount: Decimal
    currency: Short
    month: Month | None = None
    rolls_from: Month | None = None
    carried: Annotated[Decimal, Field(ge=0, max_digits=24, decimal_places=4)] | None = None


class SavedGoal(Saved):
    name: Short = ""
    amount: Decimal
    currency: Short
    deadline: Day | None = None
    saved: Annotated[Decimal, Field(ge=0, max_digits=24, decimal_places=4)] = Decimal(0)
    account: Short = ""


class SavedAccount(Saved):
    name: Name
    currency: Short
    stated: Decimal | None
    since: Day
    opening: Annotated[Decimal, Field(max_digits=24, decimal_places=4)]
    aliases: Rows[Short] = Field(default=[])
    is_default: bool = False
    closed: bool = False
    due_day: Annotated[int, Field(ge=1, le=31)] | None = None


class SavedRate(Saved):
    base: Short
    quote: Short
    rate: Decimal
    date: Day
    source: Short = ""


class LedgerSection(BaseModel):
    ledger: Rows[SavedEntry] = []
    recurring_entries: Rows[SavedRecurring] = []
    categories: Rows[SavedCategory] = []
    category_lessons: Rows[SavedLesson] = []
    budgets: Rows[SavedBudget] = []
    savings_goals: Rows[SavedGoal] = []
    accounts: Rows[SavedAccount] = []
    exchange_rates: Rows[SavedRate] = []


_KINDS: dict[str, tuple[type[Record], type[Saved]]] = {
    "ledger": (Entry, SavedEntry),
    "recurring_entries": (Recurring, SavedRecurring),
    "categories": (OwnCategory, SavedCategory),
    "category_lessons": (Lesson, SavedLesson),
    "budgets": (Budget, SavedBudget),
    "savings_goals": (Goal, SavedGoal),
    "accounts": (Account, SavedAccount),
    "exchange_rates": (Rate, SavedRate),
}


def export(unit: UnitOfWork) -> dict[str, Any]:
    return {
        key: [written(unit, record, *saved.model_fields) for record in every(unit, kind)]
        for key, (kind, saved) in _KINDS.items()
    }


def restore(importer: Importer, part: LedgerSection) -> None:
    """Where the user already has a category, a budget or an account of that name, theirs stands."""
    unit = importer.unit
    named: Rows[type[Record]] = [OwnCategory, Account]
    taken = {(kind, key_of(each.label)) for kind in named for each in every(unit, kind)}
    taken |= {(Budget, key_of(f"{each.category} {each.month}")) for each in every(unit, Budget)}

    def if_new(kind: type[Record], name: str, columns: dict[str, Any]) -> dict[str, Any] | None:
        if (kind, key_of(name)) in taken or (kind is OwnCategory and _built_in(name)):
            return None
        taken.add((kind, key_of(name)))
        return columns

    has_default = any(each.is_default for each in every(unit, Account))
    importer.add(Entry, part.ledger, _entry)
    importer.add(Recurring, part.recurring_entries, lambda saved: _recurring(unit, saved))
    importer.add(OwnCategory, part.categories, lambda saved: if_new(OwnCategory, saved.name, _columns(saved)))
    importer.add(Lesson, part.category_lessons, _columns)
    importer.add(
        Budget, part.budgets, lambda saved: if_new(Budget, f"{saved.category} {saved.month}", _with_money(saved))
    )
    importer.add(Account, part.accounts, lambda saved: if_new(Account, saved.name, _account(saved, has_default)))
    importer.add(Goal, part.savings_goals, lambda saved: _columns(saved) | _money(saved))
    importer.add(Rate, part.exchange_rates, _rate)


def _columns(saved: Saved) -> dict[str, Any]:
    return saved.model_dump(exclude={"uid", "created_at"})


def _money(saved: SavedMoney | SavedBudget | SavedGoal) -> dict[str, Any]:
    currency = checked_currency(saved.currency)
    return {"amount": checked_amount(saved.amount, currency), "currency": currency}


def _with_money(saved: SavedMoney | SavedBudget) -> dict[str, Any]:
    return _columns(saved) | _money(saved) | {"category": _built_in(saved.category) or saved.category}


def _built_in(name: str) -> str | None:
    """The category that this name can only mean. "Pets" may be one of the user's own."""
    return None if (key := built_in_named(name)) in REPLACEABLE else key


def _entry(saved: SavedEntry) -> dict[str, Any]:
    if bool(saved.person) != bool(saved.loan) or (saved.loan and (saved.kind != "transfer" or saved.to_account)):
        raise Refusal("debt.incomplete")
    return _with_money(saved) | billed(saved.billed_amount, saved.billed_currency) | {"splits": _splits(saved)}


def billed(amount: Decimal | None, currency: str | None) -> dict[str, Any]:
    code = None if amount is None else checked_currency(currency or "")
    return {"billed_amount": code and checked_amount(amount or Decimal(0), code), "billed_currency": code}


def _splits(saved: SavedEntry) -> list[dict[str, str]] | None:
    parts = [
        (each.category, checked_amount(each.amount, checked_currency(saved.currency))) for each in saved.splits or ()
    ]
    if parts and sum(amount for _, amount in parts) >= saved.amount:
        raise Refusal("split.too_much", amount=saved.amount)
    return [{"category": category, "amount": str(amount)} for category, amount in parts] or None


def _recurring(unit: UnitOfWork, saved: SavedRecurring) -> dict[str, Any]:
    """What came due since the export is posted on the next pass."""
    if saved.repeat.within_day:
        raise Refusal("recurring.unreadable", words=saved.repeat.unit)
    if saved.total is not None:  # The last instalment must be an amount too.
        last = saved.total - saved.amount * ((saved.repeat.count or 1) - 1)
        checked_amount(last, checked_currency(saved.currency))
    timing = timing_of(unit, saved.repeat, saved.since, after=(saved.next_date or saved.since) - DAY)
    return _with_money(saved) | timing | ({} if saved.next_date else {"next_date": None, "next_at": None})


def _account(saved: SavedAccount, has_default: bool) -> dict[str, Any]:
    currency = checked_currency(saved.currency)
    stated = None if saved.stated is None else checked_balance(saved.stated, currency)
    return _columns(saved) | {
        "currency": currency,
        "stated": stated,
        "is_default": saved.is_default and not has_default,
    }


def _rate(saved: SavedRate) -> dict[str, Any]:
    base, quote = checked_currency(saved.base), checked_currency(saved.quote)
    return _columns(saved) | {"base": base, "quote": quote, "rate": checked_rate(base, quote, saved.rate)}
