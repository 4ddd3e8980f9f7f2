"""Totals and averages for a period, one for each currency."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal

from babel.numbers import get_currency_precision
from pydantic import BaseModel, computed_field
from sqlalchemy import ColumnElement, DateTime, Select, Subquery, bindparam, case, cast, func, literal, select

from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import EARLIEST_DAY, Kind, entries
from .finding import Filter, mine
from .rates import Converted, convert
from .splits import shares
from .words import DAY, Period

By = Literal["category", "merchant", "tag", "account", "day", "week", "month", "year"]
Figure = Literal[Kind, "saved"]
"""What a question asks for: the total of a kind of entry, or income less spending."""
Per = Literal["day", "week", "month", "entry"]
BY_TIME = ("day", "week", "month", "year")

FIGURES = {"expense": "spent", "refund": "refunded", "income": "income", "transfer": "transferred", "saved": "saved"}
"""The field of `Totals` that answers a question about each kind."""


def _added_up(rows: Subquery, *counted: str) -> Select[Any]:
    """By currency, kind and category: the amount, and the number of rows with these roles."""
    groups = rows.c["currency", "kind", "category"]
    count = func.count().filter(rows.c.role.in_(counted))
    return select(*groups, func.sum(rows.c.amount), count).group_by(*groups)


_IN_PERIOD = _added_up(
    shares(
        entries.c.user_id == bindparam("user"), entries.c.date >= bindparam("start"), entries.c.date < bindparam("end")
    ),
    "whole",
)


class Totals(BaseModel):
    currency: str
    spent: Decimal = Decimal(0)
    """Expenses less refunds. Transfers are not spending."""
    refunded: Decimal = Decimal(0)
    income: Decimal = Decimal(0)
    transferred: Decimal = Decimal(0)
    count: int = 0
    """Of entries of the kind asked about."""
    by_category: dict[str, Decimal] = {}
    """Spending, the largest first."""
    parts: dict[str, Decimal] = {}
    """The figure asked about, broken down: times in order under their first day, anything else the largest first."""

    @computed_field
    @property
    def saved(self) -> Decimal:
        return self.income - self.spent

    def figure(self, kind: Figure) -> Decimal:
        return getattr(self, FIGURES[kind])


class Summary(BaseModel):
    start: date
    end: date
    """The day after the last."""
    kind: Figure
    by: By
    totals: list[Totals]
    converted: Converted | None = None
    """The figure asked about in one currency, where some of it is in another."""
    nothing_matched: bool = False
    """The search words or the tag are in no entry of the period. A known category with no entries is a true zero."""

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)


class Average(BaseModel):
    currency: str
    amount: Decimal
    total: Decimal
    count: int
    """Of days (also for an average per week), months or entries."""


def summarise(
    unit: UnitOfWork, period: Period, wanted: Filter, kind: Figure = "expense", by: By = "category", currency: str = ""
) -> Summary:
    """`kind` is the figure asked about; the totals have every kind's."""
    sums: dict[str, list[Any]] = defaultdict(list)
    for code, *row in _sums(unit, period, wanted):
        sums[code].append(row)
    own = unit.user.profile.currency
    totals = [_totals(code, sums[code], kind) for code in sorted(sums, key=lambda code: (code != own, code))]
    if by != "category":
        parts = _parts(unit, _shares(unit, period, wanted)[0], kind, by)
        totals = [each.model_copy(update={"parts": parts[each.currency]}) for each in totals]
    amounts = {each.currency: each.figure(kind) for each in totals if each.figure(kind)}
    foreign = amounts.keys() - {currency or own}
    converted = convert(unit, amounts, currency or own, period.end - DAY) if foreign else None
    summary = Summary(start=period.start, end=period.end, kind=kind, by=by, totals=totals, converted=converted)
    summary.nothing_matched = not totals and _is_search(unit, wanted)
    return summary


def averages(unit: UnitOfWork, summary: Summary, per: Per) -> list[Average]:
    """Over the part of the period that has passed, from the month of the ledger's first entry at the earliest."""
    today = unit.now.date()
    began = unit.connection.scalar(select(func.min(entries.c.date)).where(mine(unit))) or today
    first, last = max(summary.start, began.replace(day=1)), min(summary.end - DAY, today)
    months = 12 * (last.year - first.year) + last.month - first.month + 1
    found = []
    for totals in summary.totals:
        count = {"entry": totals.count, "month": months}.get(per, (last - first).days + 1)
        if count > 0 and (total := totals.figure(summary.kind)):
            # Less than a week counts as one, so that two days are not blown up to seven.
            exact = total / (max(Decimal(count) / 7, 1) if per == "week" else count)
            amount = exact.quantize(Decimal(10) ** -get_currency_precision(totals.currency), ROUND_HALF_UP)
            found.append(Average(currency=totals.currency, amount=amount, total=total, count=count))
    return found


def period_before(period: Period) -> Period:
    """As many whole months, or else as many days."""
    start, end = period
    if start <= EARLIEST_DAY:
        raise Refusal("compare.nothing_before")
    if start.day != 1 or end.day != 1:
        return Period(start - (end - start), start)
    months = 2 * (12 * start.year + start.month - 1) - (12 * end.year + end.month - 1)
    return Period(date(months // 12, months % 12 + 1, 1), start)


def _is_search(unit: UnitOfWork, wanted: Filter) -> bool:
    return bool(wanted.tag or wanted.account or (wanted.match and not learned_categories(unit).named(wanted.match)))


def _sums(unit: UnitOfWork, period: Period, wanted: Filter) -> Iterable[Sequence[Any]]:
    """By currency, kind and category. The everyday question has its statement ready."""
    if wanted == Filter():
        return unit.connection.execute(_IN_PERIOD, {"user": unit.user.id, "start": period.start, "end": period.end})
    rows, only = _shares(unit, period, wanted)
    return unit.connection.execute(_added_up(rows, *(("whole", "put") if only else ("whole",))))


def _shares(unit: UnitOfWork, period: Period, wanted: Filter) -> tuple[Subquery, str | None]:
    """The parts of entries that are asked about, and their one category if they are narrowed to one."""
    rows, (only, left_out) = shares(mine(unit), *wanted.where(unit, period)), wanted.categories(unit, period)
    narrowed = [rows.c.category == only] if only else []
    narrowed += [rows.c.category != each for each in left_out]
    return select(rows).where(*narrowed).subquery(), only


def _totals(currency: str, sums: list[Any], asked: Figure) -> Totals:
    by_kind: dict[str, Decimal] = defaultdict(Decimal)
    for kind, _, amount, _ in sums:
        by_kind[kind] += amount
    return Totals(
        currency=currency,
        spent=by_kind["expense"] - by_kind["refund"],
        refunded=by_kind["refund"],
        income=by_kind["income"],
        transferred=by_kind["transfer"],
        count=sum(count for kind, _, _, count in sums if kind == asked),
        by_category=_by_category(sums, "expense"),
        parts=_by_category(sums, asked),
    )


def _by_category(sums: list[Any], asked: Figure) -> dict[str, Decimal]:
    signs, found = _signs(asked), defaultdict(Decimal)
    for kind, category, amount, _ in sums:
        if kind in signs:
            found[category] += signs[kind] * amount
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def _signs(asked: Figure) -> dict[str, int]:
    mixed = {"expense": {"expense": 1, "refund": -1}, "saved": {"income": 1, "refund": 1, "expense": -1}}
    return mixed.get(asked, {asked: 1})


def _parts(unit: UnitOfWork, found: Subquery, asked: Figure, by: By) -> dict[str, dict[str, Decimal]]:
    signs = _signs(asked)
    signed = case(signs, value=found.c.kind) * found.c.amount
    rows = select(found.c.currency, _name(found, by).label("name"))
    if by in BY_TIME:  # Each day is added up first, since naming a date costs more than all the rest.
        rows = rows.add_columns(func.sum(signed).label("amount")).group_by(found.c.currency, found.c.date)
    else:
        rows = rows.add_columns(signed.label("amount"))
    rows = rows.where(found.c.kind.in_(signs)).subquery()
    name, amount = func.min(rows.c.name), func.sum(rows.c.amount)
    query = select(rows.c.currency, name, amount).group_by(rows.c.currency, func.lower(rows.c.name))
    parts: dict[str, dict[str, Decimal]] = defaultdict(dict)
    for currency, key, total in unit.connection.execute(query.order_by(*([] if by in BY_TIME else [-amount]), name)):
        parts[currency][key] = total
    return parts


def _name(found: Subquery, by: By) -> ColumnElement[Any]:
    """What an entry is counted under. One with two tags is counted under both, and one with none under ""."""
    if by == "merchant":
        return func.coalesce(func.nullif(found.c.merchant, ""), found.c.note)
    if by == "tag":
        untagged = literal([""], found.c.tags.type)
        return func.unnest(case((func.cardinality(found.c.tags) == 0, untagged), else_=found.c.tags))
    if by == "account":
        return found.c.account
    return func.to_char(func.date_trunc(by, cast(found.c.date, DateTime)), "YYYY-MM-DD")
