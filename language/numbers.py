"""Numbers and arithmetic, in digits or in words."""

from decimal import Decimal, DecimalException, localcontext
from typing import Any

from . import number_rules
from .grammar import Grammar, Parse, phrase_tokens
from .numerals import TERMINALS

GRAMMAR = Grammar(["numbers"], [number_rules], TERMINALS)
_LIMIT = Decimal(10) ** 24
_DEEPEST = 20


def read_number(text: str) -> Decimal | None:
    """The value of a text that is just one number."""
    parse = Parse(GRAMMAR, phrase_tokens(text), whole=True)
    for start in parse.read("minus", 0):
        if (value := parse.read("number", start).get(len(parse))) is not None:
            return tidy(-value)
    value = parse.all_as("number")
    return None if value is None else tidy(value)


def calculate(expression: str) -> Decimal:
    """Work out a sum written in symbols or words. Raises ValueError for nonsense, division by zero or absurd size."""
    return Arithmetic(Parse(GRAMMAR, phrase_tokens(expression), whole=True)).result()


def tidy(value: Decimal) -> Decimal:
    """The same value with no exponent and no negative zero. Up to two written places stay, as in 12.50."""
    whole, _, places = f"{value or abs(value):f}".partition(".")
    return Decimal(f"{whole}.{places if len(places) <= 2 else places.rstrip('0')}")


class Arithmetic:
    """Evaluates by recursive descent."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse
        self._at = 0
        self._depth = 0
        self._was_percentage = False

    def result(self) -> Decimal:
        self._take("sum_opening")
        try:
            with localcontext(prec=34):
                value = self._sum()
        except DecimalException as error:
            reason = "division by zero" if isinstance(error, ZeroDivisionError) else "the result is out of range"
            raise ValueError(reason) from error
        self._take("sum_closing")
        if self._at < len(self._parse):
            raise ValueError("not an arithmetic expression")
        with localcontext(prec=26):
            return tidy(+value)

    def _take(self, symbol: str, *wanted: str) -> Any:
        found = self._parse.read(symbol, self._at)
        if not found or (wanted and found[max(found)] not in wanted):
            return None
        self._at = max(found)
        return found[self._at]

    def _operator(self, *wanted: str) -> str | None:
        return self._take("operator", *wanted)

    def _sum(self) -> Decimal:
        value = self._product()
        while operator := self._operator("+", "-"):
            other = self._product()
            # As on a pocket calculator, 45 + 20% adds a fifth of 45.
            other = value * other if self._was_percentage else other
            value = _bounded(value + other if operator == "+" else value - other)
        return value

    def _product(self) -> Decimal:
        value = self._signed()
        while operator := self._operator("*", "/", "mod", "%"):
            other = self._signed()
            self._was_percentage = False
            if operator != "*" and not other:
                raise ValueError("division by zero")
            value = _bounded(value * other if operator == "*" else value / other if operator == "/" else value % other)
        return value

    def _signed(self) -> Decimal:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ValueError("the expression is nested too deeply")
        if sign := self._operator("+", "-"):
            value = -self._signed() if sign == "-" else self._signed()
        elif self._operator("root"):
            value = self._signed().sqrt()
        else:
            value = self._power()
        self._depth -= 1
        return value

    def _power(self) -> Decimal:
        value = self._atom()
        if (exponent := self._take("exponent")) is not None:
            return _bounded(value ** Decimal(exponent))
        return _bounded(value ** self._signed()) if self._operator("**") else value

    def _atom(self) -> Decimal:
        percentage = bool(self._operator("hundredths"))
        if self._operator("("):
            value = self._sum()
            if not self._operator(")"):
                raise ValueError("a bracket is not closed")
        elif (value := self._take("number")) is None:
            raise ValueError("not an arithmetic expression")
        # Between two numbers % is the remainder.
        if not self._parse.read("remainder", self._at):
            percentage = percentage or bool(self._operator("%"))
        self._was_percentage = percentage
        return value / 100 if percentage else value


def _bounded(value: Decimal) -> Decimal:
    if abs(value) >= _LIMIT:
        raise ValueError("the result is too large")
    return value if abs(value) * _LIMIT >= 1 else Decimal(0)
