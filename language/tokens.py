"""Cut text into runs of digits, words, single Chinese characters and marks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .lexicon import load_all
from .normalise import fold, is_han

DIGITS = "0"
"""The key shared by every run of digits."""

_HAN = "\u3400-\u9fff〇\U00020000-\U000323af"
_PIECE = re.compile(rf"[0-9]+|[^\W\d_{_HAN}]+|[^ ]")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    glued: bool
    """Nothing separates it from the token before."""
    key: str
    """What a grammar looks it up by."""

    @property
    def is_digits(self) -> bool:
        return self.key == DIGITS

    @property
    def is_word(self) -> bool:
        """Whether it is a word of a script that is written with spaces."""
        return self.text.isalpha() and not is_han(self.text[0])


Tokens = Sequence[Token]
_NOTHING = Token("", 0, 0, False, "")


def tokenise(text: str) -> list[Token]:
    """The tokens of the folded text, with offsets into `text`."""
    folded = fold(text)
    tokens: list[Token] = []
    for start, end in _pieces(folded):
        piece = folded[start:end]
        glued = bool(tokens) and tokens[-1].end == start and not _is_pause(text, folded, start - 1)
        tokens.append(Token(piece, start, end, glued, DIGITS if "0" <= piece[0] <= "9" else piece))
    return tokens


def token_at(tokens: Tokens, index: int) -> Token:
    """The token at an index, or one that matches nothing beyond either end."""
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def _is_pause(text: str, folded: str, index: int) -> bool:
    """Whether this is a comma between clauses, as in 咖啡9，12点开会, rather than one inside a number."""
    if folded[index] != ",":
        return False
    digits = re.match(r"([0-9]*)(.?)", folded[index + 1 : index + 6])
    assert digits
    return len(digits[1]) != 3 and (text[index] != "," or digits[2] == ":" or is_han(digits[2]))


def _pieces(folded: str) -> Iterator[tuple[int, int]]:
    """An idiom stays in one piece, so that no rule sees the 一 in 一共 or the 后天 in 然后天气."""
    done = loose_until = 0
    for piece in _PIECE.finditer(folded):
        start, end = piece.span()
        if start < done:
            continue
        if start >= loose_until and not _continues_number(folded, start):
            for phrase, whole in _idioms().get(folded[start], ()):
                if folded.startswith(phrase, start):
                    loose_until = start + len(phrase)
                    end = loose_until if whole else end
                    break
        done = end
        yield start, end


def _continues_number(folded: str, at: int) -> bool:
    """Whether this character carries on a number, so that 一万一 does not end in the idiom 万一."""
    pair = folded[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and all(map(is_numeral, pair)) and any(character in numerals("powers") for character in pair)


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
