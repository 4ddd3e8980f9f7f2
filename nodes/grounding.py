"""Whether a model's write rests on the user's words or a tool's result. One that does not becomes a proposal."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from ..language import Direction, Money, read_currency, read_duration, read_money, read_repeat, read_time, scan
from ..language.keywords import keywords
from ..language.reader import is_inert
from ..language.spans import Span
from ..language.wording import Voice
from ..tools.declaration import Tool
from ..tools.outcome import Doubt, Order, Outcome
from ..tools.parameters import Source
from .results import is_write
from .state import Task

_AMOUNTS = ("money", "number")
_TIMES = ("time", "repeat")
_MOST_PIECES = 12
_ROW_NUMBER = re.compile(r"#\d+")
_OPERATOR = re.compile(r"(?<=.)[-+*/×÷()]")


@dataclass(frozen=True)
class Evidence:
    voice: Voice
    currency: str
    tools: Mapping[str, Tool]
    said: Sequence[str]
    """This message, and the one before if this one answers a question about it. Never a model's wording of them."""
    found: Sequence[Outcome]
    """This turn's reads."""

    def doubt(self, order: Order, task: Task, written: Sequence[Order]) -> Doubt | None:
        """`written` is the turn's writes so far. An argument that cannot be read is left for the tool to refuse."""
        if task.goal in ("show", "talk") or is_inert(task.text if task.text in self.said[0] else self.said[0]):
            return "unasked"
        amounts = self._values(order, Source.AMOUNT)
        if not all(self._has_amount(each, order) for each in amounts):
            return "amount"
        if not self._has_times(order, task):
            return "time"
        if not all(map(self._has_words, self._values(order, Source.WORDS))):
            return "words"
        return "repeated" if self._is_repeat(order, written) else None

    def leaves_more(self, text: str, outcomes: Sequence[Outcome]) -> bool:
        """Whether the text names more amounts, or more clock times, than these writes have used."""
        spans, orders = self._scan(text), [each.order for each in outcomes if is_write(each)]
        amounts = [span for span in spans if span.kind in _AMOUNTS]
        clocks = [span for span in spans if span.kind == "repeat" or (span.kind == "time" and span.value.has_clock)]
        used_amounts = sum(len(_operands(each)) for order in orders for each in self._values(order, Source.AMOUNT))
        used_times = sum(len(self._values(order, Source.FUTURE_TIME)) for order in orders)
        return 0 < used_amounts < len(amounts) or 0 < used_times < len(clocks)

    def _has_amount(self, words: str, order: Order) -> bool:
        money = read_money(words)
        if money is None:
            return True
        named = str(order.arguments.get("currency") or "")
        currency = money.currency_for(read_currency(named) or named.upper() or self.currency)
        operands = _operands(words)
        if len(operands) > 1:
            # Every term must have been said, as a count or as a price, and one of them as a price.
            numbers = {_number(span) for span in self._spans if span.kind in (*_AMOUNTS, "count")}
            prices = [span.value for span in self._spans if span.kind in _AMOUNTS and span.value.amount in operands]
            return set(operands) <= numbers and any(self._in_currency(price, currency) for price in prices)
        same = [span.value for span in self._spans if span.kind in _AMOUNTS and span.value.amount == money.amount]
        return any(self._in_currency(each, currency) for each in same)

    def _in_currency(self, said: Money, currency: str) -> bool:
        """A bare number is in the user's own currency, unless they named another somewhere."""
        named = {span.value.currency_for(self.currency) for span in self._spans if span.kind == "money"}
        is_bare = said.currency_for("XXX") == "XXX"
        return said.currency_for(self.currency) == currency or (is_bare and currency in named)

    def _has_times(self, order: Order, task: Task) -> bool:
        today = self.voice.now.date()
        for source in (Source.PAST_TIME, Source.FUTURE_TIME, Source.DURATION):
            for words in self._values(order, source):
                meant = self._meaning(words, source)
                known = {self._meaning(each, source) for each in self._time_words} | {None}
                if meant not in known and not (source == Source.PAST_TIME and meant == today):
                    return False
        # Leaving the day out says "today", which is as wrong as a made-up day where the user named another.
        days = {self._meaning(span.text, Source.PAST_TIME) for span in self._scan(task.text) if span.kind == "time"}
        adds = self._values(order, Source.AMOUNT) and not {"ids", "match", "period", "scope"} & order.arguments.keys()
        given = {self._meaning(words, Source.PAST_TIME) for words in self._values(order, Source.PAST_TIME)} or {today}
        return not (adds and days and given == {today} and today not in days)

    def _meaning(self, words: str, source: Source) -> Hashable:
        now, region = self.voice.now, self.voice.region
        if source == Source.DURATION:
            return (length := read_duration(words)) and abs(length)
        if source == Source.PAST_TIME:
            return (when := read_time(words, now, Direction.BACKWARD, region)) and when.start.date()
        if repeat := read_repeat(words, now, region):
            return repeat
        when = read_time(words, now, Direction.FORWARD, region)
        return when and (when.start, when.has_clock)

    def _has_words(self, text: str) -> bool:
        terms = set(keywords(text))
        return 3 * len(terms & self._terms) >= len(terms)

    def _is_repeat(self, order: Order, written: Sequence[Order]) -> bool:
        """An amount that was said once is booked once. Any other write is a repeat if its arguments are."""
        if amounts := self._amounts(order):
            mentions = sum(span.kind in _AMOUNTS and span.value.amount in amounts for span in self._spans)
            return sum(self._amounts(each) == amounts for each in written) >= max(mentions, 1)
        return any((each.tool, each.arguments) == (order.tool, order.arguments) for each in written)

    def _amounts(self, order: Order) -> list[Decimal]:
        return [money.amount for words in self._values(order, Source.AMOUNT) if (money := read_money(words))]

    def _values(self, order: Order, source: Source) -> list[str]:
        sources = self.tools[order.tool].sources if order.tool in self.tools else {}
        return [str(value)[:4000] for name, value in order.arguments.items() if sources.get(name) == source and value]

    def _scan(self, text: str) -> list[Span]:
        return scan(text, self.voice.now, self.voice.region)

    @cached_property
    def _texts(self) -> list[str]:
        return [*self.said, *(_ROW_NUMBER.sub("", each.text or each.for_model())[:4000] for each in self.found)]

    @cached_property
    def _spans(self) -> list[Span]:
        return [span for text in self._texts for span in self._scan(text)]

    @cached_property
    def _terms(self) -> set[str]:
        return {term for text in self._texts for term in keywords(text)}

    @cached_property
    def _time_words(self) -> list[str]:
        return list(self._pieces())

    def _pieces(self) -> Iterator[str]:
        """Each time that was named, and each two or three together: a day and its hour are often said apart."""
        yield from (span.text for span in self._spans if span.kind in (*_TIMES, "duration"))
        pieces = [span.text for span in self._spans if span.kind in _TIMES][:_MOST_PIECES]
        for count in (2, 3):
            yield from map(" ".join, combinations(pieces, count))


def _operands(amount: str) -> list[Decimal]:
    return [money.amount for term in _OPERATOR.split(amount) if (money := read_money(term))]


def _number(span: Span) -> Decimal:
    return span.value if span.kind == "count" else span.value.amount
