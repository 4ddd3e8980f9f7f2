"""Net worth: what the user's accounts hold and people owe them, less what they owe."""

from collections import defaultdict
from decimal import Decimal

from pydantic import BaseModel

from ..core.unit_of_work import UnitOfWork
from .balances import Balance, balances
from .loans import Debt, debts
from .rates import Converted, convert


class Worth(BaseModel):
    accounts: list[Balance]
    debts: list[Debt]
    totals: dict[str, Decimal]
    """By currency."""
    converted: Converted


def net_worth(unit: UnitOfWork) -> Worth:
    held, owed, totals = balances(unit), debts(unit), defaultdict[str, Decimal](Decimal)
    for each in (*held, *owed):
        totals[each.currency] += each.amount
    converted = convert(unit, totals, unit.user.profile.currency, unit.now.date())
    return Worth(accounts=held, debts=owed, totals=totals, converted=converted)
