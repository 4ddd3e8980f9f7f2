"""Dated exchange rates. Entries are never converted; a total is, and says by which rate."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import ClassVar, Protocol

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import CheckConstraint, Column, Date, Numeric, Text, func, select

from ...language import read_money
from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from ..people.users import checked_currency
from .entries import entries
from .words import day_from, unchecked_amount_from

MAX_FETCHED = 10
_LEAST, _MOST = Decimal("1e-8"), Decimal("1e8")
_SMALL = Decimal("0.1")
_DIGITS = Context(prec=10)

# Only ever added to. Of two for one day, the later stands.
rates = record_table(
    "exchange_rates",
    Column("base", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("rate", Numeric, CheckConstraint("rate > 0", name="positive"), nullable=False),
    Column("date", Date, nullable=False),
    Column("source", Text, nullable=False),
)


class Rate(Record, frozen=True):
    table: ClassVar = rates
    noun: ClassVar = "rate"
    domain: ClassVar = "ledger"

    base: str
    quote: str
    rate: Decimal
    """What one of `base` is worth in `quote`."""
    date: datetime.date
    source: str
    """The service that published it; empty where the user set it."""

    @property
    def label(self) -> str:
        return f"{self.base}/{self.quote}"

    def exchanged(self, amount: Decimal, currency: str) -> Decimal:
        """An amount of one of its currencies in the other, unrounded."""
        return amount * self.rate if currency == self.base else amount / self.rate

    def details(self, voice: Localizer) -> list[str]:
        worth = f"1 {self.base} = {voice.number(self.rate)} {self.quote}"
        return [worth, voice.day(self.date), self.source or voice.say("rate.yours")]

    def line(self, voice: Localizer) -> str:
        worth, day, source = self.details(voice)
        return voice.say("rate.line", worth=worth, day=day, source=source)


class RateSource(Protocol):
    @property
    def name(self) -> str: ...

    def rate(self, base: str, quote: str, day: datetime.date | None) -> tuple[datetime.date, Decimal] | None:
        """The rate published for a day, or the latest, with its own date; None if there is none.

        Raises ConnectionError if the service cannot be reached or understood.
        """


class Converted(BaseModel):
    amount: Decimal
    currency: str
    rates: list[Rate]
    missing: list[str]
    """The currencies with no known rate, which the amount leaves out."""

    def notes(self, voice: Localizer) -> Iterator[str]:
        """The rates that were used, and the currencies that were left out."""
        if self.rates:
            yield voice.say("rate.at", rates=voice.listing([each.line(voice) for each in self.rates]))
        if self.missing:
            yield voice.say("rate.left_out", currencies=voice.listing(self.missing))


def convert(unit: UnitOfWork, amounts: Mapping[str, Decimal], currency: str, day: datetime.date) -> Converted:
    """The sum of amounts by currency, each at the last rate up to `day`, or else the first after it."""
    total, used, missing = amounts.get(currency, Decimal(0)), [], []
    for code, amount in amounts.items():
        if code == currency or not amount:
            continue
        if rate := _nearest(unit, code, currency, day):
            total += rate.exchanged(amount, code)
            used.append(rate)
        else:
            missing.append(code)
    step = Decimal(10) ** -get_currency_precision(currency)
    return Converted(amount=total.quantize(step, ROUND_HALF_UP), currency=currency, rates=used, missing=missing)


def rates_into(unit: UnitOfWork, currency: str, day: datetime.date) -> dict[str, Rate]:
    """By each currency that can be converted to this one, the rate that `convert` would take."""
    others = {code for each in _rates_of(unit, currency) for code in (each.base, each.quote)} - {currency}
    return {code: rate for code in sorted(others) if (rate := _nearest(unit, code, currency, day))}


def set_rate(unit: UnitOfWork, money: str, worth: str, when: str) -> Rate:
    """`money` is a currency or an amount of one, as in "100 yen is 4.8"."""
    own = unit.user.profile.currency
    count, base = unchecked_amount_from(money, "", own) if read_money(money) else (1, checked_currency(money))
    value, quote = unchecked_amount_from(worth, "", own)
    if count <= 0:
        raise Refusal("rate.out_of_range")
    row = {"base": base, "quote": quote, "rate": checked_rate(base, quote, value / count)}
    return unit.journal.add(Rate, [row | {"date": day_from(unit, when), "source": ""}])[0]


def fetch_rates(unit: UnitOfWork, source: RateSource, currency: str, when: str) -> tuple[list[Rate], list[str]]:
    """The rates of one currency, or of the foreign ones in the ledger, and the currencies that the service lacks."""
    own, day = unit.user.profile.currency, day_from(unit, when) if when else None
    codes = [checked_currency(currency)] if currency else _foreign(unit)
    if codes in ([], [own]):
        raise Refusal("rate.nothing_foreign")
    try:
        published = {code: _published(source, code, own, day) for code in codes}
    except ConnectionError as error:
        raise Refusal("rate.unreachable", source=source.name, reason=error) from error
    found = []
    for base, quote, date, value in filter(None, published.values()):
        rate = checked_rate(base, quote, value)
        row = {"base": base, "quote": quote, "rate": rate, "date": date, "source": source.name}
        known = _nearest(unit, base, quote, date)
        is_known = known and known.model_dump(include=set(row)) == row
        found.append(known if is_known else unit.journal.add(Rate, [row])[0])
    return found, [code for code, each in published.items() if not each]


def _published(
    source: RateSource, code: str, own: str, day: datetime.date | None
) -> tuple[str, str, datetime.date, Decimal] | None:
    """Base, quote, date and rate. A small rate is published with few digits, so it is asked for the other way round."""
    if not (found := source.rate(code, own, day)):
        return None
    inverse = source.rate(own, code, day) if found[1] < _SMALL else None
    return (own, code, *inverse) if inverse else (code, own, *found)


def latest_rates(unit: UnitOfWork, currency: str = "") -> list[Rate]:
    """One for each pair of currencies."""
    by_pair = {frozenset((each.base, each.quote)): each for each in _rates_of(unit, currency)}
    return sorted(by_pair.values(), key=lambda each: each.label)


def forget_rates(unit: UnitOfWork, currency: str) -> Sequence[Rate]:
    if not (found := _rates_of(unit, currency)):
        raise Refusal("rate.no_match", words=currency)
    unit.journal.remove(found)
    return found


def checked_rate(base: str, quote: str, rate: Decimal) -> Decimal:
    if base == quote:
        raise Refusal("rate.same", currency=base)
    if not (rate.is_finite() and _LEAST <= rate <= _MOST):
        raise Refusal("rate.out_of_range")
    return Decimal(f"{_DIGITS.normalize(rate):f}")


def _rates_of(unit: UnitOfWork, currency: str) -> list[Rate]:
    code = currency and checked_currency(currency)
    where = [(rates.c.base == code) | (rates.c.quote == code)] if code else []
    return unit.find(Rate, *where, order=[rates.c.date, rates.c.id], limit=None)


def _nearest(unit: UnitOfWork, one: str, other: str, day: datetime.date) -> Rate | None:
    pair = rates.c.base.in_([one, other]) & rates.c.quote.in_([one, other])
    order = [rates.c.date > day, func.abs(rates.c.date - day), rates.c.id.desc()]
    return next(iter(unit.find(Rate, pair, order=order, limit=1)), None)


def _foreign(unit: UnitOfWork) -> list[str]:
    """The most recently used first."""
    foreign = (entries.c.user_id == unit.user.id) & (entries.c.currency != unit.user.profile.currency)
    query = select(entries.c.currency).where(foreign)
    query = query.group_by(entries.c.currency).order_by(func.max(entries.c.date).desc(), entries.c.currency)
    return list(unit.connection.scalars(query.limit(MAX_FETCHED)))
