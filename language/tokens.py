"""The tokeniser. It cuts text into runs of digits, words, single Chinese characters and signs."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Any

from .lexicon import load_all
from .normalise import fold, is_han

DIGITS = "{digits}"
"""The sign of every token that begins with a digit."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff〇\U00020000-\U000323af"
_PIECE = re.compile(rf"[0-9]+|[^\W\d_{_UNSPACED}]+|[^ ]")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")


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


@dataclass(slots=True)
class Token:
    """The fields from `index` on are filled in by `reader/phrasing.py`, for the words of a message."""

    key: str
    """The folded text, as the data files spell it."""
    start: int
    end: int
    glued: bool = False
    """Nothing separates it from the token before."""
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
    is_digits: bool = field(init=False, repr=False, compare=False)
    signs: tuple[str, ...] = field(init=False, repr=False, compare=False)
    """Each way in which a template can name it."""

    def __post_init__(self) -> None:
        self.is_digits = "0" <= self.key[:1] <= "9"
        self.signs = (self.key, DIGITS) if self.is_digits else (self.key,)

    @property
    def is_word(self) -> bool:
        """Whether it is a word of a script that is written with spaces."""
        return self.key.isalpha() and not is_unspaced(self.key)


_NOTHING = Token("", 0, 0)


def tokenise(text: str) -> list[Token]:
    """The tokens of the folded text, with offsets into `text`."""
    folded, tokens, last = fold(text), [], -1
    for piece in _PIECE.finditer(folded):
        start, end = piece.span()
        tokens.append(Token(piece[0], start, end, start == last and not _is_pause(text, folded, start - 1)))
        last = end
    return tokens


def token_at(tokens: Sequence[Token], index: int) -> Token:
    """The token at an index, or one that matches nothing beyond either end."""
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def is_unspaced(text: str) -> bool:
    return _IS_UNSPACED.search(text) is not None


def join_words(tokens: Sequence[Token], cuts: Collection[int] = ()) -> list[Token]:
    """With "12.50" and "don't" as one token each. Nothing is joined at a cut."""
    joined: list[Token] = []
    for at, token in enumerate(tokens):
        before, sign = token_at(tokens, at - 2), token_at(tokens, at - 1)
        is_one = (sign.key == "." and before.is_digits and token.is_digits) or (
            sign.key == "'" and before.is_word and token.is_word
        )
        if is_one and sign.glued and token.glued and sign.start not in cuts and sign.end not in cuts:
            first = joined[-2]
            joined[-2:] = [Token(first.key + sign.key + token.key, first.start, token.end, first.glued)]
        else:
            joined.append(token)
    return joined


def join_idioms(tokens: Sequence[Token]) -> list[Token]:
    """With each idiom as one token, so that no rule sees the 一 in 一共 or the 后天 in 然后天气."""
    joined: list[Token] = []
    at = loose_until = 0
    while at < len(tokens):
        token, length = tokens[at], 1
        for phrase, whole in _idioms().get(token.key, ()) if at >= loose_until else ():
            run = tokens[at : at + len(phrase)]
            is_here = "".join(each.key for each in run) == phrase and run[-1].end - token.start == len(phrase)
            if is_here and not _continues_number(tokens, at):
                loose_until = at + len(phrase)
                if whole:
                    token, length = Token(phrase, token.start, run[-1].end, token.glued), len(phrase)
                break
        joined.append(token)
        at += length
    return joined


def _is_pause(text: str, folded: str, index: int) -> bool:
    """Whether this is a comma between clauses, as in 咖啡9，12点开会, rather than one inside a number."""
    if folded[index] != ",":
        return False
    digits = re.match(r"([0-9]*)(.?)", folded[index + 1 : index + 6])
    assert digits
    return len(digits[1]) != 3 and (text[index] != "," or digits[2] == ":" or is_han(digits[2]))


def _continues_number(tokens: Sequence[Token], at: int) -> bool:
    """Whether this character carries on a number, so that 一万一 does not end in the idiom 万一."""
    pair = token_at(tokens, at - 1).key[-1:], tokens[at].key
    return tokens[at].glued and all(map(is_numeral, pair)) and any(each in numerals("powers") for each in pair)


@cache
def numerals(table: str) -> dict[str, int]:
    """One of the tables of number words, from every language."""
    return {word: value for file in load_all("numbers") for word, value in file.get(table, {}).items()}


def is_numeral(text: str) -> bool:
    """Whether this token is a digit or a power spelled out."""
    return text in numerals("values") or text in numerals("powers")


@cache
def _idioms() -> dict[str, list[tuple[str, bool]]]:
    found: dict[str, list[tuple[str, bool]]] = {}
    for file in load_all("idioms"):
        phrases = [(phrase, True) for phrase in file["whole"]] + [(phrase, False) for phrase in file["apart"]]
        for phrase, whole in phrases:
            found.setdefault(phrase[0], []).append((phrase, whole))
    return {first: sorted(phrases, key=lambda entry: -len(entry[0])) for first, phrases in found.items()}
