"""Tell what money went on from the words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from .lexicon import LANGUAGES, load
from .tokens import join_words, tokenise

_LONGEST_PHRASE = 6
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""))


@dataclass(frozen=True)
class Thing:
    """Something money is spent on, at `start:end` of a text. A hint is a word that any other thing outranks."""

    start: int
    end: int
    category: str
    hint: bool = False
    parted: bool = False
    """Other words stand between its verb and its object, as in 理了个发."""


def read_category(words: str) -> str | None:
    """The category that these words name, as "eating out" names food."""
    return _phrases("names").get(_keys(words))


def guess_category(text: str) -> str | None:
    """The category of a note: that of its first thing or, where things form a compound, of the compound's head."""
    found = find_things(text)
    things = [thing for thing in found if not thing.hint] or found
    if not things:
        return read_category(text)
    if any(thing.category == "gifts" for thing in things):
        return "gifts"
    head = things[0]
    for thing in things[1:]:
        if text[head.end : thing.start].strip():
            break
        head = thing
    return head.category


def guess_source(text: str) -> str | None:
    """The category of income that a note names, other than a salary or a gift."""
    keys, sources = _keys(text), _phrases("income")
    stretches = (keys[at : at + length] for at in range(len(keys)) for length in range(_LONGEST_PHRASE, 0, -1))
    forms = ((*words[:-1], form) for words in stretches for form in _singulars(words[-1]))
    return next((sources[each] for each in forms if each in sources), None)


@cache
def subscription_words() -> list[str]:
    """The services and words that show a payment to be a subscription."""
    lists = (load(language, "categories")["subscribed"]["subscriptions"] for language in LANGUAGES)
    return [word for words in lists for word in re.split(r"[|\n]", words) if word]


def find_things(text: str) -> list[Thing]:
    """The goods, services and merchants in a text, left to right, the longest wording of each."""
    words = join_words(tokenise(text))
    keys = [word.key.replace("'", "") for word in words]
    things: list[Thing] = []
    at = 0
    while at < len(keys):
        found = next(_lookups(keys[at : at + _LONGEST_PHRASE]), None)
        if found:
            things.append(replace(found, start=words[at].start, end=words[at + found.end - 1].end))
        at += found.end if found else 1
    return things


def _lookups(keys: list[str]) -> Iterator[Thing]:
    """The things that these words begin with, the best first, measured in words."""
    longest = _longest_from().get(keys[0], 1)
    for infix in _infixes() if longest > 1 else ():
        end = 1 + len(infix)
        if tuple(keys[1:end]) == infix and keys[end:] and (category := _phrases("things").get((keys[0], keys[end]))):
            yield Thing(0, end + 1, category, parted=True)
    for length in range(min(len(keys), longest), 0, -1):
        *first, last = keys[:length]
        for form, table in product(_singulars(last), ("things", "hints")):
            if category := _phrases(table).get((*first, form)):
                yield Thing(0, length, category, hint=table == "hints")
    for form in _singulars(keys[0]):
        if category := _typos().get(form):
            yield Thing(0, 1, category)


def _singulars(word: str) -> list[str]:
    if len(word) < 4:
        return [word]
    return [word, *(word.removesuffix(plural) + single for plural, single in _PLURALS if word.endswith(plural))]


def _keys(phrase: str) -> tuple[str, ...]:
    return tuple(word.key.replace("'", "") for word in join_words(tokenise(phrase)))


@cache
def _phrases(table: str) -> dict[tuple[str, ...], str]:
    return {
        _keys(phrase): category
        for language in LANGUAGES
        for category, phrases in load(language, "categories")[table].items()
        for phrase in re.split(r"[|\n]", phrases)
        if phrase.strip()
    }


@cache
def _longest_from() -> dict[str, int]:
    """The length of the longest phrase that begins with each word."""
    return {keys[0]: len(keys) for keys in sorted([*_phrases("things"), *_phrases("hints")], key=len)}


@cache
def _infixes() -> list[tuple[str, ...]]:
    lists = (load(language, "categories").get("infixes", "") for language in LANGUAGES)
    return [_keys(infix) for infixes in lists for infix in infixes.split("|") if infix]


@cache
def _typos() -> dict[str, str]:
    words = {keys[0]: category for keys, category in _phrases("things").items() if len(keys) == 1}
    return {typo: category for word, category in words.items() if word.isalpha() for typo in _slips(word)}


def _slips(word: str) -> Iterator[str]:
    """Likely mistypings. The shorter the word, the fewer count, since they are too often other words."""
    for at in range(1, len(word) if len(word) >= 5 else 0):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + after[:1] + letter + after[1:]
        if len(word) >= 6:
            yield before + letter + letter + after
        if len(word) >= 8 or (len(word) >= 6 and after.startswith(letter)):
            yield before + after
        if len(word) >= 8 and letter in "aeiou":
            yield from (before + vowel + after for vowel in "aeiou")
