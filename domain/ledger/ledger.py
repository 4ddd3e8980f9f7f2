"""Recording, finding and changing entries."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, false

from ...language import Direction, read_money
from ...language.categories import read_category
from ..accounts import checked_currency
from ..matching import has_words, is_within
from ..refusals import Refusal, Unclear
from ..unit import Selection, Unit
from .categories import learned_categories
from .entries import EARLIEST_DAY, Category, Entry, Kind, checked_amount, entries
from .summary import Summary, summarise

_IS_SUM = re.compile(r"[*/×÷%]").search


@dataclass(frozen=True)
class Ledger:
    unit: Unit

    def add(self, amount: str, note: str, *, when: str, kind: Kind, category: Category | None, currency: str) -> Entry:
        day = self._day(when) if when else self.unit.now.date()
        if not amount:
            raise Unclear("entry.how_much_for" if note else "entry.how_much", slot="amount", note=note)
        money = self._money(amount, currency, self.unit.user.profile.currency)
        row = {
            "kind": kind,
            "date": day,
            "category": category or learned_categories(self.unit).guess(note, kind),
            "note": note,
        }
        return self.unit.journal.add(Entry, [row | money])[0]

    def update(
        self,
        selection: Selection,
        *,
        amount: str,
        note: str,
        when: str,
        kind: Kind | None,
        category: Category | None,
        currency: str,
    ) -> list[Entry]:
        given = {"note": note, "kind": kind, "category": category, "date": when and self._day(when)}
        values = {name: value for name, value in given.items() if value}
        if not (values or amount or currency):
            raise Refusal("entry.nothing_to_change")
        changed = []
        for entry in self._select(selection):
            money = self._money(amount or str(entry.amount), currency, entry.currency) if amount or currency else {}
            follows = note and entry.category == learned_categories(self.unit).guess(entry.note, entry.kind)
            guessed = {"category": learned_categories(self.unit).guess(note, kind or entry.kind)} if follows else {}
            changed.append(self.unit.journal.change(entry, **guessed | values | money))
        return changed

    def delete(self, selection: Selection) -> list[Entry]:
        found = self._select(selection)
        self.unit.journal.remove(found)
        return found

    def recent(self, limit: int, match: str = "") -> list[Entry]:
        """The entries recorded last, newest first."""
        return self.unit.newest(Entry, *self._filters(match=match), limit=limit)

    def search(
        self,
        *,
        period: str = "",
        match: str = "",
        category: Category | None = None,
        kind: Kind | None = None,
        order: Literal["date", "largest"] = "date",
        limit: int | None = None,
    ) -> list[Entry]:
        """In date order, a limit keeps the latest. "Largest" is of expenses unless another kind is named."""
        if order == "largest":
            filters = self._filters(period, match, category, kind or "expense")
            # Unlike currencies cannot be compared, so the user's own comes first and each is ranked apart.
            own = entries.c.currency == self.unit.user.profile.currency
            ranking = [own.desc(), entries.c.currency, entries.c.amount.desc(), entries.c.id]
            return self.unit.find(Entry, *filters, order=ranking, limit=limit)
        filters = self._filters(period, match, category, kind)
        return self.unit.find(Entry, *filters, order=[entries.c.date.desc(), entries.c.id.desc()], limit=limit)[::-1]

    def summary(self, period: str, match: str, category: Category | None) -> Summary:
        start, end = self.days(period or f"{self.unit.now:%Y-%m}")
        within = (entries.c.date >= start) & (entries.c.date < end)
        return summarise(self.unit, start, end, within, *self._filters(match=match, category=category))

    def has(self, match: str) -> bool:
        return bool(self.recent(1, match))

    def days(self, period: str) -> tuple[date, date]:
        """The first day of a period and the day after its last, read backwards from now."""
        when = self.unit.time(period, Direction.BACKWARD)
        last = max(when.start, when.end - timedelta(microseconds=1))
        return when.start.date(), last.date() + timedelta(days=1)

    def _select(self, selection: Selection) -> list[Entry]:
        return self.unit.choose(Entry, selection, *self._filters(selection.period, selection.match))

    def _filters(
        self, period: str = "", match: str = "", category: Category | None = None, kind: Kind | None = None
    ) -> list[ColumnElement[bool]]:
        filters = []
        if period:
            start, end = self.days(period)
            filters += [entries.c.date >= start, entries.c.date < end]
        if category:
            filters.append(entries.c.category == category)
        if kind:
            filters.append(entries.c.kind == kind)
        if match:
            filters.append(self._matching(match, filters))
        return filters

    def _matching(self, match: str, filters: list[ColumnElement[bool]]) -> ColumnElement[bool]:
        """The closest reading of `match` that finds anything: words of the note, an amount, a category."""
        readings = [has_words(entries.c.note, match)]
        if money := read_money(match):
            readings.insert(0, entries.c.amount == money.amount)
        if category := read_category(match):
            readings.append(entries.c.category == category)
        readings.append(is_within(entries.c.note, match))
        return next((each for each in readings if self.unit.newest(Entry, each, *filters, limit=1)), false())

    def _money(self, words: str, currency: str, usual: str) -> dict[str, Any]:
        money = read_money(words)
        if money is None:
            raise Refusal("entry.not_an_amount", words=words)
        code = money.currency_for(checked_currency(currency) if currency else usual)
        return {"amount": checked_amount(money.amount, code, rounded=bool(_IS_SUM(words))), "currency": code}

    def _day(self, words: str) -> date:
        start, end = self.days(words)
        if start > self.unit.now.date():
            raise Refusal("entry.in_the_future", day=self.unit.voice.day(start))
        if start < EARLIEST_DAY:
            raise Refusal("time.unreadable", words=words)
        if end - start > timedelta(days=1):
            raise Unclear("entry.which_day", slot="when", period=self.unit.voice.period(start, end))
        return start
