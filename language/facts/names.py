"""The keys by which people, things and relations are known, however they were worded."""

import re
from dataclasses import dataclass, replace

from ..keywords import stem
from ..lexicon import load
from ..normalise import fold
from ..reader.clause import Clause, plain_words
from ..reader.grammar import choices

ME = "me"
_LONGEST_NAME = 3
_MOST_WORDS, _LONGEST_RUN = 40, 10
_POSSESSIVE = re.compile(r"(?<=\w)['’](?=[sS]\b)")
_ABBREVIATION = re.compile(rf"(?<![\w.@'’])((?i:{load('en', 'facts')['abbreviation']})|[A-Z])\.(?= |[A-Z])")
_BESIDE_HAN = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")
_TABLES = ("roles", "attributes", "verbs")


@dataclass(frozen=True)
class Entity:
    key: str
    """ME, a folded name, or a role that has no name here: "me/sister"."""
    role: str = ""
    """What a named one is to the user, as in "my brother Theo"."""
    name: str = ""


def prepared(text: str) -> str:
    """With possessives apart, and no full stop in "Dr. Lee". Of the same length, so that tokens keep their places."""
    return _POSSESSIVE.sub(" ", _ABBREVIATION.sub(r"\1 ", text))


def plain_clause(text: str) -> Clause:
    """Words without marks, and with the s of a possessive as a word of its own."""
    return replace(plain_words(prepared(text)), source=text)


def words_said(text: str) -> set[str]:
    """The stem of every word, but for those that only frame a statement: "I live" and "I'm living" say the same."""
    return {stem(token.key) for token in plain_clause(text).without("facts.me", "facts.article", "facts.be").tokens}


def key_of(words: Clause) -> str:
    words -= words.opening("facts.article") if len(words) > 1 else words[:0]
    return _joined(words) or fold(words.source).strip()[:200]


def role_of(words: Clause) -> str | None:
    bare = words - words.opening("facts.adjective")
    return words.classify("facts.roles")[0] or bare.classify("facts.roles")[0] or _possessive_role(bare)


def attribute_of(words: Clause) -> str | None:
    words -= words.opening("facts.adjective")
    known = words.classify("facts.attributes")[0]
    return known or (key_of(words) if words.match("facts.open_attribute") and is_plain(words) else None)


def relation_of(words: Clause) -> str:
    """The built-in relation that these words name, or else the words themselves."""
    return next(filter(None, (words.classify(f"facts.{table}")[0] for table in _TABLES)), key_of(words))


def relations_in(clause: Clause) -> list[tuple[str, Clause]]:
    """Each built-in relation that is named, with its words, from left to right."""
    found = [
        (relation, hit)
        for table in _TABLES
        for relation in choices(f"facts.{table}")
        for hit in clause.find_all(f"facts.{table}.{relation}")
    ]
    whole = [each for each in found if not any(len(other) > len(each[1]) and not each[1] - other for _, other in found)]
    return sorted(whole, key=lambda each: each[1].tokens[0].index)


def named_relations(text: str) -> list[tuple[str, str]]:
    """The built-in relations that a text names, each with its words, from left to right."""
    return [(relation, words.text) for relation, words in relations_in(plain_clause(text))]


def names_in(text: str) -> list[str]:
    """Every key that some run of these words could be the name for."""
    clause = plain_clause(text)[:_MOST_WORDS]
    runs = (clause[at : at + length] for at in range(len(clause)) for length in range(1, _LONGEST_RUN + 1))
    return list({_joined(run) for run in runs})


def what_is_asked(question: str) -> str:
    """The question without the words that only make it one."""
    return " ".join(run.text for run in plain_clause(question).without("facts.asking").runs())


def asks_about_others(question: str) -> bool:
    """As "where does she live?" does. A question that names nobody is about the user."""
    return plain_clause(question).has("facts.someone_else")


def speaks_of_self(text: str) -> bool:
    return plain_clause(text).has("facts.me", "facts.mine")


def asks_of(question: str) -> bool:
    """Whether it names the owner last: "the boss of my sister"."""
    return plain_clause(question).has("facts.owner_last")


def is_role(relation: str) -> bool:
    return relation in choices("facts.roles")


def entity_of(words: Clause) -> Entity | None:
    """Who some words mean: "I", "my sister", "my brother Theo", "我姐的老公", "Anna"."""
    if words.match("facts.me") or words.match("facts.mine"):
        return Entity(ME)
    words -= words.ending("facts.of")
    mine = words.opening("facts.mine")
    rest = words - mine
    return relative_of(rest) or (Entity(key_of(rest), name=rest.text) if _is_stranger(rest) and not mine else None)


def relative_of(words: Clause) -> Entity | None:
    """Who is meant by what follows "my"."""
    lengths = range(min(len(words), 4), 0, -1)
    return next((_relative(role, words[n:]) for n in lengths if (role := role_of(words[:n]))), None)


def is_name(words: Clause) -> bool:
    return 0.5 < words.size <= _LONGEST_NAME and is_plain(words) and not words.marked("time", "number", "money")


def is_plain(words: Clause) -> bool:
    """Free of the little words that would make it a clause. A favourite is a name for all that."""
    return not words.has("facts.not_name") or bool(words.opening("facts.favourite"))


def _is_stranger(words: Clause) -> bool:
    return is_name(words) and not any(is_role(relation) for relation, _ in relations_in(words))


def _joined(words: Clause) -> str:
    return _BESIDE_HAN.sub("", " ".join(token.key for token in words.tokens))[:200]


def _relative(role: str, rest: Clause) -> Entity | None:
    if not rest:
        return Entity(f"{ME}/{role}")
    if second := role_of(rest - rest.opening("facts.of")):
        return Entity(f"{ME}/{role}/{second}")
    # "My sister Anna" names her, and "my dog walker" does not.
    named = is_name(rest) and not rest.text.islower() and not rest.opening("facts.of")
    return Entity(key_of(rest), role, rest.text) if named else None


def _possessive_role(words: Clause) -> str | None:
    """A possessive typed without its apostrophe: "my sisters birthday"."""
    if len(words) != 1 or not words.tokens[0].key.endswith("s"):
        return None
    token = replace(words.tokens[0], key=words.tokens[0].key[:-1])
    return Clause(words.source, (token,)).classify("facts.roles")[0]
