"""Read one number from tokens: in digits, in words, in Chinese numerals, or in a mix such as 1万2."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from .grammar import Terminal
from .normalise import is_han
from .tokens import DIGITS, Token, numerals, token_at

_MOST_DIGITS = 18
_MOST_TOKENS = 24
# Each shape with its group separator and decimal mark. "1,234" and "1.234" are read the English way.
_SHAPES = (
    (re.compile(r"\d+(\.\d+)?"), ",", "."),
    (re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?"), ",", "."),
    (re.compile(r"[1-9]\d{0,2}('\d{3})+(\.\d+)?"), "'", "."),
    (re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?"), ".", ","),
    (re.compile(r"\d+,\d{1,2}"), ".", ","),
)


def _figure(tokens: Sequence[Token], at: int) -> tuple[int, Decimal] | None:
    """Digits with their group separators and decimal mark."""
    if not token_at(tokens, at).is_digits:
        return None
    end = at + 1
    while end - at < _MOST_TOKENS and _continues_figure(tokens, end):
        end += 2
    text = "".join(token.key for token in tokens[at:end])
    for shape, separator, mark in _SHAPES if len(text) <= 2 * _MOST_DIGITS else ():
        if shape.fullmatch(text):
            return end, Decimal(text.replace(separator, "").replace(mark, "."))
    return None


def _continues_figure(tokens: Sequence[Token], at: int) -> bool:
    mark, digits = token_at(tokens, at), token_at(tokens, at + 1)
    return mark.glued and mark.key in ".,'" and digits.glued and digits.is_digits


@dataclass
class _Sum:
    """A number being built from left to right out of small values and powers of ten."""

    total: Decimal = Decimal(0)
    pending: Decimal | None = None
    """A value that no power has multiplied yet."""
    power: int = 0
    """The latest power."""
    implied: bool = False
    """The pending value's power is the next one down: 两千三 is 2300."""

    def add(self, value: Decimal, *, implied: bool) -> bool:
        if self.pending is None:
            if self.power and value >= self.power:
                return False
            self.pending, self.implied = value, implied and value < 10
            return True
        if self.pending >= 20 and self.pending % 10 == 0 and 0 < value < 10:
            self.pending += value
            return True
        return False

    def multiply(self, power: int) -> bool:
        lower = self.total % power + (self.pending or 0)
        if not lower or power == self.power or (self.total // power) % 10:
            return False
        self.total += lower * power - self.total % power
        self.total = self.total.to_integral_value() if self.total % 1 == 0 else self.total
        self.pending, self.power = None, power
        return True

    @property
    def value(self) -> Decimal:
        scale = self.power // 10 if self.implied and self.power else 1
        return self.total + (self.pending or 0) * scale


def _spelled(tokens: Sequence[Token], at: int) -> tuple[int, Decimal] | None:
    """The longest number from here that is made of figures, number words and powers."""
    number, best, index, after_link = _Sum(), None, at, False
    while index - at < _MOST_TOKENS:
        token = token_at(tokens, index)
        if index > at and not _may_follow(tokens, index):
            break
        if index > at and not after_link and _is_link(token.key, number):
            index, after_link = index + 1, True
            continue
        end = _take(number, tokens, index, after_link)
        if end is None:
            break
        index, after_link = end, False
        best = index, number.value
    return best


def _may_follow(tokens: Sequence[Token], at: int) -> bool:
    """Words are spaced. Numerals and digits join only without a space, but for "3 万"."""
    token, before = token_at(tokens, at), tokens[at - 1]
    if token.key in numerals("suffixes"):
        return token.glued and before.is_digits
    if token.key in numerals("powers"):
        return token.glued or token.is_word or before.is_digits
    if token.is_word or token.key == "-":
        return not (before.is_digits or is_han(before.key[0])) and (token.glued or token.is_word)
    return token.glued and (is_han(before.key[0]) or (token.is_digits and before.key in numerals("suffixes")))


def _is_link(text: str, number: _Sum) -> bool:
    """The "and" of "a hundred and five", the 零 of 一百零五 and the hyphen of "forty-two"."""
    return text == "-" or (text in numerals("links") and number.pending is None and number.power >= 100)


def _take(number: _Sum, tokens: Sequence[Token], at: int, after_link: bool) -> int | None:
    token = token_at(tokens, at)
    fresh = number.pending is None and not number.power
    if power := numerals("powers").get(token.key) or numerals("suffixes").get(token.key):
        if power == 10 and number.pending is None:
            number.pending = Decimal(1)
        if power == 10 and (number.pending or 0) >= 10:
            return None
        return at + 1 if number.multiply(power) else None
    if fresh and token.key in numerals("articles") and token_at(tokens, at + 1).key in numerals("powers"):
        number.pending = Decimal(1)
        return at + 1
    if figure := _figure(tokens, at):
        return figure[0] if number.pending is None and number.add(figure[1], implied=not after_link) else None
    value = numerals("values").get(token.key)
    if value is None or (value == 0 and not fresh):
        return None
    return at + 1 if number.add(Decimal(value), implied=not (after_link or token.is_word)) else None


def _digit_by_digit(tokens: Sequence[Token], at: int) -> dict[int, str]:
    """Digits said one at a time, as after a decimal point or in 二〇二七."""
    found, text = {}, ""
    for index in range(at, at + 8):
        value = numerals("values").get(token_at(tokens, index).key)
        if value is None or value > 9:
            break
        text += str(value)
        found[index + 1] = text
    return found


def _number(tokens: Sequence[Token], at: int) -> dict[int, Decimal]:
    found = _spelled(tokens, at)
    return {found[0]: found[1]} if found and found[1] < 10**_MOST_DIGITS else {}


def _integer(tokens: Sequence[Token], at: int) -> dict[int, int]:
    """A whole number. Digits are taken as they stand, since in a date a dot or comma is no decimal mark."""
    if tokens[at].is_digits:
        return {end: int(digits) for end, digits in _digits(tokens, at).items()}
    return {end: int(value) for end, value in _number(tokens, at).items() if value % 1 == 0}


def _digits(tokens: Sequence[Token], at: int) -> dict[int, str]:
    return {at + 1: tokens[at].key} if len(tokens[at].key) <= _MOST_DIGITS else {}


def _digits_of_length(*lengths: int) -> Terminal:
    def read(tokens: Sequence[Token], at: int) -> dict[int, int]:
        return {at + 1: int(tokens[at].key)} if len(tokens[at].key) in lengths else {}

    return Terminal(read, lambda: [DIGITS])


def _first_words() -> Iterable[str]:
    tens = [word for word, power in numerals("powers").items() if power == 10]
    return [*numerals("values"), *numerals("articles"), *tens]


TERMINALS = {
    "cardinal": Terminal(_number, lambda: [DIGITS, *_first_words()]),
    "integer": Terminal(_integer, lambda: [DIGITS, *_first_words()]),
    "spelled": Terminal(_integer, _first_words),
    "spelled_digits": Terminal(_digit_by_digit, _first_words),
    "digits": Terminal(_digits, lambda: [DIGITS]),
    "d1": _digits_of_length(1),
    "d2": _digits_of_length(2),
    "d12": _digits_of_length(1, 2),
    "d3": _digits_of_length(3),
    "d4": _digits_of_length(4),
}
