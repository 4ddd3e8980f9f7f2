import re
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest

from daykeeper.language import reader
from daykeeper.language.lexicon import LANGUAGES, load
from daykeeper.language.reader.grammar import FileNames, characters, choices, rule
from daykeeper.language.reader.marking import read_clause
from daykeeper.language.reader.phrasing import phrased
from daykeeper.language.templates import Path as Start
from daykeeper.language.templates import Tokens, parse

FILES = ("cues", "ledger", "books", "schedule", "memory", "edits", "conversation", "claims", "addressing")


def slots(template, text):
    tokens = phrased(text)
    path = parse(template, FileNames("en", "cues")).advance(Tokens(tokens), {0: Start(0)}).get(len(tokens))
    return path and {slot.name: text[tokens[first].start : tokens[last - 1].end] for slot, first, last in path.slots}


@pytest.mark.parametrize(
    ("template", "text", "found"),
    [
        ("a (b|c) [d]", "a c", {}),
        ("a (b|c) [d]", "a d", None),
        ("a\nb", "b", {}),
        ("a !b _", "a c", {}),
        ("a !b _", "a b", None),
        ("(a|b)* c", "a b a c", {}),
        ("don't go", "dont go", {}),
        ("good night", "good, night", None),
        ("say {what=...} [please]", "say a, b please", {"what": "a, b"}),
        ("say {what=..}", "say a, b", None),
        ("{one=_} $ {digits}", "a, 12", {"one": "a"}),
        ("把 {what=..} 删了", "把午饭删了", {"what": "午饭"}),
    ],
)
def test_a_template_matches(template, text, found):
    assert slots(template, text) == found


@pytest.mark.parametrize("template", ["(a|b", "a]"])
def test_unbalanced_brackets_are_refused(template):
    with pytest.raises(ValueError, match="unbalanced"):
        parse(template, FileNames("en", "cues"))


@pytest.mark.parametrize("file", FILES)
def test_every_rule_in_the_data_compiles(file):
    for language in LANGUAGES:
        for key, value in load(language, file).items():
            if key not in ("spellings", "pictures"):
                for name in [key] if isinstance(value, str) else [f"{key}.{inner}" for inner in value]:
                    rule(f"{file}.{name}")


def test_every_rule_that_the_code_names_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(reader.__file__).parent.rglob("*.py"))
    for name in set(re.findall(rf'"((?:{"|".join(FILES)})\.[\w.]+)"', source)):
        assert (".pictures." in name and characters(name)) or choices(name) or rule(name)


def test_a_rule_is_ruled_out_only_where_it_could_not_match():
    names = [f"{file}.{key}" for file in FILES for key, value in load("en", file).items() if isinstance(value, str)]
    nodes = {name: rule(name) for name in names}
    words = sorted({sign for node in nodes.values() for signs in node.needs for sign in signs if "{" not in sign})
    words += ["12", "$5", "tomorrow", "coffee"] * (len(words) // 20)
    random, matched, excluded = Random(7), 0, 0
    for _ in range(150):
        clause = read_clause(" ".join(random.choices(words, k=random.randint(1, 5))), datetime(2027, 1, 1, tzinfo=UTC))
        tokens, starts = Tokens(clause.tokens), {at: Start(at) for at in range(len(clause))}
        for name, node in nodes.items():
            found = any(end > path.start for end, path in node.advance(tokens, starts).items())
            assert not (found and name in clause.ruled_out), (clause.source, name)
            matched, excluded = matched + found, excluded + (name in clause.ruled_out)
    assert 0 < matched < excluded
