"""Match tokens against the word lists and rules of the data files.

A file defines symbols in two ways, and every language's definitions of a symbol are pooled:

    [words]                     phrases, either a plain list or keyed by the value they stand for
    [rules.<symbol>]            patterns (see `patterns`), keyed by the action that makes the value

An action is a function that receives the pattern's captures and returns a value, or None to decline. The action
`same` passes its one capture on. Where two rules match the same tokens the earlier wins. A pattern that starts
with `?` is too weak to pick out of a sentence, and applies only to a text known to be nothing but that symbol.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

from .lexicon import load_all
from .patterns import Captures, Opening, Pattern, compile_pattern, constant, needed_keys, opening_of
from .tokens import Tokens, token_at, tokenise


@dataclass(frozen=True)
class Terminal:
    """A symbol that is read by code."""

    read: Callable[[Tokens, int], dict[int, Any]]
    starts: Callable[[], Iterable[str]]


@dataclass(frozen=True)
class _Rule:
    pattern: Pattern
    action: Callable[..., Any]
    parameters: frozenset[str]
    weak: bool
    needs: tuple[frozenset[str], ...]
    opening: Opening


@dataclass(frozen=True)
class _Index:
    """One symbol's definitions, by the key of their first token."""

    phrases: dict[str, list[tuple[Tokens, Any]]]
    rules: dict[str, list[_Rule]]


def _same(**captures: Any) -> Any:
    return next(iter(captures.values()), True)


class Grammar:
    """The symbols of some data files. Each is compiled when it is first used."""

    def __init__(self, files: Iterable[str], actions: Iterable[ModuleType], terminals: Mapping[str, Terminal]) -> None:
        self._names = tuple(files)
        self._modules = tuple(actions)
        self.terminals = terminals
        self._indexes: dict[str, _Index] = {}
        self._starts: dict[str, frozenset[str]] = {}
        self._needed: dict[str, frozenset[str]] = {}
        self._usable = lru_cache(16384)(self._find_usable)

    @cached_property
    def _files(self) -> list[dict[str, Any]]:
        return [file for name in self._names for file in load_all(name)]

    @property
    def symbols(self) -> set[str]:
        return {symbol for file in self._files for part in ("words", "rules") for symbol in file.get(part, ())}

    def starts(self, symbol: str) -> frozenset[str]:
        if symbol not in self._starts:
            if symbol in self.terminals:
                self._starts[symbol] = frozenset(self.terminals[symbol].starts())
            else:
                index = self.index(symbol)
                self._starts[symbol] = frozenset({*index.phrases, *index.rules})
        return self._starts[symbol]

    def index(self, symbol: str) -> _Index:
        if symbol not in self._indexes:
            index = _Index({}, {})
            for file in self._files:
                self._add_words(index, file.get("words", {}).get(symbol, {}))
                self._add_rules(index, file.get("rules", {}).get(symbol, {}))
            if not (index.phrases or index.rules):
                raise LookupError(f"no data file defines <{symbol}>")
            self._indexes[symbol] = index
        return self._indexes[symbol]

    def usable(self, symbol: str, key: str, keys: frozenset[str], whole: bool) -> list[_Rule]:
        """A symbol's rules that start at this key.

        Most are left out: they need a word that the text does not have, or open with a symbol all of whose rules do.
        """
        return self._usable(symbol, key, keys & self._needed_by(symbol), whole)

    def _needed_by(self, symbol: str) -> frozenset[str]:
        """The keys that bear on which of its rules are usable."""
        if symbol not in self._needed:
            found = self.index(symbol).rules.values() if symbol not in self.terminals else ()
            rules = {id(rule): rule for each in found for rule in each}.values()
            inner = map(self._needed_by, {each for rule in rules for each in rule.opening.symbols})
            self._needed[symbol] = frozenset().union(*inner, *{each for rule in rules for each in rule.needs})
        return self._needed[symbol]

    def _find_usable(self, symbol: str, key: str, keys: frozenset[str], whole: bool) -> list[_Rule]:
        def may_match(inner: str) -> bool:
            if key not in self.starts(inner):
                return False
            return (
                inner in self.terminals
                or key in self.index(inner).phrases
                or bool(self.usable(inner, key, keys, whole))
            )

        return [
            rule
            for rule in self.index(symbol).rules.get(key, ())
            if (whole or not rule.weak) and not any(map(keys.isdisjoint, rule.needs))
            if key in rule.opening.keys or any(map(may_match, rule.opening.symbols))
        ]

    def _add_words(self, index: _Index, words: list[str] | dict[str, list[str]]) -> None:
        for key, phrases in words.items() if isinstance(words, dict) else [(None, words)]:
            for phrase in phrases:
                tokens = tokenise(phrase)
                index.phrases.setdefault(tokens[0].key, []).append((tokens, phrase if key is None else constant(key)))

    def _add_rules(self, index: _Index, rules: dict[str, list[str]]) -> None:
        for name, sources in rules.items():
            action = self._action(name)
            parameters = frozenset(inspect.signature(action).parameters)
            for source in sources:
                pattern = compile_pattern(source.removeprefix("?"))
                needs, opening = needed_keys(pattern, self), opening_of(pattern)
                rule = _Rule(pattern, action, parameters, source.startswith("?"), needs, opening)
                for key in rule.pattern.starts(self):
                    index.rules.setdefault(key, []).append(rule)

    def _action(self, name: str) -> Callable[..., Any]:
        if name == "same":
            return _same
        for module in self._modules:
            if hasattr(module, name):
                return getattr(module, name)
        raise LookupError(f"no action is called {name}")


class Parse:
    """One text's readings, each worked out once. An action receives whichever of `given` it has a parameter for."""

    def __init__(self, grammar: Grammar, tokens: Tokens, *, whole: bool, **given: Any) -> None:
        self.tokens = tokens
        self._grammar = grammar
        self._whole = whole
        self._given = {"whole": whole, **given}
        self._keys = frozenset(token.key for token in tokens)
        self._known: dict[tuple[str, int], dict[int, Any]] = {}

    def read(self, symbol: str, at: int) -> dict[int, Any]:
        """The symbol's values from this token on, by the index of the token after each."""
        found = self._known.get((symbol, at))
        if found is None:
            key = token_at(self.tokens, at).key
            if key not in self._grammar.starts(symbol):
                return {}
            terminal = self._grammar.terminals.get(symbol)
            found = terminal.read(self.tokens, at) if terminal else self._match(symbol, at, key)
            self._known[symbol, at] = found
        return found

    def all_as(self, symbol: str) -> Any:
        """The symbol's value if it accounts for every token, otherwise None."""
        if symbol in self._grammar.terminals:
            return self.read(symbol, 0).get(len(self.tokens))
        return self._match(symbol, 0, token_at(self.tokens, 0).key, enough=len(self.tokens)).get(len(self.tokens))

    def _match(self, symbol: str, at: int, key: str, enough: int | None = None) -> dict[int, Any]:
        """No further rule is tried once one has ended at `enough`."""
        index = self._grammar.index(symbol)
        found: dict[int, Any] = {}
        for phrase, value in index.phrases.get(key, ()):
            if self._has_phrase(phrase, at):
                found.setdefault(at + len(phrase), value)
        for rule in self._grammar.usable(symbol, key, self._keys, self._whole) if key in index.rules else ():
            if enough in found:
                break
            for end, captures in rule.pattern.match(self, at, ()):
                if end not in found and (value := self._apply(rule, captures)) is not None:
                    found[end] = value
        # Longest first, so that "Easter Monday" is one festival before it is a festival and a weekday.
        return dict(sorted(found.items(), key=lambda reading: -reading[0])) if len(found) > 1 else found

    def _has_phrase(self, phrase: Tokens, at: int) -> bool:
        """A phrase's spaces may be left out, but none may be added: "a $5 coffee" is not A$5."""
        for index, wanted in enumerate(phrase, at):
            token = token_at(self.tokens, index)
            if token.text != wanted.text or (wanted.glued and not token.glued):
                return False
        return True

    def _apply(self, rule: _Rule, captures: Captures) -> Any:
        arguments = {name: value for name, value in self._given.items() if name in rule.parameters}
        for name, value in captures:
            if name.endswith("*"):
                arguments[name[:-1]] = (*arguments.get(name[:-1], ()), value)
            else:
                arguments[name] = value
        return rule.action(**arguments)


def phrase_tokens(text: str, longest: int = 120) -> Tokens:
    """The tokens of one expression, less its final punctuation; none if the text is too long to be one."""
    tokens = tokenise(text.strip()) if len(text) <= longest * 4 else []
    while tokens and tokens[-1].text in ".。!?,;~":
        tokens.pop()
    return tokens if len(tokens) <= longest else []
