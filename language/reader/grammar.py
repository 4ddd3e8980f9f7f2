"""The named rules in `language/data`.

A rule is the union of every language's, so mixed messages match. Within a template, `<file.name>` is that union too,
while a bare `<name>` keeps to the template's language, so that one language's word order is not applied to another's
words.
"""

from functools import cache

from ..lexicon import LANGUAGES, load
from .templates import Node, either, parse


@cache
def rule(name: str) -> Node:
    """The rule `file.key`, or `file.table.key`."""
    nodes = [_own_rule(language, name) for language in LANGUAGES if isinstance(_lookup(language, name), str)]
    if not nodes:
        raise KeyError(f"no language has a rule named {name}")
    return either(nodes)


@cache
def choices(name: str) -> tuple[str, ...]:
    """The keys of the table `file.table`, in the order they are written."""
    tables = (_lookup(language, name) for language in LANGUAGES)
    return tuple(dict.fromkeys(key for table in tables if isinstance(table, dict) for key in table))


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
