"""A message's words, each knowing its punctuation and the numbers, times and things that start at it."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from ..lexicon import LANGUAGES, load
from ..tokens import Mark, Pause, Token, is_unspaced, join_words, tokenise

_STOPS = frozenset(".!?;。\n…")
_COMMAS = frozenset(",:、~—–()[]【】|·")
_QUOTES = {'"': '"', "“": "”", "「": "」", "『": "』", "‘": "’", "'": "'", "`": "`"}
_PUNCTUATION = _STOPS | _COMMAS | _QUOTES.keys() | set(_QUOTES.values())


def keys_of(phrase: str) -> tuple[str, ...]:
    """The keys that a phrase in a data file stands for."""
    return tuple(_spelled(token.key) for token in join_words(tokenise(phrase)))


def phrased(folded: str, marks: Sequence[Mark] = ()) -> tuple[Token, ...]:
    """Punctuation outside a mark is no token, but a pause before the next."""
    covered = {at for mark in marks for at in range(mark.start, mark.end)}
    cuts = {edge for mark in marks for edge in (mark.start, mark.end)}
    tokens = [
        Token(_spelled(token.key), token.start, token.end)
        for token in join_words(tokenise(folded), cuts)
        if token.key != "\n" and (token.start in covered or _is_word(folded, token.start, token.end))
    ]
    _attach(tokens, marks)
    _punctuate(tokens, folded)
    return tuple(tokens)


def _is_word(folded: str, start: int, end: int) -> bool:
    char, before, after = folded[start], folded[start - 1 : start], folded[end : end + 1]
    if end - start > 1 or char.isalnum():
        return True
    if char in ".:" and (before + after).isascii() and before.isalnum() and after.isalnum():
        return before.isdigit() == after.isdigit()  # An address or a ratio, not the end of a phrase.
    if char == "-":
        return bool(after.strip()) and after != "-" and before != "-"
    return char not in _PUNCTUATION and unicodedata.category(char) in {"Po", "Sc", "Sm"}


def _attach(tokens: list[Token], marks: Sequence[Mark]) -> None:
    for index, token in enumerate(tokens):
        token.index = index
    starts = {token.start: token.index for token in tokens}
    ends = {token.end: token.index for token in tokens}
    for mark in marks:
        if mark.start in starts and mark.end in ends:
            first, last = starts[mark.start], ends[mark.end]
            tokens[first].marks += ((mark, last - first + 1),)
            tokens[first].signs += (f"{{{mark.kind}}}",)
            for token in tokens[first + 1 : last + 1]:
                token.inside |= mark.whole


def _punctuate(tokens: list[Token], folded: str) -> None:
    closer, previous = None, Token("", 0, 0)
    for token in tokens:
        gap = folded[previous.end : token.start]
        if gap and not token.inside:
            token.pause = _pause(gap, is_unspaced(previous.key + token.key))
        token.phrase = previous.phrase + bool(token.pause)
        previous.asks = "?" in gap
        for at, char in enumerate(gap):
            if char == closer:
                closer = None
            elif closer is None and char in _QUOTES and not (char == "'" and at == 0 and previous.key):
                closer = _QUOTES[char]
        token.quoted = closer is not None
        previous = token
    previous.asks = "?" in folded[previous.end :]


def _pause(gap: str, unspaced: bool) -> Pause:
    if not _STOPS.isdisjoint(gap):
        return Pause.STOP
    if not _COMMAS.isdisjoint(gap) or "-" in gap:
        return Pause.COMMA
    return Pause.SPACE if unspaced and gap and _QUOTES.keys().isdisjoint(gap) else Pause.NONE


def _spelled(word: str) -> str:
    return _spellings().get(word) or word.replace("'", "") or word


@cache
def _spellings() -> dict[str, str]:
    return {
        variant: word
        for language in LANGUAGES
        for word, variants in load(language, "cues").get("spellings", {}).items()
        for variant in variants.split("|")
    }
