"""The amounts, times and words that some texts hold, and whether a value is among them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

from ...language import Direction, Money, Span, read_currency, read_duration, read_money, read_repeat, read_time, scan
from ...language.keywords import keywords
from ...language.numbers import read_number
from ...language.places import read_zone
from ...language.wording import Localizer
from ...tools.runtime.parameters import Source

AMOUNTS = ("money", "number")

_TIMES = ("time", "repeat")
_MOST_PIECES = 12
_MOST_NUMERALS = 400
_OPERATOR = re.compile(r"(?<=.)[-+*/×÷]|[()%]")
_DIVISOR = re.compile(r"[/÷] ?(\d{1,3})")
_SHARES = {2, 3, 4, 100}
"""What an amount may be divided by unsaid: "with Tom and Ann" names no number."""
_NUMERAL = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[零一二两三四五六七八九十百千万]+|[a-z]{3,9}", re.IGNORECASE)
_PIECE = re.compile(r"[a-z]+|\d+|[^\W_]")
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

    @cached_property
    def terms(self) -> set[str]:
        return {term for each in self.texts for term in keywords(each)}

    @cached_property
    def numbers(self) -> set[Decimal]:
        """Every number in the texts, whatever it stands for."""
        found = (read_number(each) for text in self.texts for each in _NUMERAL.findall(text)[:_MOST_NUMERALS])
        return {*(price.amount for price in self.prices), *self.values("count"), *filter(None, found)}

    @cached_property
    def bare_numbers(self) -> set[Decimal]:
        """Those that are part of no time, count or sum of money."""
        marked = replace(self, texts=[span.text for span in self.spans if span.kind != "number"])
        return self.numbers - marked.numbers | {each.amount for each in self.values("number")}

    @cached_property
    def day_words(self) -> list[str]:
        """Words such as "Mon", which name a day although in a sentence they are not taken for one."""
        words = {
            each for text in self.texts for each in _NUMERAL.findall(text[:1200]) if each.isalpha() and each.isascii()
        }
        return [each for each in words if (when := read_time(each, self.voice.now)) and when.has_day]

    @cached_property
    def lengths(self) -> dict[timedelta, str]:
        """Each length of time with its words, even one such as "a week" that a sentence does not show to be one."""
        phrases = dict.fromkeys(phrase for text in self.texts for phrase in _phrases(text, longest=3))
        found = {abs(length): phrase for phrase in phrases if (length := read_duration(phrase))}
        return found | {abs(span.value): span.text for span in self.spans if span.kind == "duration" and span.value}

    def is_copied(self, words: str) -> bool:
        """Each of its words and numbers stands in the texts."""
        known = {each for text in self.texts for each in _PIECE.findall(text.lower())}
        return known.issuperset(_PIECE.findall(words.lower()))

    def values(self, kind: str) -> list[Any]:
        return [span.value for span in self.spans if span.kind == kind]

    def working_of_amount(self, words: str, named_currency: str, *, any_number: bool = False) -> str | None:
        """How it follows from a price that was said: "" if it is one, and None if it does not follow."""
        money = read_money(words)
        if money is None:
            return ""
        currency = money.currency_for(read_currency(named_currency) or named_currency.upper() or self.currency)
        prices = {abs(price.amount) for price in self.prices if self._is_in(price, currency)}
        if currency == self.currency or currency in self._currencies:
            prices |= self.numbers if any_number else self.bare_numbers
        if money.amount in prices and len(operands(words)) <= 1:
            return ""
        terms, result = operands(words), self.voice.number(money.amount)
        if len(terms) > 1:
            shares = {int(each) for each in _DIVISOR.findall(words)} & _SHARES
            is_sound = set(terms) <= self._factors | shares and prices.intersection(terms)
            return f"{words} = {result}" if is_sound else None
        numbers = [*(price.amount for price in self.prices), *self.values("count")][:_MOST_PIECES]
        for a, b in ((a, b) for a, b in permutations(numbers, 2) if a in prices and b):
            for sign, value in (("*", a * b), ("/", a / b), ("+", a + b), ("-", a - b)):
                if value == money.amount:
                    return f"{a}{sign}{b} = {result}"
        return None

    @cached_property
    def _factors(self) -> set[Decimal]:
        """The numbers, and what each stands for as a percentage, a discount (八折), or a party without the user."""
        rates = [rate for n in self.numbers if 0 < n < 100 for rate in (n / 100, *([n / 10] if n < 10 else []))]
        forms = {form for rate in rates for form in (rate, 1 - rate, 1 + rate, 100 - 100 * rate)}
        return {*self.numbers, *forms, *(n + 1 for n in self.numbers), Decimal(1), Decimal("0.5")}

    def has_time(self, words: str, source: Source) -> bool:
        meant = self.meaning(words, source)
        if not meant or (source == Source.PAST_TIME and meant == self.voice.now.date()):
            return True
        return any(self.meaning(each, source) == meant for each in self._time_words())

    def has_words(self, text: str) -> bool:
        terms = set(keywords(text))
        return 3 * len(terms & self.terms) >= len(terms)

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

    @cached_property
    def _currencies(self) -> set[str]:
        """Those that were named, beside an amount or apart from it."""
        apart = (read_currency(phrase) for text in self.texts for phrase in _phrases(text))
        return {*(each.currency_for(self.currency) for each in self.values("money")), *filter(None, apart)}

    def _is_in(self, price: Money, currency: str) -> bool:
        """A bare number is in the user's own currency, unless they named another somewhere."""
        is_bare = price.currency_for("XXX") == "XXX"
        return price.currency_for(self.currency) == currency or (is_bare and currency in self._currencies)

    def _time_words(self) -> Iterator[str]:
        """Each time that was named, and each two or three together: a day and its hour are often said apart."""
        yield from (span.text for span in self.spans if span.kind in (*_TIMES, "duration"))
        pieces = [span.text for span in self.spans if span.kind in _TIMES][:_MOST_PIECES]
        for count in (2, 3):
            yield from map(" ".join, combinations(pieces, count))
        yield from self.day_words


def operands(amount: str) -> list[Decimal]:
    return [money.amount for term in _OPERATOR.split(amount) if (money := read_money(term))]


def _phrases(text: str, longest: int = 5) -> Iterator[str]:
    """Each run of a few words or Chinese characters, near the start."""
    words = list(_WORD.finditer(text[:300]))
    for at, first in enumerate(words):
        yield from (text[first.start() : last.end()] for last in words[at : at + longest])
