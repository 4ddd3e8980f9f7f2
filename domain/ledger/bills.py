"""What is coming: the payments that are due, warnings of them, and what subscriptions cost."""

import datetime
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from typing import Literal
from uuid import uuid5

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import Connection, select

from ...language.wording import Localizer
from ..core.unit_of_work import UnitOfWork
from .balances import Account, balances_of, money_accounts, open_accounts
from .categories import key_of
from .entries import Entry, Kind, entries, heading
from .finding import Filter, is_subscription
from .notices import warn_once
from .recurring import Recurring, recurring
from .words import DAY, Period

REACH = 366 * DAY
"""Of one list of what is due."""
CARD_WARNING = 3 * DAY
_LATELY = 35 * DAY
_MONTHS_IN = {"week": Decimal(12) / 52, "month": Decimal(1), "year": Decimal(12)}


class Due(BaseModel):
    date: datetime.date
    name: str
    kind: Literal[Kind, "card"]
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


def month_ahead(unit: UnitOfWork) -> Period:
    return Period(unit.now.date(), unit.now.date() + 31 * DAY)


def due_in(unit: UnitOfWork, period: Period) -> list[Due]:
    """What recurring entries have yet to post, and what is owed on each card at its next due day. In date order."""
    found = [_posting(rule, day, unit.voice) for rule in unit.every(Recurring) for day in rule.days_in(period)]
    found += [due for _, due in _cards(unit) if period.start <= due.date < period.end]
    return sorted(found, key=lambda each: each.date)


def users_to_warn(connection: Connection, now: datetime.datetime) -> list[str]:
    """Those who may have a bill or a card coming up, whatever their time zone."""
    near = recurring.c.next_date - recurring.c.warn_days <= now.date() + DAY
    cards = select(money_accounts.c.user_id).where(money_accounts.c.due_day.is_not(None))
    return list(connection.scalars(select(recurring.c.user_id).where(near).union(cards)))


def warn_ahead(unit: UnitOfWork) -> None:
    """Once for each payment, from the user's default hour on. Call it under the user's lock."""
    if unit.now.time() < unit.user.profile.default_hour:
        return
    today, voice = unit.now.date(), unit.voice
    coming = [(card.uid, due) for card, due in _cards(unit) if due.date <= today + CARD_WARNING]
    for rule in unit.every(Recurring):
        days = rule.days_in(Period(today + DAY, today + (1 + (rule.warn_days or 0)) * DAY))
        coming += [(rule.uid, _posting(rule, day, voice)) for day in islice(days, 1)]
    for uid, due in coming:
        warn_once(unit, uuid5(uid, f"warning {due.date}"), voice.say("due.warning", line=due.line(voice)))


def _posting(rule: Recurring, day: datetime.date, voice: Localizer) -> Due:
    amount, note = rule.posting_on(day).values()
    return Due(date=day, name=note or _name(rule, voice), kind=rule.kind, amount=amount, currency=rule.currency)


def _cards(unit: UnitOfWork) -> Iterator[tuple[Account, Due]]:
    """Those on which something is owed now. A day that a month lacks is its last."""
    today = unit.now.date()
    months = (this := Period.month_of(today), Period.month_of(this.end))
    for card in open_accounts(unit):
        if card.due_day and (owed := -balances_of(unit, card)[0].amount) > 0:
            days = (min(month.start + (card.due_day - 1) * DAY, month.end - DAY) for month in months)
            day = next(each for each in days if each >= today)
            yield card, Due(date=day, name=card.name, kind="card", amount=owed, currency=card.currency)


def subscriptions(unit: UnitOfWork) -> list[Subscription]:
    """Those that post themselves, then any other that was paid in the last five weeks, taken to be monthly."""
    running = (
        recurring.c.next_date.is_not(None),
        recurring.c.kind == "expense",
        recurring.c.total.is_(None),
        is_subscription(recurring),
    )
    found: list[Subscription] = []
    for rule in unit.find(Recurring, *running, order=[recurring.c.next_date, recurring.c.id], limit=None):
        if all(each.name != rule.note for each in found):  # A later one is the same at its next price.
            found.append(Subscription(**dict(rule), name=_name(rule, unit.voice), monthly=_monthly(rule)))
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
