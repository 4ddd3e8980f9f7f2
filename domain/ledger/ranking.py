"""The largest entries, where they are in several currencies."""

from decimal import Decimal

from sqlalchemy import select

from ..core.unit_of_work import UnitOfWork
from .entries import Entry, entries
from .finding import Filter, mine, rate_day
from .rates import rates_into
from .words import Period


def currencies_in(unit: UnitOfWork, wanted: Filter, period: Period | None) -> list[str]:
    query = select(entries.c.currency).where(mine(unit), *wanted.where(unit, period)).distinct()
    return sorted(unit.connection.scalars(query))


def largest(unit: UnitOfWork, wanted: Filter, period: Period | None, limit: int | None) -> list[Entry]:
    """By their worth in the user's currency. A currency with no rate follows, with `limit` entries of its own."""
    own, where = unit.user.profile.currency, wanted.where(unit, period)
    rates, order = rates_into(unit, own, rate_day(unit, period)), [entries.c.amount.desc(), entries.c.id]
    ranked: list[Entry] = []
    apart: list[Entry] = []
    for code in currencies_in(unit, wanted, period):
        found = unit.find(Entry, *where, entries.c.currency == code, order=order, limit=limit)
        (ranked if code == own or code in rates else apart).extend(found)

    def worth(entry: Entry) -> Decimal:
        return entry.amount if entry.currency == own else rates[entry.currency].exchanged(entry.amount, entry.currency)

    return [*sorted(ranked, key=worth, reverse=True)[:limit], *apart]
