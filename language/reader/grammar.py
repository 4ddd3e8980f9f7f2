"""The named rules in `language/data`. A rule is the union of every language's, so mixed messages match."""

from functools import cache

from ..lexicon import LANGUAGES, load
from .templates import Node, either, parse


@cache
def rule(name: str) -> Node:
    """The rule `file.key`, or `file.table.key`."""
    file, *keys = name.split(".")
    templates = [found for language in LANGUAGES if isinstance(found := _lookup(language, file, keys), str)]
    if not templates:
        raise KeyError(f"no language has a rule named {name}")
    return either(parse(template, lambda other: rule(_qualified(other, file))) for template in templates)


@cache
def choices(name: str) -> tuple[str, ...]:
    """The keys of the table `file.table`, in the order they are written."""
    file, *keys = name.split(".")
    tables = (_lookup(language, file, keys) for language in LANGUAGES)
    return tuple(dict.fromkeys(key for table in tables if isinstance(table, dict) for key in table))


@cache
def characters(name: str) -> frozenset[str]:
    """A setting that lists pictures, which are not tokens."""
    file, *keys = name.split(".")
    return frozenset(
        "".join(found for language in LANGUAGES if isinstance(found := _lookup(language, file, keys), str))
    )


def _qualified(name: str, file: str) -> str:
    return name if "." in name else f"{file}.{name}"


def _lookup(language: str, file: str, keys: list[str]) -> object:
    found: object = load(language, file)
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found
