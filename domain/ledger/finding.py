"""Which entries the user's words point at."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from sqlalchemy import ColumnElement, Table, case, exists, false, func, select

from ...language import read_money
from ...language.categories import read_category, subscription_words
from ..core.matching import has_words, is_within
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import Kind, entries
from .rates import rates_into
from .splits import has_part_in
from .words import DAY, Period, tag_from, unchecked_amount_from

Where = list[ColumnElement[bool]]


@dataclass(frozen=True)
class Filter:
    match: str = ""
    category: str = ""
    kind: Kind | None = None
    tag: str = ""
    account: str = ""
    over: str = ""
    """An amount in the user's words. Other currencies are held to it at their rates, and left out if they have none."""
    under: str = ""
    without: tuple[str, ...] = ()
    """Categories, or else words as for `match`."""

    def where(self, unit: UnitOfWork, period: Period | None = None) -> Where:
        where = [within(period)] if period else []
        if self.category:
            where.append(filed_under(learned_categories(unit).checked(self.category, unit.voice)))
        if self.kind:
            where.append(entries.c.kind == self.kind)
        if self.tag:
            where.append(_tagged(self.tag))
        if self.account:
            where.append(is_named(entries.c.account, self.account) | is_named(entries.c.to_account, self.account))
        if self.over:
            where.append(entries.c.amount > _bound(unit, self.over, period))
        if self.under:
            where.append(entries.c.amount < _bound(unit, self.under, period))
        if self.match:
            where.append(_matching(unit, self.match, where)[0])
        for words in self.without:
            if category := category_meant(unit, words):
                where.append((entries.c.category != category) | entries.c.splits.is_not(None))
            else:
                where.append(~_matching(unit, words, where)[0])
        return where

    def categories(self, unit: UnitOfWork, period: Period) -> tuple[str | None, list[str]]:
        """The only category that counts, if any, and those that do not. A split entry counts by its parts."""
        only = learned_categories(unit).checked(self.category, unit.voice) if self.category else None
        if not only and self.match and category_meant(unit, self.match):
            only = _matching(unit, self.match, replace(self, match="", without=()).where(unit, period))[1]
        return only, [category for words in self.without if (category := category_meant(unit, words))]


def filed_under(category: str) -> ColumnElement[bool]:
    """A transfer has no category to choose, so it is not among what is left under Other."""
    filed = (entries.c.category == category) | has_part_in(category)
    return filed & (entries.c.kind != "transfer") if category == "other" else filed


def category_meant(unit: UnitOfWork, words: str) -> str | None:
    """The category that the words name, unless they name subscriptions, which are found in any."""
    category = learned_categories(unit).named(words)
    return None if category == "subscriptions" else category


def is_subscription(table: Table) -> ColumnElement[bool]:
    """Of entries or recurring entries. Netflix is one, though it is filed under Entertainment."""
    services = "|".join(map(re.escape, subscription_words()))
    named = (table.c.note + " " + table.c.merchant).regexp_match(f"(^|[^a-z])({services})(s?$|s?[^a-z])", "i")
    return table.c.kind.in_(["expense", "refund"]) & ((func.lower(table.c.category) == "subscriptions") | named)


def is_named(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    return func.lower(column) == func.lower(name)


def rate_day(unit: UnitOfWork, period: Period | None) -> date:
    """The day whose rates a question about this period goes by."""
    return period.end - DAY if period else unit.now.date()


def within(period: Period) -> ColumnElement[bool]:
    return (entries.c.date >= period.start) & (entries.c.date < period.end)


def mine(unit: UnitOfWork) -> ColumnElement[bool]:
    return entries.c.user_id == unit.user.id


def _tagged(words: str) -> ColumnElement[bool]:
    return entries.c.tags.contains([tag_from(words)])


def _bound(unit: UnitOfWork, words: str, period: Period | None) -> ColumnElement[Decimal]:
    """The amount in each entry's own currency."""
    amount, currency = unchecked_amount_from(words, "", unit.user.profile.currency)
    rates = rates_into(unit, currency, rate_day(unit, period))
    bounds = {code: rate.exchanged(amount, currency) for code, rate in rates.items()}
    return case(bounds | {currency: amount}, value=entries.c.currency)


def _matching(unit: UnitOfWork, match: str, where: Where) -> tuple[ColumnElement[bool], str | None]:
    """The closest reading of `match` that finds anything: an amount, its words or names, a category, an account.

    With it comes the category, if that is the reading.
    """
    categories, name = learned_categories(unit), match.lower()
    if read_category(match) == "subscriptions":
        return is_subscription(entries) | (entries.c.category == categories.named(match)), None
    words = has_words(entries.c.note + " " + entries.c.merchant, match) | (func.lower(entries.c.note) == name)
    readings: Where = [words | _tagged(match) | (func.lower(entries.c.person) == name)]
    if money := read_money(match):
        codes = filter(None, (money.currency, *money.alternatives))
        same = entries.c.amount == money.amount
        readings.insert(0, same & entries.c.currency.in_(list(codes)) if money.currency else same)
    category = categories.named(match)
    filed = filed_under(category) if category else None
    if filed is not None:
        # The reader passes a category of the user's own as words, and all of it is then meant.
        readings.insert(0 if category in categories.own else len(readings), filed)
    readings.append((func.lower(entries.c.account) == name) | (func.lower(entries.c.to_account) == name))
    readings.append(is_within(entries.c.note, match))
    found = (each for each in readings if unit.connection.scalar(select(exists().where(mine(unit), each, *where))))
    reading = next(found, false())
    return reading, category if reading is filed else None
