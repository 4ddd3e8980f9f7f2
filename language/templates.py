"""The one notation of the data files, for sentences, times and amounts alike, and matching it against tokens.

    a b | c      alternatives, also one to a line     <name>      another rule; <file.name> in another file
    (a | b)      a group                              {time}      something with a value of that kind
    [a | b]      an optional group                    {digits}    a figure
    <name>*      any number of times                  {slot=a b}  what matched, kept under a name
    _            any one token                        {slot+=a}   the same, added to those kept before
    ..  ...      any tokens in one phrase; any        {slot:3}    no tokens, and a fixed value
    ^  $         the start and the end of a phrase    ~  !a       no space here; not followed by this

A node maps the positions reached so far to those reached after it, keeping one path to each. Nothing backtracks,
so matching takes time linear in the number of tokens. Most rules are about words that a message does not have at all,
so each node knows what it `needs` and what can come `first`, and is not tried without them.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, Protocol

from .tokens import Pause, Token, token_at

_SYNTAX = re.compile(r"\.{2,3}|<[\w.]+>|\{\w+\+?(?:=|(?::[^}]+)?\})|[()\[\]|}^$*_~!]|[^()\[\]|{}^$*_~!<.]+|\.")


class Path(NamedTuple):
    """One way to reach a position. The least is preferred: the earliest start, then the fewest wildcard tokens."""

    start: int
    skipped: int = 0
    slots: "tuple[tuple[Slot, int, int], ...]" = ()
    opened: int = 0


Paths = dict[int, Path]
Needs = tuple[frozenset[str], ...]
"""A node can match only among tokens that have a sign from each of these sets."""


class Tokens(tuple[Token, ...]):
    """Tokens to match against."""

    def __init__(self, _: Iterable[Token]) -> None:
        self.signs = {sign for token in self for sign in token.signs}

    def meet(self, needs: Needs) -> bool:
        return not any(map(self.signs.isdisjoint, needs))

    def read(self, kind: str, at: int) -> dict[int, Any]:
        """The values of this kind that begin at a token, by the index of the token after each."""
        token = token_at(self, at)
        if kind == "digits":
            return {at + 1: token.key} if token.is_digits else {}
        marks = ((mark, at + length) for mark, length in token.marks if mark.kind == kind)
        return {end: mark.value for mark, end in marks if token_at(self, end - 1).end == mark.end}


class Node:
    needs: Needs = ()
    first: frozenset[str] | None = None
    """The signs of the tokens that a match can begin with. None for any."""
    may_be_empty = False

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        raise NotImplementedError

    def may_begin(self, signs: Iterable[str]) -> bool:
        return self.first is None or not self.first.isdisjoint(signs)

    def value(self, tokens: Tokens, start: int, end: int) -> Any:
        """What the tokens that it matched stand for."""
        raise TypeError("only a symbol or a constant has a value")


class Names(Protocol):
    """What the names and words in a template stand for."""

    @property
    def most_repeats(self) -> int: ...

    def rule(self, name: str) -> Node: ...

    def value(self, kind: str) -> Node: ...

    def keys(self, phrase: str) -> tuple[str, ...]: ...


def _first_of(nodes: Iterable[Node]) -> frozenset[str] | None:
    firsts = [node.first for node in nodes]
    return None if None in firsts else frozenset().union(*filter(None, firsts))


def _distinct(sets: Iterable[frozenset[str]]) -> Needs:
    return tuple(dict.fromkeys(sets))


def _keep(paths: Paths, found: Iterable[tuple[int, Path]]) -> Paths:
    for at, path in found:
        if at not in paths or path[:2] < paths[at][:2]:
            paths[at] = path
    return paths


def _at_pause(tokens: Tokens, at: int) -> bool:
    return at in (0, len(tokens)) or tokens[at - 1].phrase != tokens[at].phrase


class Words(Node):
    """Any one of some fixed phrases, indexed by first word."""

    def __init__(self, phrases: Iterable[tuple[str, ...]]) -> None:
        self.phrases = list(phrases)
        self._by_first: dict[str, list[tuple[str, ...]]] = {}
        for phrase in self.phrases:
            self._by_first.setdefault(phrase[0], []).append(phrase[1:])
        self.needs = _distinct(frozenset(phrase[end] for phrase in self.phrases) for end in (0, -1))
        self.first = self.needs[0]

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        reached: Paths = {}
        for at, path in paths.items():
            for rest in self._by_first.get(tokens[at].key, ()) if at < len(tokens) else ():
                following = tokens[at + 1 : at + 1 + len(rest)]
                if tuple(token.key for token in following if token.pause < Pause.COMMA) == rest:
                    _keep(reached, [(at + 1 + len(rest), path)])
        return reached


class Value(Node):
    """Something with a value: a mark in a message, or a symbol of a grammar."""

    def __init__(self, kind: str, first: Iterable[str]) -> None:
        self.kind, self.first = kind, frozenset(first)
        self.needs = (self.first,)

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        return _keep({}, [(end, path) for at, path in paths.items() for end in tokens.read(self.kind, at)])

    def value(self, tokens: Tokens, start: int, end: int) -> Any:
        return tokens.read(self.kind, start)[end]


class Series(Node):
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.needs = tuple(each for node in nodes for each in node.needs)
        optional = len(list(takewhile(lambda node: node.may_be_empty, nodes)))
        self.first, self.may_be_empty = _first_of(nodes[: optional + 1]), optional == len(nodes)

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        for node in self.nodes:
            if not (paths := node.advance(tokens, paths)):
                break
        return paths


class Either(Node):
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.first, self.may_be_empty = _first_of(nodes), any(node.may_be_empty for node in nodes)
        if all(node.needs for node in nodes):
            self.needs = _distinct(frozenset().union(*(node.needs[end] for node in nodes)) for end in (0, -1))

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        reached: Paths = {}
        here = {sign for at in paths if at < len(tokens) for sign in tokens[at].signs}
        for node in self.nodes:
            may_begin = node.may_be_empty or node.may_begin(here)
            if may_begin and tokens.meet(node.needs) and (found := node.advance(tokens, paths)):
                _keep(reached, found.items())
        return reached


class Repeated(Node):
    may_be_empty = True

    def __init__(self, node: Node, most: int) -> None:
        self.node, self.first, self.most = node, node.first, most

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        reached = dict(paths)
        for _ in range(self.most):
            found = self.node.advance(tokens, paths)
            paths = {at: path for at, path in found.items() if at not in reached}
            _keep(reached, found.items())
            if not paths:
                break
        return reached


class Slot(Node):
    """Slots do not nest."""

    def __init__(self, name: str, node: Node) -> None:
        self.name, self.collects, self.node = name.removesuffix("+"), name.endswith("+"), node
        self.needs, self.first, self.may_be_empty = node.needs, node.first, node.may_be_empty

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        found = self.node.advance(tokens, {at: Path(*path[:3], at) for at, path in paths.items()})
        return {at: Path(*path[:2], (*path.slots, (self, path.opened, at))) for at, path in found.items()}


@dataclass
class Wildcard(Node):
    crosses_pauses: bool

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        reached: Paths = {}
        best: Path | None = None
        for at in range(min(paths), len(tokens)):
            if not self.crosses_pauses and _at_pause(tokens, at):
                best = None
            if at in paths and (best is None or paths[at][:2] < best[:2]):
                best = paths[at]
            if best is not None:
                reached[at + 1] = best = Path(best.start, best.skipped + 1, best.slots, best.opened)
        return reached


class AnyToken(Node):
    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        return {at + 1: path._replace(skipped=path.skipped + 1) for at, path in paths.items() if at < len(tokens)}


class Condition(Node):
    """Takes no tokens, and holds at some positions."""

    first, may_be_empty = frozenset[str](), True

    def __init__(self, holds: Callable[[Tokens, int], bool]) -> None:
        self.holds = holds

    def advance(self, tokens: Tokens, paths: Paths, /) -> Paths:
        return {at: path for at, path in paths.items() if self.holds(tokens, at)}


class Constant(Condition):
    def __init__(self, text: str) -> None:
        super().__init__(lambda tokens, at: True)
        self._value = constant(text)

    def value(self, tokens: Tokens, start: int, end: int) -> Any:
        return self._value


_SYMBOLS: dict[str, Node] = {
    "^": Condition(_at_pause),
    "$": Condition(_at_pause),
    "~": Condition(lambda tokens, at: token_at(tokens, at).glued),
    "_": AnyToken(),
    "..": Wildcard(False),
    "...": Wildcard(True),
}


def constant(text: str) -> int | str:
    """TOML keys and a template's fixed values are text; those that spell a whole number stand for it."""
    return int(text) if text.removeprefix("-").isdigit() else text


def either(nodes: Iterable[Node]) -> Node:
    """Any of these nodes, with all fixed phrases merged into one index."""
    flat = [inner for node in nodes for inner in (node.nodes if isinstance(node, Either) else [node])]
    phrases = [phrase for node in flat if isinstance(node, Words) for phrase in node.phrases]
    merged = ([Words(phrases)] if phrases else []) + [node for node in flat if not isinstance(node, Words)]
    return merged[0] if len(merged) == 1 else Either(merged)


def parse(template: str, names: Names) -> Node:
    pieces = [piece.strip() for piece in _SYNTAX.findall(template.strip().replace("\n", "|")) if piece.strip()]
    return _alternatives(["", *reversed(pieces)], "", names)


def _alternatives(pieces: list[str], closer: str, names: Names) -> Node:
    branches: list[list[Node]] = [[]]
    while (piece := pieces.pop()) != closer:
        if piece in ("", ")", "]", "}"):
            raise ValueError(f"unbalanced brackets before {' '.join(reversed(pieces[-8:]))!r}")
        if piece == "|":
            branches.append([])
        elif piece == "*":
            branches[-1].append(Repeated(branches[-1].pop(), names.most_repeats))
        else:
            branches[-1].append(_element(piece, pieces, names))
    return either(nodes[0] if len(nodes) == 1 else Series(nodes) for nodes in branches if nodes)


def _element(piece: str, pieces: list[str], names: Names) -> Node:
    match piece[0]:
        case "(":
            return _alternatives(pieces, ")", names)
        case "[":
            return Either([_alternatives(pieces, "]", names), Series([])])
        case "<":
            return names.rule(piece[1:-1])
        case "{" if piece.endswith("="):
            return Slot(piece[1:-1], _alternatives(pieces, "}", names))
        case "{":
            name, _, fixed = piece[1:-1].partition(":")
            return Slot(name, Constant(fixed)) if fixed else names.value(name)
        case "!":
            barred = _element(pieces.pop(), pieces, names)
            return Condition(lambda tokens, at: not barred.advance(tokens, {at: Path(at)}))
        case _:
            return _SYMBOLS.get(piece) or Words([names.keys(piece)])
