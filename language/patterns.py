"""The notation in which the data files write their rules.

word        these tokens, with or without spaces between them
<name>      a symbol, whose value the rule's action receives as `name`
<as:name>   the same, received as `as`; `<as*:name>` collects a tuple
<as=3>      no tokens; the action receives the constant
@name       a symbol whose value is not needed
(a|b c)     one of these
[a|b c]     one of these, or nothing
{a|b c}     the same, up to MOST_REPEATS times
~           no space here
!a          not followed by this
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

from .tokens import Tokens, token_at, tokenise

MOST_REPEATS = 8
"""With no recursion in the rules, this bounds how far a match can reach, which keeps scanning linear."""

Captures = tuple[tuple[str, Any], ...]
State = tuple[int, Captures]
EMPTY = ""
"""Among a pattern's first keys: it can match no tokens at all."""


class Reader(Protocol):
    tokens: Tokens

    def read(self, symbol: str, at: int) -> dict[int, Any]: ...


class Starts(Protocol):
    def starts(self, symbol: str) -> frozenset[str]: ...


class Pattern(Protocol):
    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        """Every way to match from this token on: where it ends, and what it has captured."""
        ...

    def starts(self, grammar: Starts) -> frozenset[str]:
        """The keys of the tokens that a match can begin with."""
        ...


@dataclass(frozen=True)
class _Literal:
    text: str
    key: str

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        tokens = reader.tokens
        return [(at + 1, captures)] if at < len(tokens) and tokens[at].text == self.text else []

    def starts(self, grammar: Starts) -> frozenset[str]:
        return frozenset({self.key})


@dataclass(frozen=True)
class _Symbol:
    symbol: str
    name: str | None

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        found = reader.read(self.symbol, at)
        if not found:
            return []
        if self.name is None:
            return [(end, captures) for end in found]
        return [(end, (*captures, (self.name, value))) for end, value in found.items()]

    def starts(self, grammar: Starts) -> frozenset[str]:
        return grammar.starts(self.symbol)


class _Widthless:
    def starts(self, grammar: Starts) -> frozenset[str]:
        return frozenset({EMPTY})


@dataclass(frozen=True)
class _Constant(_Widthless):
    name: str
    value: int | str

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        return [(at, (*captures, (self.name, self.value)))]


class _Glue(_Widthless):
    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        return [(at, captures)] if token_at(reader.tokens, at).glued else []


@dataclass(frozen=True)
class _Not(_Widthless):
    inner: Pattern

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        return [] if self.inner.match(reader, at, ()) else [(at, captures)]


@dataclass(frozen=True)
class _Sequence:
    items: tuple[Pattern, ...]

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        states = [(at, captures)]
        for item in self.items:
            if len(states) == 1:
                states = item.match(reader, *states[0])
            else:
                states = [after for state in states for after in item.match(reader, *state)]
            if not states:
                break
        return states

    def starts(self, grammar: Starts) -> frozenset[str]:
        keys: set[str] = set()
        for item in self.items:
            own = item.starts(grammar)
            keys |= own - {EMPTY}
            if EMPTY not in own:
                return frozenset(keys)
        return frozenset({*keys, EMPTY})


@dataclass(frozen=True)
class _Choice:
    options: tuple[Pattern, ...]

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        return [state for option in self.options for state in option.match(reader, at, captures)]

    def starts(self, grammar: Starts) -> frozenset[str]:
        return frozenset().union(*(option.starts(grammar) for option in self.options))


@dataclass(frozen=True)
class _Repeated:
    inner: Pattern

    def match(self, reader: Reader, at: int, captures: Captures) -> list[State]:
        # Only the way to each token with the fewest repeats is kept, or ambiguous lists would cost exponential time.
        reached = {at: captures}
        latest = [at]
        for _ in range(MOST_REPEATS):
            states = [state for start in latest for state in self.inner.match(reader, start, reached[start])]
            latest = []
            for end, found in states:
                if end not in reached:
                    reached[end] = found
                    latest.append(end)
            if not latest:
                break
        return list(reached.items())

    def starts(self, grammar: Starts) -> frozenset[str]:
        return self.inner.starts(grammar) | {EMPTY}


_NOTATION = re.compile(r"<[^>]+>|@\w+|[][(){}|~!]|[^][(){}|~!<@ ]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@cache
def compile_pattern(source: str) -> Pattern:
    return _choice(["", *reversed(_NOTATION.findall(source))], closer="")


def needed_keys(pattern: Pattern, grammar: Starts) -> tuple[frozenset[str], ...]:
    """Sets of keys such that a text with no token from one of them cannot match."""
    items = pattern.items[1:] if isinstance(pattern, _Sequence) else ()
    return tuple(keys for item in items if EMPTY not in (keys := item.starts(grammar)))


class Opening(NamedTuple):
    """What a match can begin with: one of the pattern's own tokens, or one of its symbols."""

    keys: frozenset[str]
    symbols: frozenset[str]


class _Unexpanded:
    def starts(self, symbol: str) -> frozenset[str]:
        return frozenset({f"<{symbol}>"})


def opening_of(pattern: Pattern) -> Opening:
    first = pattern.starts(_Unexpanded())
    symbols = {each for each in first if each.startswith("<")}
    return Opening(first - symbols, frozenset(each.strip("<>") for each in symbols))


def constant(text: str) -> int | str:
    """TOML keys and pattern constants are text; those that spell a whole number stand for it."""
    return int(text) if text.removeprefix("-").isdigit() else text


def _choice(pending: list[str], closer: str) -> Pattern:
    options: list[list[Pattern]] = [[]]
    while (mark := pending.pop()) != closer:
        if mark == "|":
            options.append([])
        else:
            options[-1].append(_item(mark, pending))
    sequences = [items[0] if len(items) == 1 else _Sequence(tuple(items)) for items in options]
    return sequences[0] if len(sequences) == 1 else _Choice(tuple(sequences))


def _item(mark: str, pending: list[str]) -> Pattern:
    if mark in _CLOSERS:
        inner = _choice(pending, _CLOSERS[mark])
        return {"(": inner, "[": _Choice((inner, _Sequence(()))), "{": _Repeated(inner)}[mark]
    if mark == "!":
        return _Not(_item(pending.pop(), pending))
    if mark == "~":
        return _Glue()
    if mark.startswith("@"):
        return _Symbol(mark[1:], None)
    if mark.startswith("<"):
        name, equals, value = mark[1:-1].partition("=")
        if equals:
            return _Constant(name, constant(value))
        name, _, symbol = name.partition(":")
        return _Symbol(symbol or name, name)
    literals = tuple(_Literal(token.text, token.key) for token in tokenise(mark))
    return literals[0] if len(literals) == 1 else _Sequence(literals)
