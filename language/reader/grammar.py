"""The named rules in `language/data`.

A rule is the union of every language's, so mixed messages match. Within a template, `<file.name>` is that union too,
while a bare `<name>` keeps to the template's language, so that one language's word order is not applied to another's
words.
"""

import sys
import threading
from dataclasses import dataclass
from functools import cache
from itertools import cycle

from ..lexicon import LANGUAGES, load
from ..templates import Node, Value, either, parse
from .phrasing import keys_of


class _Catalogue:
    """An index of the compiled rules by words that they cannot match without: three sets of words for each."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._names: frozenset[str] = frozenset()
        self._indexes: list[dict[str, list[str]]] = [{}, {}, {}]

    def add(self, name: str, node: Node) -> Node:
        if needs := sorted({*node.needs, *filter(None, [node.first])}, key=len):
            with self._lock:
                self._names |= {name}
                for index, signs in zip(self._indexes, cycle(needs)):
                    for sign in signs:
                        index.setdefault(sign, []).append(name)
        return node

    def ruled_out(self, signs: set[str]) -> frozenset[str]:
        with self._lock:
            met = (set[str]().union(*[index[sign] for sign in index.keys() & signs]) for index in self._indexes)
            return self._names - set.intersection(*met)


_COMPILED = _Catalogue()


@dataclass(frozen=True)
class FileNames:
    """What the names in the templates of one file stand for."""

    language: str
    file: str
    most_repeats: int = sys.maxsize

    def rule(self, name: str) -> Node:
        return rule(name) if "." in name else _own_rule(self.language, f"{self.file}.{name}")

    def value(self, kind: str) -> Node:
        return Value(kind, [f"{{{kind}}}"])

    def keys(self, phrase: str) -> tuple[str, ...]:
        return keys_of(phrase)


@cache
def rule(name: str) -> Node:
    """The rule `file.key`, or `file.table.key`."""
    nodes = [_own_rule(language, name) for language in LANGUAGES if isinstance(_lookup(language, name), str)]
    if not nodes:
        raise KeyError(f"no language has a rule named {name}")
    return _COMPILED.add(name, either(nodes))


def ruled_out(signs: set[str]) -> frozenset[str]:
    """Rules that can match nowhere among tokens with these signs. One that has not been used yet is not among them."""
    return _COMPILED.ruled_out(signs)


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
    return parse(template, FileNames(language, file))


def _lookup(language: str, name: str) -> object:
    file, *keys = name.split(".")
    found: object = load(language, file)
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found
