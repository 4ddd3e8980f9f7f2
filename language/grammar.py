"""Symbols that have values, such as a date or an amount, from the word lists and templates of the data files.

A file defines symbols in two ways, and every language's definitions of a symbol are pooled:

    [words]                     phrases, either a plain list or keyed by the value they stand for
    [rules.<symbol>]            templates (see `templates.py`), keyed by the action that makes the value

An action is a function that receives the values of a template's slots, and returns a value or None to decline.
`{hour}` is short for `{hour=<hour>}`. The action `same` passes its one slot on. Where two rules match the same tokens
the earlier wins. A template that starts with `?` is too weak to pick out of a sentence, and applies only to a text
known to be nothing but that symbol.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Self

from .lexicon import load_all
from .templates import Node, Path, Slot, Tokens, Value, Words, constant, either, parse
from .tokens import Token, join_idioms, token_at, tokenise


@dataclass(frozen=True)
class Terminal:
    """A symbol that is read by code."""

    read: Callable[[Sequence[Token], int], dict[int, Any]]
    first: Callable[[], Iterable[str]]


@dataclass(frozen=True)
class Rule:
    template: Node
    action: Callable[..., Any]
    parameters: frozenset[str]
    weak: bool


class Symbol(Value):
    def __init__(self, kind: str, phrases: list[tuple[list[Token], Any]], rules: list[Rule]) -> None:
        self.kind, self.rules = kind, rules
        self.phrases: dict[str, list[tuple[list[Token], Any]]] = {}
        for tokens, value in phrases:
            self.phrases.setdefault(tokens[0].key, []).append((tokens, value))
        listed = [Words([tuple(token.key for token in tokens)]) for tokens, _ in phrases]
        every = either([*listed, *(rule.template for rule in rules)])
        self.first, self.needs = every.first, every.needs


class Grammar:
    """The symbols of some data files. Each is compiled when it is first used."""

    most_repeats = 8
    """With no recursion in the rules, this bounds how far a match can reach, which keeps scanning linear."""

    def __init__(self, files: Iterable[str], actions: Iterable[ModuleType], terminals: Mapping[str, Terminal]) -> None:
        self._names = tuple(files)
        self._modules = tuple(actions)
        self.terminals = terminals
        self._compiled: dict[str, Value] = {}

    @cached_property
    def _files(self) -> list[dict[str, Any]]:
        return [file for name in self._names for file in load_all(name)]

    @property
    def symbols(self) -> set[str]:
        return {symbol for file in self._files for part in ("words", "rules") for symbol in file.get(part, ())}

    def rule(self, name: str) -> Value:
        if name not in self._compiled:
            terminal = self.terminals.get(name)
            self._compiled[name] = Value(name, terminal.first()) if terminal else self._compile(name)
        return self._compiled[name]

    def value(self, kind: str) -> Node:
        return Slot(kind, self.rule(kind))

    def keys(self, phrase: str) -> tuple[str, ...]:
        return tuple(token.key for token in value_tokens(phrase))

    def _compile(self, name: str) -> Symbol:
        phrases, rules = [], []
        for file in self._files:
            words = file.get("words", {}).get(name, {})
            for key, listed in words.items() if isinstance(words, dict) else [(None, words)]:
                phrases += [(value_tokens(each), each if key is None else constant(key)) for each in listed]
            for action_name, sources in file.get("rules", {}).get(name, {}).items():
                action = self._action(action_name)
                takes = frozenset(inspect.signature(action).parameters)
                rules += [Rule(parse(each.removeprefix("?"), self), action, takes, each[0] == "?") for each in sources]
        if not (phrases or rules):
            raise LookupError(f"no data file defines <{name}>")
        return Symbol(name, phrases, rules)

    def _action(self, name: str) -> Callable[..., Any]:
        if name == "same":
            return lambda **slots: next(iter(slots.values()), True)
        for module in self._modules:
            if hasattr(module, name):
                return getattr(module, name)
        raise LookupError(f"no action is called {name}")


class Parse(Tokens):
    """Tokens and their readings, each worked out once. An action gets whichever of `given` it has a parameter for."""

    def __new__(cls, _grammar: Grammar, tokens: Iterable[Token], **_: Any) -> Self:
        return super().__new__(cls, tokens)

    def __init__(self, grammar: Grammar, tokens: Iterable[Token], *, whole: bool, **given: Any) -> None:
        super().__init__(tokens)
        self._grammar = grammar
        self._whole = whole
        self._given = {"whole": whole, **given}
        self._known: dict[tuple[str, int], dict[int, Any]] = {}
        self._usable: dict[str, list[Rule]] = {}

    def read(self, kind: str, at: int) -> dict[int, Any]:
        found = self._known.get((kind, at))
        if found is None:
            symbol = self._grammar.rule(kind)
            if not (0 <= at < len(self) and symbol.may_begin(self[at].signs)):
                return {}
            is_listed = isinstance(symbol, Symbol)
            found = self._match(symbol, at) if is_listed else self._grammar.terminals[kind].read(self, at)
            self._known[kind, at] = found
        return found

    def all_as(self, symbol: str) -> Any:
        """The symbol's value if it accounts for every token, otherwise None."""
        return self.read(symbol, 0).get(len(self))

    def _match(self, symbol: Symbol, at: int) -> dict[int, Any]:
        found: dict[int, Any] = {}
        for phrase, value in symbol.phrases.get(self[at].key, ()):
            if self._has_phrase(phrase, at):
                found.setdefault(at + len(phrase), value)
        if symbol.kind not in self._usable:
            allowed = (rule for rule in symbol.rules if self._whole or not rule.weak)
            self._usable[symbol.kind] = [rule for rule in allowed if self.meet(rule.template.needs)]
        signs, start = self[at].signs, {at: Path(at)}
        for rule in self._usable[symbol.kind]:
            for end, path in rule.template.advance(self, start).items() if rule.template.may_begin(signs) else ():
                if end not in found and (value := self._apply(rule, path)) is not None:
                    found[end] = value
        # Longest first, so that "Easter Monday" is one festival before it is a festival and a weekday.
        return dict(sorted(found.items(), key=lambda reading: -reading[0])) if len(found) > 1 else found

    def _has_phrase(self, phrase: list[Token], at: int) -> bool:
        """A phrase's spaces may be left out, but none may be added: "a $5 coffee" is not A$5."""
        for index, wanted in enumerate(phrase, at):
            token = token_at(self, index)
            if token.key != wanted.key or (wanted.glued and not token.glued):
                return False
        return True

    def _apply(self, rule: Rule, path: Path) -> Any:
        arguments = {name: value for name, value in self._given.items() if name in rule.parameters}
        for slot, start, end in path.slots:
            value = slot.node.value(self, start, end)
            arguments[slot.name] = (*arguments.get(slot.name, ()), value) if slot.collects else value
        return rule.action(**arguments)


def value_tokens(text: str) -> list[Token]:
    return join_idioms(tokenise(text))


def phrase_tokens(text: str, longest: int = 120) -> list[Token]:
    """The tokens of one expression, less its final punctuation; none if the text is too long to be one."""
    tokens = value_tokens(text.strip()) if len(text) <= longest * 4 else []
    while tokens and tokens[-1].key in ".。!?,;~":
        tokens.pop()
    return tokens if len(tokens) <= longest else []
