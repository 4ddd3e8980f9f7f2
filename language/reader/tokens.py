"""Cut a message into words, each knowing its punctuation and the numbers, times and things that start at it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import Any

from ..lexicon import LANGUAGES, load

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_PIECE = re.compile(rf"\d+(?:\.\d+)*|{_LETTER}+(?:['’]{_LETTER}+)*|\S")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_STOPS = frozenset(".!?;。\n…")
_COMMAS = frozenset(",:、~—–()[]【】|·")
_QUOTES = {'"': '"', "“": "”", "「": "」", "『": "』", "‘": "’", "'": "'", "`": "`"}
_PUNCTUATION = _STOPS | _COMMAS | _QUOTES.keys() | set(_QUOTES.values())


class Pause(IntEnum):
    """How strongly a word is set off from the one before. A space counts only in scripts that have none."""

    NONE = 0
    SPACE = 1
    COMMA = 2
    STOP = 3


@dataclass(frozen=True)
class Mark:
    """A stretch of the message with a known meaning: an amount, a time, a thing that costs money."""

    kind: str
    start: int
    end: int
    value: Any = None
    whole: bool = True
    """No cue may begin or end inside it."""

    @property
    def sign(self) -> str:
        return f"{{{self.kind}}}"


@dataclass
class Token:
    key: str
    """The word as the grammar spells it."""
    start: int
    end: int
    index: int = 0
    pause: Pause = Pause.NONE
    phrase: int = 0
    """Counts up at every pause."""
    asks: bool = False
    """A question mark follows it."""
    quoted: bool = False
    marks: tuple[tuple[Mark, int], ...] = ()
    """The marks that start here, each with its length in tokens."""
    inside: bool = False
    """It continues a whole mark, so nothing may be cut before it."""
    signs: tuple[str, ...] = field(init=False, repr=False, compare=False)
    """Each way in which a template can name it."""

    def __post_init__(self) -> None:
        self.signs = (self.key, "{digits}") if self.key[:1].isdigit() else (self.key,)
        for mark, _ in self.marks:
            self.signs += (mark.sign,)


def is_unspaced(text: str) -> bool:
    return _IS_UNSPACED.search(text) is not None


def keys_of(phrase: str) -> tuple[str, ...]:
    """The keys that a phrase in a data file stands for."""
    return tuple(_key(piece) for piece in _PIECE.findall(phrase))


def tokenise(folded: str, marks: list[Mark]) -> tuple[Token, ...]:
    covered = {at for mark in marks for at in range(mark.start, mark.end)}
    cuts = {edge for mark in marks for edge in (mark.start, mark.end)}
    tokens = [
        Token(_key(folded[start:end]), start, end)
        for start, end in _pieces(folded, cuts)
        if start in covered or _is_word(folded, start, end)
    ]
    _attach(tokens, marks)
    _punctuate(tokens, folded)
    return tuple(tokens)


def _pieces(folded: str, cuts: set[int]) -> Iterator[tuple[int, int]]:
    for piece in _PIECE.finditer(folded):
        start, end = piece.span()
        if cuts.isdisjoint(range(start + 1, end)):
            yield start, end
        else:
            yield from pairwise((start, *(at for at in range(start + 1, end) if at in cuts), end))


def _is_word(folded: str, start: int, end: int) -> bool:
    char, before, after = folded[start], folded[start - 1 : start], folded[end : end + 1]
    if end - start > 1 or char.isalnum():
        return True
    if char in ".:" and (before + after).isascii() and before.isalnum() and after.isalnum():
        return before.isdigit() == after.isdigit()  # An address or a ratio, not the end of a phrase.
    if char == "-":
        return bool(after.strip()) and after != "-" and before != "-"
    return char not in _PUNCTUATION and unicodedata.category(char) in {"Po", "Sc", "Sm"}


def _attach(tokens: list[Token], marks: list[Mark]) -> None:
    for index, token in enumerate(tokens):
        token.index = index
    starts = {token.start: token.index for token in tokens}
    ends = {token.end: token.index for token in tokens}
    for mark in marks:
        if mark.start in starts and mark.end in ends:
            first, last = starts[mark.start], ends[mark.end]
            tokens[first].marks += ((mark, last - first + 1),)
            tokens[first].signs += (mark.sign,)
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


def _key(piece: str) -> str:
    word = piece.replace("’", "'")
    return _spellings().get(word) or word.replace("'", "") or word


@cache
def _spellings() -> dict[str, str]:
    return {
        variant: word
        for language in LANGUAGES
        for word, variants in load(language, "cues").get("spellings", {}).items()
        for variant in variants.split("|")
    }
