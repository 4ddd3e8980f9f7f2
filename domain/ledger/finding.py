"""Which entries the user's words point at."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, false, func, select

from ...language import read_money
from ..core.matching import has_words, is_within
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import Kind, entries
from .words import Period, tag_from

Where = list[ColumnElement[bool]]


@dataclass(frozen=True)
class Filter:
    match: str = ""
    category: str = ""
    kind: Kind | None = None
    tag: str = ""

    def where(self, unit: UnitOfWork, period: Period | None = None) -> Where:
        where = [within(period)] if period else []
        if self.category:
            where.append(entries.c.category == learned_categories(unit).checked(self.category, unit.voice))
        if self.kind:
            where.append(entries.c.kind == self.kind)
        if self.tag:
            where.append(_tagged(self.tag))
        if self.match:
            where.append(_matching(unit, self.match, where))
        return where


def within(period: Period) -> ColumnElement[bool]:
    return (entries.c.date >= period.start) & (entries.c.date < period.end)


def mine(unit: UnitOfWork) -> ColumnElement[bool]:
    return entries.c.user_id == unit.user.id


def _tagged(words: str) -> ColumnElement[bool]:
    return entries.c.tags.contains([tag_from(words)])


def _matching(unit: UnitOfWork, match: str, where: Where) -> ColumnElement[bool]:
    """The closest reading of `match` that finds anything: an amount, its words or names, a category, an account."""
    categories, name = learned_categories(unit), match.lower()
    words = has_words(entries.c.note + " " + entries.c.merchant, match) | (func.lower(entries.c.note) == name)
    readings: Where = [words | _tagged(match) | (func.lower(entries.c.person) == name)]
    if money := read_money(match):
        codes = filter(None, (money.currency, *money.alternatives))
        same = entries.c.amount == money.amount
        readings.insert(0, same & entries.c.currency.in_(list(codes)) if money.currency else same)
    if category := categories.named(match):
        # The reader passes a category of the user's own as words, and all of it is then meant.
        readings.insert(0 if category in categories.own else len(readings), entries.c.category == category)
    readings.append((func.lower(entries.c.account) == name) | (func.lower(entries.c.to_account) == name))
    readings.append(is_within(entries.c.note, match))
    found = (each for each in readings if unit.connection.scalar(select(exists().where(mine(unit), each, *where))))
    return next(found, false())
