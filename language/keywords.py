"""The words of a text that are worth searching for, and the language that it is in."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import snowballstemmer

from .lexicon import LANGUAGES, load
from .normalise import fold

_HAN = "\u3400-\u9fff"
_RUN = re.compile(rf"[{_HAN}]+|[^\W_{_HAN}]+(?:'[a-z]+)?")
_IS_HAN = re.compile(f"[{_HAN}]").match


def words(text: str) -> list[str]:
    """Folded words and runs of Chinese, without the words that carry no meaning."""
    return [run.partition("'")[0] for run in _RUN.findall(fold(text)) if run.replace("'", "") not in _stop_words()]


def keywords(text: str) -> list[str]:
    """Index terms: English stems, and Chinese as single characters and overlapping pairs."""
    terms: list[str] = []
    for word in words(text):
        if _IS_HAN(word):
            terms += [term for term in _characters_and_pairs(word) if term not in _stop_words()]
        else:
            terms.append(stem(_base_forms().get(word, word)))
    return terms


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word)  # A stemmer has state, so threads cannot share one.


def language_of(text: str) -> str | None:
    """None where the text does not tell: "ok", "42" and "ktv 188" are typed in either language."""
    runs = _RUN.findall(fold(text))
    chinese = sum(len(run) for run in runs if _IS_HAN(run))
    english = [run for run in runs if run.isascii() and run.replace("'", "").isalpha()]
    grammar = sum(word.replace("'", "") in _stop_words() for word in english)
    if chinese > 2 * grammar:
        return "zh"
    telling = not _telling().isdisjoint(english)
    return "en" if grammar or telling or len(english) > 2 else None


def asks_when(text: str) -> bool:
    folded = fold(text)
    return any(cue in folded for language in LANGUAGES for cue in load(language, "keywords")["asks_when"])


def tells_when(terms: Iterable[str]) -> bool:
    """Whether index terms place something in time."""
    return not _time_terms().isdisjoint(terms)


def _characters_and_pairs(run: str) -> list[str]:
    return [*run, *(run[at : at + 2] for at in range(len(run) - 1))]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in load(language, "keywords")["stop"].split())


@cache
def _base_forms() -> dict[str, str]:
    groups = (
        group.split() for language in LANGUAGES for group in load(language, "keywords").get("forms", "").split(",")
    )
    return {form: group[0] for group in groups for form in group[1:]}


@cache
def _time_terms() -> frozenset[str]:
    return frozenset(stem(word) for language in LANGUAGES for word in load(language, "keywords")["times"].split())


@cache
def _telling() -> frozenset[str]:
    return frozenset(load("en", "keywords")["telling"].split())
