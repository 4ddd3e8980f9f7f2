"""What is coming: the payments that are due, and what subscriptions cost."""

import datetime
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import get_currency_precision
from pydantic import BaseModel

from ...language.wording import Localizer
from ..core.unit_of_work import UnitOfWork
from .categories import key_of
from .entries import Entry, Kind, entries, heading
from .finding import Filter, is_subscription
from .recurring import Recurring, recurring
from .words import DAY, Period

REACH = 366 * DAY
"""Of one list of what is due."""
_LATELY = 35 * DAY
_MONTHS_IN = {"week": Decimal(12) / 52, "month": Decimal(1), "year": Decimal(12)}


class Due(BaseModel):
    date: datetime.date
    name: str
    kind: Kind
    amount: Decimal
    currency: str

    def line(self, voice: Localizer) -> str:
        kind = "" if self.kind == "expense" else voice.say(f"kinds.{self.kind}")
        facts = (voice.day(self.date), f"{self.name} {voice.money(self.amount, self.currency)}", kind)
        return " · ".join(filter(None, facts))


class Subscription(BaseModel):
    name: str
    amount: Decimal
    currency: str
    monthly: Decimal
    """What it comes to in an average month."""
    next_date: datetime.date | None = None
    last_paid: datetime.date | None = None
    """For one that is known only from its payments."""


def due_in(unit: UnitOfWork, period: Period) -> list[Due]:
    """What recurring entries have yet to post, in date order."""
    found = [
        Due(date=day, name=_name(rule, unit.voice), kind=rule.kind, amount=rule.amount, currency=rule.currency)
        for rule in unit.every(Recurring)
        for day in rule.days_in(period)
    ]
    return sorted(found, key=lambda each: each.date)


def subscriptions(unit: UnitOfWork) -> list[Subscription]:
    """Those that post themselves, then any other that was paid in the last five weeks, taken to be monthly."""
    running = (recurring.c.next_date.is_not(None), recurring.c.kind == "expense", is_subscription(recurring))
    found = [
        Subscription(**dict(rule), name=_name(rule, unit.voice), monthly=_monthly(rule))
        for rule in unit.find(Recurring, *running, order=[recurring.c.next_date, recurring.c.id], limit=None)
    ]
    for entry in _paid_lately(unit):
        name = entry.merchant or _name(entry, unit.voice)
        if not any(_is_same_service(name, each.name) for each in found):
            found.append(Subscription(**dict(entry), name=name, monthly=entry.amount, last_paid=entry.date))
    return found


def _paid_lately(unit: UnitOfWork) -> Iterator[Entry]:
    """The latest first."""
    lately = Period(unit.now.date() - _LATELY, unit.now.date() + DAY)
    where = Filter("subscriptions", kind="expense").where(unit, lately)
    yield from unit.find(Entry, *where, order=[entries.c.date.desc(), entries.c.id.desc()], limit=None)


def _is_same_service(one: str, other: str) -> bool:
    """As "Netflix" and "NETFLIX.COM 4471" are."""
    shorter, longer = sorted(({word for word in key_of(name) if not word.isdigit()} for name in (one, other)), key=len)
    return shorter <= longer


def _name(row: Entry | Recurring, voice: Localizer) -> str:
    return row.note or row.merchant or heading(row.kind, row.category, voice)


def _monthly(rule: Recurring) -> Decimal:
    repeat = rule.repeat
    times = max(len(repeat.weekdays), len(repeat.month_days), len(repeat.months), 1)
    months = _MONTHS_IN.get(repeat.unit, Decimal(12) / 365) * repeat.every / times
    return (rule.amount / months).quantize(Decimal(10) ** -get_currency_precision(rule.currency), ROUND_HALF_UP)
