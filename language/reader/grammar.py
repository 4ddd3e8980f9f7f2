"""The named rules in `language/data`.

A rule is the union of every language's, so mixed messages match. Within a template, `<file.name>` is that union too,
while a bare `<name>` keeps to the template's language, so that one language's word order is not applied to another's
words.
"""

import threading
from functools import cache

from ..lexicon import LANGUAGES, load
from .templates import Needs, Node, Tokens, either, parse


class _Catalogue:
    """The rules that have been compiled, each under the signs of its narrowest need."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._needs: dict[str, Needs] = {}
        self._names: frozenset[str] = frozenset()
        self._by_sign: dict[str, list[str]] = {}

    def add(self, name: str, node: Node) -> Node:
        if needs := (*node.needs, *filter(None, [node.first])):
            with self._lock:
                self._needs[name] = needs
                self._names |= {name}
                for sign in min(needs, key=len):
                    self._by_sign.setdefault(sign, []).append(name)
        return node

    def ruled_out(self, tokens: Tokens) -> frozenset[str]:
        with self._lock:
            likely = {name for sign in tokens.signs for name in self._by_sign.get(sign, ())}
            return self._names.difference([name for name in likely if tokens.meet(self._needs[name])])


_COMPILED = _Catalogue()


@cache
def rule(name: str) -> Node:
    """The rule `file.key`, or `file.table.key`."""
    nodes = [_own_rule(language, name) for language in LANGUAGES if isinstance(_lookup(language, name), str)]
    if not nodes:
        raise KeyError(f"no language has a rule named {name}")
    return _COMPILED.add(name, either(nodes))


def ruled_out(tokens: Tokens) -> frozenset[str]:
    """Rules that can match nowhere among these tokens. One that has not been used yet is not among them."""
    return _COMPILED.ruled_out(tokens)


@cache
def choices(name: str) -> dict[str, str]:
    """The rules of the table `file.table` by their keys, in the order they are written."""
    tables = (_lookup(language, name) for language in LANGUAGES)
    return {key: f"{name}.{key}" for table in tables if isinstance(table, dict) for key in table}


@cache
def characters(name: str) -> frozenset[str]:
    """A setting that lists pictures, which are not tokens."""
    return frozenset("".join(found for language in LANGUAGES if isinstance(found := _lookup(language, name), str)))


@cache
def _own_rule(language: str, name: str) -> Node:
    template, file = _lookup(language, name), name.partition(".")[0]
    if not isinstance(template, str):
        raise KeyError(f"{language} has no rule named {name}")
    return parse(template, lambda other: rule(other) if "." in other else _own_rule(language, f"{file}.{other}"))


def _lookup(language: str, name: str) -> object:
    file, *keys = name.split(".")
    found: object = load(language, file)
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found
