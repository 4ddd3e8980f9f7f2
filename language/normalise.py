"""Reduce the many ways of typing a character to one, without moving any character."""

import re
import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

_PLAIN = dict(zip("‘’‚‛′“”„‟″‐‑‒–—―−〜∶⁄", "'''''\"\"\"\"\"-------~:/", strict=True))
# Pictures, skin tones, controls, joiners, spaces, keycaps, and code points with no character.
_BLANK_CATEGORIES = {"So", "Sk", "Cc", "Cf", "Zs", "Zl", "Zp", "Me", "Cs", "Co", "Cn"}
_KEPT = "\n°℃℉^`"
_IS_PLAIN = re.compile("[ -~]*").fullmatch


def fold(text: str) -> str:
    """Half-width, simplified, lower-case text of the same length, so that offsets still point into the original.

    Emoji and odd spaces become a space. Line breaks stay, because they separate requests.
    """
    return text.lower() if _IS_PLAIN(text) else "".join(map(_fold_character, text))


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or character == "〇" or "\U00020000" <= character <= "\U000323af"


@lru_cache(maxsize=16384)
def _fold_character(character: str) -> str:
    if character in _KEPT:
        return character
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category in _BLANK_CATEGORIES or "\ufe00" <= character <= "\ufe0f":
        return " "
    if category == "Nd":
        return str(unicodedata.decimal(character))
    # ² and ① are not the digits they decompose to: "80m²" and "①12" would gain a number.
    if category != "No":
        character = _if_single(unicodedata.normalize("NFKC", character), character)
    if is_han(character):
        return _if_single(_simplifier().convert(character), character)
    return _PLAIN.get(character) or _if_single(character.lower(), character)


def _if_single(changed: str, original: str) -> str:
    return changed if len(changed) == 1 else original


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
