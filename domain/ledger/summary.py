"""Totals for a period, one for each currency."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, select

from ..unit import Unit
from .entries import entries


class Totals(BaseModel):
    currency: str
    spent: Decimal = Decimal(0)
    """Expenses less refunds. Transfers are not spending."""
    refunded: Decimal = Decimal(0)
    income: Decimal = Decimal(0)
    transferred: Decimal = Decimal(0)
    by_category: dict[str, Decimal] = {}
    """Spending, the largest first."""


class Summary(BaseModel):
    start: date
    end: date
    """The day after the last."""
    totals: list[Totals]


def summarise(unit: Unit, start: date, end: date, *filters: ColumnElement[bool]) -> Summary:
    groups = (entries.c.currency, entries.c.kind, entries.c.category)
    query = select(*groups, func.sum(entries.c.amount)).where(entries.c.user_id == unit.user.id, *filters)
    sums: dict[str, list[tuple[str, str, Decimal]]] = defaultdict(list)
    for currency, kind, category, amount in unit.connection.execute(query.group_by(*groups)):
        sums[currency].append((kind, category, amount))
    own_first = sorted(sums, key=lambda currency: (currency != unit.user.profile.currency, currency))
    return Summary(start=start, end=end, totals=[_totals(currency, sums[currency]) for currency in own_first])


def _totals(currency: str, sums: list[tuple[str, str, Decimal]]) -> Totals:
    by_kind: dict[str, Decimal] = defaultdict(Decimal)
    by_category: dict[str, Decimal] = defaultdict(Decimal)
    for kind, category, amount in sums:
        by_kind[kind] += amount
        if kind in ("expense", "refund"):
            by_category[category] += amount if kind == "expense" else -amount
    return Totals(
        currency=currency,
        spent=by_kind["expense"] - by_kind["refund"],
        refunded=by_kind["refund"],
        income=by_kind["income"],
        transferred=by_kind["transfer"],
        by_category=dict(sorted(by_category.items(), key=lambda item: (-item[1], item[0]))),
    )
