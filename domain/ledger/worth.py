"""Net worth: what the user's accounts hold and people owe them, less what they owe."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from pydantic import BaseModel
from sqlalchemy import case, func, select

from ..core.unit_of_work import UnitOfWork
from .balances import Account, Balance, balances, movements
from .entries import entries
from .finding import mine
from .loans import Debt, debts
from .rates import Converted, convert
from .words import DAY, Period


class Worth(BaseModel):
    accounts: list[Balance]
    debts: list[Debt]
    totals: dict[str, Decimal]
    """By currency."""
    converted: Converted


class MonthWorth(BaseModel):
    month: date
    """Its first day."""
    worth: Converted


def net_worth(unit: UnitOfWork) -> Worth:
    held, owed, totals = balances(unit), debts(unit), defaultdict[str, Decimal](Decimal)
    for each in (*held, *owed):
        totals[each.currency] += each.amount
    converted = convert(unit, totals, unit.user.profile.currency, unit.now.date())
    return Worth(accounts=held, debts=owed, totals=totals, converted=converted)


def worth_by_month(unit: UnitOfWork, count: int) -> list[MonthWorth]:
    """As each of the last months ended, oldest first, worked back from today. None is before the ledger began."""
    now, accounts, month = net_worth(unit), unit.every(Account), Period.month_of(unit.now.date())
    if not (now.accounts or now.debts):
        return []
    first_entry = unit.connection.scalar(select(func.min(entries.c.date)).where(mine(unit))) or month.start
    months, began = [month], min([first_entry, *(each.since for each in accounts)])
    while len(months) < count and months[-1].start > began:
        months.append(Period.month_of(months[-1].start - DAY))
    moved: dict[Period, list[tuple[str, Decimal]]] = defaultdict(list)
    for day, currency, amount in _changes(unit, accounts, months[-1].end):
        moved[Period.month_of(min(day, month.start))].append((currency, amount))
    totals, found = defaultdict(Decimal, now.totals), []
    for each in months:
        day = min(each.end - DAY, unit.now.date())
        found.append(MonthWorth(month=each.start, worth=convert(unit, totals, now.converted.currency, day)))
        for currency, amount in moved[each]:
            totals[currency] -= amount
    return found[::-1]


def _changes(unit: UnitOfWork, accounts: list[Account], since: date) -> Iterator[tuple[date, str, Decimal]]:
    """What each day added in each currency, through an account or a loan. A closed account is taken to end empty."""
    for account in accounts:
        moved = movements(unit, account.name).c
        query = select(moved.date, moved.currency, func.sum(moved.amount)).where(moved.date >= since)
        yield from unit.connection.execute(query.group_by(moved.date, moved.currency))
    owed = case((entries.c.loan.in_(["lent", "repaid"]), entries.c.amount), else_=-entries.c.amount)
    loans = (mine(unit), entries.c.loan.is_not(None), entries.c.date >= since)
    yield from unit.connection.execute(select(entries.c.date, entries.c.currency, owed).where(*loans))
