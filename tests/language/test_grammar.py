import inspect

import pytest

from daykeeper.language import money, numbers, spans
from daykeeper.language.lexicon import LANGUAGES, load, load_all, load_shared
from daykeeper.language.normalise import fold
from daykeeper.language.times import read

GRAMMARS = [numbers.GRAMMAR, money.GRAMMAR, spans.GRAMMAR, read.GRAMMAR]


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_rule_names_symbols_and_actions_that_exist(grammar):
    for symbol in grammar.symbols:
        assert grammar.starts(symbol), symbol


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_action_takes_what_its_patterns_capture(grammar):
    for symbol in grammar.symbols:
        for rule in {id(rule): rule for rules in grammar.index(symbol).rules.values() for rule in rules}.values():
            parameters = inspect.signature(rule.action).parameters.values()
            if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
                assert captured_names(rule.pattern) <= rule.parameters, (symbol, rule.action.__name__)
            assert all(used in grammar.terminals or used in grammar.symbols for used in used_symbols(rule.pattern))


def nodes(pattern):
    yield pattern
    inner = getattr(pattern, "inner", None)
    for child in getattr(pattern, "items", None) or getattr(pattern, "options", None) or ([inner] if inner else []):
        yield from nodes(child)


def captured_names(pattern):
    return {node.name.removesuffix("*") for node in nodes(pattern) if getattr(node, "name", None)}


def used_symbols(pattern):
    return {node.symbol for node in nodes(pattern) if hasattr(node, "symbol")}


def test_every_named_festival_has_a_date():
    for language in LANGUAGES:
        assert load(language, "festivals")["words"]["festival_name"].keys() <= load_shared("festivals")["dates"].keys()


def test_idioms_are_written_as_they_are_matched():
    for file in load_all("idioms"):
        assert all(fold(phrase) == phrase for phrase in file["whole"] + file["apart"])
