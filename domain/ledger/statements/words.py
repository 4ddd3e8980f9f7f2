"""Looking for the words of `data/statements.toml` in a cell."""

import re
import unicodedata
from functools import cache, lru_cache

from babel.numbers import list_currencies

from ....language.lexicon import load_shared
from ....language.money import Money, read_money
from ....language.normalise import fold

_BETWEEN_WORDS = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower-case words without accents, with one space between them."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", fold(text))))
    return _BETWEEN_WORDS.sub(" ", text.lower()).strip()


def plain_heading(text: str) -> str:
    return plain(_CAMEL.sub(" ", text))


def has(words: str, name: str) -> bool:
    """Whether `plain` text holds an entry of the list with this dotted name."""
    return bool(_pattern(name).search(words))


def starts(words: str, name: str) -> bool:
    return bool(_pattern(name).match(words))


def is_just(words: str, name: str) -> bool:
    return bool(_pattern(name).fullmatch(words))


@lru_cache(maxsize=1024)
def currency_named(text: str, usual: str) -> str | None:
    """The currency of a code, sign or name. Of those that share a sign, the `usual` one is meant."""
    if not text or len(text) > 20 or any(character.isdigit() for character in text):
        return None
    for code in load_shared("statements")["currencies"]:
        if text in _entries(f"currencies.{code}") and not (text == "元" and usual in ("TWD", "HKD", "MOP")):
            return code
    if text in _codes():
        return text
    money: Money | None = read_money(f"1 {text}")
    return money.currency_for(usual) if money and money.currency and money.amount == 1 else None


@cache
def _codes() -> set[str]:
    return list_currencies() - {"XXX", "XTS"}


def _entries(name: str) -> list[str]:
    section, key = name.split(".")
    return [entry for entry in re.split(r"[|\n]", load_shared("statements")[section][key]) if entry]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    def one(entry: str) -> str:
        words = " ".join(r"\w+" if part == "_" else re.escape(plain(part)) for part in entry.split())
        if _UNSPACED.search(entry):
            return words
        before = "" if entry.startswith("*") else r"(?<![a-zа-я])"
        return before + words + ("[a-z]*" if entry.endswith("*") else r"(?![a-zа-я])")

    return re.compile("|".join(map(one, _entries(name))))
