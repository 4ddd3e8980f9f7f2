"""The amounts, times and words that some texts hold, and whether a value is among them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations, permutations

from ...language import Direction, Money, Span, read_currency, read_duration, read_money, read_repeat, read_time, scan
from ...language.keywords import keywords
from ...language.places import read_zone
from ...language.wording import Localizer
from ...tools.runtime.parameters import Source

AMOUNTS = ("money", "number")

_TIMES = ("time", "repeat")
_MOST_PIECES = 12
_OPERATOR = re.compile(r"(?<=.)[-+*/×÷()]")
_WORD = re.compile(r"[a-z/_]+|\S", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    """A value that cannot be read counts as found, so that its tool gets to refuse it."""

    voice: Localizer
    currency: str
    texts: Sequence[str]

    @cached_property
    def spans(self) -> list[Span]:
        return [span for text in self.texts for span in scan(text, self.voice.now, self.voice.region)]

    @cached_property
    def prices(self) -> list[Money]:
        return [span.value for span in self.spans if span.kind in AMOUNTS]

    def has_amount(self, words: str, named_currency: str) -> bool:
        """It was said, or is a sum of what was said, or is a price that was said times or over another number."""
        money = read_money(words)
        if money is None:
            return True
        currency = money.currency_for(read_currency(named_currency) or named_currency.upper() or self.currency)
        prices = {price.amount for price in self.prices if self._is_in(price, currency)}
        numbers = [*(price.amount for price in self.prices), *(s.value for s in self.spans if s.kind == "count")]
        terms = set(operands(words))
        if len(terms) > 1 or terms != {money.amount}:
            return terms <= set(numbers) and bool(terms & prices)
        pairs = ((a, b) for a, b in permutations(numbers[:_MOST_PIECES], 2) if a in prices and b)
        return money.amount in prices or any(money.amount in (a * b, a / b) for a, b in pairs)

    def has_time(self, words: str, source: Source) -> bool:
        meant = self.meaning(words, source)
        if not meant or (source == Source.PAST_TIME and meant == self.voice.now.date()):
            return True
        return any(self.meaning(each, source) == meant for each in self._time_words())

    def has_day_and_clock(self, words: str) -> bool:
        """Its day and its clock time were both named, if not together."""
        when, named = read_time(words, self.voice.now), [span.value for span in self.spans if span.kind == "time"]
        days = {each.start.date() for each in named if each.has_day}
        clocks = {each.start.time() for each in named if each.has_clock}
        return bool(when) and when.start.date() in days and when.start.time() in clocks

    def has_words(self, text: str) -> bool:
        terms, known = set(keywords(text)), {term for each in self.texts for term in keywords(each)}
        return 3 * len(terms & known) >= len(terms)

    def has_name(self, words: str, source: Source) -> bool:
        """Some words name this time zone or currency."""
        read = read_zone if source == Source.ZONE else read_currency
        meant = read(words)
        return not meant or any(read(phrase) == meant for text in self.texts for phrase in _phrases(text))

    def meaning(self, words: str, source: Source) -> Hashable:
        now, region = self.voice.now, self.voice.region
        if source == Source.DURATION:
            return (length := read_duration(words)) and abs(length)
        if source == Source.PAST_TIME:
            return (when := read_time(words, now, Direction.BACKWARD, region)) and when.start.date()
        if repeat := read_repeat(words, now, region):
            return repeat
        when = read_time(words, now, Direction.FORWARD, region)
        return when and (when.start, when.has_clock)

    def _is_in(self, price: Money, currency: str) -> bool:
        """A bare number is in the user's own currency, unless they named another somewhere."""
        named = {span.value.currency_for(self.currency) for span in self.spans if span.kind == "money"}
        is_bare = price.currency_for("XXX") == "XXX"
        return price.currency_for(self.currency) == currency or (is_bare and currency in named)

    def _time_words(self) -> Iterator[str]:
        """Each time that was named, and each two or three together: a day and its hour are often said apart."""
        yield from (span.text for span in self.spans if span.kind in (*_TIMES, "duration"))
        pieces = [span.text for span in self.spans if span.kind in _TIMES][:_MOST_PIECES]
        for count in (2, 3):
            yield from map(" ".join, combinations(pieces, count))


def operands(amount: str) -> list[Decimal]:
    return [money.amount for term in _OPERATOR.split(amount) if (money := read_money(term))]


def _phrases(text: str) -> Iterator[str]:
    """Each run of up to five words or Chinese characters, near the start."""
    words = list(_WORD.finditer(text[:300]))
    for at, first in enumerate(words):
        yield from (text[first.start() : last.end()] for last in words[at : at + 5])
