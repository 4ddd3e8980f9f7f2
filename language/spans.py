"""Find the amounts, counts and times in a message."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple

from . import money_rules, number_rules, span_rules
from .grammar import Grammar, Parse, value_tokens
from .normalise import is_han
from .numerals import TERMINALS
from .templates import Node, either
from .times.read import GRAMMAR as TIMES
from .times.read import may_repeat, parse_times
from .times.when import Direction
from .tokens import Token, is_numeral, token_at

Kind = Literal["money", "number", "count", "ordinal", "time", "duration", "repeat"]

GRAMMAR = Grammar(["numbers", "currencies", "money", "spans"], [number_rules, money_rules, span_rules], TERMINALS)
_TIME_SYMBOLS: dict[Kind, str] = {"repeat": "repeat", "time": "time_phrase", "duration": "length"}
_AMOUNT_SYMBOLS: dict[Kind, str] = {"count": "count", "money": "signed_money", "ordinal": "place_in_list"}
_JOINERS = frozenset(".,:/-_'")
# Shorter runs of letters before digits make a code (A356, PS5); longer ones are a word typed with no space (ktv188).
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Span:
    kind: Kind
    start: int
    end: int
    text: str
    """As the user typed it."""
    value: Any
    """`Money` for money and number, `Decimal` for count, int for ordinal, then `When`, `timedelta` and `Repeat`."""
    unit: str | None = None
    """A count's measure word, folded."""


class _Reading(NamedTuple):
    end: int
    kind: Kind | None
    """None for a name that holds a number."""
    value: Any


def scan(text: str, now: datetime, region: str | None = None) -> list[Span]:
    """The spans of a text from left to right, taking the longest reading at each point.

    Words in the shape of a time that does not exist (2月30日下午3点) give no span at all, so that no part of them is
    taken for the whole.
    """
    return list(_Scanner(text, now, region).spans())


@cache
def _any_span() -> Node:
    amounts = map(GRAMMAR.rule, ["name", "signed_number", *_AMOUNT_SYMBOLS.values()])
    return either([*amounts, *map(TIMES.rule, _TIME_SYMBOLS.values())])


class _Scanner:
    def __init__(self, text: str, now: datetime, region: str | None) -> None:
        self._text = text
        self._tokens = value_tokens(text)
        self._amounts = Parse(GRAMMAR, self._tokens, whole=False)
        self._times = parse_times(self._tokens, now, Direction.FORWARD, region, whole=False)
        self._may_repeat = may_repeat(self._times)

    def spans(self) -> Iterator[Span]:
        at = 0
        while at < len(self._tokens):
            readings = self._readings(at) if _any_span().may_begin(self._tokens[at].signs) else ()
            reading = next(filter(self._may_end, sorted(readings, key=lambda each: -each.end)), None)
            if reading is None:
                at = self._past_word(at)
                continue
            if span := self._span(at, reading):
                yield span
            at = reading.end

    def _readings(self, at: int) -> Iterator[_Reading]:
        """Of two that are equally long, the earlier is meant."""
        yield from (_Reading(end, None, None) for end in self._amounts.read("name", at))
        if self._inside_code(at):
            return
        ends_text = at == len(self._tokens) - 1 and self._tokens[at].is_digits  # With no word after, it is no time.
        for kind, symbol in () if ends_text else _TIME_SYMBOLS.items():
            found = self._times.read(symbol, at) if kind != "repeat" or self._may_repeat else {}
            ordinary = found and self._amounts.read("not_a_time", at)
            yield from (_Reading(end, kind, value) for end, value in found.items() if end not in ordinary)
        for kind, symbol in _AMOUNT_SYMBOLS.items():
            yield from (_Reading(end, kind, value) for end, value in self._amounts.read(symbol, at).items())
        for end, value in self._amounts.read("signed_number", at).items():
            if self._is_number(at, end):
                yield _Reading(end, "number", value)

    def _span(self, at: int, reading: _Reading) -> Span | None:
        kind, value, unit = reading.kind, reading.value, None
        if kind in ("time", "repeat"):
            value = value()
        elif kind == "duration" and value.months:
            years = value.unit == "year"
            kind, value, unit = "count", Decimal(value.months) / (12 if years else 1), "year" if years else "month"
        elif kind == "duration":
            value = value.as_timedelta()
        elif kind == "count":
            value, unit = value
        if kind is None or value is None:
            return None
        start, end = self._tokens[at].start, self._tokens[reading.end - 1].end
        return Span(kind, start, end, self._text[start:end], value, unit)

    def _token(self, at: int) -> Token:
        return token_at(self._tokens, at)

    def _may_end(self, reading: _Reading) -> bool:
        last, following = self._token(reading.end - 1), self._token(reading.end)
        if reading.kind is None:
            return not self._splits_figure(reading.end) and not self._amounts.read("currency", reading.end)
        if self._splits_figure(reading.end) or (last.is_digits and following.glued and following.is_word):
            return False
        if last.is_word and following.glued and following.is_digits:
            return reading.kind in ("time", "repeat") and len(last.key) >= _SHORTEST_WORD
        if reading.kind in ("count", "duration") and self._starts_time(reading.end - 1):
            return False
        ends_in_number = last.is_digits or (last.is_word and is_numeral(last.key))
        if ends_in_number and reading.kind in ("time", "repeat", "duration"):
            return not self._amounts.read("claims_number", reading.end)
        return True

    def _starts_time(self, at: int) -> bool:
        """Whether a unit is really the first character of a time, as the 晚 of 公交2晚上."""
        return is_han(self._token(at).key[0]) and any(end > at + 1 for end in self._times.read("time", at))

    def _splits_figure(self, at: int) -> bool:
        """Whether digits go on across this point, as in 3-1, 16:9 or 1.2.3."""
        before, mark, after = self._token(at - 1), self._token(at), self._token(at + 1)
        return before.is_digits and mark.glued and mark.key in _JOINERS and after.glued and after.is_digits

    def _inside_code(self, at: int) -> bool:
        token, before = self._token(at), self._token(at - 1)
        if not token.glued:
            return False
        if token.is_digits:
            return before.is_word and len(before.key) < _SHORTEST_WORD and not self._is_factor(at - 1)
        return before.is_digits and token.is_word

    def _is_factor(self, at: int) -> bool:
        """The x of 奶茶x2."""
        return self._token(at).key == "x" and not self._token(at - 1).is_digits

    def _is_number(self, at: int, end: int) -> bool:
        """Whether a number with no unit could be an amount, rather than a character of some word."""
        first = self._token(at)
        if first.is_digits:
            return not (first.key.startswith("0") and len(first.key) > 1) and len(first.key) < 10
        if at == 0 and end == len(self._tokens):
            return True
        if end - at == 1 and first.is_word:
            return not self._amounts.read("pronoun", at)
        if end - at == 1:
            return bool(self._amounts.read("amount_cue", at - 1)) and not self._token(end).key.isalnum()
        return not (is_han(first.key[0]) and is_numeral(self._token(end).key) and self._token(end).glued)

    def _past_word(self, at: int) -> int:
        """Skips all of a code or a run of numerals, so that its tail is not read as a number."""
        token = self._token(at)
        at += 1
        if token.is_digits:
            while self._splits_figure(at) or self._continues_code(at):
                at += 1
        elif is_numeral(token.key) and is_han(token.key):
            while self._token(at).glued and is_numeral(self._token(at).key):
                at += 1
        return at

    def _continues_code(self, at: int) -> bool:
        token = self._token(at)
        return token.glued and (token.is_digits or token.is_word)
