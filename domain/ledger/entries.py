"""An entry, its table, and what makes an amount or a day fit to be stored."""

import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import ClassVar, Literal, get_args

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import CheckConstraint, Column, Date, Index, Numeric, Text, case
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal

Kind = Literal["expense", "income", "refund", "transfer"]
Category = Literal[
    "food",
    "groceries",
    "transport",
    "shopping",
    "housing",
    "utilities",
    "health",
    "entertainment",
    "education",
    "travel",
    "gifts",
    "care",
    "children",
    "pets",
    "subscriptions",
    "salary",
    "freelance",
    "investments",
    "benefits",
    "other",
]
BUILT_IN: tuple[Category, ...] = get_args(Category)
EARNED = ("salary", "freelance", "investments", "benefits")
"""The categories that only income has."""
REPLACEABLE = ("care", "children", "pets", "subscriptions", "freelance", "investments", "benefits")
"""A category of the user's own may have the name of one of these, and then takes its place."""

Loan = Literal["lent", "borrowed", "collected", "repaid"]
"""What a transfer with a person was, from the user's side: "collected" is being paid back."""

MAX_NOTE = 200
MAX_NAME = 60
"""Of a merchant, an account, a person, a tag or a category."""
MAX_TAGS = 20
EARLIEST_DAY = datetime.date(1970, 1, 1)
# Anything larger is a slip or a phone number. Currencies with a very small unit get four more digits.
_LIMIT = Decimal(10**8)
_SMALL_UNITS = {"COP", "HUF", "IDR", "IRR", "JPY", "KHR", "KRW", "LAK", "LBP", "MMK", "PYG", "UZS", "VND"}

entries = record_table(
    "entries",
    Column("kind", Text, nullable=False),
    Column("amount", Numeric, CheckConstraint("amount > 0", name="positive"), nullable=False),
    Column("currency", Text, nullable=False),
    Column("date", Date, nullable=False),
    Column("category", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("merchant", Text, nullable=False, server_default=""),
    Column("tags", ARRAY(Text), nullable=False, server_default="{}"),
    Column("account", Text, nullable=False, server_default=""),
    Column("to_account", Text, nullable=False, server_default=""),
    Column("person", Text, nullable=False, server_default=""),
    Column("loan", Text),
    Column("billed_amount", Numeric),
    Column("billed_currency", Text),
    Column("splits", JSONB(none_as_null=True)),
    Index("entries_split", "user_id", "date", postgresql_where="splits IS NOT NULL"),
    Index("entries_by_date", "user_id", "date"),
    Index("entries_by_person", "user_id", "person", postgresql_where="loan IS NOT NULL"),
)

# An entry's share of spending: a refund lowers it, and income and transfers leave it alone.
spending = case({"expense": entries.c.amount, "refund": -entries.c.amount}, value=entries.c.kind, else_=0)


class Split(BaseModel, frozen=True):
    """The part of a payment that is filed under one category."""

    category: str
    amount: Decimal


class Entry(Record, frozen=True):
    table: ClassVar = entries
    noun: ClassVar = "entry"
    referable: ClassVar = True
    domain: ClassVar = "ledger"

    kind: Kind
    amount: Decimal
    currency: str
    date: datetime.date
    """The user's own calendar day, which stays the same when they move to another time zone."""
    category: str
    """A built-in category's key, or the name of one of the user's own."""
    note: str
    merchant: str
    tags: tuple[str, ...]
    account: str
    """Where the money left or arrived. For a transfer with no person, always where it left."""
    to_account: str
    """Where a transfer with no person arrived."""
    person: str
    loan: Loan | None
    """Set exactly when there is a person."""
    billed_amount: Decimal | None = None
    """In another currency: what the account was billed, or what a transfer brought to `to_account`."""
    billed_currency: str | None = None

    splits: tuple[Split, ...] | None = None
    """Its parts in other categories. The rest is in `category`, so a split payment is still one entry to a bank."""

    @property
    def parts(self) -> list[Split]:
        """All of it, by category."""
        others = self.splits or ()
        return [Split(category=self.category, amount=self.amount - sum(each.amount for each in others)), *others]

    @property
    def label(self) -> str:
        return self.note or self.merchant or self.person

    @property
    def spending(self) -> Decimal:
        return {"expense": self.amount, "refund": -self.amount}.get(self.kind, Decimal(0))

    def details(self, voice: Localizer) -> list[str]:
        what = f"{self._words} {voice.money(self.amount, self.currency)}".strip()
        if self.billed_amount and self.billed_currency:
            what += f" = {voice.money(self.billed_amount, self.billed_currency)}"
        return [what, self.heading(voice), voice.day(self.date), route(self.account, self.to_account), self._hashtags]

    def cells(self, voice: Localizer) -> dict[str, str]:
        amount, note = voice.money(self.amount, self.currency), f"{self._words} {self._hashtags}".strip()
        return {"date": voice.day(self.date), "note": note, "category": self.heading(voice), "amount": amount}

    def heading(self, voice: Localizer) -> str:
        if self.loan:
            return voice.say(f"loans.{self.loan}", person=self.person)
        if self.splits:
            named = ((heading(self.kind, each.category, voice), each.amount) for each in self.parts)
            return " + ".join(f"{name} {voice.money(amount, self.currency)}" for name, amount in named)
        return heading(self.kind, self.category, voice)

    @property
    def _words(self) -> str:
        return self.note if self.merchant.lower() in self.note.lower() else f"{self.merchant} {self.note}".strip()

    @property
    def _hashtags(self) -> str:
        return " ".join(f"#{tag}" for tag in self.tags)


def heading(kind: Kind, category: str, voice: Localizer) -> str:
    """The category, after the kind where that is not plain spending."""
    if kind == "expense":
        return category_name(category, voice)
    named = voice.say(f"kinds.{kind}")
    return named if category == "other" else f"{named} · {category_name(category, voice)}"


def route(account: str, to_account: str) -> str:
    return f"{account} → {to_account}".strip() if to_account else account


def category_name(category: str, voice: Localizer) -> str:
    return voice.say(f"categories.{category}") if category in BUILT_IN else category


def checked_amount(amount: Decimal, currency: str, *, rounded: bool = False) -> Decimal:
    """The amount at its currency's precision. Only the result of a sum may be `rounded` to get there."""
    limit = _LIMIT * 10_000 if currency in _SMALL_UNITS else _LIMIT
    if not amount.is_finite() or amount >= limit:
        raise Refusal("entry.too_large", limit=f"{limit:,}", currency=currency)
    places = get_currency_precision(currency)
    if amount <= 0 or not (exact := amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP)):
        raise Refusal("entry.not_positive")
    if exact != amount and not rounded:
        raise Refusal("entry.too_precise", amount=amount, currency=currency, places=places)
    return exact
