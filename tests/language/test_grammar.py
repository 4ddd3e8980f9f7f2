import inspect

import pytest

from daykeeper.language import money, numbers, spans
from daykeeper.language.lexicon import LANGUAGES, load, load_all, load_shared
from daykeeper.language.normalise import fold
from daykeeper.language.templates import Slot
from daykeeper.language.times import read

GRAMMARS = [numbers.GRAMMAR, money.GRAMMAR, spans.GRAMMAR, read.GRAMMAR]


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_rule_names_symbols_and_actions_that_exist(grammar):
    for symbol in grammar.symbols:
        assert grammar.rule(symbol).first, symbol


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_action_takes_the_slots_of_its_templates(grammar):
    for symbol in grammar.symbols:
        for rule in grammar.rule(symbol).rules:
            parameters = inspect.signature(rule.action).parameters.values()
            if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
                assert set(slot_names(rule.template)) <= rule.parameters, (symbol, rule.action.__name__)


def slot_names(node):
    if isinstance(node, Slot):
        yield node.name
    for child in [node.node] if hasattr(node, "node") else getattr(node, "nodes", []):
        yield from slot_names(child)


def test_every_named_festival_has_a_date():
    for language in LANGUAGES:
        assert load(language, "festivals")["words"]["festival_name"].keys() <= load_shared("festivals")["dates"].keys()


def test_idioms_are_written_as_they_are_matched():
    for file in load_all("idioms"):
        assert all(fold(phrase) == phrase for phrase in file["whole"] + file["apart"])
