"""What the classifier sees of a message: n-grams, and the classes of word that it holds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise

from ..lexicon import load_all
from ..normalise import fold, is_han

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[a-z]+(?:['.][a-z]+)?|[^\W\d_]|[$£€¥?:%+*/=]")
_NUMBER = "<number>"
_AMOUNT = {_NUMBER, "<money>"}
_NOT_A_STATEMENT = {"<question>", "<how_much>", "<wish>", "<others>", "<price>", "<world>"}
_PREFIX_LENGTHS = (4, 6)


def entries(text: str) -> list[str]:
    """The entries of a list in a data file, which are separated by "|" or a new line."""
    return [entry.strip() for entry in text.replace("\n", "|").split("|") if entry.strip()]


def features(text: str) -> set[str]:
    tokens = _replace(_tokens(text))
    if not tokens:
        return set()
    found = {*tokens, *map(" ".join, pairwise(["^", *tokens, "$"]))}
    found.update(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False)))
    # Word beginnings stand in for a stemmer, and survive a typo near the end.
    found.update(
        f"{word[:size]}-" for word in tokens if word.isalpha() for size in _PREFIX_LENGTHS if len(word) >= size
    )
    classes = {token for token in tokens if token.startswith("<")}
    classes.update(name for start in range(len(tokens)) for _, name in _cues("marked").at(tokens, start))
    found.update(classes)
    found.update(map("&".join, combinations(sorted(classes), 2)))
    # "lunch 12" is an expense for its shape alone, whatever the word: short, with a number, and not a question.
    size = f"size{min(len(tokens).bit_length(), 5)}"
    found.update((size, f"{size}&{_NUMBER in classes}"))
    if classes.isdisjoint(_NOT_A_STATEMENT):
        found.update(f"plain&{name}" for name in (size, *classes))
        if classes and classes <= _AMOUNT:
            found.update(("amount only", f"amount only&{size}"))
    return found


def _tokens(text: str) -> list[str]:
    return [_NUMBER if token[0].isdecimal() else _singular(token) for token in _TOKEN.findall(fold(text))]


def _singular(word: str) -> str:
    if word.endswith("'s"):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us")) else word


def _replace(tokens: list[str]) -> list[str]:
    """Swap the longest replaced cue at each place for its class. A run of one class counts once."""
    result: list[str] = []
    start = 0
    while start < len(tokens):
        length, token = max(_cues("replaced").at(tokens, start), default=(1, tokens[start]))
        if result[-1:] != [token] or is_han(token[0]):
            result.append(token)
        start += length
    return result


class _Cues:
    def __init__(self, section: str) -> None:
        self._by_first_token: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for file in load_all("classifier_cues"):
            for name, words in file[section].items():
                for cue in map(_tokens, entries(words)):
                    self._by_first_token[cue[0]].append((cue, f"<{name}>"))

    def at(self, tokens: list[str], start: int) -> Iterator[tuple[int, str]]:
        """The length and class of each cue that begins at `start`."""
        for cue, name in self._by_first_token.get(tokens[start], ()):
            if tokens[start : start + len(cue)] == cue:
                yield len(cue), name


_cues = cache(_Cues)
